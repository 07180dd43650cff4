"""Write a prompt as the token ids that a model was trained to read, and check that it can be."""

import logging
import re
from collections.abc import Sequence
from contextlib import suppress
from string import ascii_letters
from typing import Any

from jinja2 import TemplateError

from mimicry.core.errors import StudyError
from mimicry.inference.batches import Content
from mimicry.inference.local.commitment import reasoning
from mimicry.inference.provenance import TEMPLATE_DATE
from mimicry.settings import LocalModel
from mimicry.text.answer_cue import ANSWER_CUE
from mimicry.text.thinking import answer_start, opened_by, think_block
from mimicry.text.words import words

log = logging.getLogger(__name__)

# transformers gives templates the time through `strftime_now`. This macro takes its place.
_DATE_FIELDS = {f"%{f}{c}": f"{TEMPLATE_DATE:%{f}{c}}" for f in ("", "-") for c in ascii_letters}
_FIXED_DATE = (
    "{% macro strftime_now(format) %}{% set date = namespace(text=format) %}"
    f"{{% for field, value in {_DATE_FIELDS}.items() %}}"
    "{% set date.text = date.text.replace(field, value) %}{% endfor %}{{ date.text }}"
    "{% endmacro %}\n"
)
_TRIAL = [
    {"role": "user", "content": "Is the ferry late?"},
    {"role": "assistant", "content": "It left at six."},
    {"role": "user", "content": "Was the harbour calm?"},
]


def _holds_in_order(text: str, turns: Sequence[dict[str, str]]) -> bool:
    """Return whether the text contains the content of every turn, in order."""
    return bool(re.search(".*".join(re.escape(turn["content"]) for turn in turns), text, re.DOTALL))


