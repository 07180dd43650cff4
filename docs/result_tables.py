"""The Markdown tables of results.md, laid out from the tables of a finished study."""

import json
from pathlib import Path

import pandas as pd
import yaml

from mimicry.analysis.claims.comparisons import comparisons_table
from mimicry.analysis.claims.published import published_table
from mimicry.analysis.claims.verdicts import verdict_tables
from mimicry.analysis.display import Display
from mimicry.analysis.frames import CELL, apart_by_scorer, read_csv, read_items
from mimicry.analysis.stats.grid import grids
from mimicry.core.paths import ROOT
from mimicry.scoring.kept.reading import read_folders
from mimicry.scoring.reply_log import replayed
from mimicry.settings import ClaimSettings, Comparison
from mimicry.text.markup import markdown_table

GENERATED_PLAN = ROOT / "docs/reference/entailment-plan.yaml"
_BANK, _GENERATED = "entailment_bank", "entailment"
_REPLY = [*CELL, "seed", "item"]
_SMALL = "small models only"  # The scope of every verdict here.


class Results:
    """A finished study's folder, with a file of labels for some of its replies."""

    def __init__(self, folder: Path, readings: Path):
        self.folder, self.readings = folder, readings
        self.tables = {path.stem: read_csv(path) for path in folder.glob("tables/*.csv")}
        self.items, _ = apart_by_scorer(read_items(folder / "tables/items.parquet"), {})
        config = json.loads((folder / "provenance.json").read_bytes())["config"]
        self.settings = ClaimSettings(**config["claims"])
        self.paper_models = config["figures"].get("paper_models", [])
        self.name = Display(config["names"]).name


def table2(study: Results) -> str:
    return (study.folder / "tables/table2.md").read_text("utf-8")


def _interval(estimate: float, low: float, high: float) -> str:
    return f"{estimate:.1f} [{low:.1f}, {high:.1f}]"


def _verdict(verdict: str, withheld: bool) -> str:
    return f"{verdict} (withheld)" if withheld else verdict


def verdicts(study: Results) -> str:
    """Each claim, on each task that tested it. A row is one part of a claim."""
    claims, parts = study.tables["claims"], study.tables["claim_parts"]
    tested = claims.merge(
        parts[parts.verdict != "untested"], on=["claim", "task"], suffixes=("_of_claim", "")
    )
    for column in ("verdict", "withheld", "scope"):
        own = tested[f"controlled_{column}"]
        tested[f"{column}_of_claim"] = own.where(tested.controlled, tested[f"{column}_of_claim"])
    rows = [["The paper's claim", "Task", f"Verdict, {_SMALL}", "Measure", "Ours", "The paper's"]]
    for (number, statement), _ in claims.groupby(["claim", "statement"]):
        claim, found = f"{number}. {statement}", tested[tested.claim == number]
        if found.empty:
            rows.append([claim, "", "untested", "", "", ""])
        for place, (_, part) in enumerate(found.iterrows()):
            verdict = _verdict(part.verdict_of_claim, part.withheld_of_claim)
            ours = _interval(part.estimate, part.low, part.high)
            paper = "" if pd.isna(part.paper) else f"{part.paper:.1f}"
            scope = part.scope_of_claim.removesuffix(_SMALL).rstrip("; ")
            judged = [study.name(part.task), ", ".join(filter(None, (verdict, scope)))]
            label = f"{part.label} †" if part.controlled else part.label
            rows.append(["" if place else claim, *judged, label, ours, paper])
    return markdown_table(rows, 2)


