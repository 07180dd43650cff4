"""Warn if a model's first replies are truncated or give no answer, before more are paid for."""

import logging
from collections import Counter, defaultdict

from mimicry.core.errors import excerpt
from mimicry.core.records import PromptKey
from mimicry.core.replies import Reply
from mimicry.inference.batches import Batch, Prompt
from mimicry.settings import Model
from mimicry.text.thinking import answer_start
from mimicry.text.words import words

log = logging.getLogger(__name__)

_ENOUGH_OF_A_CONDITION, _ENOUGH_OF_A_TASK, _ENOUGH_UNDER_RAW = 4, 12, 8


def _may_answer(prompt: Prompt, text: str) -> bool:
    """Return whether a reply's `text` could hold an answer, by a looser test than the scorer's.

    It could if it has the words of the prompt's answer cue, such as "Answer:", or of one of its
    options. If the prompt has no options, any word at all will do.
    """
    said = f" {' '.join(words(text))} "
    options = (choice.removeprefix(prompt.answer_cue) for choice in prompt.choices)
    signs = (f" {' '.join(words(sign))} " for sign in (*options, prompt.answer_cue))
    return any(sign in said for sign in signs) or (not prompt.choices and bool(words(text)))


class EarlyWarnings:
    """Watches replies as they come, and logs a warning if most are truncated or give no answer."""

    def __init__(self, model: Model):
        self._model = model
        self._counts: dict[tuple[str, str | None], Counter[str]] = defaultdict(Counter)
        self._warned: set[tuple[str, str | None]] = set()
        self._under_raw: dict[str, list[bool]] = defaultdict(list)

    def see(self, batch: Batch, prompt: Prompt, reply: Reply) -> None:
        """Count one more reply, and log a warning if most replies of its task or condition are now
        unfinished, or if nearly none of the task's first eight with unaltered demonstrations
        (`raw`) gives an answer. No warning is logged twice.
        """
        self._check_finished(batch.key, reply)
        if batch.key.condition == "raw" and reply.stop != "length":
            self._check_readable(batch.key.task, prompt, reply.text)

    def _check_readable(self, task: str, prompt: Prompt, text: str) -> None:
        """Note whether a reply's `text`, past any think block, seems to hold an answer.

        At a task's eighth reply it logs a warning if at most one did, and it ignores later ones.
        The caller passes only untruncated replies under `raw`, which alters no demonstration.
        """
        readable = self._under_raw[task]
        if len(readable) < _ENOUGH_UNDER_RAW:
            readable.append(_may_answer(prompt, text[answer_start(text) or 0 :]))
            if len(readable) == _ENOUGH_UNDER_RAW and sum(readable) <= 1:
                log.warning(
                    f"{readable.count(False)} of {self._model.name}'s first {len(readable)} "
                    f"replies on {task} under raw give no answer, such as {excerpt(text, 200)}. "
                    "Check its `chat`, template or server. If this goes on, it gets no verdict."
                )

    def _check_finished(self, key: PromptKey, reply: Reply) -> None:
        """Count a reply, and log a warning if more than half of those so far are unfinished, which
        means truncated or ended inside a think block.

        It judges the condition in `key` from 4 replies on, and the whole task from 12. Each gets at
        most one warning, and a task's warning silences those of its conditions.
        """
        cut = reply.stop == "length"
        thinking = answer_start(reply.text) is None and reply.stop != "loop"
        for condition, enough in (
            (key.condition, _ENOUGH_OF_A_CONDITION),
            (None, _ENOUGH_OF_A_TASK),
        ):
            counts = self._counts[scope := (key.task, condition)]
            counts.update(seen=1, unfinished=thinking or cut, thinking=thinking)
            most = counts["seen"] >= enough and 2 * counts["unfinished"] > counts["seen"]
            if most and self._warned.isdisjoint({scope, (key.task, None)}):
                self._warned.add(scope)
                log.warning("%s", self._warning(key.task, condition, counts))

    def _warning(self, task: str, condition: str | None, counts: Counter[str]) -> str:
        """Return the text of a warning about unfinished replies, with the setting to change.

        `counts` has the numbers of replies that were `seen`, `unfinished` and still `thinking`. A
        `condition` of None stands for the whole task.
        """
        where = f"{task} under {condition}" if condition else task
        advice = "Give the model a larger `max_new_tokens`"
        if condition in self._model.budgets:
            advice = f"Raise `{condition}` in the model's `budgets`"
        fault = "ran out of tokens"
        if 2 * counts["thinking"] > counts["unfinished"]:
            fault = "ended inside a thinking block"
            advice += ", or turn thinking off with `chat_template_kwargs`"
        return (
            f"{counts['unfinished']} of {self._model.name}'s first {counts['seen']} "
            f"replies on {where} {fault}. {advice}. Under a larger budget, replies that ended "
            "are kept."
        )
