"""A model that cannot run is refused before its weights are touched, and no other model is."""

import json
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace as Bag

import huggingface_hub
import pytest
import torch

from mimicry.core.errors import StudyError
from mimicry.inference.backends import MEMORY_LIMIT, open_backend
from mimicry.inference.budgets import Budgets
from mimicry.inference.local import allowance, cuda
from mimicry.inference.local.cuda import Build, Driver
from mimicry.inference.local.fit import findings
from mimicry.inference.local.footprint import Footprint, footprint
from mimicry.inference.local.place import Place, cluster_node, this_machine
from mimicry.inference.preflight.forecast import forecasts
from mimicry.inference.runner import Run
from mimicry.study.start import check_fit
from support.building import prompt_sets_of, quick_model
from support.networks import folder_model, tiny

GB = 10**9
GRANITE_8B = Footprint(8_170_864_640, {"vocab_size": 49_159, "hidden_size": 4096})
SMOL_1_7B = Footprint(1_711_376_384, {"vocab_size": 49_152, "hidden_size": 2048})
SMOL_3B = Footprint(3_075_098_624, {"vocab_size": 128_256, "hidden_size": 2048})
LLAMA_70B = Footprint(68_976_648_192, {"num_attention_heads": 64, "num_key_value_heads": 8})
PROMPT_SETS = prompt_sets_of(conditions=["none"], items=1)
BUDGETS = Budgets({"entailment": 2}, {"entailment": {}})


@pytest.fixture
def builds_for_cuda_13(monkeypatch):
    monkeypatch.setattr(cuda, "torch_build", lambda: Build(13))
    monkeypatch.setattr(cuda, "version", lambda _: "0.35.0")


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    return folder_model(tmp_path_factory.mktemp("model"))


def workstation(gigabytes, *cards, driver=(13, 0), extensions=("avx2",)):
    found = Driver(driver, [card * GB for card in cards]) if cards else None
    return Place(gigabytes * GB, "this machine has", found, frozenset(extensions))


def said(size, place, refuses=True, **keys):
    found = findings(quick_model("pythia-70m", **keys), size, place)
    return " ".join(finding.text for finding in found if finding.refuses == refuses)


@pytest.mark.parametrize(
    ("size", "dtype", "lowest", "highest"),
    [
        (GRANITE_8B, "int8", 10, 12.6),
        (SMOL_1_7B, "int8", 4.96, 4.96),
        (SMOL_3B, "float32", 14.5, 14.5),
    ],
)
def test_measured_peaks_lie_between_what_is_refused_and_what_is_offered(
    size, dtype, lowest, highest
):
    assert size.least(dtype, "float32") < lowest * GB
    assert highest * GB <= size.peak(dtype, "float32") < 1.2 * highest * GB


def test_a_refusal_offers_only_the_precisions_that_fit_and_run_well():
    refusal = said(GRANITE_8B, workstation(24))
    assert "32.7 GB in float32, and this machine has 24.0 GB" in refusal
    assert "(`--dtype int8`, or `dtype: int8` in a config), which needs about 12.7 GB" in refusal
    assert "bfloat16" not in refusal
    assert "--dtype bfloat16" in said(GRANITE_8B, workstation(24, extensions=["avx512_bf16"]))
    assert "--dtype" not in said(GRANITE_8B, workstation(12))
    assert not said(GRANITE_8B, workstation(10), dtype="int8")
    assert "may run out" in said(GRANITE_8B, workstation(10), refuses=False, dtype="int8")
    assert not said(GRANITE_8B, workstation(24), refuses=False, dtype="int8")
    assert not said(Footprint(135e6, {}), workstation(2), refuses=False)


@pytest.mark.parametrize(
    "size",
    [
        replace(GRANITE_8B, has_adapter=True),
        replace(GRANITE_8B, config=GRANITE_8B.config | {"num_local_experts": 8}),
        Footprint(30 * GB, {"quantization_config": {"quant_method": "awq"}}),
    ],
)
def test_int8_is_not_offered_where_it_would_not_shrink_the_model(size):
    refusal = said(size, workstation(24))
    assert "cannot fit" in refusal and "--dtype" not in refusal


@pytest.mark.parametrize(("stored", "fits"), [("bfloat16", True), ("float16", False)])
def test_int8_counts_a_checkpoint_that_is_converted_whole_as_it_loads(stored, fits):
    size = Footprint(13 * GB, {"torch_dtype": stored})
    assert bool(said(size, workstation(24, extensions=["avx512_bf16"]), dtype="int8")) != fits
    assert not said(size, workstation(24), dtype="int8")
    assert not said(size, cluster_node(20_000), dtype="int8")
    assert "take 13.0 GB in int8" in said(size, cluster_node(10_000), dtype="int8")