def contrasts(study: Results) -> str:
    """Each claim that has a controlled form, under both contrasts and both measures of accuracy."""
    as_written = study.settings.model_copy(update={"measure": "accuracy"})
    tasks = grids(study.items[study.items.cue.isna()])
    by_measure = {
        "Committed": study.tables["claims"],
        "As written": verdict_tables(tasks, as_written, {})["claims"],
    }
    claims = pd.concat(by_measure, names=["answers"]).reset_index("answers")
    claims = claims[(claims.controlled_verdict.fillna("") != "") & (claims.verdict != "untested")]

    def entry(row: pd.Series, prefix: str) -> str:
        verdict = _verdict(row[f"{prefix}verdict"], row[f"{prefix}withheld"])
        numbers = (row[f"{prefix}{name}"] for name in ("estimate", "low", "high"))
        return verdict if verdict == "untested" else f"{verdict}: {_interval(*numbers)}"

    rows = [["Claim", "Task", "Answers", "Models", "The paper's contrast", "With the options kept"]]
    for _, row in claims.sort_values(["claim", "task"], kind="stable").iterrows():
        labels = [str(row.claim), study.name(row.task), row.answers, str(len(row.models.split()))]
        rows.append([*labels, entry(row, ""), entry(row, "controlled_")])
    return markdown_table(rows, 3)


def _planned(judged: pd.DataFrame) -> str:
    """Lay out the rows of a comparisons.csv."""
    rows = [["Planned question", "Verdict", "Difference"]]
    for _, row in judged.iterrows():
        verdict = _verdict(row.verdict, row.withheld)
        rows.append([row["name"], verdict, _interval(row.estimate, row.low, row.high)])
    return markdown_table(rows, 1)


def comparisons(study: Results) -> str:
    """The study's primary comparisons, which are on EntailmentBank."""
    return _planned(study.tables["comparisons"])


def _generated_plan() -> list[Comparison]:
    return [
        Comparison(**each) for each in yaml.safe_load(GENERATED_PLAN.read_bytes())["comparisons"]
    ]


def generated_comparisons(study: Results) -> str:
    """The comparisons that were planned on generated entailment, corrected among themselves."""
    task = grids(study.items[study.items.task == _GENERATED])
    return _planned(comparisons_table(task, _generated_plan(), study.settings, {}))


def effects(study: Results) -> str:
    """Each condition's effect on EntailmentBank, in our models and in the paper's small ones."""
    ours = study.tables["differences"].query(f"task == '{_BANK}'")
    columns = {}
    for model, own in ours.groupby("model", sort=False):
        for measure, label in (("accuracy_committed", "committed"), ("accuracy", "as written")):
            rows = own[own.measure == measure].set_index("condition")
            numbers = rows[["difference", "adjusted_low", "adjusted_high"]]
            intervals = [_interval(*each) for each in numbers.values]
            columns[f"{study.name(str(model))}, {label}"] = pd.Series(intervals, rows.index)
    published = published_table().query(f"task == '{_BANK}' and shots <= 4")
    theirs = published.pivot(index="condition", columns="model", values="accuracy")
    changes = (theirs - theirs.loc["raw"])[study.paper_models]
    ranges = pd.Series([f"{min(c):.1f} to {max(c):.1f}" for c in changes.values], changes.index)
    table = pd.DataFrame(columns).assign(**{"The paper's small models": ranges}).fillna("")
    body = [[study.name(str(condition)), *values] for condition, values in table.iterrows()]
    return markdown_table([["Condition", *table.columns], *body], len(table.columns))


def _with_interval(table: pd.DataFrame, column: str, prefix: str = "") -> pd.Series:
    rows = table.set_index(CELL)[[column, f"{prefix}low", f"{prefix}high"]].dropna()
    return pd.Series([_interval(*row) for row in rows.values], rows.index)


def decoys(study: Results) -> str:
    """Committed accuracy in the planned comparisons' conditions, on each half of the items."""
    name, own_task = study.name, [("task", "==", _GENERATED)]
    logged = pd.read_parquet(study.folder / "tables/items.parquet", filters=own_task)
    examples = (
        replayed(row)[1].example for row in logged.drop_duplicates("item").to_dict("records")
    )
    rules = {each.id: sum(fact.startswith("If ") for fact in each.given) for each in examples}
    replies = study.items[study.items.task == _GENERATED]
    planned = {name for asked in _generated_plan() for name in (*asked.condition, asked.minus)}
    conditions = [each for each in replies.condition.unique() if each in planned]
    rows = [["Model", *map(name, conditions)]]
    for model, own in replies.groupby("model", sort=False):
        has_decoys = own.item.map(rules.__getitem__) > 1
        right = 100 * own.groupby(["condition", has_decoys]).correct_committed.mean()
        halves = (f"{right[each, False]:.1f} / {right[each, True]:.1f}" for each in conditions)
        rows.append([name(str(model)), *halves])
    return markdown_table(rows, len(conditions))


