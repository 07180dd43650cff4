"""What a model's job needs from the machine or the cluster."""

from mimicry.inference.backends import BACKENDS
from mimicry.inference.local.checkpoints import adapters_base, is_folder, local_files
from mimicry.settings import LocalModel, Model
from mimicry.study.fingerprint import contents
from mimicry.study.schedule import Schedule

# A scene takes about as long as reading so many demonstrations, in each of the profile's modes.
_SCENE_WORK = {"at_once": 6, "reasoning": 44}


def gpus(model: Model) -> int | None:
    """The number of GPUs to ask Slurm for, or None if the model asks for none."""
    return getattr(model, "gpus", None) or None


def partition(model: Model, gpu_partition: str | None) -> str | None:
    """The Slurm partition that the config gives a model, if any."""
    return model.partition or (gpu_partition if gpus(model) else None)


def conda_environment(model: Model) -> str:
    """The name of the file in envs/ that a model's job runs in."""
    backend = BACKENDS[model.backend]
    return (gpus(model) and backend.gpu_environment) or backend.environment


def mem_mb(model: Model, attempt: int) -> int:
    """The megabytes to ask for: by default, room for float32 weights and a batch.

    Each further attempt adds half of the first attempt's amount.
    """
    default = 4000 + 6000 * model.billions if isinstance(model, LocalModel) else 2000
    return int((model.mem_mb or default) * (attempt + 1) / 2)


def weights_version(model: Model) -> str:
    """A hash of a model's folder and its adapter's base, so that more training reruns it."""
    if not isinstance(model, LocalModel):
        return ""
    base = adapters_base(model) if is_folder(model) or model.base_model else None
    return contents(*local_files(model), *(local_files(base) if base else ()))


def work(schedule: Schedule, name: str) -> float:
    """A number roughly proportional to the time that one shard of a model takes."""
    # A draw's demonstrations are read once, and an item with its reply costs about two of them.
    examples = sum(
        len(schedule.draws[task])
        * _SCENE_WORK.get(condition, shots + 2 * (schedule.tasks[task].items or 8))
        for task, treatments in schedule.treatments(name).items()
        for shots, condition in treatments
    )
    model = schedule.models[name]
    return examples * (model.billions if isinstance(model, LocalModel) else 1) / model.shards
