"""The committed answer: the option that a model picks when made to choose after its reasoning."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import pairwise
from math import exp, log

from mimicry.inference.local.engine_interface import Continuation, shared_length
from mimicry.text.answer_cue import ANSWER_CUE, answer_cue_pattern
from mimicry.text.thinking import answer_start

# Not one that announces the work: "Answer: Let's see", or a heading over several lines.
_NO_ANNOUNCEMENT = (
    r"(?![*_ ]*+(?:let(?:'s| us| me)\b|to (?:determine|solve|find|answer)\b|step ?\d"
    r"|.{0,200}:[*_ ]*\n|\n\s*+.++\n\s*+\S))"
)
_USUAL_ANSWER_CUE = r"(?:[#*_]{1,6} ?)?\b(?:final )?answer[*_ ]{0,4}:"
_TAG = re.compile(r"([<\[])([\w:]+[>\]])")
# One token is too few: "a" may begin an option, and any number of other things.
_OPENING_TOKENS = 4
_LEAST = 1e-9  # Rounding can leave an option no probability at all.


def answer_line(answer_cue: str) -> re.Pattern[str]:
    """Return a compiled regex that finds, in any case, the words that begin a reply's answer line:
    "Answer:" or "Final answer:", with any Markdown, or the task's own `answer_cue`.

    It matches the cue and not the answer after it. It skips a cue that only announces the
    work, as in "Answer: Let's see".
    """
    answer_cues = (
        _USUAL_ANSWER_CUE
        if answer_cue == ANSWER_CUE
        else f"{answer_cue_pattern(answer_cue)}|{_USUAL_ANSWER_CUE}"
    )
    return re.compile(f"(?:{answer_cues}){_NO_ANNOUNCEMENT}", re.IGNORECASE)


def reasoning(reply: str, answer_cue: str = ANSWER_CUE) -> str:
    """Return a reply's text up to where its last answer line begins, so that
    another answer line can follow it.

    Answer lines inside a think block do not count, and a block that was left open is closed. A
    reply with no answer line is returned whole with a line break added, unless it is empty.
    """
    if answer_start(reply) is None:  # It was cut off while thinking.
        tag = _TAG.match(reply)
        usual = "<channel|>" if reply.startswith("<|channel>") else "</think>"
        reply += f"\n{tag[1]}/{tag[2]}" if tag else f"\n{usual}"
    lines = list(answer_line(answer_cue).finditer(reply, answer_start(reply) or 0))
    return reply[: lines[-1].start()] if lines else reply and f"{reply}\n"


def _forks(lines: Sequence[Sequence[int]]) -> set[tuple[int, ...]]:
    """Return the branch points of the trie of `lines`, which are the options' token sequences.

    It is a set of tuples, each the tokens up to a place where two sequences diverge, or where one
    ends and is the beginning of another.
    """
    return {tuple(a[: shared_length(a, b)]) for a, b in pairwise(sorted(map(tuple, lines)))}


def _opening(lines: Sequence[Sequence[int]]) -> range:
    """Return the range of token positions at which all of `lines`, the options' token sequences,
    are measured. It starts where they first diverge, and covers four tokens, or fewer if the
    shortest sequence ends before that.
    """
    start = min(map(len, _forks(lines)), default=0)
    return range(start, min([start + _OPENING_TOKENS, *map(len, lines)]))


def to_measure(lines: Sequence[list[int]]) -> list[Continuation]:
    """Return a `Continuation` for each of `lines`, the options' token sequences, which marks the
    positions whose log-probabilities decide between the options.

    These are up to four from where the options first diverge, and each later place where this one
    parts from another. Its tokens are cut off after the last such position.
    """
    forks, opening = _forks(lines), _opening(lines)
    lengths = {len(fork) for fork in forks}
    continuations = []
    for line in lines:
        places = sorted({*opening, *(n for n in lengths if tuple(line[:n]) in forks)})
        end = max(places, default=0) + 1
        continuations.append(Continuation(line[:end], [i for i in places if i < len(line)]))
    return continuations


def _log_total(logprobs: Collection[float]) -> float:
    """Return the log of the sum of the probabilities, given their logs."""
    return max(logprobs) + log(sum(exp(value - max(logprobs)) for value in logprobs))


def scores(lines: Sequence[Continuation], logprobs: Sequence[Sequence[float]]) -> list[float]:
    """Return a list with each option's log-probability, normalised over the options.

    `lines` are the options' continuations from `to_measure`, and `logprobs` has the values at
    each one's measured positions. To avoid a bias against long options, only the first few
    tokens from where the options diverge count in full. Options that open alike then divide
    their opening's probability where they part. If one is the beginning of another, whatever
    does not go on counts for the shorter.
    """
    ways: dict[tuple[int, ...], dict[int, float]] = defaultdict(dict)
    for (tokens, measured), values in zip(lines, logprobs, strict=True):
        for place, value in zip(measured, values, strict=True):
            ways[tuple(tokens[:place])][tokens[place]] = value
    ends = [tuple(line.tokens) for line in lines]
    opening = _opening(ends)

    def step(before: tuple[int, ...], token: int) -> float:
        whole = len(before) in opening or before in ends
        return ways[before][token] - (0 if whole else _log_total(ways[before].values()))

    def ending(tokens: tuple[int, ...]) -> float:
        return log(max(1 - sum(map(exp, ways.get(tokens, {}).values())), _LEAST))

    found = [
        sum(step(tokens[:i], tokens[i]) for i in line.measured) + ending(tokens)
        for tokens, line in zip(ends, lines, strict=True)
    ]
    return [score - _log_total(found) for score in found]
