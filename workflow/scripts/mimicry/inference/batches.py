"""Turn prompt sets into batches: the chat turns or plain text that a backend is given."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from msgspec import structs

from mimicry.core.records import Item, PromptKey, PromptSet, RequestType, Spans, plain
from mimicry.core.replies import Reply
from mimicry.inference.stopping import StopRule
from mimicry.settings import LocalModel, Model
from mimicry.text.answer_cue import ANSWER_CUE

Content = str | list[dict[str, str]]  # A base model's plain text, or a chat model's turns.

_MOST_JOINED = 416  # Prompts in a batch of several draws. More would share few further tokens.


class Prompt(NamedTuple):
    """One item's whole prompt, with the log-probabilities that are to be measured after it."""

    content: Content
    reference: Spans = ()
    choices: tuple[str, ...] = ()
    likelihoods: bool = False  # Whether to measure the reference and the choices.
    options: tuple[str, ...] = ()  # The answer lines to choose from after the reply, if any.
    written: Reply | None = None  # The reply, if it is cached and only a measure is missing.
    answer_cue: str = ANSWER_CUE  # How each of its choices and options begins.

    @property
    def asked(self) -> str:
        """The text of the last chat turn, or the whole prompt of a base model."""
        return texts(self.content)[-1]

    @property
    def lacks_likelihoods(self) -> bool:
        """Whether log-probabilities still have to be measured: the prompt asks for them, it has
        options or a reference reply to measure, and no cached reply holds them yet.
        """
        measured = self.written and (
            self.written.option_logprobs or self.written.reference_logprob is not None
        )
        return bool(self.likelihoods and (self.reference or self.choices) and not measured)


@dataclass(frozen=True)
class Batch:
    """Prompts that share a prefix, a stop rule, a token budget and a request type."""

    key: PromptKey
    prefix: Content
    prompts: list[Prompt]
    stop_rule: StopRule
    max_new_tokens: int
    request: RequestType = "generate_until"
    at_once: bool = False  # Whether the answer is one word, which a remote model has to write.
    last_draw: int = 0  # Where several draws were joined. `key` names the first.

    @property
    def label(self) -> str:
        """A text that names the batch in error messages, such as "reading/raw/4 shots/draw 2"."""
        task, draw, shots, condition = self.key
        draws = f"draws {draw} to {self.last_draw}" if self.last_draw > draw else f"draw {draw}"
        return f"{task}/{condition}/{shots} shots/{draws}"


class Answer(NamedTuple):
    """What a backend gives for one prompt of a batch: the `Reply` and, if a committed answer was
    asked for, each option's log-probability after the model's own reasoning.
    """

    batch: Batch
    prompt: Prompt
    reply: Reply
    option_scores: list[float] | None = None  # One for each of the prompt's `options`.


def _prefix(prompt_set: PromptSet, chat: bool) -> Content:
    """Return the part of the prompt that precedes every test item: any system prompt, the
    instruction, the demonstrations and any definitions.

    If `chat` is true, it is a list of role and content dicts, whose last is the user's turn that
    the question will be added to. Otherwise it is one string.
    """
    questions = [
        *(plain(turn.question) for turn in prompt_set.demonstrations),
        prompt_set.definitions,
    ]
    # Some chat templates refuse a system message, so the instruction opens the first turn.
    questions[0] = f"{prompt_set.instruction}\n\n{questions[0]}"
    shown = zip(questions, (plain(turn.reply) for turn in prompt_set.demonstrations), strict=False)
    if not chat:
        worked = (f"{q}\nReply: {r}" for q, r in shown)
        return "\n\n".join([*filter(None, [prompt_set.system_prompt]), *worked, questions[-1]])
    turns = [("system", prompt_set.system_prompt)] if prompt_set.system_prompt else []
    turns += [turn for q, r in shown for turn in (("user", q), ("assistant", r))]
    return [{"role": role, "content": text} for role, text in (*turns, ("user", questions[-1]))]


