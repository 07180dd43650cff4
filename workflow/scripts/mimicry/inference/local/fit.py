"""Judge whether a model can run in a place, before its weights are downloaded or loaded.

A model is refused only if it certainly cannot run. What is offered in its stead has room to spare.
"""

from collections.abc import Iterator
from math import ceil
from typing import NamedTuple

from mimicry.inference.local.footprint import Footprint
from mimicry.inference.local.place import Place
from mimicry.settings import LocalModel

GPU_SHARE = 0.9  # Of each GPU's memory, what transformers may fill with weights.
_MOST_GPUS = 64
_DRIVER_RELEASES = {12: 525, 13: 580}  # The first that supports each major version of CUDA.
_OTHER_BACKEND = "give the model `backend: transformers`"
_FITTING_TORCH = (
    "install a torch that suits it: run with --use-conda and `gpus` set. Or make a new environment "
    "without the vllm extra, and run `pip install --force-reinstall torch==2.13.0 --index-url "
    "https://download.pytorch.org/whl/cu126` there."
)


class Finding(NamedTuple):
    """Something that a user should know before a model runs."""

    text: str
    refuses: bool = True  # False for a warning.


def default_dtype(model: LocalModel, gpus: int) -> str:
    """Return the model's `dtype`, or else bfloat16 on a GPU and float32 on a CPU."""
    return model.dtype or ("bfloat16" if gpus else "float32")


def gigabytes(size: float) -> str:
    """Return a number of bytes as a text such as "32.7 GB"."""
    return f"{size / 1e9:,.1f} GB"


def _use(dtype: str) -> str:
    """Return the words that tell a user of `run`, or of a config, how to choose a precision."""
    return f"use {dtype} (`--dtype {dtype}`, or `dtype: {dtype}` in a config)"


def _use_cpu(model: LocalModel) -> str:
    """Return the sentence that says how to run this model on the CPU instead."""
    backend = " and `backend: transformers`" if model.backend == "vllm" else ""
    return f"To use the CPU, set `gpus: 0`{backend}."


def _too_large(model: LocalModel, size: Footprint, dtype: str, carrier: str) -> str:
    """Return the opening words of a refusal, which give the size of the model's weights."""
    held = "as they are stored" if size.quantised else f"in {dtype}"
    weights = gigabytes(size.weights(dtype, carrier))
    return f"{model.name} cannot fit: its weights take {weights} {held}"


def _in_main_memory(model: LocalModel, size: Footprint, place: Place) -> Iterator[Finding]:
    """Yield a refusal if the model cannot fit in main memory, or a warning if it may not."""
    dtype, carrier = default_dtype(model, 0), place.carrier
    if (peak := size.peak(dtype, carrier)) <= place.memory:
        return
    # Without instructions for it, bfloat16 is very slow.
    lower = {"bfloat16": place.has_bfloat16, "int8": place.has_int8}
    peaks = {each: size.peak(each, carrier) for each in lower if lower[each]}
    ways = [
        f"{_use(each)}, which needs about {gigabytes(needed)}"
        for each, needed in peaks.items()
        if needed <= place.memory
    ]
    if "Slurm" in place.limited_by:
        ways.append(f"ask for more, as with `mem_mb: {ceil(peak / 1e9) * 1000}`")
    else:
        ways.append(f"run it where there are about {gigabytes(peak)}, or on GPUs")
    limit = f"{place.limited_by} {gigabytes(place.memory)} of memory"
    advice = f"You can {', or '.join(ways)}."
    # A cluster's processors are not known, so there a model is refused only if it fits on none.
    carriers = ("bfloat16", "float32") if place.on_cluster else (carrier,)
    lightest = min(carriers, key=lambda each: size.least(dtype, each))
    if size.least(dtype, lightest) > place.memory:
        yield Finding(f"{_too_large(model, size, dtype, lightest)}, and {limit}. {advice}")
    elif 2 * size.weights(dtype, carrier) > place.memory:  # A small model needs less to work in.
        needs = f"{model.name} may run out of memory: it needs up to about {gigabytes(peak)}"
        yield Finding(f"{needs}, and {limit}. {advice}", refuses=False)


