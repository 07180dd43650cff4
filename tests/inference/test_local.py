"""Real small models and tokenizers, through the local backend."""

import logging

import pytest
import torch
import transformers
from msgspec import structs

from mimicry.core.errors import StudyError
from mimicry.core.records import plain
from mimicry.core.replies import Reply
from mimicry.inference.batches import to_batch
from mimicry.inference.budgets import Budgets
from mimicry.inference.cache.store import prompt_key
from mimicry.inference.local.engine.machine import has_int8
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from mimicry.inference.local.transformers_backend import open_backend
from mimicry.inference.preflight.forecast import forecasts
from mimicry.inference.provenance import TEMPLATE_DATE
from support.building import prompt_sets_of, quick_model
from support.networks import assert_matches_generate, folder_model, random_requests, tiny
from support.running import THREADS, open_run, run_model

THINKING = (
    "{{ strftime_now('%d %B %Y') }}{% for turn in messages %}{{ turn.content }}\n{% endfor %}"
    "{% if enable_thinking is not defined or enable_thinking %}<think>\n{% endif %}"
)


@pytest.mark.parametrize("name", ["smollm2-135m", "pythia-70m"])
def test_real_models(name):
    model = quick_model(name)
    backend = open_backend(model, THREADS)
    reference = transformers.AutoModelForCausalLM.from_pretrained(
        model.model, revision=model.revision, dtype=torch.float32
    )
    tokenizer = backend.codec.tokenizer
    prompt_sets = prompt_sets_of(conditions=["raw", "none"], shots=[1], items=2, difficulty=0)
    answers = list(
        backend.generate(
            to_batch(prompt_set, model, 32, likelihoods=True) for prompt_set in prompt_sets
        )
    )
    assert len(answers) == 4
    for _, prompt, reply, _ in answers:
        asked = prompt.content
        if model.chat:
            asked = tokenizer.apply_chat_template(asked, tokenize=False, add_generation_prompt=True)
        ids = tokenizer(asked, return_tensors="pt").input_ids
        output = reference.generate(ids, do_sample=False, max_new_tokens=32)[0, ids.shape[1] :]
        text = tokenizer.decode(output, skip_special_tokens=True)
        assert reply.text == text.partition("\nBased on the statements that:")[0].strip()

        begun = asked + ("Answer:" if model.chat else " Answer:")
        whole = tokenizer(
            f"{begun} {prompt.choices[0].removeprefix('Answer: ')}", return_tensors="pt"
        ).input_ids
        with torch.no_grad():
            logprobs = reference(whole).logits[0, :-1].log_softmax(-1).gather(1, whole[0, 1:, None])
        expected = logprobs[len(tokenizer(begun).input_ids) - 1 :].sum().item()
        assert reply.option_logprobs[0] == pytest.approx(expected, abs=0.05)


def test_the_reference_measure_leaves_markers_out():
    model = quick_model("smollm2-135m")
    codec = open_backend(model, threads=1).codec
    (prompt_set,) = prompt_sets_of(conditions=["raw"], items=1)
    tokens, measured = codec.requests(to_batch(prompt_set, model, 8, likelihoods=True))[
        0
    ].continuations[-1]
    example = prompt_set.items[0].example
    assert codec.tokenizer.decode(tokens) == plain(prompt_set.items[0].reference)
    words = " ".join([*(step.statement for step in example.chain), example.answer]).split()
    assert codec.tokenizer.decode([tokens[i] for i in measured]).split() == words


def test_faults_are_found_before_weights_load():
    (prompt_set,) = prompt_sets_of(conditions=["raw"], shots=[8], items=1)
    model = quick_model("pythia-70m")
    backend = open_backend(model, threads=1)
    with pytest.raises(
        StudyError, match=r"pythia-70m cannot fit entailment/raw/8 shots.*1,500 reply"
    ):
        backend.check(to_batch(prompt_set, model, 1500, likelihoods=False))
    with pytest.raises(StudyError, match="control token"):
        backend.check(
            to_batch(
                structs.replace(prompt_set, instruction="<|endoftext|>"),
                model,
                8,
                likelihoods=False,
            )
        )
    assert "engine" not in vars(backend)
    with pytest.raises(StudyError, match="no chat template"):
        open_backend(quick_model("pythia-70m", chat=True), threads=1)
    with pytest.raises(StudyError, match="asks for 99 GPU"):
        open_backend(quick_model("pythia-70m", gpus=99), threads=1).engine  # noqa: B018


def test_a_folder_model_gets_one_bos_and_says_which_path_it_takes(tmp_path, caplog):
    source = quick_model("smollm2-135m")
    tokenizer = transformers.AutoTokenizer.from_pretrained(source.model, revision=source.revision)
    tokenizer.add_bos_token = True
    assert tokenizer("a").input_ids[0] == tokenizer.bos_token_id
    tokenizer.save_pretrained(tmp_path)
    hybrid = tiny("lfm2", layer_types=["conv", "full_attention"], vocab_size=len(tokenizer))
    hybrid.save_pretrained(tmp_path)
    model = quick_model("smollm2-135m", model=str(tmp_path), revision=None, max_new_tokens=4)
    backend = open_backend(model, threads=1)
    batch = to_batch(prompt_sets_of(conditions=["none"], items=1)[0], model, 4, likelihoods=False)
    assert backend.codec.requests(batch)[0].prompt[:2].count(tokenizer.bos_token_id) == 1
    with caplog.at_level(logging.INFO):
        assert len(list(backend.generate([batch]))) == 1
    assert "general path: it has layers of the type conv" in caplog.text
    (forecast,) = forecasts([], [(model, (), Budgets({}))], tmp_path / "cache")
    assert "  engine: the general path" in "\n".join(forecast.lines())

    tiny("mistral", vocab_size=len(tokenizer)).save_pretrained(tmp_path)
    assert open_backend(model, threads=1).identity != backend.identity


