"""What can be checked of the GPU code without a GPU."""

import pytest
import torch
from accelerate.hooks import AlignDevicesHook, add_hook_to_module
from torch._subclasses import fake_tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import gpu
from mimicry.inference.local.engine import attention
from mimicry.inference.local.engine.attention import Prefix, Slot
from mimicry.inference.local.engine.chunks import Chunk
from mimicry.inference.local.engine.kv_cache import KVCache
from mimicry.inference.local.engine.shared_prefix import SharedPrefixEngine
from support.networks import tiny

SMALL = ["--devices", "cpu", "--width", "128", "--draws", "2"]
# A CPU build of torch cannot index a fake CUDA tensor, so another kind of device stands in.
FIRST, SECOND = "meta:0", "meta:1"


class IndexesOnOneDevice(TorchFunctionMode):
    """CUDA's rule, which fake tensors do not enforce."""

    def __torch_function__(self, function, types, arguments=(), options=None):
        if function in (torch.Tensor.__getitem__, torch.Tensor.__setitem__):
            tensors = [x for x in tree_leaves(arguments) if torch.is_tensor(x) and not x.is_cpu]
            assert len({tensor.device for tensor in tensors}) <= 1
        return function(*arguments, **options or {})


def fake_on(device, module):
    for part in module.modules():
        for tensors in (part._parameters, part._buffers):
            for name, real in tensors.items():
                if real is not None:
                    tensors[name] = torch.empty(real.shape, dtype=real.dtype, device=device)


def test_a_model_spread_over_two_gpus(monkeypatch):
    """Fake tensors have a device and no data, so a mix of devices fails as it would on CUDA."""
    network = tiny("llama").bfloat16()
    monkeypatch.setattr(fake_tensor, "CONSTANT_NUMEL_LIMIT", -1)  # Or small tensors stay real.
    with fake_tensor.FakeTensorMode(allow_non_fake_inputs=True), IndexesOnOneDevice():
        fake_on(FIRST, network)
        for part in (network.model.layers[1], network.model.norm, network.lm_head):
            fake_on(SECOND, part)
            hook = AlignDevicesHook()
            add_hook_to_module(part, hook)
            hook.execution_device = SECOND
        engine = SharedPrefixEngine(network, 4)
        prefix, items = Prefix(KVCache(1, 20), 20), KVCache(2, 30)
        engine._forward([(Slot(prefix.cache), Chunk(0, [3] * 20))])
        chunks = [Chunk(0, [4, 5, 6], [2]), Chunk(0, [7, 8], [0, 1])]
        logits = engine._forward(
            [(Slot(items, n, prefix), chunk) for n, chunk in enumerate(chunks)]
        )
    assert [(len(each), str(each.device)) for each in logits] == [(1, SECOND), (2, SECOND)]
    assert {(str(held.device), held.dtype) for held in items.layers.values()} == {
        (FIRST, torch.bfloat16),
        (SECOND, torch.bfloat16),
    }


def test_the_gpu_check_passes_on_a_cpu(capsys):
    gpu.main(SMALL)
    assert capsys.readouterr().out.count("ok: ") == 2


def test_the_gpu_check_fails_if_long_prefixes_are_misread(monkeypatch):
    def forgetful(queries, held, *rest):
        return attend(queries, held if len(rest) > 1 else held[..., :24, :], *rest)

    attend = attention.attend
    monkeypatch.setattr(attention, "attend", forgetful)
    with pytest.raises(SystemExit, match="more than a tie"):
        gpu.main(SMALL)


@pytest.mark.parametrize(("dtype", "scale"), [(torch.float32, 1.002), (torch.bfloat16, 1.1)])
def test_the_gpu_check_fails_if_only_the_log_probabilities_are_wrong(dtype, scale):
    network, twin = (gpu.random_network(128, dtype, ["cpu"]) for _ in "12")
    network.lm_head.weight.data *= (
        scale  # As a wrong temperature would, which keeps greedy replies.
    )
    found = gpu.compare(SharedPrefixEngine(network, 8), twin, gpu.random_groups(128, 2))
    assert found.largest_margin <= gpu.TIE[dtype]
    assert not gpu.reported("a planted fault", found, gpu.TIE[dtype])
