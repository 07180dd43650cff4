"""profile.csv and profile_examples.csv: does a model follow the logic, or a cue?"""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial

import pandas as pd

from mimicry.analysis.frames import UNIT, TableRow
from mimicry.analysis.stats.cue_scores import CueScores, right_minus_wrong, truncation_could_explain
from mimicry.settings.profile import CROSSED

_ARMS = ("agree", "conflict", "control", "made_up", "both_or_neither")
_SCORES = ("logic", "mimicry", *(f"j_{arm}" for arm in _ARMS))
_COLUMNS = [
    "model", "cue", "mode", "verdict", "why",
    *(score + bound for score in _SCORES for bound in ("", "_low", "_high")), "wording_gap",
    "scenes", "option_share", "truncated", "one_word", "family", "billions",
]  # fmt: skip
_EXAMPLE_COLUMNS = ["model", "mode", "cue", "wrong", "wrong_answer", "right", "right_answer"]
_LEAST_SHARE = 0.25
_FEW_TOKENS = 12  # A reply of no more than this, with any hidden thinking, holds no reasoning.


def cue_scores(rows: pd.DataFrame, outcomes: pd.Series) -> CueScores:
    """Give a `CueScores`, with the Logic and Mimicry scores of the replies to one cue's puzzles.

    `rows` gives each reply's `arm`, `scene` and `twin`. `outcomes` has, in the same order, 1 for
    right, -1 for wrong and 0 for no answer. The intervals are clustered by scene, which is one
    choice of names and words for the puzzles.
    """
    index = pd.MultiIndex.from_arrays([rows.scene, rows.scene, rows.twin], names=UNIT)
    return CueScores(dict(iter(outcomes.set_axis(index).groupby(rows.arm.to_numpy()))))


def _verdict(rows: pd.DataFrame, scores: CueScores, share: float) -> tuple[str, str]:
    """Give a pair: the verdict on one model and cue, and a code for its reason.

    It is "no verdict" if the number of scenes is no multiple of 8 ("uncrossed"), if truncated
    replies could change it ("cut off"), or if `share` is under a quarter ("other words"). Otherwise
    it is the verdict of `scores`. A "mixed" one has the code "few scenes" if the intervals leave
    room for another verdict, and else "the model". The rest have the code "".

    `share` is how much of the model's probability the two options hold, in the arm where that is
    least.
    """
    if rows.scene.nunique() % CROSSED:
        return "no verdict", "uncrossed"
    # A puzzle's answer is one word, so it is complete as soon as it can be read.
    replies, in_conflict = rows.assign(answer_line_ended=1), (rows.arm == "conflict").to_numpy()
    if truncation_could_explain(replies, in_conflict, partial(cue_scores, rows)):
        return "no verdict", "cut off"
    if share < _LEAST_SHARE:
        return "no verdict", "other words"
    if scores.verdict == "mixed":
        return "mixed", "few scenes" if scores.is_open else "the model"
    return scores.verdict, ""


def _row(rows: pd.DataFrame) -> TableRow:
    """Give the verdict and scores of profile.csv as a dict, for one model, mode and cue.

    `rows` holds the scores of its replies, which must cover both wordings of the puzzles. Scores
    and shares are multiplied by 100.
    """
    scores = cue_scores(rows, right_minus_wrong(rows))
    one, other = (cue_scores(r, right_minus_wrong(r)) for _, r in rows.groupby("wording"))
    moves = (one.logic.mean - other.logic.mean, one.mimicry.mean - other.mimicry.mean)
    share = rows.option_share.groupby(rows.arm).mean().min()
    row: TableRow = dict(zip(("verdict", "why"), _verdict(rows, scores, share), strict=True))
    for name, arm in scores.arms.items():
        row |= arm.in_percent(f"j_{name}")
    return row | {
        **scores.columns(),
        "wording_gap": 100 * max(map(abs, moves)),
        "scenes": rows.scene.nunique(),
        "option_share": 100 * share,
        "truncated": 100 * rows.truncated.mean(),
        "one_word": 100 * (rows.reply_tokens.dropna() <= _FEW_TOKENS).astype(float).mean(),
        **rows.iloc[0][["family", "billions"]],
    }


def profile_table(items: pd.DataFrame) -> pd.DataFrame:
    """Give profile.csv, which says whether each model follows the logic or a misleading cue.

    `items` has a row of scores for each reply to the profile's puzzles. The result has a row for
    each model, mode of answering (at once or after reasoning) and cue, with a verdict and the Logic
    and Mimicry scores out of 100, with their 95% intervals.
    """
    table = [
        {"model": model, "mode": mode, "cue": cue} | _row(rows)
        for (model, mode, cue), rows in items.groupby(["model", "condition", "cue"], sort=False)
    ]
    return pd.DataFrame(table, columns=_COLUMNS)


def _examples(rows: pd.DataFrame) -> Iterator[TableRow]:
    """Yield a dict for each puzzle that a model got wrong, with the most similar one it got right.

    The dict holds the cue, and both puzzles' texts and the model's answers. The second puzzle has
    the same scene and cue. Unanswered puzzles, and those with no such partner, are skipped. Puzzles
    in which the cue conflicts with the logic come first, and those of the least accurate arm lead.
    """
    accuracy = rows.groupby(["cue", "arm"]).correct.transform("mean")
    worst_first = rows.assign(other=rows.arm != "conflict", accuracy=accuracy).sort_values(
        ["other", "accuracy"], kind="stable"
    )
    for wrong in worst_first.query("correct == 0 and unanswered == 0").itertuples():
        right = rows[(rows.scene == wrong.scene) & (rows.cue == wrong.cue) & (rows.correct == 1)]
        if len(right):
            likeness = [
                SequenceMatcher(a=wrong.puzzle.split(), b=text.split()).ratio()
                for text in right.puzzle
            ]
            likest = right.iloc[likeness.index(max(likeness))]
            texts = (wrong.cue, wrong.puzzle, wrong.answer, likest.puzzle, likest.answer)
            yield dict(zip(_EXAMPLE_COLUMNS[2:], texts, strict=True))


def profile_examples(items: pd.DataFrame) -> pd.DataFrame:
    """Give profile_examples.csv: a puzzle that a model got wrong, and a similar one it got right.

    There is one row for each model and mode of answering that has such a pair. A puzzle in which
    the cue conflicts with the logic is preferred.
    """
    table = [
        {"model": model, "mode": mode} | example
        for (model, mode), rows in items.groupby(["model", "condition"], sort=False)
        if (example := next(_examples(rows), None))
    ]
    return pd.DataFrame(table, columns=_EXAMPLE_COLUMNS)
