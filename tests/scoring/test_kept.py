"""Kept replies: how they are scored again, added to, and opened from earlier releases."""

import json
import shutil

import pandas as pd
import pyarrow as pa
import pytest
from msgspec.structs import replace
from pyarrow.parquet import read_table, write_table

from mimicry.analysis.frames import as_frame
from mimicry.analysis.tabulate import tabulate
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.replies import Reply, Result
from mimicry.report.provenance import provenance
from mimicry.scoring import version
from mimicry.scoring.experiment import Experiment
from mimicry.scoring.kept.publishing import without_text
from mimicry.scoring.kept.reading import Kept, read_file, read_folders
from mimicry.scoring.kept.writing import keep
from mimicry.scoring.origin import Stage
from mimicry.scoring.rows import scored
from mimicry.scoring.schema import SCHEMA
from mimicry.settings import ClaimSettings
from mimicry.settings.profile import ProfileTask
from support.building import prompt_sets_of, score_rows

RELEASED = ROOT / "tests/workflow/released"
WHOLE = read_folders(["reference"])["entailment", "smollm2-135m"]


def stage(draws, date, **identity):
    """Some draws of a reference model, as if a run on that date had written them."""
    kept = WHOLE.narrowed([(4, "raw")], draws)
    origin = replace(kept.origin, stages=[Stage(date, "c", draws, {"identity": identity})])
    return Kept(kept.path, origin, [row | {"reply": date} for row in kept.rows()].__iter__)


def added(folder, *arguments, **identity):
    keep([stage(*arguments, **identity)], folder)
    (kept,) = read_folders([folder]).values()
    return kept


def test_each_stage_keeps_its_draws_and_its_provenance(tmp_path):
    added(tmp_path, [0, 1], "May", revision="a", int8={"weight_levels": 63})
    for _ in range(2):
        kept = added(tmp_path, [2], "June", revision="a", int8={"weight_levels": 127})
    assert [row["reply"] for row in kept.rows()] == ["May"] * 8 + ["June"] * 4
    assert [(s.date, s.draws) for s in kept.origin.stages] == [("May", [0, 1]), ("June", [2])]
    assert kept.origin.held == [((4, "raw"), [0, 1, 2])]
    runs = provenance([kept.origin], {})["models"]
    assert [run["identity"]["int8"]["weight_levels"] for run in runs] == [63, 127]


def test_a_run_that_replaces_every_reply_is_the_only_stage(tmp_path):
    added(tmp_path, [0], "May")
    assert [stage.date for stage in added(tmp_path, [0, 1], "June").origin.stages] == ["June"]


@pytest.mark.parametrize(
    ("change", "what"),
    [({"revision": "b"}, "resolved `revision`"), ({"gap": ""}, "how the model is run")],
)
def test_a_stage_from_another_model_is_refused_and_nothing_is_lost(tmp_path, change, what):
    path = added(tmp_path, [0], "May", revision="a").path
    before = path.read_bytes()
    with pytest.raises(StudyError, match=what):
        added(tmp_path, [1], "June", **{"revision": "a"} | change)
    assert path.read_bytes() == before


def test_the_addresses_of_private_filler_are_not_kept(tmp_path):
    kept = WHOLE.narrowed([(4, "raw"), (4, "text_out")], [0])
    private = {"out_of_domain": {"source": "wikipedia", "dataset": "corpus"}}
    origin = replace(kept.origin, experiment=replace(kept.origin.experiment, shared=private))
    assert any(row["donor_ids"] for row in kept.rows())
    keep([kept._replace(origin=origin)], tmp_path)
    (rows,) = (list(each.rows()) for each in read_folders([tmp_path]).values())
    assert {row["condition"] for row in rows if row["reply"]} == {"raw"}
    assert not any(row["donor_ids"] for row in rows)


def test_a_damaged_or_a_later_file_is_named(tmp_path):
    (tmp_path / "t.m.parquet").write_bytes(b"PAR1")
    with pytest.raises(StudyError, match=r"t\.m\.parquet is damaged"):
        read_folders([tmp_path])
    write_table(pa.table({"a": [1]}, metadata={"format_version": "3"}), tmp_path / "t.m.parquet")
    with pytest.raises(StudyError, match="from a later release"):
        read_folders([tmp_path])


def rows_of_a_guesser(model):
    prompt_sets = [*prompt_sets_of("connectives"), *prompt_sets_of("translation", ["raw"])]
    results = []
    for prompt_set in prompt_sets:
        for item in prompt_set.items:
            choices = item.choices or ["Red(ann)", item.example.answer]
            said = choices[(int(item.example.id, 16) + prompt_set.swapped) % 2]
            results.append(Result(prompt_set.key, item.example.id, Reply(said, "end")))
    return [row | {"family": "F", "billions": 1} for row in score_rows(model, prompt_sets, results)]


def tables_of(rows):
    items = as_frame(pa.Table.from_pylist(rows, SCHEMA))
    return tabulate(items, ClaimSettings(), {"connectives": "Mind."})


def test_removing_the_text_changes_no_number():
    rows = rows_of_a_guesser("m")
    whole, bare = tables_of(rows), tables_of([without_text(without_text(row)) for row in rows])
    assert len(whole["accuracy"]) and len(whole["connectives"])
    for name, table in whole.items():
        pd.testing.assert_frame_equal(bare[name], table)