@pytest.mark.usefixtures("builds_for_cuda_13")
def test_the_gpus_that_are_offered_fit_and_divide_the_heads():
    node = workstation(64, *[80] * 8)
    assert "`gpus: 3`" in said(LLAMA_70B, node, gpus=1)
    assert "`gpus: 4`" in said(LLAMA_70B, node, gpus=1, backend="vllm")
    assert "one of 1, 2, 4, 8, 16" in said(LLAMA_70B, node, gpus=3, backend="vllm")
    assert "one of 1, 2, 4" in said(LLAMA_70B, cluster_node(1), gpus=3, backend="vllm")
    assert not said(LLAMA_70B, node, gpus=2, backend="vllm") + said(LLAMA_70B, node, gpus=None)
    one_card = workstation(64, 24)
    assert "on a machine that has so many" in said(LLAMA_70B, one_card, gpus=None)
    assert "--dtype bfloat16" in said(GRANITE_8B, one_card, gpus=1, dtype="float32")
    assert not said(GRANITE_8B, workstation(8, 24), gpus=None)
    assert "shows only 1" in said(None, one_card, gpus=2)
    assert "shows no NVIDIA driver" in said(None, workstation(64), gpus=1, backend="vllm")


@pytest.mark.usefixtures("builds_for_cuda_13")
def test_an_old_driver_is_named_with_a_way_out_that_suits_the_backend():
    old = workstation(64, 80, driver=(12, 4))
    of_torch, of_vllm = said(None, old, gpus=None), said(None, old, gpus=1, backend="vllm")
    assert "CUDA 13 (release 580 or later), and this machine's is for CUDA 12.4" in of_torch
    assert "--use-conda" in of_torch and "`backend: transformers`" not in of_torch
    assert "vLLM needs" in of_vllm and "use `backend: transformers`" in of_vllm
    assert not said(None, old, gpus=0)
    in_conda = replace(old, in_conda=True)
    assert not said(None, in_conda, gpus=1) and said(None, in_conda, gpus=1, backend="vllm")


@pytest.mark.usefixtures("builds_for_cuda_13")
@pytest.mark.parametrize("driver", [None, Driver((12, 4), [])])
def test_a_login_node_is_told_what_driver_is_needed_and_its_own_lacks_refuse_nothing(driver):
    login = replace(cluster_node(8000), driver=driver)
    assert not said(LLAMA_70B, login, gpus=4, backend="vllm")
    warning = said(LLAMA_70B, login, refuses=False, gpus=4, backend="vllm")
    assert "CUDA 13" in warning and "`backend: transformers`" in warning
    assert "`mem_mb: 39000`" in said(GRANITE_8B, login, gpus=None)
    assert not said(GRANITE_8B, cluster_node(None), gpus=None)


@pytest.mark.parametrize(
    ("version", "build"),
    [("0.35.0", Build(13)), ("0.35.0+cu129", Build(12)), ("0.35.0+rocm7", Build(nvidia=False))],
)
def test_only_a_build_for_cuda_is_held_to_nvidias_driver(monkeypatch, version, build):
    monkeypatch.setattr(cuda, "version", lambda _: version)
    assert cuda.vllm_build() == build
    assert bool(said(None, workstation(64), gpus=1, backend="vllm")) == build.nvidia


@pytest.mark.usefixtures("builds_for_cuda_13")
def test_vllms_compatibility_libraries_excuse_an_old_driver(monkeypatch):
    monkeypatch.setenv("VLLM_ENABLE_CUDA_COMPATIBILITY", "1")
    assert not said(None, workstation(64, 80, driver=(12, 4)), gpus=1, backend="vllm")


def test_torchs_build_is_read_without_importing_it():
    major = torch.version.cuda and int(float(torch.version.cuda))
    assert cuda.torch_build() == Build(major, nvidia=not torch.version.hip)


@pytest.mark.skipif(not shutil.which("cc"), reason="It compiles a make-believe driver.")
def test_the_driver_is_asked_for_its_version_and_each_gpus_memory(tmp_path, monkeypatch):
    source = """
        int cuInit(unsigned flags) { return 0; }
        int cuDriverGetVersion(int *version) { *version = 12040; return 0; }
        int cuDeviceGetCount(int *count) { *count = 2; return 0; }
        int cuDeviceGet(int *device, int number) { *device = number; return 0; }
        int cuDeviceTotalMem_v2(unsigned long *size, int n) { *size = 40000000000 << n; return 0; }
    """
    compile = ["cc", "-shared", "-fPIC", "-xc", "-", "-o", tmp_path / "libcuda.so.1"]
    subprocess.run(compile, input=source, text=True, check=True)
    monkeypatch.setenv("LD_LIBRARY_PATH", str(tmp_path), prepend=":")
    assert cuda.driver() == Driver((12, 4), [40 * GB, 80 * GB])