@pytest.mark.parametrize(("wrapper", "text"), [("mistral3", "mistral"), ("gemma3", "gemma3_text")])
def test_a_text_model_inside_a_multimodal_wrapper_takes_the_fast_path(tmp_path, wrapper, text):
    model = folder_model(tmp_path)
    small = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 2}
    seeing = "pixtral" if wrapper == "mistral3" else "siglip_vision_model"
    config = transformers.AutoConfig.for_model(
        wrapper,
        text_config=tiny(text, vocab_size=49152, sliding_window=16).config,
        vision_config=transformers.AutoConfig.for_model(seeing, num_hidden_layers=1, **small),
    )
    reference = transformers.AutoModelForImageTextToText.from_config(config).eval()
    reference.save_pretrained(tmp_path)
    engine = open_backend(model, threads=1).engine
    assert isinstance(engine, SharedPrefixEngine)
    reference.generation_config.eos_token_id = [1, 2]
    assert_matches_generate(engine, reference, [random_requests(40, 1)])


def test_a_template_gets_its_arguments_and_a_fixed_date(tmp_path):
    model = folder_model(tmp_path, chat_template=THINKING)
    thinking = open_backend(model, 1)
    direct = open_backend(
        model.model_copy(update={"chat_template_kwargs": {"enable_thinking": False}}), 1
    )
    turns = [{"role": "user", "content": "Q"}]
    assert direct.codec.text(turns) == f"{TEMPLATE_DATE:%d %B %Y}Q\n"
    assert thinking.codec.text(turns).endswith("<think>\n")
    assert thinking.identity != direct.identity
    with pytest.raises(StudyError, match="`enable_thinkng`"):
        open_backend(
            model.model_copy(update={"chat_template_kwargs": {"enable_thinkng": False}}), 1
        )


@pytest.mark.parametrize("form", ["%d %b %Y", "%Y-%m-%d", "%A, %B %-d, %H:%M"])
def test_the_date_is_fixed_however_a_template_asks_for_it(tmp_path, form):
    template = (
        "  {% macro today(form) %}{{ strftime_now(form) if strftime_now is defined }}{% endmacro %}"
        f"{{{{ today('{form}') }}}}{{% for turn in messages %}}{{{{ turn.content }}}}{{% endfor %}}"
    )
    codec = open_backend(folder_model(tmp_path, chat_template=template), 1).codec
    assert codec.text([{"role": "user", "content": "Q"}]) == f"{TEMPLATE_DATE:{form}}Q"


def test_no_likelihood_is_taken_inside_a_think_block_that_the_template_opened(tmp_path):
    model = folder_model(tmp_path / "model", chat_template=THINKING)
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=1)
    direct = model.model_copy(update={"chat_template_kwargs": {"enable_thinking": False}})
    assert len(run_model(direct, prompt_sets, tmp_path, 4)[0].reply.option_logprobs) == 4
    (fresh,) = run_model(model, prompt_sets, tmp_path, 4)
    assert fresh.reply.text.startswith("<think>")

    run = open_run(model, tmp_path / "earlier", 4)
    batch = run.batch(prompt_sets[0])
    measured = Reply("<think>a", "length", 9, 4, -1.0, (-1.0, -2.0, -3.0, -4.0))
    run.cache.replies(batch).add(prompt_key(batch.prompts[0]), measured)
    (cached,) = run.results(prompt_sets)
    for reply in (fresh.reply, cached.reply):
        assert (reply.reference_logprob, reply.option_logprobs) == (None, ())


def test_a_think_tag_opens_the_block_once_and_has_a_cache_of_its_own(tmp_path):
    turns = "{% for turn in messages %}{{ turn.content }}\n{% endfor %}"
    free = folder_model(tmp_path / "model", chat_template=turns)
    prompt_sets, made = (
        prompt_sets_of(conditions=["raw"], shots=[1], items=1),
        free.model_copy(update={"think_tag": "<think>"}),
    )
    replies = [run_model(model, prompt_sets, tmp_path, 4)[0].reply for model in (free, made)]
    assert [reply.text.startswith("<think>") for reply in replies] == [False, True]

    def ending(model):
        codec = open_run(model, tmp_path, 4).backend.codec
        return codec.text([{"role": "user", "content": "Well?"}]).partition("Well?")[2]

    assert (
        ending(made) == ending(made.model_copy(update={"chat_template": THINKING})) == "\n<think>\n"
    )
    for closed in (
        made.model_copy(update={"chat_template": f"{turns}<think></think>"}),
        made.model_copy(update={"chat": False}),
    ):
        with pytest.raises(StudyError, match="leaves thinking on"):
            ending(closed)


@pytest.mark.skipif(not has_int8(), reason="this processor has no int8 routine")
def test_int8_stays_near_float32_and_has_a_cache_of_its_own(tmp_path):
    prompt_sets = prompt_sets_of(conditions=["raw"], shots=[1], items=2, difficulty=0)
    exact, rounded = (
        [r.reply.reference_logprob for r in run_model(model, prompt_sets, tmp_path, 1)]
        for dtype in ("float32", "int8")
        for model in [quick_model("smollm2-135m", dtype=dtype, max_new_tokens=None)]
    )
    assert rounded == pytest.approx(exact, abs=0.05)
    assert rounded != exact
