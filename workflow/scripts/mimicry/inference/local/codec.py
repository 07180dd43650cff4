"""Turn prompts into token ids, and token ids into replies. Loads no weights."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from math import inf
from statistics import fmean
from typing import Any

from transformers import AutoConfig, AutoTokenizer, GenerationConfig

from mimicry.core.errors import StudyError
from mimicry.core.records import PROFILE, Span, plain
from mimicry.core.replies import Reply
from mimicry.inference.batches import Answer, Batch, Prompt, texts
from mimicry.inference.local import commitment
from mimicry.inference.local.bos import needed_bos
from mimicry.inference.local.chat_templates import PromptEncoder
from mimicry.inference.local.checkpoints import adapters_base, file_of, pinned, resolved
from mimicry.inference.local.engine_interface import (
    Continuation,
    Limits,
    Outcome,
    Request,
    Sampling,
    shared_prefix,
)
from mimicry.inference.local.weight_files import (
    ADAPTER_WEIGHTS,
    check_quantisation,
    check_weight_files,
)
from mimicry.settings import LocalModel
from mimicry.text.loops import loops
from mimicry.text.thinking import opened_by

_CONTEXT_CHARACTERS = 40
_HEADER_ENDS = frozenset(":\n")
_SPARE_TOKENS = 16
_TOKENS_BETWEEN_LOOP_CHECKS = 32


def _open(what: str, reader: Any, model: LocalModel) -> Any:
    """Return the model's config or tokenizer, as loaded by `reader`, a class such as `AutoConfig`.

    Any failure is raised as a `StudyError`, in which the text `what` names the thing to be loaded.
    """
    try:
        return reader.from_pretrained(model.model, revision=pinned(model), trust_remote_code=False)
    except Exception as error:  # A damaged file can fail in any way.
        raise StudyError(
            f"{model.name}: cannot open the {what} of {model.model}: {error}"
        ) from error


def _lengths(batch: Batch) -> str:
    """Return a phrase that names the settings which make a batch's prompts and replies long."""
    if batch.key.task == PROFILE:
        return "the profile's `depth`, `max_new_tokens` or `tokens_per_step`"
    return "`shots`, `max_new_tokens` or the task's length caps"


