"""The configs and links in the docs are real."""

import re
from textwrap import dedent

import pytest
import yaml

from mimicry.core.paths import ROOT
from mimicry.study.scheduling import schedule_of

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), ROOT / "config/README.md"]


CONFIGS = {
    f"{page.relative_to(ROOT)} {number}": yaml.safe_load(dedent(block))
    for page in PAGES
    for number, block in enumerate(re.findall(r"(?s)```yaml\n(.*?)```", page.read_text()), 1)
}
# What a block of `comparisons` alone takes for granted.
COMPARED = {
    "tasks": [{"name": "eb", "kind": "entailment", "source": "entailment_bank"}],
    "models": [{"name": "smol", "model": "x", "backend": "batch"}],
}


@pytest.mark.parametrize("config", CONFIGS.values(), ids=CONFIGS)
def test_every_config_in_the_docs_runs_the_models_that_it_lists(config, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for users_file in re.findall(r"[\w-]+\.(?:py|jsonl|csv)", str(config)):
        (tmp_path / users_file).touch()
    schedule = schedule_of(COMPARED | config if "comparisons" in config else config)
    listed = {each if isinstance(each, str) else each["model"] for each in config.get("models", ())}
    assert schedule.running and listed <= {model.model for model in schedule.running.values()}


def test_every_link_leads_somewhere():
    def anchors(page):
        headings = re.findall(r"(?m)^#+ (.*)", page.read_text())
        return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}

    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append((page.name, path, anchor))
    assert broken == []
