"""A measured line stands after the prompt just as the chat template writes a reply."""

from dataclasses import replace

import pytest
import torch
import transformers

from mimicry.inference.cache.store import Cache
from support.building import prompt_sets_of
from support.networks import folder_model
from support.running import open_run, run_model

PROMPT_SETS = prompt_sets_of(conditions=["raw"], shots=[1], items=4)


def template(opening, separator="", prompt_only=""):
    return (
        "{% for m in messages %}{% if m.role == 'user' %}[INST] {{ m.content }}"
        f"{{% else %}}{{{{ {opening + separator!r} + m.content }}}}<|im_end|>"
        "{% endif %}{% endfor %}"
        f"{{% if add_generation_prompt %}}{{{{ {opening + prompt_only!r} }}}}{{% endif %}}"
    )


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return folder_model(tmp_path_factory.mktemp("model"), committed=True, likelihoods=True)


@pytest.mark.parametrize(
    ("opening", "separator", "prompt_only", "reply"),
    [
        ("<|im_start|>", "", "", "[BECAUSE] so\n"),
        ("<|im_start|>", "", "", ""),
        ("<|im_start|>", "\n", "", "[BECAUSE] so\n"),
        ("<|im_start|>assistant\n", "", "", "[BECAUSE] so\n"),
        (" [/INST]", " ", "", "[BECAUSE] so\n"),
        (" [/INST]", "", "", "[BECAUSE] so\n"),  # The two brackets could make one token.
        ("<|im_start|>assistant\n", "", "<think>", "\nSo.</think>\n"),
    ],
)
def test_the_model_reads_its_reply_with_nothing_added(
    model, tmp_path, opening, separator, prompt_only, reply
):
    run = open_run(
        model.model_copy(update={"chat_template": template(opening, separator, prompt_only)}),
        tmp_path,
    )
    batch, tokenizer = run.batch(PROMPT_SETS[0]), run.backend.codec.tokenizer
    request, prompt = run.backend.codec.requests(batch)[0], batch.prompts[0]
    lines = request.afterwards(tokenizer(f"{reply}Answer: x").input_ids)
    for line, option in zip(lines, prompt.options, strict=True):
        read = tokenizer.decode(line.tokens)
        assert read.startswith(f"{separator}{reply}Answer: ")
        assert f"{separator}{reply}{option}".startswith(read)
    measured = [tokenizer.decode(line.tokens) for line in request.continuations[:-1]]
    assert measured == ([] if prompt_only else [separator + choice for choice in prompt.choices])


def test_likelihoods_are_those_of_the_template_s_own_text(model, tmp_path):
    own = model.model_copy(update={"chat_template": template("<|im_start|>")})
    prompt = open_run(own, tmp_path).batch(PROMPT_SETS[0]).prompts[0]
    tokenizer = transformers.AutoTokenizer.from_pretrained(model.model)
    network = transformers.AutoModelForCausalLM.from_pretrained(model.model)

    def ids(reply):
        turns = [*prompt.content, {"role": "assistant", "content": reply}]
        chat = tokenizer.apply_chat_template(turns, chat_template=own.chat_template)
        return chat["input_ids"][:-1]

    @torch.no_grad()
    def logprob(choice):
        line = ids(choice)
        rows = network(torch.tensor([line])).logits[0].log_softmax(-1)
        return sum(rows[i - 1, line[i]].item() for i in range(len(ids("Answer:")), len(line)))

    found = run_model(own, PROMPT_SETS, tmp_path, 4)[0].reply.option_logprobs
    assert found == pytest.approx(list(map(logprob, prompt.choices)), abs=1e-2)


def test_measures_that_were_cached_after_a_space_are_taken_again_and_replies_stay(model, tmp_path):
    own = model.model_copy(update={"chat_template": template("<|im_start|>")})
    old = open_run(own, tmp_path / "old", 4)
    old.backend.codec.encoder.separator = " "
    old.cache = Cache(
        tmp_path / "old", {k: v for k, v in old.backend.identity.items() if k != "gap"}
    )
    old.fill_cache(PROMPT_SETS)
    spaced = list(old.results(PROMPT_SETS))

    run = open_run(own, tmp_path / "old", 4)
    for (prompt, scores), result in zip(run.stored(run.batch(PROMPT_SETS[0])), spaced, strict=True):
        assert prompt.written == replace(result.reply, reference_logprob=None, option_logprobs=())
        assert scores is None
    again, fresh = (run_model(own, PROMPT_SETS, tmp_path / name, 4) for name in ("old", "fresh"))
    assert [result.chosen for result in again] == [result.chosen for result in fresh]
    likelihoods = [results[0].reply.option_logprobs for results in (again, fresh, spaced)]
    assert likelihoods[0] == pytest.approx(likelihoods[1], abs=1e-3)
    assert likelihoods[0] != pytest.approx(likelihoods[2], abs=1e-3)