def cues(study: Results) -> str:
    """Each model's verdict on each cue at each depth, with the accuracies behind it."""
    profile, name = study.tables["profile"], study.name
    rows = [["Model", "Depth", *map(name, profile.cue.unique()), "No cue", "Made-up operators"]]
    for (model, mode), of_model in profile.groupby(["model", "mode"], sort=False):
        label = name(str(model)) if mode == "at_once" else f"{name(str(model))}, {name(str(mode))}"
        for place, (depth, own) in enumerate(of_model.groupby("depth")):
            verdicts = (
                f"{cue.verdict} ({cue.agree:.0f} / {cue.conflict:.0f})" for cue in own.itertuples()
            )
            controls = (f"{own[arm].max():.0f}" for arm in ("control", "made_up"))
            rows.append(["" if place else label, str(depth), *verdicts, *controls])
    return markdown_table(rows, 2)


def meanings(study: Results) -> str:
    """What a model answers on `connectives`, under each condition that defines AND and OR."""
    accuracy, meaning = (study.tables[name] for name in ("accuracy", "connectives"))
    cells = accuracy.set_index(CELL)
    columns = {
        "Replies": cells.n.astype(str),
        "Loop": cells.looped.map("{:.1f}".format),
        "Accuracy": _with_interval(accuracy, "accuracy"),
        "Committed": _with_interval(accuracy, "accuracy_committed", "committed_"),
        "Logic": _with_interval(meaning, "logic", "logic_"),
        "Mimicry": _with_interval(meaning, "mimicry", "mimicry_"),
        "Verdict": meaning.set_index(CELL).verdict,
    }
    table = pd.DataFrame(columns).reindex(cells.index[cells.kind == "connectives"]).fillna("")
    rows = [
        [*map(study.name, (task, model, condition)), *values]
        for (task, model, _, condition), values in zip(table.index, table.values, strict=True)
    ]
    return markdown_table([["Task", "Model", "Condition", *columns], *rows], len(columns))


def exchanges(study: Results) -> str:
    """How often each model exchanges AND and OR on an entailment task."""
    swap, name = study.tables["swap"].query("kind == 'entailment' and n_kept > 0"), study.name
    rates = _with_interval(swap, "exchange_rate", "exchange_")
    rows = [["Model", "Items", *map(name, swap.condition.unique())]]
    for model, own in swap.groupby("model", sort=False):
        rows.append([name(str(model)), str(own.n_kept.max()), *rates.xs(model, level=1)])
    return markdown_table(rows, len(rows[0]) - 1)


def readings(study: Results) -> str:
    """How often the scorer agrees with the labels of a sample of replies.

    The scores come from the kept files, since some labelled draws lie outside the study's.
    """
    labels = pd.read_csv(study.readings, dtype={"item": str}).set_index(_REPLY).label
    kept, labelled = (
        read_folders([ROOT / "docs/reference/scores"]),
        labels.groupby(["task", "model"]).groups,
    )
    scores = pd.DataFrame(row for key in labelled for row in kept[key].rows())
    read = scores.set_index(_REPLY).loc[labels.index].assign(label=labels).reset_index()
    scored = read.correct.map({True: "right", False: "wrong"}).mask(read.unanswered, "unanswered")
    counts = {
        "Replies": True,
        "Same outcome": scored == read.label,
        "Right, and not credited": (read.label == "right") & (scored != "right"),
        "Credited, and not right": (read.label != "right") & (scored == "right"),
    }
    table = pd.DataFrame(counts).groupby([read.task, read.model], sort=False).sum().astype(str)
    rows = [
        [*map(study.name, key), *values]
        for key, values in zip(table.index, table.values, strict=True)
    ]
    return markdown_table([["Task", "Model", *counts], *rows], len(counts))


_TABLES = (
    comparisons,
    effects,
    contrasts,
    cues,
    meanings,
    exchanges,
    generated_comparisons,
    decoys,
    verdicts,
    table2,
    readings,
)
BY_REGION = {table.__name__: table for table in _TABLES}
