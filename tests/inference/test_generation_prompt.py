"""Options are scored after the very tokens that a written reply would follow."""

import pytest
from msgspec import structs

from mimicry.inference.batches import to_batch
from mimicry.inference.local.at_once import trees
from mimicry.inference.local.codec import Codec
from mimicry.puzzles.prompt_sets import profile_prompt_sets
from mimicry.settings.profile import ProfileTask
from support.building import quick_model
from support.networks import bytewise_tokenizer, tiny

SCENE = next(profile_prompt_sets(ProfileTask(scenes=2)))
PUZZLE = structs.replace(SCENE, items=SCENE.items[:1])
TURN, EMPTY = "<|im_start|>model\n", "<think>\n\n</think>\n\n"


def template(past, generation):
    """It writes `past` before a reply that it is given, and `generation` before one to come."""
    return (
        f"{{% for m in messages %}}{{{{ {past!r} if m.role == 'assistant' else '<|im_start|>' }}}}"
        "{{ m.content }}<|im_end|>{% endfor %}"
        f"{{% if add_generation_prompt %}}{{{{ {generation!r} }}}}{{% endif %}}"
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("model")
    bytewise_tokenizer().save_pretrained(folder)
    tiny("llama").save_pretrained(folder)
    return quick_model("smollm2-135m", model=str(folder), revision=None)


def read_at_once(codec):
    """The text that follows `generate`'s own tokens when the first option is scored."""
    batch = to_batch(PUZZLE, codec.model, 0, True)
    (tree,), (written,) = trees(codec.encoder, [batch]), codec.requests(batch)
    scored = tree.request.prompt + tree.request.continuations[0].tokens
    assert scored[: len(written.prompt)] == written.prompt
    return codec.tokenizer.decode(scored[len(written.prompt) :])


@pytest.mark.parametrize(
    ("past", "generation", "between", "new_key"),
    [
        (TURN, f"{TURN}<|channel>thought\n<channel|>", "", True),  # The larger Gemma 4 models.
        (TURN, TURN + EMPTY, "", True),  # The two line breaks are one token only at the end.
        (TURN + EMPTY, TURN, "", True),
        ("<|im_start|>Bot: ", "<|im_start|>Be brief. Reply:", " ", True),
        ("<|im_start|>Bot: ", "<|im_start|>Bot: ", "", True),
        ("<|im_start|>Bot: ", "<|im_start|>Bot:", " ", False),
    ],
)
def test_every_measure_follows_the_generation_prompt(model, past, generation, between, new_key):
    codec = Codec(model.model_copy(update={"chat_template": template(past, generation)}))
    lines = [between + choice for choice in PUZZLE.items[0].choices]
    assert read_at_once(codec) == lines[0]
    assert ("scored_after" in codec.adjustments) == new_key

    written = structs.replace(PUZZLE, request="generate_until")
    batch = to_batch(written, codec.model, 8, likelihoods=True)
    batch.prompts[0] = batch.prompts[0]._replace(options=batch.prompts[0].choices)
    (request,) = codec.requests(batch)
    assert [codec.tokenizer.decode(line.tokens) for line in request.continuations] == lines
    committed = request.afterwards(codec.tokenizer("Answer:").input_ids)
    for line, whole in zip(committed, lines, strict=True):
        assert whole.startswith(codec.tokenizer.decode(line.tokens))


@pytest.mark.parametrize(
    ("past", "generation", "closing", "new_key"),
    [
        (TURN, f"{TURN}<think>\n", "\n</think>\n", True),
        (f"{TURN}<think>\n</think>\n", f"{TURN}<think>\n", "</think>\n", False),
        (f"{TURN}<|channel|>final<|message|>", TURN, "<|channel|>final<|message|>", False),
    ],
)
def test_an_answer_at_once_is_not_scored_as_a_thought(model, past, generation, closing, new_key):
    codec = Codec(model.model_copy(update={"chat_template": template(past, generation)}))
    assert read_at_once(codec) == closing + PUZZLE.items[0].choices[0]
    assert ("scored_after" in codec.adjustments) == new_key


@pytest.mark.parametrize("system_prompt", ["Zebras first.", None])
def test_a_system_prompt_that_only_the_last_turn_gets_is_kept(model, system_prompt):
    last_only = (
        "{% for m in messages if m.role != 'system' %}"
        "{% if loop.last and m.role == 'user' and messages[0].role == 'system' %}"
        "{{ messages[0].content }}{% endif %}"
        "{{ m.content }}\n{% endfor %}"
    )
    settings = {"chat_template": last_only, "system_prompt": system_prompt}
    codec = Codec(model.model_copy(update=settings))
    assert read_at_once(codec) == PUZZLE.items[0].choices[0]
    assert ("scored_after" in codec.adjustments) == bool(system_prompt)


def test_a_think_tag_is_for_written_replies_alone(model):
    plain = model.model_copy(update={"chat_template": template("<|bot|>", "<|bot|>")})
    direct, thinking = Codec(plain), Codec(plain.model_copy(update={"think_tag": "<think>"}))
    turns = [{"role": "user", "content": "Why?"}]
    assert thinking.encoder.answered(turns, ["So."]) == direct.encoder.answered(turns, ["So."])
    assert "scored_after" not in thinking.adjustments
