"""What a model's job needs from the machine or the cluster."""

from pathlib import Path

from mimicry.core.secrets import pinned
from mimicry.core.seeding import digest
from mimicry.inference.backends import BACKENDS
from mimicry.inference.local.checkpoints import adapters_base, is_folder, local_files
from mimicry.inference.served.batch_files import response_files
from mimicry.settings import BatchModel, LocalModel, Model, Task
from mimicry.settings.profile import ProfileTask
from mimicry.study.fingerprint import contents
from mimicry.study.schedule import Schedule

# A scene takes about as long as reading so many demonstrations, at each depth and in each mode.
_SCENE_WORK = {"at_once": 6, "reasoning": 44}


def gpus(model: Model) -> int | None:
    """Return the number of GPUs to ask Slurm for, or None if the model asks for none or for 0."""
    return getattr(model, "gpus", None) or None


def partition(model: Model, gpu_partition: str | None) -> str | None:
    """Return the Slurm partition for a model's job, or None if the config gives it none.

    It is the model's own `partition`, or else `gpu_partition` if the model asks for GPUs.
    """
    return model.partition or (gpu_partition if gpus(model) else None)


def conda_environment(model: Model) -> str:
    """Return the name of the conda environment in envs/ that a model's job runs in.

    It is the backend's GPU environment if there is one and the model asks for GPUs.
    """
    backend = BACKENDS[model.backend]
    return (gpus(model) and backend.gpu_environment) or backend.environment


def mem_mb(model: Model, attempt: int) -> int:
    """Return the megabytes of memory to request for a model's job, on an attempt counted from 1.

    The first attempt gets the model's `mem_mb`. By default that is 4,000 plus 6,000 for each
    billion parameters, or 2,000 for a served model. Each further attempt adds half of that amount.
    """
    default = 4000 + 6000 * model.billions if isinstance(model, LocalModel) else 2000
    return int((model.mem_mb or default) * (attempt + 1) / 2)


def model_version(model: Model) -> str:
    """Return a hash of all that decides a model's replies and that its config only points to.

    That is a local model's files and its adapter's base, but not files on the hub. For a server it
    is the values of the config's variables, and for batch files the saved responses.
    """
    if isinstance(model, BatchModel):
        return contents(*response_files(Path(model.folder or "")))
    if not isinstance(model, LocalModel):
        return digest(pinned(model.result_fields()))
    base = adapters_base(model) if is_folder(model) or model.base_model else None
    return contents(*local_files(model), *(local_files(base) if base else ()))


def _draw_work(task: Task, shots: int, condition: str) -> int:
    """Return how many demonstrations a model could read in the time of one draw or scene."""
    if isinstance(task, ProfileTask):
        return _SCENE_WORK[condition] * len(task.depth)
    # A draw's demonstrations are read once, and an item with its reply costs about two of them.
    return shots + 2 * (task.items or 8)


def work(schedule: Schedule, name: str) -> float:
    """Return a number roughly proportional to the time that one shard of the named model takes.

    It counts the demonstrations and items that the model reads, times a local model's size.
    """
    examples = sum(
        len(schedule.draws[task]) * _draw_work(schedule.tasks[task], shots, condition)
        for task, treatments in schedule.treatments(name).items()
        for shots, condition in treatments
    )
    model = schedule.models[name]
    return examples * (model.billions if isinstance(model, LocalModel) else 1) / model.shards
