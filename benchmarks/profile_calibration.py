"""Put simulated profiles through the analysis, and write how often it finds what is not there.

Usage: python benchmarks/profile_calibration.py [studies for each row]
"""

import sys
from itertools import product
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy.special import ndtri

from mimicry.analysis.frames import write_csv
from mimicry.analysis.tables.profile import profile_table
from mimicry.analysis.tables.profile_differences import profile_differences
from mimicry.core.records import NO_CUE, PROFILE
from mimicry.puzzles.cues import CUES
from mimicry.settings.profile import Profile

_ARMS = [
    (NO_CUE, "control"),
    *((name, arm) for name, cue in CUES.items() for arm in ("agree", "conflict", *cue.controls)),
]


class Model(NamedTuple):
    """A simulated model. The last three fields are shares of the variance of its luck."""

    accuracy: float
    of_scene: float = 0  # Some scenes are harder, in every arm.
    of_arm: float = 0  # In one arm, both twins of a scene tend to be right or wrong together.
    of_word: float = 0  # In one arm, it tends to like one option, so that one twin is right.


# No cue moves any of these.
MODELS = {
    "A coin": Model(0.5),
    "75% right, and some scenes are harder": Model(0.75, of_scene=0.4),
    "75% right, and twins fail together": Model(0.75, of_scene=0.1, of_arm=0.8),
    "60% right, with a liking for one word": Model(0.6, of_word=0.7),
    "95% right": Model(0.95, of_scene=0.2, of_arm=0.2),
}


def replies(model: Model, scenes: int, random: np.random.Generator) -> pd.DataFrame:
    """Return the scores of two copies of a model on the default profile, named a and b.

    The copies find the same scenes hard, and their luck is otherwise independent.
    """
    axes = (["a", "b"], Profile().depth, range(scenes), _ARMS, (0, 1))
    rows = pd.DataFrame(
        [(name, depth, scene, *arm, twin) for name, depth, scene, arm, twin in product(*axes)],
        columns=["model", "depth", "scene", "cue", "arm", "twin"],
    )
    shape = [len(axis) for axis in axes]
    luck = (
        model.of_scene**0.5 * random.normal(size=(scenes, 1, 1))
        + model.of_arm**0.5 * random.normal(size=(*shape[:-1], 1))
        + model.of_word**0.5 * random.normal(size=(*shape[:-1], 1)) * [1, -1]
        + (1 - sum(model[1:])) ** 0.5 * random.normal(size=shape)
    )
    return rows.assign(
        correct=(luck.ravel() < ndtri(model.accuracy)).astype(float),
        wording=rows.scene % 2,
        task=PROFILE,
        condition="at_once",
        family="F",
        **dict.fromkeys(("billions", "option_share", "answer_line_ended", "reply_tokens"), 1),
        **dict.fromkeys(("unanswered", "truncated", "looped", "reasoned"), 0),
    )


def errors(model: Model, scenes: int, studies: int) -> dict[str, float]:
    """Return the percentages of studies in which any cue is said to move a model, in either
    direction, and in which two copies of it are said to differ anywhere.
    """
    random, moved, differ = np.random.default_rng(0), 0, 0
    for _ in range(studies):
        rows = replies(model, scenes, random)
        verdicts = profile_table(rows[rows.model == "a"]).verdict
        moved += verdicts.isin(["swayed", "mimics", "contrary"]).any()
        differ += any(row["significant"] for row in profile_differences(rows))
    return {"moved": 100 * moved / studies, "differ": 100 * differ / studies}


def main(studies: int = 300) -> None:
    """Simulate each model on the default scenes, and the coin on more, and write the table."""
    cases = [*product(MODELS, [Profile().scenes]), ("A coin", 128)]
    table = pd.DataFrame(
        {"model": name, "scenes": scenes, "studies": studies}
        | errors(MODELS[name], scenes, studies)
        for name, scenes in cases
    )
    write_csv(table, path := Path("results/bench/profile-errors.csv"))
    print(path.read_text())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