def test_a_committed_answer_is_hashed_too():
    row = without_text(dict.fromkeys(SCHEMA.names, "a b"))
    assert row["committed"] == row["answer"] != "a b"


def misjudged(rows):
    """As a scorer of another version might have left them."""
    return [row | {"scorer": "0", "correct": False, "unanswered": True} for row in rows]


def test_identical_replies_get_equal_scores_whichever_scorer_kept_them():
    now, before = rows_of_a_guesser("now"), misjudged(rows_of_a_guesser("before"))
    found = tables_of([*map(scored, before), *now])["model_differences"]
    assert len(found) and (found.difference == 0).all()


def test_scores_of_two_scorers_with_no_text_are_never_pooled_or_compared():
    now, before = rows_of_a_guesser("now"), misjudged(rows_of_a_guesser("before"))
    found = tables_of([scored(without_text(row)) for row in (*before, *now)])
    assert found["model_differences"].empty
    assert set(found["claims"].models.dropna()) <= {"", "now", "before"}
    by_model = found["accuracy"].groupby("model")
    assert set(by_model.get_group("now").task) == {"connectives", "translation"}
    assert all("(scorer 0)" in task for task in by_model.get_group("before").task)
    assert all("another version" in note for note in found["accuracy"].note)
    assert all(n.startswith("Mind.") for n in found["accuracy"].query("kind == 'connectives'").note)
    assert set(tables_of(before)["accuracy"].task) == {"connectives", "translation"}


def test_an_edit_to_the_scorer_is_recorded():
    assert version.scorer_version("entailment") == version.VERSION, (
        "The scorer's files have changed. In scoring/version.py, raise VERSION if any reply can "
        f'now score differently, and set SOURCE to "{version.source_digest()}".'
    )


@pytest.mark.parametrize("path", sorted(RELEASED.glob("*/kept/*")), ids=lambda path: path.stem)
def test_what_a_release_kept_opens_whole_and_can_be_kept_again(path, tmp_path):
    stored, (kept,) = read_table(path).to_pylist(), read_file(path)
    rows = list(map(scored, kept.rows()))
    for name in ("item", "seed", "condition", "correct", "correct_committed", "reply"):
        assert [row[name] for row in rows] == [row.get(name) for row in stored]
    assert all(bool(row["record"]) == (row["reply"] is not None) for row in rows)
    release = {"e8fc277": "1", "bfe26b7": "2", "0bda433": "3"}[path.parts[-3]]
    assert {row["scorer"] for row in rows if not row["record"]} <= {release}
    keep([kept], tmp_path)
    (again,) = read_folders([tmp_path]).values()
    assert (again.origin.digests(), len([*again.rows()])) == (kept.origin.digests(), len(stored))


def test_a_profile_that_was_kept_before_the_readers_correction_is_scored_again(tmp_path):
    stored = read_table(RELEASED / "0bda433/kept/profile.smollm2-135m.parquet")
    misread = [
        row | {"reply": f"{row['expected']} - on the whole.", "correct": False}
        for row in stored.to_pylist()
    ]
    write_table(pa.Table.from_pylist(misread, stored.schema), tmp_path / "old.parquet")
    (kept,) = read_folders([tmp_path]).values()
    assert {scored(row)["correct"] for row in kept.rows()} == {True}


def test_a_first_designs_profile_keeps_its_depth_and_its_file_beside_a_new_one(tmp_path):
    stored = read_table(RELEASED / "0bda433/kept/profile.smollm2-135m.parquet")
    run = json.loads(stored.schema.metadata[b"run"])
    run["design"]["tasks"]["depth"] = 3
    metadata = stored.schema.metadata | {b"run": json.dumps(run)}
    write_table(stored.replace_schema_metadata(metadata), tmp_path / "profile.smollm2-135m.parquet")
    (old,) = read_folders([tmp_path]).values()
    task = ProfileTask(cues="belief").result_fields()
    origin = replace(old.origin, experiment=Experiment(task))
    rows = [row | {"task": "profile", "cue": "belief"} for row in old.rows()][:2]
    namesake = replace(origin, model_settings=origin.model_settings | {"name": "smollm2-135m.2"})
    keep([Kept(old.path, origin, rows.__iter__), Kept(old.path, namesake, [].__iter__)], tmp_path)
    found = read_folders([tmp_path])
    both = {task: list(found[task, "smollm2-135m"].rows()) for task, _ in found}
    assert (len(both["profile"]), len(both["profile_first_design"])) == (2, len(stored))
    assert {scored(row)["depth"] for row in both["profile_first_design"]} == {3}


def test_an_earlier_releases_folder_of_results_opens_unless_its_model_has_changed(tmp_path):
    folder = shutil.copytree(RELEASED / "0bda433/results", tmp_path / "results")
    found, kept = read_folders([folder]), read_folders([RELEASED / "0bda433/kept"])
    assert found.keys() == kept.keys()
    for key, own in found.items():
        assert own.origin.digests() == kept[key].origin.digests()
    job = folder / "replies/smollm2-135m/0.provenance.jsonl"
    revision = json.loads(job.read_text().splitlines()[1])["identity"]["revision"]
    job.write_text(job.read_text().replace(revision, "another"))
    with pytest.raises(StudyError, match=r"no provenance\.json says what produced its rows"):
        read_folders([folder])
