"""Cut a reply where it runs on into an invented next question, by one rule for every backend."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache

from mimicry.core.replies import Reply
from mimicry.text.answer_cue import ANSWER_CUE, with_default_answer_cue
from mimicry.text.loops import loops
from mimicry.text.thinking import think_block
from mimicry.text.words import content_words, words

_DECORATION = r"[ \t#>*_]{0,12}(?:(?:[-•]|\d\d?[.)]) [*_]{0,3})?"
_COLON = r"(?: #?\d{1,3})?[*_]{0,3} ?:"
_ANNOUNCES_WORK = r".{0,200}\b(?:let|we|I|step|first|below)\b"

# A letter, a yes or a no as the answer; a chain's inference; or a formula on a line of its own.
_ANSWERED = re.compile(
    r"(?i:answer)(?:[*_\"]{0,3}:| is:?)[\s*_(\[\"]{0,9}(?:[A-Z]|(?i:yes|no))(?:[.,)\]*\"]| *$)"
    r"|\A\W{0,3}(?:[A-Z]|(?i:yes|no))\W{0,3}$|^ ?\[BECAUSE\](?:(?!\[BECAUSE\]).)*\[INFER\]"
    r"|^(?:(?i:formula|answer|fol)[*]{0,2}:[*]{0,2} )?[`$¬∀∃(xyz ]{0,20}"
    r"[A-Z]\w{0,60}\([\w, ]{1,99}\)(?<!_\))(?! ?[:,=-]| [a-z])",
    re.MULTILINE,
)
# An answer line with words on it, unless they announce the work to come.
_ANSWERED_IN_WORDS = re.compile(
    r"^\W{0,6}(?:final )?answer[*_]{0,3}:[ *_]{0,6}"
    rf"(?!to\b|{_ANNOUNCES_WORK})\w.*(?<![:* ])[* ]{{0,4}}$",
    re.MULTILINE | re.IGNORECASE,
)
_CONCLUDED = re.compile(
    r"\b(?:therefore|thus|hence|answer is|is correct|is the (?:correct|right|best))\b|\\boxed"
    r"|\w\((?!s\)|_)\w"
    r"|\[\w+\].*\[\w+\]|answer\W{0,3}:\W{0,6}\w"
    rf"(?!{_ANNOUNCES_WORK})",
    re.IGNORECASE,
)
# How a model's own account of the question begins, or a formula.
_COMMENTS = re.compile(
    r"\W{0,9}(?:let\b|we are (?:told|given|asked)|th(?:e|is) (?:passage|question|sentence|author))"
    r"|.{0,40}\w\(\w",
    re.IGNORECASE,
)
_QUOTED_WORDS = 12
_DISTINCTIVE_WORDS = 6


def _repeated(instruction: str) -> str:
    """Return a regex, as a string, for the instruction's first sentence. A reply that repeats that
    sentence may be starting a new question.

    The regex never matches if the sentence has fewer than six words, or opens as a model's own
    reasoning might, such as with "Let".
    """
    first = instruction.partition(".")[0]
    distinctive = len(first.split()) >= _DISTINCTIVE_WORDS and not _COMMENTS.match(first)
    return re.escape(first) if distinctive else "(?!)"


@cache
def _openings(headers: tuple[str, ...], instruction: str) -> re.Pattern[str]:
    """Return a compiled regex for text in a reply that may begin another question.

    `headers` are the texts with which the task's questions begin. A match's group names its form:
    `exact` is a header that starts a line, and `inline` one within a line. `header` is a header
    with other case or markup, or the instruction's first sentence. `turn` opens a user's turn, and
    `question` is a label such as "Question:". A match never depends on the text after it.
    """
    header = "|".join(
        re.escape(h.removesuffix(":")) + (_COLON if h.endswith(":") else "") for h in headers
    )
    exact = "|".join(map(re.escape, headers))
    return re.compile(
        rf"(?:\A|\n)(?:(?P<exact>{exact})|{_DECORATION}(?:"
        rf"(?P<turn>(?:User|Human|USER|HUMAN){_COLON}|<\|im_start\|>|<\|user\|>|\[INST\]|user\n)"
        rf"|(?P<header>(?i:{header})|{_repeated(instruction)})"
        rf"|(?P<question>(?i:(?:next |new )?(?:question|q|problem|example|exercise)){_COLON})))"
        rf"|(?<=\S) (?P<inline>{exact})"
    )


def _quotes(section: str, asked: str) -> bool:
    """Return whether `section`, a piece of a reply, begins by quoting `asked`, the question's text.

    It does if the words of its first line, up to twelve, occur in a row in the question. A section
    with no words counts as quoting.
    """
    quoted = words(section.strip().partition("\n")[0])[:_QUOTED_WORDS]
    return " ".join(quoted) in " ".join(words(asked))


def _discusses(section: str, asked: str) -> bool:
    """Return whether `section`, a piece of a reply, seems to be about `asked`, the question's text.

    It does if the question has at least a third of the content words, of three
    letters or more, in the section's first line, or if there are none. A first line
    with no words gives way to the next.
    """
    title, _, rest = section.partition("\n")
    first = title if words(title) else rest.strip().partition("\n")[0]
    said = {word for word in content_words(first) if len(word) > 2}
    shared = said.intersection(content_words(asked))
    return 3 * len(shared) >= len(said)


@dataclass(frozen=True)
class StopRule:
    """Decides where a reply ends, given how the task's questions and answers begin."""

    headers: tuple[str, ...]  # How a question begins.
    chat: bool  # A chat model may restate its own question before it answers.
    instruction: str = ""
    answer_cue: str = ANSWER_CUE

    @property
    def key(self) -> tuple[str, ...]:
        """A tuple of the rule's strings that go in the cache key: the headers with which questions
        begin, and then the answer cue if it is not the default "Answer:".
        """
        return self.headers if self.answer_cue == ANSWER_CUE else (*self.headers, self.answer_cue)

    def _candidates(self, text: str) -> Iterator[tuple[re.Match[str], str, str]]:
        """Yield a tuple for each place in a reply's text where a new question may start: the regex
        match, the text before it, and the text after it.

        Places inside a think block are skipped. Each of the two texts reaches only as far as the
        neighbouring match, the think block, or the reply's edge.
        """
        start, end = think_block(text)
        for first, last in ((0, start), (len(text) if end is None else end, len(text))):
            found = list(_openings(self.headers, self.instruction).finditer(text, first, last))
            bounds = [first, *(opening.start() for opening in found), last]
            for opening, previous, following in zip(found, bounds, bounds[2:], strict=False):
                yield opening, text[previous : opening.start()], text[opening.end() : following]

    def applied(self, reply: Reply, asked: str) -> Reply:
        """Return a copy of the `Reply` with its text cut before any next question that the
        model invented, and stripped of outer white space. `asked` is the prompt's last turn,
        or a base model's whole prompt.

        A reply that is cut gets the `stop` "next_question", unless it ran out of tokens on a line
        that may only restate the question. One that ran out of tokens while repeating itself gets
        "loop". Any other keeps its `stop`.
        """
        text, stop = reply.text, reply.stop
        if (cut := self.cut(text, asked)) is not None:
            # A few words at the budget's end may yet restate the question asked. They are not
            # scored, but the reply stays truncated, so that a larger budget writes it again.
            lines, _, last = text.rpartition("\n")
            unsure = self.cut(text) is None and self.cut(lines, asked) is None
            if not (stop == "length" and unsure and self.answer_cue not in last):
                stop = "next_question"
        if stop == "length" and loops(text, self.question(asked)):
            stop = "loop"
        return replace(reply, text=text[:cut].strip(), stop=stop)

    def question(self, asked: str) -> str:
        """Return the text of the test item's question, without any demonstrations.

        For a chat model, `asked` is the last turn, and is returned whole. For a base model it is
        the whole prompt, and is returned from the last question header on, or whole if it has none.
        """
        return asked if self.chat else asked[max(asked.rfind(self.headers[0]), 0) :]

    def cut(self, text: str, asked: str | None = None) -> int | None:
        """Return the index of the character at which a reply's `text` runs on into a question that
        the model invented, or None if it does not.

        `asked` is the prompt's last turn, or a base model's whole prompt. Before the reply
        has given its answer, restating or discussing that question is not running on.
        Nothing is cut inside a think block.

        While a reply is still being written, give no `asked`: then it is cut only where nothing
        that follows could change that, provided that a think block shows its opening tag.
        """
        asked = asked and self.question(asked)
        begun = answered = in_words = concluded = False
        for opening, before, section in self._candidates(text):
            before, form = (
                with_default_answer_cue(before.strip(), self.answer_cue),
                opening.lastgroup,
            )
            begun = begun or bool(before)
            answered = answered or bool(_ANSWERED.search(before))
            in_words = in_words or bool(_ANSWERED_IN_WORDS.search(before))
            concluded = concluded or bool(_CONCLUDED.search(before))
            # A chat model may ask itself questions on the way, and answer each in words.
            asks_itself = self.chat and form == "question"
            if (
                answered
                or (in_words and not asks_itself)
                or (begun and form == "turn")
                or (begun and form == "exact" and not self.chat)
            ):
                return opening.start()
            if form == "inline" or (asks_itself and not concluded):
                continue
            if asked is None:
                return None
            own = _quotes if concluded and not asks_itself else _discusses
            if not (own(section, asked) or _COMMENTS.match(section)):
                return opening.start()
        return None
