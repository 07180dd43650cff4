"""profile.csv and profile_examples.csv: does a model follow the logic, or a cue?"""

from collections.abc import Iterator

import pandas as pd

from mimicry.analysis.frames import UNIT, TableRow
from mimicry.analysis.stats.cue_scores import (
    CueScores,
    Judged,
    judge,
    outcomes,
    unknown_could_change,
)
from mimicry.analysis.stats.missing import unseen
from mimicry.core.records import FIRST_PROFILE, NO_CUE
from mimicry.settings.design import FEW_TOKENS
from mimicry.settings.profile import CROSSED

_ARMS = ("control", "agree", "conflict", "made_up")
_BOUNDS = ("", "_low", "_high")
_COLUMNS = [
    "model", "cue", "mode", "depth", "verdict", "why", "does_control",
    *(score + bound for score in (*_ARMS, "logic", "mimicry") for bound in _BOUNDS),
    "adjusted_low", "adjusted_high", "p_adjusted",
    *(f"j_{arm}{bound}" for arm in (*_ARMS, "both_or_neither") for bound in _BOUNDS),
    "wording_gap", "scenes", "option_share", "truncated", "unanswered", "one_word", "family",
    "billions", "design", "answering",
]  # fmt: skip
_EXAMPLE_COLUMNS = [
    "model", "mode", "cue", "depth", "wrong", "wrong_answer", "right", "right_answer", "design",
]  # fmt: skip
_LEAST_SHARE = 0.25
_MOST_REASONED = 0.1  # The share of replies that may hold reasoning, if they are to be at once.


def _profiles(items: pd.DataFrame) -> Iterator[tuple[TableRow, pd.DataFrame]]:
    """Yield the labels and the rows of each model's replies in each mode of answering.

    The labels are `model`, `mode` and `design`, which is 1 for kept scores of the first design and
    otherwise 2.
    """
    for (task, model, mode), rows in items.groupby(["task", "model", "condition"], sort=False):
        yield {"model": model, "mode": mode, "design": 1 if task == FIRST_PROFILE else 2}, rows


def _outcomes(rows: pd.DataFrame) -> pd.DataFrame:
    """Give what `CueScores` needs of some replies, indexed so that intervals cluster by scene."""
    rows = rows.set_axis(pd.MultiIndex.from_arrays([rows.scene, rows.scene, rows.twin], names=UNIT))
    return outcomes(rows, rows.arm, unseen(rows))


def _reasoned(rows: pd.DataFrame) -> float:
    """Give the share of some replies that hold reasoning, or that came after hidden thinking."""
    # Scores that an earlier release kept without their text have only their counts of tokens.
    return float(((rows.reasoned == 1) | (rows.reply_tokens > FEW_TOKENS)).mean())


def _verdict(labels: TableRow, rows: pd.DataFrame, verdict: str) -> tuple[str, str]:
    """Give a pair: the verdict on one cue at one depth, and a code for why there is none, or "".

    `verdict` is that of the scores alone.
    """
    if rows.scene.nunique() % CROSSED:
        return "no verdict", "uncrossed"
    if labels["cue"] == "word_order" and labels["design"] == 1:
        return "no verdict", "two readings"
    if verdict == "no verdict":
        mostly_cut = rows.truncated[unseen(rows)].mean() >= 0.5
        return verdict, "cut off" if mostly_cut else "unreadable"
    # A written answer has a share of 1, so only a forced choice can fall under the limit.
    shares = rows[rows.unanswered == 0].groupby(["arm", "wording"]).option_share.mean()
    if shares.min() < _LEAST_SHARE:
        return "no verdict", "other words"
    # One look-up solves a puzzle of depth 1, and surface rules solve those of the first design.
    is_shallow = labels["depth"] == 1 or labels["design"] == 1
    return "not misled" if verdict == "reasons" and is_shallow else verdict, ""


def _row(labels: TableRow, rows: pd.DataFrame, judged: Judged) -> TableRow:
    """Give a row of profile.csv, from the replies to one cue at one depth and their judgement."""
    one, other = (CueScores(_outcomes(own)) for _, own in rows.groupby("wording"))
    moves = (one.logic.mean - other.logic.mean, one.effect.mean - other.effect.mean)
    verdict, why = _verdict(labels, rows, judged.verdict)
    in_doubt = unknown_could_change(_outcomes(rows), lambda scores: scores.does_control)
    return {
        **labels,
        **judged.columns(),
        "verdict": verdict,
        "why": why,
        "does_control": "unclear" if in_doubt else judged.scores.does_control,
        "wording_gap": 100 * max(map(abs, moves)),
        "scenes": rows.scene.nunique(),
        "option_share": 100 * rows.option_share.groupby(rows.arm).mean().min(),
        "truncated": 100 * rows.truncated.mean(),
        "unanswered": 100 * rows.unanswered.mean(),
        "one_word": 100 * (1 - _reasoned(rows)),
        **rows.iloc[0][["family", "billions"]],
    }


def profile_table(items: pd.DataFrame) -> pd.DataFrame:
    """Give profile.csv, which says whether each model follows the logic or a misleading cue.

    `items` has a row of scores for each reply to the profile's puzzles. The result has a row for
    each model, mode of answering, cue and depth, with a verdict and with scores out of 100. The
    tests of one model in one mode are corrected together.
    """
    table = []
    for labels, rows in _profiles(items):
        unasked = labels["mode"] == "at_once" and _reasoned(rows) > _MOST_REASONED
        labels["answering"] = "reasoning_unasked" if unasked else labels["mode"]
        control = rows[rows.cue == NO_CUE]
        cells = {
            (cue, int(depth)): pd.concat([control[control.depth == depth], own])
            for cue, of_cue in rows[rows.cue != NO_CUE].groupby("cue", sort=False)
            for depth, own in of_cue.groupby("depth")
        }
        judgements = judge(list(map(_outcomes, cells.values())))
        for ((cue, depth), own), judged in zip(cells.items(), judgements, strict=True):
            table.append(_row(labels | {"cue": cue, "depth": depth}, own, judged))
    return pd.DataFrame(table, columns=_COLUMNS)


def profile_examples(items: pd.DataFrame) -> pd.DataFrame:
    """Give profile_examples.csv: a puzzle that a model got wrong where a cue conflicts with the
    logic, and the same puzzle, which it got right where the cue agrees.

    There is a row for each model and mode of answering that has such a pair. It is from the cue and
    depth that have the most of them.
    """
    table, place = [], ["cue", "depth", "scene", "twin"]
    for labels, rows in _profiles(items):
        rows = rows[rows.puzzle.notna() & (rows.unanswered == 0)]
        wrong, right = (
            rows.query(chosen).rename(columns={"puzzle": side, "answer": f"{side}_answer"})[
                [*place, side, f"{side}_answer"]
            ]
            for side, chosen in (
                ("wrong", "arm == 'conflict' and correct == 0 and cue != 'word_order'"),
                ("right", "arm == 'agree' and correct == 1"),
            )
        )
        if len(pairs := wrong.merge(right, on=place)):
            counts = pairs.groupby(["cue", "depth"]).scene.transform("size")
            table.append(labels | pairs.loc[counts.idxmax()].to_dict())
    return pd.DataFrame(table, columns=_EXAMPLE_COLUMNS).astype({"depth": int})
