"""A user's config laid over a shipped one."""

import pytest
import yaml
from snakemake.utils import update_config

from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.yaml_files import read_config
from mimicry.study.layers import layered
from mimicry.study.presentation import figure_families
from mimicry.study.scheduling import schedule_of
from support.workflow import finished, our_command

MINE = {"models": [{"model": "mine", "billions": 7, "backend": "batch"}]}
PAPER, REFERENCE = ROOT / "config/paper.yaml", ROOT / "config/reference.yaml"


@pytest.fixture
def over(tmp_path):
    def schedule(shipped, own, **settings):
        (tmp_path / "mine.yaml").write_text(yaml.safe_dump(own))
        files, merged = [shipped, tmp_path / "mine.yaml"], {}
        for layer in (*map(read_config, files), settings):
            update_config(merged, layer)
        return schedule_of(layered(files, merged))

    return schedule


@pytest.mark.parametrize("shipped", sorted(ROOT.glob("config/*.yaml")), ids=lambda path: path.stem)
def test_every_shipped_study_runs_on_a_users_models(shipped, over):
    for schedule in (over(shipped, MINE), over(shipped, {}, **MINE)):
        assert list(schedule.running) == ["mine"]
        assert figure_families(schedule) == {"figure2": "mine", "figure3": None}


def test_a_shipped_key_stays_while_the_models_that_it_names_do(over):
    assert figure_families(over(PAPER, {"draws": 2})) == {"figure2": "Qwen", "figure3": "LLaMA2"}
    llamas = [*read_config(PAPER)["models"][:3], *MINE["models"]]
    assert figure_families(over(PAPER, {"models": llamas})) == {
        "figure2": "mine",
        "figure3": "LLaMA2",
    }
    whole, own = over(REFERENCE, {"draws": 2}).study, over(REFERENCE, MINE).study
    assert (len(whole.comparisons), len(whole.claims.models)) == (6, 7)
    assert (own.comparisons, own.claims.models) == ([], None)
    assert own.claims.measure == "accuracy_committed"


def test_another_source_of_text_takes_none_of_the_shipped_ones_keys(over):
    assert over(PAPER, {}, out_of_domain={"source": "xquad"}).study.out_of_domain.source == "xquad"
    assert over(PAPER, {}, out_of_domain={"seed": 1}).study.out_of_domain.paragraphs == 2000


def test_a_key_that_the_user_set_is_never_dropped(over, tmp_path):
    (copy := tmp_path / "copy.yaml").write_bytes(PAPER.read_bytes())
    for shipped, own, settings in [
        (PAPER, {"figures": {"figure2": "Qwen"}}, {}),
        (PAPER, {}, {"figures": {"figure2": "Other"}}),
        (copy, {}, {}),
    ]:
        with pytest.raises(StudyError, match=r"config\.figures\.figure2"):
            over(shipped, MINE | own, **settings)


@pytest.mark.stress
@pytest.mark.parametrize(("name", "study"), [("paper", "paper"), ("paper-tasks", "mine")])
def test_the_command_plans_the_papers_study_for_a_file_of_models(name, study, tmp_path):
    (tmp_path / "mine.yaml").write_text(yaml.safe_dump(MINE))
    said = finished(our_command(tmp_path, "-n", "--configfile", name, "mine.yaml"))
    assert f"results/{study}/replies/mine/0.jsonl" in said
