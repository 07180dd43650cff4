"""The private names of torch that the engine calls, which a new release of torch may drop."""

import re
from functools import reduce

import pytest
import torch

from mimicry.core.paths import ROOT

SOURCE = "".join(path.read_text() for path in (ROOT / "workflow/scripts").rglob("*.py"))
NAMES = sorted(
    name
    for name in set(re.findall(r"\btorch(?:\.\w+)+", SOURCE))
    if re.search(r"\._[a-z]|\.ops\.", name)
)


def test_the_search_finds_them():
    assert "torch.ops.mkldnn._linear_pointwise" in NAMES
    assert "torch.cpu._is_avx2_supported" in NAMES


@pytest.mark.parametrize("name", NAMES)
def test_a_private_name_exists(name):
    if re.search("mkldnn|onednn", name) and not torch.backends.mkldnn.is_available():
        pytest.skip("this build of torch has no oneDNN, and the engine does not call it")
    assert callable(reduce(getattr, name.split(".")[1:], torch))


@pytest.mark.parametrize(
    "path", ["pyproject.toml", "envs/transformers.yaml", "envs/transformers-cuda.yaml"]
)
def test_torch_has_an_upper_bound(path):
    (versions,) = re.findall(r'(?m)^ *(?:"|- py)torch(.*)', (ROOT / path).read_text())
    assert "<" in versions or versions.startswith("=")