class Codec:
    """Turns a local model's prompts into engine requests, and the engine's outcomes into answers.

    Making one checks the model's files, and loads its config and tokenizer but not its weights.
    """

    def __init__(self, model: LocalModel):
        self.model = self.base = model = resolved(model)
        base = adapters_base(model)
        self.has_adapter = base is not None
        if base:
            self.base = base if base is model else resolved(base)
            check_weight_files(model, ADAPTER_WEIGHTS)
        elif model.base_model:
            raise StudyError(f"{model.name} has a `base_model`, and {model.model} has no adapter.")
        check_weight_files(self.base)
        self.config = _open("config", AutoConfig, self.base)
        check_quantisation(self.base, self.config)
        own_tokenizer = not base or file_of(model, "tokenizer_config.json")
        self.tokenizer = _open("tokenizer", AutoTokenizer, model if own_tokenizer else self.base)
        bos = needed_bos(model, self.base, self.config, self.tokenizer)
        self.encoder = PromptEncoder(model, self.tokenizer, bos)
        self.text = self.encoder.text
        self.eos = self._eos_ids()
        # What is found in the model's files and changes its replies, and so joins the cache key.
        self.adjustments = dict(self.encoder.adjustments)
        if base:
            self.adjustments["adapter_merged_into"] = self.base.revision
        if self.encoder.separator != " ":
            self.adjustments["gap"] = self.encoder.separator  # Stored caches use this name.
        self._end_of_turn = self.encoder.end_of_turn
        if self._end_of_turn in ("", *(self._decode([token]) for token in self.eos)):
            self._end_of_turn = ""
        else:  # None of the model's files lists it as an end token.
            self.adjustments["end_of_turn"] = self._end_of_turn
        if "<|channel>" in self.tokenizer.get_added_vocab():
            self.adjustments["thought_channel"] = "dropped"
        self.sampling = (
            Sampling(model.temperature, model.top_p, model.top_k) if model.temperature else None
        )
        self.longest = 0  # No sequence of the batches that were checked has more tokens.
        self._piece = cache(lambda token: self._decode([token]))
        added = self.tokenizer.added_tokens_decoder.values()
        self._control = re.compile(
            "|".join(re.escape(t.content) for t in added if t.special) or "$."
        )

    def _eos_ids(self) -> set[int]:
        """Return the set of all end-of-sequence token ids that are declared by the tokenizer, the
        model's config or its generation config.
        """
        declared = [self.tokenizer.eos_token_id, getattr(self.config, "eos_token_id", None)]
        with suppress(OSError):  # Many models have no generation_config.json.
            declared.append(
                GenerationConfig.from_pretrained(
                    self.base.model, revision=pinned(self.base) or "main"
                ).eos_token_id
            )
        lists = (ids if isinstance(ids, list) else [ids] for ids in declared if ids is not None)
        return {token for ids in lists for token in ids}

    @property
    def context(self) -> int:
        """The most tokens that a prompt and its reply may have together: the model's
        `context` setting, or else its config's `max_position_embeddings`. With
        neither, it raises `StudyError`.
        """
        known = getattr(self.config.get_text_config(), "max_position_embeddings", None)
        if (context := self.model.context or known) is None:
            raise StudyError(f"{self.model.name} does not state its context. Set its `context`.")
        return int(context)

    def _decode(self, tokens: list[int]) -> str:
        """Return the text of these token ids, with special tokens and spacing left as they are."""
        return str(self.tokenizer.decode(tokens, clean_up_tokenization_spaces=False))

    def _continuation(self, prompt: str, spans: Sequence[Span]) -> Continuation:
        """Return a `Continuation`: the token ids of the spans' text as it would stand
        after the rendered `prompt`, and the positions of the tokens whose
        log-probabilities are to be measured.

        Spans are pieces of a reply. Those of the parts "pattern" and "template", which are the
        chain's markers and fixed text such as the answer cue, are tokenized but not measured.
        """
        before = prompt[-_CONTEXT_CHARACTERS:]
        separator = "" if before[-1].isspace() else self.encoder.separator
        if self.encoder.separator != " ":
            before = self.encoder.boundary
        text = before + separator + plain(spans)
        skipped = [False] * len(before + separator) + [
            span.part in ("pattern", "template") for span in spans for _ in span.text
        ]
        encoded = self.tokenizer(text, add_special_tokens=False, return_offsets_mapping=True)
        pieces = [
            (token, any(skipped[i] and not text[i].isspace() for i in range(start, end)))
            for token, (start, end) in zip(encoded.input_ids, encoded.offset_mapping, strict=True)
            if end > len(before)
        ]
        return Continuation(
            [token for token, _ in pieces], [i for i, (_, skip) in enumerate(pieces) if not skip]
        )

    def _likelihoods(self, text: str, prompt: Prompt) -> Iterator[Continuation]:
        """Yield a `Continuation` to score after `text`, the rendered prompt, for each option's
        answer line, and then one for the prompt's reference reply if it has one.
        """
        for choice in prompt.choices:
            option = choice.removeprefix(prompt.answer_cue)
            yield self._continuation(text, [Span(prompt.answer_cue), Span(option, "answer")])
        if prompt.reference:
            yield self._continuation(text, prompt.reference)

    def _options(self, text: str, prompt: Prompt, reply: str) -> list[list[int]]:
        """Return a list of token ids for each of the prompt's `options`,
        to score the committed answer.

        Each is the `reply` up to its last answer line, followed by that option's answer line. They
        are tokenized to follow `text`, the rendered prompt, but do not include it.
        """
        kept = commitment.reasoning(reply, prompt.answer_cue).removeprefix(opened_by(text))
        return [self._continuation(text, [Span(kept + line)]).tokens for line in prompt.options]

    def opened_tag(self, batch: Batch) -> str:
        """Return the tag, such as "<think>", with which the batch's rendered prompts end if they
        open a think block for the model, and otherwise "".
        """
        return opened_by(self.text(batch.prefix))

    def _reply(self, batch: Batch, prompt: Prompt, tag: str, tokens: list[int]) -> Reply:
        """Return the `Reply` that the generated `tokens` spell, or the
        prompt's cached reply if it has one.

        Its text begins with `tag`, the think tag that the prompt opened or "", and stops before any
        end-of-sequence or end-of-turn marker. Without such a marker it counts as truncated. The
        batch's stop rule is then applied, which cuts off any invented next question.
        """
        if prompt.written:
            return prompt.written
        ended = tokens[-1] in self.eos
        text = tag + self._decode(tokens[:-1] if ended else tokens)
        if self._end_of_turn and self._end_of_turn in text:
            text, ended = text.partition(self._end_of_turn)[0], True
        reply = Reply(text, "end" if ended else "length", reply_tokens=len(tokens))
        return batch.stop_rule.applied(reply, prompt.asked)

    def _request(self, batch: Batch, prompt: Prompt, text: str, ids: list[int]) -> Request:
        """Return the engine's `Request` for one prompt, whose rendered text is `text`
        and whose token ids are `ids`.

        Generation stops at the batch's token budget, an end-of-sequence or end-of-turn marker, a
        loop, or an invented next question. Nothing is generated if the reply is cached. The request
        also asks for any log-probabilities that the prompt lacks and, after the reply, for those of
        the options of its committed answer.
        """
        tag, rule, ending = opened_by(text), batch.stop_rule, self._end_of_turn

        def finished(tokens: list[int]) -> bool:
            if tokens[-1] in self.eos:
                return True
            piece = self._piece(tokens[-1])
            if ending and ending[-1] in piece and ending in self._decode(tokens):
                return True
            if len(tokens) % _TOKENS_BETWEEN_LOOP_CHECKS == 0 and loops(
                self._decode(tokens), rule.question(prompt.asked)
            ):
                return True
            may_end_header = not _HEADER_ENDS.isdisjoint(piece)
            return may_end_header and rule.cut(tag + self._decode(tokens)) is not None

        def afterwards(tokens: list[int]) -> list[Continuation]:
            reply = self._reply(batch, prompt, tag, tokens)
            return commitment.to_measure(self._options(text, prompt, reply.text))

        likelihoods = list(self._likelihoods(text, prompt)) if prompt.lacks_likelihoods else []
        budget = 0 if prompt.written else batch.max_new_tokens
        limits = Limits(budget, finished)
        return Request(ids, limits, likelihoods, afterwards, self.sampling, self.model.replicate)

    def requests(self, batch: Batch) -> list[Request]:
        """Render and tokenize the batch's prompts, and return an engine request for each."""
        rendered = [self.text(prompt.content) for prompt in batch.prompts]
        ids = self.encoder.ids(rendered)
        return list(map(partial(self._request, batch), batch.prompts, rendered, ids))

    def check_text(self, batch: Batch) -> None:
        """Raise `StudyError` if a prompt holds text that the tokenizer
        would read as a control token.
        """
        for text in {text for prompt in batch.prompts for text in texts(prompt.content)}:
            if found := self._control.search(text):
                raise StudyError(
                    f"{self.model.name} would read {found[0]} in {batch.label} as a control token, "
                    "not as text. Remove it from the data."
                )

    def check(self, batch: Batch) -> int:
        """Return the number of tokens in the batch's prompts and in the continuations to be scored
        straight after them, with the shared prefix counted once.

        It raises `StudyError` if a prompt and its reply would not fit the model's context, or if a
        prompt holds a control token or a token that the weights lack. It also updates `longest`,
        the most tokens that any sequence checked so far may need.
        """
        self.check_text(batch)
        requests, total = self.requests(batch), 0
        for request, prompt in zip(requests, batch.prompts, strict=True):
            if max(request.prompt) >= getattr(self.config.get_text_config(), "vocab_size", inf):
                raise StudyError(
                    f"{self.model.name}: its tokenizer has tokens that its weights lack. Use the "
                    "tokenizer that it was trained with."
                )
            measured = [len(continuation.tokens) for continuation in request.continuations]
            options = commitment.to_measure(self._options("\n", prompt, ""))
            choosing = max((len(line.tokens) for line in options), default=0)
            reply = max([batch.max_new_tokens + choosing, *measured])
            if len(request.prompt) + reply > self.context:
                raise StudyError(
                    f"{self.model.name} cannot fit {batch.label}: {len(request.prompt):,} prompt + "
                    f"{reply:,} reply tokens exceed its {self.context:,}. Lower {_lengths(batch)}."
                )
            # A reply's text can take more tokens when it is read back than when it was written.
            needed = len(request.prompt) + reply + batch.max_new_tokens + _SPARE_TOKENS
            self.longest = min(max(self.longest, needed), self.context)
            total += len(request.prompt) + sum(measured)
        return total - (len(requests) - 1) * len(shared_prefix(requests))

    def answer(self, batch: Batch, prompt: Prompt, request: Request, outcome: Outcome) -> Answer:
        """Return the `Answer` for one prompt, from the engine's `outcome` for its request.

        Its reply is the decoded or cached one. Where they were measured, the reply gets
        each option's summed log-probability and the reference reply's mean
        log-probability per token. The answer also has the options' scores for the
        committed answer, or None if none was asked for.
        """
        reply = self._reply(batch, prompt, self.opened_tag(batch), outcome.tokens)
        reply = replace(reply, prompt_tokens=len(request.prompt))
        if measures := outcome.logprobs:
            reply = replace(
                reply,
                reference_logprob=fmean(measures[-1]) if prompt.reference else None,
                option_logprobs=tuple(map(sum, measures[: len(prompt.choices)])),
            )
        scores = commitment.scores(request.afterwards(outcome.tokens), outcome.afterwards)
        return Answer(batch, prompt, reply, scores or None)
