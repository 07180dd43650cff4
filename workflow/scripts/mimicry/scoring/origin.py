"""Describe what produced one model's replies to one task. Every table of replies carries this."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any, Self

import msgspec

from mimicry.core.commit import commit
from mimicry.core.credentials import without_credentials
from mimicry.core.errors import StudyError
from mimicry.core.paths import ROOT
from mimicry.core.records import Treatment
from mimicry.core.secrets import pinned, without_folders
from mimicry.inference.provenance import NOT_GIVEN, Provenance, joined_software
from mimicry.scoring.experiment import Digests, Experiment, digests_of
from mimicry.settings import Model, RemoteModel

MODEL_KEY = "the model's `model`"  # The name of the digest of a model's id or folder.
_LABELS = {"family", "generation", "billions", "step", "stands_in_for"}  # Keys that tables show.
_ADDRESSES = {"base_url", "moved_from"}  # A server may move, and still be the same model.


def model_digests(model: Model) -> Digests:
    """Return a dict of named hashes of a model's settings that can change a reply or score.

    A server's address is left out, since a server may move and still be the same model.
    """
    keys = {key: value for key, value in model.result_fields().items() if key not in _ADDRESSES}
    return digests_of(keys, "the model's `{}`")


def without_paths(run: dict[str, Any]) -> dict[str, Any]:
    """Return a model's entry in provenance.json with each absolute path cut to its last part.

    A server often knows its model by the path of a checkpoint, and reports that as its id.
    """
    reported = {without_folders(name): n for name, n in run.get("reported_models", {}).items()}
    return dict(without_folders(run)) | {"reported_models": reported}


class Stage(msgspec.Struct, frozen=True):
    """One run that wrote some of the replies. A study may be run a few draws at a time."""

    date: str | None
    commit: str | None
    draws: list[int] | None
    provenance: dict[str, Any]  # The model's entry in provenance.json.

    @classmethod
    def now(cls, draws: list[int], provenance: dict[str, Any]) -> Self:
        """Return a `Stage` for these draws, with the present time and the running code's commit."""
        return cls(f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}", commit(ROOT), draws, provenance)


class Origin(msgspec.Struct, frozen=True):
    """The experiment, the model and the runs behind one model's replies to one task."""

    experiment: Experiment
    model_settings: dict[str, Any]
    stages: list[Stage]
    held: list[tuple[Treatment, list[int]]]  # The draws that have replies, for each treatment.
    location: str | None = None  # A digest of the model's `model` key, with its folders.

    @staticmethod
    def settings_of(model: Model) -> dict[str, Any]:
        """Return a dict of the settings of a model that are saved with its scores.

        They are those that can change a reply or a score, and labels such as its family and size.
        Absolute paths are cut to their last part.
        """
        return dict(without_folders(model.result_fields() | model.model_dump(include=_LABELS)))

    @property
    def key(self) -> tuple[str, str]:
        """Return the pair of the task's name and the model's name."""
        return self.experiment.settings["name"], self.model_settings["name"]

    @property
    def model(self) -> Model:
        """Return the recorded settings as a `Model`, with defaults for keys added since."""
        return Model.of(**self.model_settings)

    @property
    def identity(self) -> dict[str, Any]:
        """Return the dict that identified the model in the last run, by its revision and more."""
        return dict(self.stages[-1].provenance["identity"])

    def digests(self) -> Digests:
        """Return a dict of named hashes of the experiment, the model's settings and its identity.

        Two runs can share a file of kept scores only if none of the hashes that both have differs.
        """
        # The form of int8 follows the processor, so it may differ between stages.
        identity = self.identity | {"int8": None}
        if isinstance(self.model, RemoteModel):  # Earlier releases recorded its variables by name.
            identity = pinned(without_credentials(identity))
        return (
            self.experiment.digests()
            | (model_digests(self.model) if self.experiment.settings_known else {})
            | ({MODEL_KEY: self.location} if self.location and identity.get("model") else {})
            | digests_of(identity, "the model's resolved `{}`")
            | digests_of({"how the model is run": identity})
        )


def joined_shards(shards: Sequence[Provenance], model: Model) -> Provenance:
    """Return one `Provenance` for all the jobs that shared a model's work.

    It is the first job's, with the software of all, and with their counts of replies summed.
    Raises `StudyError` if the jobs ran with different settings, or if a server reported several
    model ids and the model has no `reported_as`.
    """
    first = shards[0]
    for shard in shards:
        if shard.identity != first.identity:
            raise StudyError(
                f"The shards of {model.name} ran with different settings: {shard.identity} and "
                f"{first.identity}. Pin its `revision`, `dtype` and `gpus`."
            )
    reported = sum((Counter(shard.reported_models) for shard in shards), Counter[str]())
    servers = sum((Counter(shard.served_by) for shard in shards), Counter[str]())
    unchecked = sum((Counter(shard.unchecked) for shard in shards), Counter[str]())
    if len(ids := reported.keys() - {NOT_GIVEN}) > 1 and not getattr(model, "reported_as", None):
        raise StudyError(
            f"The shards of {model.name} were answered by {' and '.join(sorted(ids))}. "
            "Change its `revision` to have all replies written again."
        )
    return replace(
        first,
        software=joined_software([shard.software for shard in shards]),
        reported_models=dict(reported),
        served_by=dict(servers),
        unchecked=dict(unchecked),
    )
