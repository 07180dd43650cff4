"""accuracy.csv: every measure of every cell."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from mimicry.analysis.frames import CELL, TableRow, cells
from mimicry.analysis.stats.grid import MEASURES, UNBOUNDED
from mimicry.analysis.stats.intervals import Rate
from mimicry.analysis.stats.missing import with_missing
from mimicry.settings.design import MANY_TRUNCATED
from mimicry.wording import say

_MOST_NAMED = 4  # Conditions of one task, in the note on truncation.


def _summary(labels: TableRow, rows: pd.DataFrame, notes: Mapping[str, str]) -> TableRow:
    """Give the row of accuracy.csv, as a dict, for one task, model, number of shots and condition.

    `labels` holds those four, `rows` the scores of the replies, and `notes` a caveat for each task.
    Rates are in percent, and the accuracies have Wilson's 95% intervals. At zero shots, an item
    that recurs in several draws counts once.
    """
    if labels["shots"] == 0:
        # With no demonstrations there is no draw, and an item that recurs is the same prompt.
        rows = rows.reset_index().drop_duplicates("item").assign(seed=0).set_index(rows.index.names)
    correct = Rate.of_series(rows.correct)
    low, high = correct.wilson().scaled(100)
    committed = Rate.of_series(rows.correct_committed)
    committed_low, committed_high = committed.wilson().scaled(100)
    hard = rows[rows.overlap < 1]
    answers = rows.position if rows.chance.any() else rows.answer
    first = rows.iloc[0]
    row = {
        "task": labels["task"],
        "model": labels["model"],
        "family": first.family,
        "billions": first.billions,
        **labels,
        "n": correct.n,
        "accuracy": 100 * correct.mean,
        "low": low,
        "high": high,
        "unanswered": 100 * rows.unanswered.mean(),
        "truncated": 100 * rows.truncated.mean(),
        "undecided": 100 * rows.undecided.mean(),
        "chance": 100 * rows.chance.mean(),
        "overlap": 100 * rows.overlap.mean(),
        "n_hard": len(hard),
        "accuracy_hard": 100 * hard.correct.mean(),
        "commonest_answer": 100 * max(answers.value_counts(), default=0) / len(rows),
        "format_adherence": 100 * rows.format_kept.mean(),
        "marker_copying": 100 * rows.markers_copied.mean(),
        "reference_logprob": rows.reference_logprob.mean(),
        "option_margin": rows.option_margin.mean(),
        "forced_choice": 100 * rows.forced_choice.mean(),
        "draws": correct.draws if labels["shots"] else 0,
        "n_effective": correct.effective_n,
        "seed_sd": 100 * correct.seed_sd,
        "prompt_tokens": rows.prompt_tokens.mean(),
        "reply_tokens": rows.reply_tokens.mean(),
        "kind": first.kind,
        "note": notes.get(labels["task"], ""),
        "accuracy_committed": 100 * committed.mean,
        "committed_low": committed_low,
        "committed_high": committed_high,
        "n_committed": committed.n,
        "looped": 100 * rows.looped.mean(),
        "best_shallow": 100 * np.fmax(first.best_shallow, rows.overlap.mean()),
        "missing": np.nan if rows.maybe_missing.any() else 100 * rows.missing.mean(),
    }
    others = {name: rows[column].mean() for name, column in MEASURES.items() if name not in row}
    return row | {name: mean * (1 if name in UNBOUNDED else 100) for name, mean in others.items()}


def truncation_note(accuracy: pd.DataFrame, name: Callable[[str], str] = str) -> str:
    """Give a caption's sentence on where over a tenth of the replies ran out of tokens, or "".

    `accuracy` holds rows of accuracy.csv, and `name` gives the name to print for a task, condition
    or model. For each task it names at most the four worst conditions and counts the rest, since
    LaTeX cannot set a very long caption.
    """
    often, tasks = accuracy[accuracy.truncated > 100 * MANY_TRUNCATED], {}
    for task, rows in often.reset_index(drop=True).groupby("task", sort=False):
        worst = rows.loc[rows.groupby("condition", sort=False).truncated.idxmax()]
        named = worst[worst.index.isin(worst.truncated.nlargest(_MOST_NAMED).index)]
        tasks[task] = list(named.itertuples()), len(worst) - len(named)
    several = accuracy.model.nunique() > 1
    return say("captions.truncation", tasks=tasks, name=name, several_models=several)


def accuracy_table(items: pd.DataFrame, notes: Mapping[str, str]) -> pd.DataFrame:
    """Give accuracy.csv, with a row for each task, model, number of shots and condition.

    `items` has a row of scores for each reply. The result pools all draws, and has the accuracy in
    percent with its 95% interval, and the mean of every other measure. `notes` maps a task's name
    to the caveat that goes in its `note` column.
    """
    table = [_summary(labels, rows, notes) for labels, rows in cells(with_missing(items))]
    return pd.DataFrame(table, columns=None if table else CELL)
