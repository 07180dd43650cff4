"""The profile's data card: how far shallow rules and a learned classifier get at each depth."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, islice, pairwise
from statistics import fmean
from typing import NamedTuple

from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from mimicry.core.records import NO_CUE
from mimicry.puzzles.prompt_sets import scene_items
from mimicry.puzzles.scenes import scenes
from mimicry.puzzles.shortcuts import (
    ONE_STEP_RULES,
    SURFACE_RULES,
    Guess,
    Sentence,
    Surface,
    flipped,
)
from mimicry.settings.profile import ProfileTask
from mimicry.text.markup import markdown_table

SCENES = 200  # So many to choose a rule and train the classifier on, and as many others to test.

_CARD = """\
# The profile's puzzles

The puzzles are generated from model-written words, under this project's licence. A theorem prover,
z3, proves each answer from the puzzle's text. For a plugin's cue, it proves the puzzle before the
change.

The table says how far one gets without following the rules. A **shallow rule** picks an option by
position, nearness or word counts, follows the cue, or checks one step of the student's reasoning.
The **classifier** is a logistic regression on n-grams, word pairs, the positions of sentences, and
the guesses of the rules that check no step. Nouns, names and options are masked by their roles.

The best rule is the one whose worse arm is best. It was chosen, and the classifier trained, on
{scenes} scenes. The accuracies are in percent, on {scenes} other scenes, where the cue agrees /
where it conflicts. Guessing gets 50, give or take 7.

{table}"""


class Case(NamedTuple):
    """One puzzle as a baseline sees it, with its arm and the place of the right option."""

    surface: Surface
    arm: str
    answer: int


class Baseline(NamedTuple):
    """The test accuracies of the best rule and of the classifier on a cue's arms, at one depth."""

    depth: int
    cue: str
    rule: str
    of_rule: list[float]  # In `agree` and `conflict`, or in the control alone.
    of_classifier: list[float]


def _accuracies(cases: Sequence[Case], guesses: Sequence[Guess]) -> list[float]:
    """Return the share of right guesses in each arm of the cases. No guess counts as a half."""
    arms = defaultdict(list)
    for case, guess in zip(cases, guesses, strict=True):
        arms[case.arm].append(0.5 if guess is None else guess == case.answer)
    return list(map(fmean, arms.values()))


def _best_rule(train: Sequence[Case], test: Sequence[Case]) -> tuple[str, list[float]]:
    """Return the name and the test accuracies of the rule whose worse arm is best in `train`.

    Each rule is also tried with its guesses flipped.
    """
    found = {}
    for name, rule in (SURFACE_RULES | ONE_STEP_RULES).items():
        guesses = [[rule(case.surface) for case in cases] for cases in (train, test)]
        for label, flip in ((name, False), (f"not {name}", True)):
            found[label] = [
                _accuracies(cases, [flipped(guess, flip) for guess in own])
                for cases, own in zip((train, test), guesses, strict=True)
            ]
    best = max(found, key=lambda label: sorted(found[label][0]))
    return best, found[best][1]


@cache
def _word_features(words: Sentence) -> list[str]:
    """Return the words of a masked sentence, its runs of three words, and its pairs of words."""
    triples = zip(words, words[1:], words[2:], strict=False)
    return [*words, *map(" ".join, triples), *map("+".join, combinations(words, 2))]


def _features(case: Case) -> Iterator[str]:
    """Yield what the classifier knows of a puzzle: its n-grams and pairs of words, each sentence
    with its position and with its neighbour, and each surface rule's guess.
    """
    surface = case.surface
    for part, sentences in (("<", surface.before), ("", surface.body), (">", surface.after)):
        texts = [part + " ".join(words) for words in sentences]
        yield from (part + each for words in set(sentences) for each in _word_features(words))
        yield from (f"{place} {text}" for place, text in enumerate(texts))
        yield from map(" | ".join, pairwise(texts))
    yield from (f"{name}: {rule(surface)}" for name, rule in SURFACE_RULES.items())


def classified(train: Sequence[Case], test: Sequence[Case]) -> list[float]:
    """Train a logistic regression on `train`, and return its accuracy in each arm of `test`."""
    features = CountVectorizer(analyzer=_features, binary=True)
    classifier = LogisticRegression(solver="liblinear", random_state=0)
    classifier.fit(features.fit_transform(train), [case.answer for case in train])
    return _accuracies(test, classifier.predict(features.transform(test)).tolist())


def baselines(task: ProfileTask) -> Iterator[Baseline]:
    """Yield a `Baseline` for the control and for each of the task's cues, at each of its depths."""
    drawn = list(islice(scenes(task.seed), 2 * SCENES))
    for depth in task.depth:
        cases: dict[str, tuple[list[Case], list[Case]]] = defaultdict(lambda: ([], []))
        for scene in drawn:
            for item in scene_items(scene, depth, task.cues or ()):
                if item.arm and item.arm.name in ("control", "agree", "conflict"):
                    answer = item.example.options.index(item.expected)
                    case = Case(Surface.of(item, scene), item.arm.name, answer)
                    cases[item.arm.cue][scene.number // SCENES].append(case)
        for cue, (train, test) in cases.items():
            yield Baseline(depth, cue, *_best_rule(train, test), classified(train, test))


def data_card(found: Iterable[Baseline]) -> str:
    """Return the profile's data card as Markdown, with a row for each of these baselines."""

    def shown(accuracies: list[float]) -> str:
        return " / ".join(f"{100 * accuracy:.0f}" for accuracy in accuracies)

    rows = [
        [str(depth), "no cue" if cue == NO_CUE else cue, rule, shown(of_rule), shown(of_classifier)]
        for depth, cue, rule, of_rule, of_classifier in found
    ]
    header = ["Depth", "Cue", "Best shallow rule", "Its accuracy", "The classifier's"]
    return _CARD.format(scenes=SCENES, table=markdown_table([header, *rows], 2))