def _asking(prefix: Content, prompt_set: PromptSet, question: str) -> Content:
    """Return a whole prompt, made of the prefix with a question added at its end.

    A list of chat turns gets the question in its last user turn. A string gets the question and
    then a line with "Reply:". A blank line parts the question from any definitions.
    """
    question = f"\n\n{question}" if prompt_set.definitions and question else question
    if isinstance(prefix, str):
        return f"{prefix}{question}\nReply:"
    return [*prefix[:-1], {"role": "user", "content": prefix[-1]["content"] + question}]


def content(prompt_set: PromptSet, question: str, chat: bool) -> Content:
    """Return the whole prompt for one question, with the prompt set's instruction, demonstrations
    and definitions before it. It is a list of role and content dicts if `chat` is true, and
    otherwise a string that ends in "Reply:".
    """
    return _asking(_prefix(prompt_set, chat), prompt_set, question)


def texts(prompt: Content) -> list[str]:
    """Return the text of each chat turn of a prompt, or a plain prompt as a list of one."""
    return [prompt] if isinstance(prompt, str) else [turn["content"] for turn in prompt]


def characters(prompt: Content) -> int:
    """Return the length of a prompt in characters, over all its turns."""
    return sum(map(len, texts(prompt)))


def to_batch(
    prompt_set: PromptSet,
    model: Model,
    max_new_tokens: int,
    likelihoods: bool,
    committed: bool = False,
) -> Batch:
    """Return the `Batch` that asks a model every item of a prompt set, with one prompt for each.

    A reply may have `max_new_tokens` and the prompt set's `extra_tokens`.
    `likelihoods` asks for the log-probabilities of each item's options and reference reply.
    `committed` asks for the committed answer, a forced choice after the model's own
    reasoning, on the items that allow one.

    If the prompt set is a loglikelihood request, a local model only scores the options, with a
    token budget of 0, whatever the other arguments say. A remote model cannot score them, so its
    batch always asks for written replies.
    """
    prefix = _prefix(prompt_set.for_model(model.system_prompt), model.chat)
    at_once = prompt_set.request == "loglikelihood"
    scored = at_once and isinstance(model, LocalModel)

    def prompt(item: Item) -> Prompt:
        commits = committed and not scored and prompt_set.can_commit(item)
        return Prompt(
            content=_asking(prefix, prompt_set, plain(item.question)),
            reference=item.reference,
            choices=item.choices,
            likelihoods=likelihoods or scored,
            options=item.choices if commits else (),
            answer_cue=prompt_set.answer_cue,
        )

    definitions_header = "".join(prompt_set.definitions.partition("\n")[0].partition(":")[:2])
    headers = tuple(filter(None, (prompt_set.header, definitions_header)))
    return Batch(
        key=prompt_set.key,
        prefix=_asking(prefix, prompt_set, ""),
        prompts=[prompt(item) for item in prompt_set.items],
        stop_rule=StopRule(headers, model.chat, prompt_set.instruction, prompt_set.answer_cue),
        max_new_tokens=0 if scored else max_new_tokens + prompt_set.extra_tokens,
        request="loglikelihood" if scored else "generate_until",
        at_once=at_once,
    )


def _without_draw(prompt_set: PromptSet) -> PromptSet:
    """Return a copy of the prompt set with no items and a draw number of 0, so that two which
    differ only in those compare as equal.
    """
    return structs.replace(prompt_set, items=(), key=prompt_set.key._replace(seed=0))


def joinable(prompt_sets: Iterable[PromptSet]) -> Iterator[list[PromptSet]]:
    """Yield the prompt sets in order, in lists that can each run as one batch.

    A list holds consecutive prompt sets that differ only in their items and their draw's number,
    and so have one prefix, token budget and request type. A new list begins where one would exceed
    `_MOST_JOINED` items. A single prompt set is never split, however large.
    """
    for _, alike in groupby(prompt_sets, _without_draw):
        group = [next(alike)]
        for prompt_set in alike:  # noqa: B031
            if sum(len(each.items) for each in (*group, prompt_set)) > _MOST_JOINED:
                yield group
                group = []
            group.append(prompt_set)
        yield group