@pytest.mark.parametrize(
    ("membership", "files"),
    [
        (
            "0::/job/step",
            {"job/memory.max": "5000", "job/step/memory.max": "max", "cpu.max": "50 100"},
        ),
        (
            "4:memory:/docker/1\n2:cpu,cpuacct:/docker/1",
            {
                "memory/memory.limit_in_bytes": "5000",
                "cpu/cpu.cfs_quota_us": "50",
                "cpu/cpu.cfs_period_us": "100",
                "cpu/docker/cpu.cfs_quota_us": "-1",
                "cpu/docker/cpu.cfs_period_us": "100",
            },
        ),
    ],
)
def test_a_containers_limits_hold(tmp_path, monkeypatch, membership, files):
    for name, text in (files | {"membership": membership}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(allowance, "_MEMBERSHIP", tmp_path / "membership")
    monkeypatch.setattr(allowance, "_CGROUPS", tmp_path)
    assert allowance.memory_limit() == (5000, "this container or job may use")
    assert allowance.usable_cores() == 1


def test_the_size_is_that_of_the_weights_in_any_format_and_not_the_stated_one(small, tmp_path):
    network = tiny("llama", vocab_size=49_152)
    count = network.num_parameters()
    assert footprint(small.model_copy(update={"billions": 70})).parameters == count

    def size_of(folder):
        return footprint(small.model_copy(update={"model": str(folder)}))

    (adapter := tmp_path / "adapter").mkdir()
    (adapter / "adapter_config.json").write_text(
        json.dumps({"base_model_name_or_path": small.model})
    )
    assert (size_of(adapter).parameters, size_of(adapter).has_adapter) == (count, True)

    network.config.dtype = torch.float16
    network.config.save_pretrained(old := tmp_path / "old")
    assert size_of(old) is None
    torch.save(network.half().state_dict(), old / "pytorch_model.bin")
    assert size_of(old).parameters == pytest.approx(count, rel=0.01)

    network.config.quantization_config = {"quant_method": "awq"}
    network.config.save_pretrained(old)
    assert size_of(old).weights("float32", "float32") == (old / "pytorch_model.bin").stat().st_size


def test_the_hub_is_asked_only_for_weights_that_are_not_here(small, tmp_path, monkeypatch):
    def unreachable(*_, **__):
        raise OSError("no network")

    def download(_, name, revision):
        if not (snapshot / name).exists():
            raise huggingface_hub.errors.EntryNotFoundError(name)
        return snapshot / name

    model, snapshot = quick_model("pythia-70m"), Path(small.model)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", download)
    monkeypatch.setattr(huggingface_hub, "model_info", unreachable)
    assert footprint(model).parameters == footprint(small).parameters
    shutil.copy(snapshot / "config.json", snapshot := tmp_path)
    assert footprint(model) is None
    listed = Bag(safetensors=Bag(parameters={"BF16": 8 * GB, "BOOL": GB}))
    monkeypatch.setattr(huggingface_hub, "model_info", lambda *_, **__: listed)
    assert footprint(model).weights("float32", "float32") == 32 * GB


def test_only_a_model_with_work_left_is_refused(small, tmp_path, monkeypatch):
    def run(model=small):
        Run(model, open_backend(model, 1), tmp_path, BUDGETS).fill_cache(PROMPT_SETS)

    def preflight(*places):
        wanted = [(small, {("entailment", 0, "none")}, BUDGETS)]
        return forecasts(PROMPT_SETS, wanted, tmp_path, lambda _: places)[0]

    def start(model=small):
        return check_fit([model], lambda _: this_machine(), tmp_path)

    monkeypatch.setenv(MEMORY_LIMIT, "1")
    with pytest.raises(StudyError, match=r"cannot fit.*Slurm gave this job"):
        start()
    assert "cannot fit" in " ".join(preflight(this_machine()).problems)
    on_login_node = preflight(this_machine(), cluster_node(8000))
    assert not on_login_node.problems and "only for the cluster" in on_login_node.notes[0]
    assert len(preflight(this_machine(), cluster_node(1)).problems) == 2
    with monkeypatch.context() as patch, pytest.raises(StudyError, match="cannot fit"):
        patch.delattr("mimicry.inference.local.transformers_backend.load_weights")
        run()

    monkeypatch.delenv(MEMORY_LIMIT)
    run()
    monkeypatch.setenv(MEMORY_LIMIT, "1")
    run()
    assert not preflight(this_machine()).problems
    assert "not loaded if all its replies are cached" in start()[0]
    with pytest.raises(StudyError, match="cannot fit"):
        start(small.model_copy(update={"dtype": "bfloat16"}))
