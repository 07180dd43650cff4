"""A methods paragraph, from what a study really ran."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from mimicry.analysis.display import Display
from mimicry.prompts.conditions import CONDITIONS
from mimicry.report.references import Reference, on_the_hub, paper_on
from mimicry.text.markup import latex, markdown
from mimicry.text.words import listed

Piece = str | Reference | None

_REMOTE = ("openai", "batch")
_SAMPLING = ["temperature", "top_p", "top_k"]
_FILLERS = {
    "builtin": "a model-written filler",
    "xquad": "the Wikipedia paragraphs of XQuAD",
    "wikipedia": "a random sample of English Wikipedia",
    "file": "a file of our own",
}


class Methods:
    def __init__(
        self,
        provenance: Mapping[str, Any],
        accuracy: pd.DataFrame,
        display: Display,
        profiles: pd.DataFrame | None = None,
    ):
        self._provenance, self._config = provenance, provenance["config"]
        self._accuracy, self._display = accuracy, display
        self._profiles = pd.DataFrame(columns=["model"]) if profiles is None else profiles
        experiments = (self._design, self._tasks, self._models, self._scoring)
        parts = (*experiments, self._profile) if len(accuracy) else (self._profile, self._models)
        self._pieces = [piece for part in parts for piece in part() if piece]

    def _design(self) -> Iterator[Piece]:
        rows, commit = self._accuracy, self._provenance["commit"]
        yield from ("We follow the design of Yan et al.", paper_on("the paper"))
        yield f", as implemented in logic-or-mimicry{f' (commit {commit[:10]})' if commit else ''}."
        if commit and commit.endswith("-dirty"):
            yield " We ran it with changes of our own."
        if len(shown := rows[rows.shots > 0]):
            yield f" Prompts held {listed(sorted(shown.shots))} demonstrations."
        names = listed(self._display.name(name).lower() for name in rows.condition)
        yield f" The conditions were: {names.replace('and, or', 'AND, OR')}."
        if any(CONDITIONS[name].needs_filler for name in rows.condition):
            source = self._config["out_of_domain"]["source"]
            yield from (f" Out-of-domain text came from {_FILLERS[source]}", paper_on(source), ".")

    def _profile(self) -> Iterator[Piece]:
        if not len(rows := self._profiles):
            return
        yield (
            f" The profile of logic-or-mimicry asked about {rows.scenes.max()} scenes of generated"
            f" puzzles at depth {self._config['profile']['depth']}, answered"
            f" {listed(map(self._display.name, rows['mode']))}. In them, word order, belief, an"
            " example or a definition agrees or conflicts with the logic. Its intervals are at"
            " 95%, over scenes."
        )

    def _tasks(self) -> Iterator[Piece]:
        for task in self._config["tasks"]:
            if (rows := self._accuracy[self._accuracy.task == task["name"]]).empty:
                continue
            most, source = rows.sort_values(["n", "draws"]).iloc[-1], task["source"]
            dataset = task.get("dataset", "")
            hub = on_the_hub(dataset, "datasets/") if not Path(dataset).exists() else None
            yield from (f" On {self._display.name(task['name'])}", paper_on(source) or hub)
            yield " (generated items)" if source == "builtin" else None
            yield " with distracting facts added" if task.get("distractors") else None
            yield f", each accuracy rests on up to {most.n:,} answers"
            if most.draws:
                yield f" from {most.draws} draw{'' if most.draws == 1 else 's'} of demonstrations"
            budgets = sorted(self._budgets(task["name"]))
            yield f"; replies could have up to {listed(budgets)} tokens."

    def _budgets(self, task: str) -> Iterator[int]:
        for run in self._provenance["models"]:
            if task in run["max_new_tokens"]:
                yield run["max_new_tokens"][task]
                yield from run.get("budgets", {}).get(task, {}).values()

    def _models(self) -> Iterator[Piece]:
        runs = {run["model"]: run["identity"] for run in self._provenance["models"]}
        ran = {*self._accuracy.model, *self._profiles.model}
        models = [model for model in self._config["models"] if model["name"] in ran]
        for place, model in enumerate(models):
            identity, served = runs[model["name"]], model["backend"] in _REMOTE
            facts = [f"served as {model['model']}"] if served else [identity.get("dtype", "")]
            if revision := identity.get("revision"):
                facts.append(f"revision {revision[:10]}")
            facts += [f"{key}: {value}" for key, value in model["chat_template_kwargs"].items()]
            if "think_tag" in identity:
                facts.append("made to think first")
            facts += [
                f"standing in for {name}" for name in filter(None, [model.get("stands_in_for")])
            ]
            public = "" if served else identity.get("model") or ""
            yield " We ran " if not place else " and " if place == len(models) - 1 else ", "
            yield f"{self._display.name(model['name'])} ({', '.join(filter(None, facts))})"
            yield paper_on(public) or on_the_hub(public)
        yield "."
        yield from self._decoding(models, runs)

    def _decoding(self, models: Sequence[Any], runs: Mapping[str, Any]) -> Iterator[Piece]:
        """Of a server, we know only what it was sent."""
        groups = defaultdict(list)
        for model in models:
            decoding = runs[model["name"]].get("decoding")
            stated = decoding if isinstance(decoding, dict) else {}
            keys = _SAMPLING if stated.get("temperature") else ["temperature"]
            settings = [f"{key} {stated[key]}" for key in keys if stated.get(key) is not None]
            groups[model["backend"] in _REMOTE, tuple(settings)].append(model["name"])
        for (remote, sampling), names in sorted(groups.items()):
            who = self._display.listed(names)
            if remote and sampling:
                yield f" Requests for {who} asked for {listed(sampling)};"
                yield " whether it held is not known."
            elif remote:
                yield f" Requests for {who} named no temperature, so the server's own held,"
                yield " and it may have sampled."
            elif sampling:
                yield f" We sampled one seeded reply to each prompt from {who},"
                yield f" with {listed(sampling)}."
            else:
                yield f" Decoding was greedy{f' for {who}' if len(groups) > 1 else ''}."

    def _scoring(self) -> Iterator[Piece]:
        claims = self._config["claims"]
        yield f" {self._display.measure_note(self._display.shown(self._accuracy))}"
        yield (
            " Intervals are at 95%, and allow for the sampling of both demonstrations and items."
            " Conditions are compared on the same items, and the tests of each task's claims are"
            f" corrected by Holm's method. An effect within {claims['margin']:g} percentage points"
            f" counts as none, and a model of up to {claims['small_up_to']:g} billion parameters"
            " as small."
        )
        if pooled := claims.get("models"):
            yield f" The verdicts are those of {self._display.listed(pooled)}."

    def _text(self, escape: Callable[[str], str], cite: Callable[[Reference], str]) -> str:
        def written(piece: str | Reference) -> str:
            if isinstance(piece, Reference):
                return cite(piece)
            return piece.replace(piece.strip(), escape(piece), 1)  # Escaping drops outer spaces.

        return "".join(map(written, self._pieces)).lstrip() + "\n"

    def as_latex(self) -> str:
        paragraph = self._text(latex, lambda work: rf"~\cite{{{work.key}}}")
        return f"\\begin{{sloppypar}}\n{paragraph}\\end{{sloppypar}}\n"

    def as_markdown(self) -> str:
        return self._text(markdown, lambda work: f" ([source]({work.url}))")

    def bibtex(self) -> str:
        cited = {piece.key: piece for piece in self._pieces if isinstance(piece, Reference)}
        return "\n".join(work.bibtex() for work in cited.values())
