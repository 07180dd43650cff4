"""The kinds of task. Each has one file here, and one entry in `KINDS`."""

from mimicry.core.errors import StudyError
from mimicry.core.records import PromptSet
from mimicry.kinds.connectives import CONNECTIVES
from mimicry.kinds.entailment import ENTAILMENT
from mimicry.kinds.kind import Kind
from mimicry.kinds.reading import READING
from mimicry.kinds.short_answer import SHORT_ANSWER
from mimicry.kinds.translation import TRANSLATION

__all__ = ["KINDS", "Kind", "kind_named", "kind_of"]

# Plugins add to it, so read it when you need it, and not on import.
KINDS = {kind.name: kind for kind in (ENTAILMENT, TRANSLATION, READING, CONNECTIVES, SHORT_ANSWER)}


def kind_named(name: str) -> Kind:
    """Return the `Kind` of task with this name, such as "entailment". For an unknown name, raises a
    `StudyError` that lists the known ones.
    """
    if name not in KINDS:
        raise StudyError(
            f'Unknown kind "{name}". Choose from {", ".join(KINDS)}, or name the file that adds '
            "it under `plugins`."
        )
    return KINDS[name]


def kind_of(prompt_set: PromptSet) -> Kind:
    """Return the `Kind` of task that a prompt set belongs to, as a copy adapted to whichever of
    passages, reasoning chains and markers such as [BECAUSE] its examples lack.
    """
    return KINDS[prompt_set.kind].without(prompt_set.lacks)
