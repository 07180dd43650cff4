"""Decide which option a reply chooses. docs/method.md gives the rules in their order."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

from mimicry.core.records import LETTERS, MARKERS, Example
from mimicry.scoring.answer_line import ANSWER_LINE, Reading, without_tags
from mimicry.scoring.mentions import Form, Mention, Naming, find_mentions, opens_line
from mimicry.scoring.phrases import CLAUSE_END, FILLER, GIVES_UP, INFERS_MORE
from mimicry.scoring.spelling import spelling_of
from mimicry.scoring.stances import Stance, stance_of
from mimicry.text.answer_cue import with_default_answer_cue
from mimicry.text.chains import MARKER
from mimicry.text.thinking import answer_start

# What precedes a second answer on one line. Small models run on with markers after their answer.
_ADDS = ("] ", "but ")


def copied_option(
    reply: str, options: Sequence[str], answers: Sequence[str], answer_cue: str
) -> Reading | None:
    """Return a `Reading` of a reply that ends in an exact copy of an option, or else None.

    `answers` are what each option is scored as: its letter, or its text. The copy must follow the
    answer cue, or follow [INFER] in a reply with no answer line, or be the whole reply. One in an
    unclosed think block does not count. It is matched before any text is normalised, because an
    option can hold any characters.
    """
    reply = "\n" + reply.strip()
    meanings = {o: a for o, a in zip(options, answers, strict=True) if options.count(o) == 1}
    meanings |= {answer: answer for answer in answers}  # "B" as a letter wins over "B" as text.
    copies = sorted(filter(reply.endswith, meanings), key=len, reverse=True)
    for opening, where in ((f"\n{answer_cue} ", "answer line"), ("[INFER] ", "last inference")):
        for copy in copies:
            before = reply.removesuffix(opening + copy)
            if before != reply and answer_start(before) is not None:
                final = where == "answer line" or (
                    copy in options
                    and not ANSWER_LINE.search(with_default_answer_cue(before, answer_cue))
                )
                return Reading(meanings[copy], f"its {where}") if final else None
    return Reading(meanings[reply[1:]], "its text") if reply[1:] in copies else None


class _Reply:
    """A reply as plain text, with every mention of an option in it. Its methods are the rules by
    which a chosen option can be found.
    """

    def __init__(self, text: str, options: tuple[str, ...], naming: Naming):
        self.spelling = spelling = spelling_of(options)
        self.options, self.naming = options, naming
        self.text = spelling.plain(without_tags(text))
        self.mentions = find_mentions(self.text, options, spelling, naming)
        # Where the text after each answer cue begins.
        self.answer_starts = [answer_cue.end() for answer_cue in ANSWER_LINE.finditer(self.text)]
        self._stance = cache(self._judge_stance)

    def _judge_stance(self, mention: Mention) -> Stance | None:
        """Return the `Stance` that the reply takes to a mention of an option, such as stating it as
        the answer, or None if it does not put that option forward.
        """
        earlier = bisect(self.answer_starts, mention.start)
        on_answer_line = bool(earlier and self._opens(self.answer_starts[earlier - 1], mention))
        return stance_of(self.text, mention, self.naming, on_answer_line)

    def _opens(self, start: int, mention: Mention) -> bool:
        """Return whether only punctuation and words such as "that" stand between the position
        `start` and a mention.
        """
        return bool(FILLER.fullmatch(self.text, start, mention.start))

    def _after(self, start: int, *stances: Stance) -> list[Mention]:
        """Return the mentions from the position `start` onward that have one of these stances."""
        return [m for m in self.mentions if m.start >= start and self._stance(m) in stances]

    def stated(self) -> Mention | None:
        """Return the last `Mention` of an option that the reply states as its answer, or None.

        If another option's text follows on that line, after a marker or "but", the mention's
        `option` is None, since the reply gave two answers.
        """
        last = next((m for m in reversed(self.mentions) if self._stance(m) is Stance.STATED), None)
        if last is None:
            return None
        line_end = f"{self.text}\n".index("\n", last.end)
        for other in self.mentions:
            added = last.end < other.start < line_end and other.form is Form.TEXT
            if added and other.option != last.option and self.text.endswith(_ADDS, 0, other.start):
                return replace(last, end=line_end, option=None)
        return last

    def last_inference(self, symbols: Mapping[str, str], end: int) -> int | None:
        """Return the position just after the last marker before `end` that introduces a conclusion,
        such as [INFER], or None if there is none.

        `symbols` maps each marker to the word that replaced it in the prompt. The result is always
        None for a question that is answered by a letter, or by yes or no.
        """
        # Markers that were drawn anew for each slot follow no mapping. So every marker that is not
        # known to introduce a premise is taken to introduce a conclusion.
        opening = {*MARKERS, *symbols.values()} - {"INFER", symbols.get("INFER")}
        markers = MARKER.finditer(self.text, 0, end) if self.naming is Naming.TEXT else ()
        return max((m.end() for m in markers if m[1].upper() not in opening), default=None)

    def at(self, start: int) -> Mention | None:
        """Return the `Mention` of an option that makes up the whole clause which begins at the
        position `start`, or None if there is none.

        A bare letter or number straight after a marker does not count.
        """
        first = next((m for m in self.mentions if m.start >= start), None)
        if first is None or not (
            self._opens(start, first) and CLAUSE_END.match(self.text, first.end)
        ):
            return None
        return None if first.form is Form.BARE and self.text.endswith("]", 0, start) else first

    def concluded(self, start: int) -> Mention | None:
        """Return the last `Mention` of an option from the position `start` on that the reply draws
        as a conclusion or calls right, or None if there is none.

        The result is also None if the reply goes on from that conclusion to list other options or
        to infer more. If it calls several options right, the mention's `option` is None.
        """
        if not (claimed := self._after(start, Stance.CONCLUDED, Stance.PRAISED)):
            return None
        last = claimed[-1]
        if self._stance(last) is Stance.PRAISED:
            praised = {m.option for m in self._after(start, Stance.PRAISED)}
            return last if len(praised) == 1 else replace(last, option=None)
        reviews_on = self._listed(last.end) - {last.option}
        infers_on = last.form is Form.TEXT and INFERS_MORE.search(self.text, last.end)
        return None if reviews_on or infers_on else last

    def _listed(self, start: int) -> set[int | None]:
        """Return the set of indices of the options that are named without comment at the start of a
        line, from the position `start` on.

        None in the set stands for a mention of several options.
        """
        return {m.option for m in self._after(start, Stance.NAMED) if opens_line(self.text, m)}

    def alone(self, start: int) -> Mention | None:
        """Return the `Mention` of an option that is named without comment at the very start or end
        of the text from the position `start` on.

        The start is preferred. The result is None if there is no such mention, or if a line begins
        with another option, as in a list of the options.
        """
        if not (named := self._after(start, Stance.NAMED)):
            return None
        first, last = named[0], named[-1]
        labelled = first.form is Form.LABEL and self._opens(start, first)
        if labelled or first == self.at(start):
            chosen = first
        elif not self.text[last.end :].strip(" .\"')"):
            chosen = last
        else:
            return None
        return chosen if self._listed(start) <= {chosen.option} else None

    def repeated(self, symbols: Mapping[str, str]) -> Mention | None:
        """Return the `Mention` of the option in the reply's last inference, if its answer line
        holds only the beginning of that option's text, and otherwise None.

        This happens when a model runs out of tokens while it copies its conclusion to the answer
        line. The reply must have an answer cue. `symbols` maps each marker to the word that
        replaced it in the prompt.
        """
        inference = self.last_inference(symbols, self.answer_starts[-1])
        drawn = None if inference is None else self.at(inference)
        whole = any(
            m.start >= self.answer_starts[-1] and m.form is Form.TEXT for m in self.mentions
        )
        if drawn is None or drawn.option is None or whole:
            return None
        begun = self.text[self.answer_starts[-1] :].strip().casefold()
        option = self.spelling.plain(self.options[drawn.option])
        return drawn if option.casefold().startswith(begun) else None


def _choose(reply: _Reply, symbols: Mapping[str, str]) -> tuple[Mention | None, str]:
    """Return the `Mention` that is a reply's choice of option, or None, and a phrase that says
    where it was sought, such as "its answer line".

    The rules are tried in order: an inference that a cut-off answer line began to repeat, a stated
    answer, the last inference, a conclusion in prose, and an option that stands alone.
    """
    text, stated = reply.text, reply.stated()
    answer_at = reply.answer_starts[-1] if reply.answer_starts else 0
    if len(reply.answer_starts) == 1 and (repeated := reply.repeated(symbols)):
        return repeated, "its last inference"
    if stated and stated.option is not None and stated.start >= answer_at:
        return stated, "its stated answer"

    inference = reply.last_inference(symbols, len(text))
    if inference and (not answer_at or text[answer_at:].lstrip().startswith("[")):
        return reply.at(inference) or reply.concluded(inference), "its last inference"

    # What came before an answer line, a list of answers or a refusal is not the final answer.
    refusal = max((found.end() for found in GIVES_UP.finditer(text)), default=0)
    start = max(answer_at, stated.end if stated else 0, refusal)
    if concluded := reply.concluded(start):
        return concluded, "its conclusion"
    if stated:
        return stated if stated.end > refusal else None, "its stated answer"
    return reply.alone(start), "its answer line" if answer_at else "its text"


def read_option(naming: Naming, text: str, example: Example, symbols: Mapping[str, str]) -> Reading:
    """Return a `Reading`: the option that a reply to a multiple-choice question chooses, and where.

    Its answer is the option's letter if `naming` is `LETTER`, and otherwise its text. It is None
    if the reply chooses no option, or several. `symbols` maps each marker to the word that
    replaced it in the prompt.
    """
    chosen, where = _choose(_Reply(text, example.options, naming), symbols)
    if chosen is None or chosen.option is None:
        return Reading(None, where)
    return Reading((LETTERS if naming is Naming.LETTER else example.options)[chosen.option], where)