def _on_gpus(model: LocalModel, size: Footprint, gpus: int, cards: list[int]) -> Iterator[Finding]:
    """Yield a refusal if the model cannot fit on the first `gpus` of the cards, whose bytes of
    memory are given.
    """

    def room(number: int) -> float:
        used = cards[:number] + [min(cards)] * (number - len(cards))
        # vLLM gives each card an equal part, and transformers fills one after another.
        return GPU_SHARE * (min(used) * number if model.backend == "vllm" else sum(used))

    dtype = default_dtype(model, gpus)
    most = room(gpus) / (GPU_SHARE if model.backend == "vllm" else 1)  # vLLM may fill a card.
    if size.least(dtype, dtype) <= most:
        return
    ways = [_use("bfloat16")] if size.peak("bfloat16", dtype, gpus) <= room(gpus) else []
    for number in range(gpus + 1, _MOST_GPUS + 1):
        splits = model.backend != "vllm" or size.splits_over(number)
        if splits and size.peak(dtype, dtype, number) <= room(number):
            elsewhere = " on a machine that has so many" if number > len(cards) else ""
            ways.append(f"give it {number} such GPUs (`gpus: {number}` in a config){elsewhere}")
            break
    yield Finding(
        f"{_too_large(model, size, dtype, dtype)}, and {gpus} GPU(s) here have room for "
        f"{gigabytes(most)}. You can {', or '.join(ways) or 'run it on larger GPUs'}."
    )


def _split(model: LocalModel, size: Footprint, gpus: int) -> Iterator[Finding]:
    """Yield a refusal if vLLM cannot share the model's attention heads among its GPUs."""
    if model.backend == "vllm" and not size.splits_over(gpus):
        possible = [str(n) for n in range(1, _MOST_GPUS + 1) if size.splits_over(n)]
        yield Finding(
            f"{model.name}: vLLM cannot share its attention heads equally among {gpus} GPUs. Set "
            f"its `gpus` to one of {', '.join(possible)}, or {_OTHER_BACKEND}."
        )


def _driver(model: LocalModel, place: Place, needed: int) -> Iterator[Finding]:
    """Yield a finding if the driver is older than the major version of CUDA that is `needed`.

    A cluster's nodes may have another driver than the machine that submits to them, so there it is
    only a warning, which is also given if this machine has no driver to ask.
    """
    if place.driver and place.driver.cuda[0] >= needed:
        return
    release = f" (release {_DRIVER_RELEASES[needed]} or later)" * (needed in _DRIVER_RELEASES)
    package = "vLLM" if model.backend == "vllm" else "torch"
    text = f"{package} needs an NVIDIA driver for CUDA {needed}{release}"
    if place.driver:
        text += ", and this machine's is for CUDA {}.{}".format(*place.driver.cuda)
    other = "use `backend: transformers`, and " if model.backend == "vllm" else ""
    advice = f"{other}{_FITTING_TORCH}"
    if place.on_cluster:  # It names no model, so that it is said once for them all.
        check = "Check with `nvidia-smi` on a GPU node"
        yield Finding(f"{text}. {check}. For an older driver, {advice}", refuses=False)
    else:
        yield Finding(f"{model.name}: {text}. For this driver, {advice} {_use_cpu(model)}")


def findings(model: LocalModel, size: Footprint | None, place: Place) -> Iterator[Finding]:
    """Yield what would stop the model in this place, or might, with the gravest first.

    `size` is None if the model's size is not known, and then its memory is not judged.
    """
    gpus, build = place.gpus_for(model), place.build(model)
    if gpus == 0 and size and model.backend != "vllm":
        yield from _in_main_memory(model, size, place)
    if not gpus:
        return
    cards = place.driver.gpus if place.driver else []
    sees_its_gpus = not place.on_cluster and (build is None or build.nvidia)
    if sees_its_gpus and len(cards) < gpus:
        seen = f"only {len(cards)}" if cards else "none" if place.driver else "no NVIDIA driver"
        yield Finding(
            f"{model.name} asks for {gpus} GPU(s), and this machine shows {seen}. Run it where "
            f"they are, or submit it with `--profile slurm`. {_use_cpu(model)}"
        )
        return
    if build is None:
        yield Finding(
            f"{model.name} runs on vLLM, which is not installed. Run with --use-conda, or "
            f"`pip install '.[vllm]'` in a clone. Or {_OTHER_BACKEND}, which needs nothing more "
            "and is slower on a GPU."
        )
    elif build.cuda:
        yield from _driver(model, place, build.cuda)
    if size:
        yield from _split(model, size, gpus)
        if sees_its_gpus and model.dtype != "int8":  # Each backend refuses int8 on a GPU.
            yield from _on_gpus(model, size, gpus, cards)
