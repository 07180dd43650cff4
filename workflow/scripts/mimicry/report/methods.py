"""A methods paragraph, from what a study really ran. Its words are in methods.yaml."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from mimicry.analysis.display import Display
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report.references import Reference, on_the_hub, paper_on
from mimicry.text.markup import latex, markdown
from mimicry.wording import say

Facts = Mapping[str, Any]

_SERVED = ("openai", "batch")
_SAMPLING = ["temperature", "top_p", "top_k"]


def _tasks(provenance: Facts, accuracy: pd.DataFrame) -> Iterator[Facts]:
    """Yield a dict of the config's settings for each task that has rows in `accuracy`.

    Three keys are added. `largest` is its row of accuracy.csv with the most replies, `budgets` the
    sorted limits on its replies' tokens, and `work` the `Reference` to cite, or None.
    """
    for task in provenance["config"]["tasks"]:
        name, dataset = task["name"], task.get("dataset", "")
        if (rows := accuracy[accuracy.task == name]).empty:
            continue
        runs = [run for run in provenance["models"] if name in run["max_new_tokens"]]
        budgets = [run["max_new_tokens"][name] for run in runs]
        budgets += [n for run in runs for n in run.get("budgets", {}).get(name, {}).values()]
        hub = None if Path(dataset).exists() else on_the_hub(dataset, "datasets/")
        yield task | {
            "largest": rows.sort_values(["n", "draws"]).iloc[-1],
            "budgets": sorted(budgets),
            "work": paper_on(task["source"]) or hub,
        }


def _models(provenance: Facts, ran: set[str]) -> Iterator[Facts]:
    """Yield a dict of the config's settings for each model whose name is in `ran`.

    Three keys are added. `identity` is what its backend recorded about it, `served` whether it ran
    through an API or batch files, and `work` the `Reference` to cite, or None.
    """
    identities = {run["model"]: run["identity"] for run in provenance["models"]}
    for model in (model for model in provenance["config"]["models"] if model["name"] in ran):
        identity, served = identities[model["name"]], model["backend"] in _SERVED
        public = "" if served else identity.get("model") or ""
        work = paper_on(public) or on_the_hub(public)
        yield model | {"identity": identity, "served": served, "work": work}


def _by_decoding(models: Sequence[Facts]) -> list[tuple[tuple[bool, tuple[str, ...]], list[str]]]:
    """Group the models by how they were decoded, as a sorted list of ((served, sampling), names).

    `served` says whether they ran through an API or batch files. `sampling` is a tuple of texts
    such as "temperature 0.7", which has `top_p` and `top_k` only at a temperature above 0.
    """
    groups = defaultdict(list)
    for model in models:
        decoding = model["identity"].get("decoding")
        stated = decoding if isinstance(decoding, dict) else {}
        keys = _SAMPLING if stated.get("temperature") else ["temperature"]
        sampling = tuple(f"{key} {stated[key]}" for key in keys if stated.get(key) is not None)
        groups[model["served"], sampling].append(model["name"])
    return sorted(groups.items())


class Methods:
    """A study's methods paragraph, which it gives as LaTeX or Markdown, and with its BibTeX."""

    def __init__(
        self, provenance: Facts, accuracy: pd.DataFrame, display: Display, profile: pd.DataFrame
    ):
        self._cited: list[Reference] = []
        models = list(_models(provenance, {*accuracy.model, *profile.model}))
        self._text = say(
            "methods.paragraph",
            commit=provenance["commit"],
            analysis_commit=provenance.get("analysis_commit"),
            config=provenance["config"],
            accuracy=accuracy,
            profile=profile,
            shots=sorted(set(accuracy.shots) - {0}),
            used_filler=any(CONDITIONS[name].needs_filler for name in accuracy.condition),
            tasks=list(_tasks(provenance, accuracy)),
            models=models,
            decodings=_by_decoding(models),
            display=display,
            paper_on=paper_on,
            cite=self._cite,
        )

    def _cite(self, work: Reference | None) -> str:
        """Record a work as cited, and give a placeholder for it that survives the text's escaping.

        If `work` is None, it records nothing and gives "".
        """
        if work is None:
            return ""
        self._cited.append(work)
        return f"\0{len(self._cited) - 1}\0"

    def _written(self, escape: Callable[[str], str], cite: Callable[[Reference], str]) -> str:
        """Give the escaped paragraph, with a citation in the place of each placeholder."""
        return re.sub(r"\0(\d+)\0", lambda at: cite(self._cited[int(at[1])]), escape(self._text))

    def as_latex(self) -> str:
        """Give the paragraph as LaTeX, with citations of the keys in `bibtex`."""
        paragraph = self._written(latex, lambda work: rf"~\cite{{{work.key}}}")
        return f"\\begin{{sloppypar}}\n{paragraph}\n\\end{{sloppypar}}\n"

    def as_markdown(self) -> str:
        """Give the paragraph as Markdown, with a link for each citation."""
        return self._written(markdown, lambda work: f" ([source]({work.url}))") + "\n"

    def bibtex(self) -> str:
        """Give the text of a .bib file, with one entry for each work that the paragraph cites."""
        return "\n".join({work.key: work.bibtex() for work in self._cited}.values())
