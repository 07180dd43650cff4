"""Describe what a task asked, so that scores from different runs can be shown to belong together.

Each thing that decides a prompt or a score has a digest, under a name that an error can quote,
such as "the items of draw 3". Two runs are the same experiment if no digest differs.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

import msgspec

from mimicry.core.records import Item, PromptKey, PromptSet, plain
from mimicry.core.secrets import without_folders
from mimicry.core.seeding import digest
from mimicry.inference.batches import content
from mimicry.settings import Task
from mimicry.settings.profile import task_from

Digests = dict[str, str]

FILLER = "out-of-domain text"  # The name of its data card, beside those of the tasks.
# A change to the data or the code shows in the first draws, and more would only swell each file.
_DIGESTED_DRAWS = 100


def first_difference(one: Digests, other: Digests) -> str:
    """Return the first key that both dicts of hashes have with different values, or "" if none."""
    return next((name for name, value in one.items() if other.get(name, value) != value), "")


def digests_of(values: Mapping[str, object], name: str = "{}") -> Digests:
    """Return a dict with a 16-character hash of each value, under its key formatted into `name`.

    Absolute paths in the values are first cut to their last part, so that moving a file
    changes no hash.
    """
    return {name.format(key): digest(value)[:16] for key, value in without_folders(values).items()}


def prompt_digest(prompt_set: PromptSet, item: Item) -> str:
    """Return a 16-character hash of the whole prompt for one item.

    The prompt is hashed as chat turns, so the hash is the same for every model.
    """
    return digest(content(prompt_set, plain(item.question), chat=True))[:16]


def draw_digests(key: PromptKey, items: Iterable[str], demonstrations: Sequence[str]) -> Digests:
    """Return a dict of two hashes for one draw: of the ids of its items, and of its demonstrations.

    The keys are phrases for an error to quote, such as "the items of draw 3". Order matters only
    for the demonstrations.
    """
    return digests_of(
        {
            f"the items of draw {key.seed}": sorted(set(items)),
            f"the {key.shots} demonstrations of draw {key.seed}": demonstrations,
        }
    )


class Experiment(msgspec.Struct, frozen=True):
    """What the prompts of one task were made from, whichever model answers them."""

    settings: dict[str, Any]  # The task's resolved keys.
    shared: dict[str, Any] = {}  # The study's `out_of_domain` and `definitions`, if they are shown.
    cards: dict[str, dict[str, Any]] = {}  # The data cards, by the task's name or `FILLER`.
    instruction: str = ""
    text_digests: Digests = {}  # Of the definitions, and of each draw's items and prompts.
    settings_known: bool = True  # False if they were not recorded, and are only defaults.

    @property
    def task(self) -> Task:
        """Return the recorded settings as a `Task`, with defaults for keys added since."""
        return task_from(self.settings)

    def digests(self) -> Digests:
        """Return a dict of named hashes of the task's settings, data files, items and prompts.

        The settings come first, and are left out if they were not recorded.
        """
        known = self.task.result_fields() | self.shared if self.settings_known else {}
        data = {name: sorted(card["checksums"].values()) for name, card in self.cards.items()}
        return digests_of(known, "`{}`") | digests_of(data, "the data of {}") | self.text_digests

    def recording(
        self, prompt_sets: Iterable[PromptSet], draws: Collection[int]
    ) -> Iterator[PromptSet]:
        """Yield the prompt sets of the chosen `draws`, and record hashes in `text_digests`.

        The items, demonstrations and prompts of each of the first 100 draws are hashed, whether or
        not it is chosen. Two runs of different draws then still have hashes in common to compare.
        """
        for prompt_set in prompt_sets:
            key, items = prompt_set.key, prompt_set.items
            if key.seed < _DIGESTED_DRAWS:
                ids, arm = (item.example.id for item in items), items[0].arm
                draw = f"scene {arm.scene} at depth {arm.depth}" if arm else f"draw {key.seed}"
                name = f"the prompts of {key.condition} at {key.shots} shots in {draw}"
                texts = {
                    name: [prompt_digest(prompt_set, item) for item in items],
                    # Every condition has these, so runs of different conditions share them.
                    f"the questions of {draw}": [plain(item.question) for item in items],
                }
                self.text_digests.update(
                    draw_digests(key, ids, prompt_set.demonstration_ids) | digests_of(texts)
                )
            if key.seed in draws:
                yield prompt_set