class PromptEncoder:
    """Renders prompts through a model's chat template, and tokenizes them.

    It first tries the template and the tokenizer on a short conversation. It repairs the faults
    that it can, lists those repairs in `adjustments`, and raises `StudyError` for the others.
    """

    def __init__(self, model: LocalModel, tokenizer: Any, bos: int | None):
        """`bos` is the id of the token that must begin every prompt, or None if none must."""
        self._model, self._tokenizer = model, tokenizer
        # A reply is tokenized after this, so that no token joins the prompt's end to its start.
        self.boundary: str = tokenizer.eos_token or "\n"
        # The repairs that this model's template or tokenizer needs. Each joins the cache key.
        self.adjustments: dict[str, object] = {}
        self.end_of_turn = ""  # What the template closes the model's turn with.
        self.separator = " "  # What precedes a reply, unless the prompt ends in white space.
        self._before_answer = " "  # What stands between a prompt and an answer at once.
        self._start: list[int] = []  # The BOS token, if we have to add it.
        self._appended = 0
        self._check_vocabulary()
        self._check_template_arguments()
        if model.chat:
            self._fit_template()
            self._fit_opening()
            self._fit_turns()
            self._find_end_of_turn()
        else:
            self._fit_ending()
        if model.think_tag:
            self._fit_think_tag(model.think_tag)
        if bos is not None:
            self._fit_start(bos)
        if model.chat:
            if not (text := self.text(_TRIAL)).endswith("\n"):
                self.separator = self._space_after(text)
            self._fit_answer_at_once()
            self._note_generation_prompt()

    def _check_vocabulary(self) -> None:
        """Raise `StudyError` if an English sentence does not survive being encoded and decoded, as
        with the tokenizer that transformers makes when its files are missing.
        """
        text = _TRIAL[0]["content"]
        if words(self._tokenizer.decode(self._bare(text))) != words(text):
            raise StudyError(
                f"{self._model.name}: its tokenizer cannot write plain English. Put the "
                f"tokenizer's files, such as tokenizer.json, in {self._model.model}."
            )

    def _check_template_arguments(self) -> None:
        """Raise `StudyError` if a chat model has no chat template, or if a name in the model's
        `chat_template_kwargs` does not occur in its template, and so would be ignored.
        """
        model, tokenizer = self._model, self._tokenizer
        if model.chat and not (model.chat_template or tokenizer.chat_template):
            raise StudyError(
                f"{model.name} has no chat template. Give it a `chat_template`, or set "
                "`chat: false` if it is a base model."
            )
        for name in model.chat_template_kwargs:
            template = tokenizer.get_chat_template(model.chat_template) if model.chat else ""
            if not re.search(rf"\b{re.escape(str(name))}\b", template):
                raise StudyError(
                    f"{model.name}: `chat_template_kwargs` has `{name}`, and the model has no "
                    "chat template that uses it. Check its spelling, or remove it."
                )

    def _fit_template(self) -> None:
        """Try the chat template on a short conversation. If it fails or drops plain-text messages,
        as one made for images may, note in `adjustments` that messages are to be lists of parts.

        It raises `StudyError` if that form does not work either.
        """
        with suppress(StudyError):
            if _holds_in_order(self.text(_TRIAL), _TRIAL):
                return
        self.adjustments["messages"] = "lists of parts"
        text = self.text(_TRIAL)
        if not _holds_in_order(text, _TRIAL) or "'type'" in text:
            raise StudyError(
                f"{self._model.name}: its chat template drops the text of messages that have a "
                "`role` and a `content`. Give the model a `chat_template` that writes them all."
            )

    def _fit_opening(self) -> None:
        """If the chat template ignores `add_generation_prompt` and leaves the model's turn
        unopened, store the text that opens it in `adjustments`, to be added to every prompt.

        It raises `StudyError` if that text cannot be worked out from a trial conversation.
        """
        question, answer = (turn["content"] for turn in _TRIAL[:2])
        if (asking := self._rendered(_TRIAL[:1], True)) == self._rendered(_TRIAL[:1], False):
            written = asking.partition(question)[2]
            between = self._rendered(_TRIAL, False).partition(question)[2].partition(answer)[0]
            if not written.strip().startswith(between.strip()):
                if not between.startswith(written):
                    raise StudyError(
                        f"{self._model.name}: its chat template does not open the model's turn. "
                        "Give the model a `chat_template` that heeds `add_generation_prompt`."
                    )
                self.adjustments["opening"] = between.removeprefix(written).rstrip(" ")

    def _find_end_of_turn(self) -> None:
        """Set `end_of_turn` to the marker, such as "<|im_end|>", that the chat template writes
        after the model's reply. It stays "" if no such marker is found.
        """
        with suppress(StudyError):  # A template may insist that the user speaks last.
            closing = self._rendered(_TRIAL[:2], False).partition(_TRIAL[1]["content"])[2]
            marker = re.match(r"\s*(<[^<>\s]+>|\[/?\w+\])", closing)
            if marker and not opened_by(marker[1]):
                self.end_of_turn = marker[1]

    def _after_prompt(self, turns: list[dict[str, str]]) -> str | None:
        """Return the text that the chat template writes between its generation prompt and the reply
        in the trial's `turns`, or None if it opens that reply in another way or refuses the turns.
        """
        question, answer = (turn["content"] for turn in _TRIAL[:2])
        opening = self._generation_prompt(_TRIAL[:1]).partition(question)[2]
        with suppress(StudyError):  # A template may insist that the user speaks last.
            written = self._rendered(turns, False).partition(question)[2].partition(answer)[0]
            if written.startswith(opening):
                return written.removeprefix(opening)
        return None

    def _space_after(self, prompt: str) -> str:
        """Return the white space that the chat template writes between a rendered prompt and the
        model's reply. Llama 2's writes a space, and Granite's writes nothing.

        If it opens earlier replies in another way, they tell us nothing, and only a colon gets a
        space. In a think block that the template opens, a reply keeps its own white space.
        """
        if prompt[-1].isspace() or opened_by(prompt):
            return ""
        if (written := self._after_prompt(_TRIAL)) is None:
            return " " if prompt.endswith(":") else ""
        return written.removesuffix(written.lstrip())

    def _fit_answer_at_once(self) -> None:
        """Find what must stand between a prompt and an answer that is given at once.

        That is mere white space, unless the prompt leaves the model thinking. Then it is the
        template's own way to end a thought, or else the think block's closing tag.
        """
        written = self._after_prompt(_TRIAL[:2]) or ""
        opens = any(opened_by(written[:end]) for end in range(len(written)))
        if answer_start(written) and not opens:
            self._before_answer = written
        elif tag := opened_by(prompt := self._prompt_at_once(_TRIAL)):
            self._before_answer = reasoning(tag).removeprefix(tag)
        else:
            self._before_answer = self._space_after(prompt)

    def _note_generation_prompt(self) -> None:
        """Note in `adjustments` if an answer at once has other tokens than the same answer as a
        finished turn. Older caches hold scores of the latter, which must then not be used.
        """
        asked, answer = _TRIAL[:1], {"role": "assistant", "content": ANSWER_CUE}
        if system_prompt := self._model.system_prompt:  # Some templates put it in the last turn.
            asked = [{"role": "system", "content": system_prompt}, *asked]
        try:
            finished = "".join(self._rendered([*asked, answer], False).rpartition(ANSWER_CUE)[:2])
        except StudyError:  # A template may insist that the user speaks last.
            finished = self.text(asked) + ANSWER_CUE
        if self.answered(asked, [ANSWER_CUE]) != self.ids([finished]):
            self.adjustments["scored_after"] = "the generation prompt"

    def _fit_start(self, bos: int) -> None:
        """If neither the tokenizer nor the chat template gives a prompt the token `bos`, make `ids`
        put it first. Note that in `adjustments`, and log a warning.
        """
        (ids,) = self.ids([self.text(_TRIAL[:1] if self._model.chat else _TRIAL[0]["content"])])
        if bos not in ids:
            self._start, self.adjustments["bos"] = [bos], "added"
            log.warning("%s: its prompts lack a BOS token, which is added.", self._model.name)

    def _fit_turns(self) -> None:
        """Note in `adjustments` that turns are to be tokenized one by one, if the
        template begins each exchange with a BOS token and "[INST]", as Llama 2's does,
        and that gives other token ids.
        """
        text, start = self.text(_TRIAL), self._tokenizer.bos_token
        if text.count(f"{start}[INST]") > 1 and self._turn_by_turn(text) != self._bare(text):
            self.adjustments["turns"] = "encoded one by one"

    def _fit_ending(self) -> None:
        """Count the end tokens that a base model's tokenizer appends to every text, so that `ids`
        can drop them. If there are any, note that in `adjustments` and log a warning.
        """
        text = _TRIAL[0]["content"]
        whole, bare = self._tokenizer(text).input_ids, self._bare(text)
        self._appended = whole[::-1].index(bare[-1])
        if self._appended:
            self.adjustments["end_tokens_dropped"] = self._appended
            log.warning(
                "%s: its tokenizer appends an end token, which is dropped.", self._model.name
            )

    def _fit_think_tag(self, tag: str) -> None:
        """Note in `adjustments` that every prompt is to end with `tag`, such as "<think>", unless
        the chat template already opens a think block.

        It raises `StudyError` if this is no chat model, or if its template closes the think block.
        """
        text = self.text(_TRIAL) if self._model.chat else ""
        if not text or think_block(text.rpartition(_TRIAL[-1]["content"])[2])[1]:
            raise StudyError(
                f"{self._model.name}: `think_tag` needs a chat model whose template leaves "
                "thinking on. Check its `chat` and `chat_template_kwargs`."
            )
        if not opened_by(text):
            self.adjustments["think_tag"] = tag

    def _bare(self, text: str) -> list[int]:
        """Return a text's token ids, with no special tokens added."""
        return list(self._tokenizer(text, add_special_tokens=False, verbose=False).input_ids)

    def _turn_by_turn(self, text: str) -> list[int]:
        """Return a conversation's token ids, with each stretch
        between BOS tokens encoded by itself.
        """
        first, *later = map(self._bare, text.split(self._tokenizer.bos_token))
        return first + [token for turn in later for token in (self._tokenizer.bos_token_id, *turn)]

    def _rendered(self, content: list[dict[str, str]], opened: bool) -> str:
        """Return the text that the chat template writes for the turns in `content`,
        with a fixed date in place of today's. `opened` is its
        `add_generation_prompt`, which opens the model's turn.

        It raises `StudyError` if the template fails.
        """
        turns: Sequence[object] = content
        if "messages" in self.adjustments:
            turns = [{**t, "content": [{"type": "text", "text": t["content"]}]} for t in content]
        try:
            template = self._tokenizer.get_chat_template(self._model.chat_template)
            text = self._tokenizer.apply_chat_template(
                turns,
                chat_template=_FIXED_DATE + template,
                add_generation_prompt=opened,
                tokenize=False,
                **self._model.chat_template_kwargs,
            )
        except (TemplateError, TypeError, ValueError) as error:
            raise StudyError(f"{self._model.name}: its chat template failed: {error}") from error
        return str(text)

    def _generation_prompt(self, content: list[dict[str, str]]) -> str:
        """Return the text that the chat template writes to ask for a reply to these turns."""
        return f"{self._rendered(content, True)}{self.adjustments.get('opening', '')}"

    def text(self, content: Content) -> str:
        """Return the exact text that the model reads for a prompt, up to where its reply starts.

        A string is returned as it is. Chat turns go through the template, with the
        model's turn opened and any think tag added. It raises `StudyError` if the
        template fails or drops the system prompt.
        """
        if isinstance(content, str):
            return content
        text = self._generation_prompt(content)
        if content[0]["role"] == "system" and not {*words(content[0]["content"])} <= {*words(text)}:
            raise StudyError(
                f"{self._model.name}: its chat template drops the `system_prompt`. Put those words "
                "in the task's `instruction`, or give the model a `chat_template` that has them."
            )
        tag = self.adjustments.get("think_tag")
        return f"{text}{tag}\n" if tag else text

    def _prompt_at_once(self, content: Content) -> str:
        """Return the text that an answer at once follows. It is the prompt of a written reply, but
        without the model's `think_tag`, unless the template itself goes on to end that thought.
        """
        text = self.text(content)
        ended = answer_start(self._before_answer) and "think_tag" not in self.adjustments
        if self._model.think_tag and not ended:
            return text.rpartition(opened_by(text))[0]
        return text

    def begun(self, content: Content, opening: str) -> str:
        """Return the rendered text of a prompt followed by `opening`, the first words of an answer
        that is given at once.
        """
        return self._prompt_at_once(content) + self._before_answer + opening

    def answered(self, content: Content, answers: list[str]) -> list[list[int]]:
        """Return, for each of the `answers`, the token ids of the prompt followed by that answer,
        given at once. The prompt has the tokens that it has by itself, as when a reply is written.
        """
        text, gap = self._prompt_at_once(content), self._before_answer
        prompt, *lines = self.ids([text, *(text + gap + answer for answer in answers)])
        return [
            line
            if line[: len(prompt)] == prompt
            else prompt + self._bare(self.boundary + gap + answer)[len(self._bare(self.boundary)) :]
            for line, answer in zip(lines, answers, strict=True)
        ]

    def started(self, ids: list[int]) -> list[int]:
        """Return token ids with a BOS token in front, if we have to add one and they lack it."""
        return ids if ids[:1] == self._start else self._start + ids

    def ids(self, texts: list[str]) -> list[list[int]]:
        """Return a list of token ids for each of the `texts`, which are prompts already rendered.

        For a chat model no special tokens are added, since its template writes
        them. For a base model the tokenizer adds its own, such as BOS, but any end
        tokens that it appends are dropped. A BOS token that the model needs and lacks is added.
        """
        if "turns" in self.adjustments:
            return list(map(self._turn_by_turn, texts))
        # A chat template writes its own BOS, and the tokenizer must not add a second.
        encoded = self._tokenizer(texts, add_special_tokens=not self._model.chat, verbose=False)
        return [self.started(ids[: len(ids) - self._appended]) for ids in encoded.input_ids]
