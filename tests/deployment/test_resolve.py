"""Our requirements can be met together. Nothing is installed."""

import json
import re
import subprocess
import sys
import tomllib

import pytest
import yaml
from packaging.specifiers import SpecifierSet

from mimicry.core.paths import ROOT

pytestmark = pytest.mark.resolve
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYTHONS = list(SpecifierSet(PROJECT["requires-python"]).filter(f"3.{n}" for n in range(30)))
ENVIRONMENTS = [ROOT / "environment.yaml", *sorted(ROOT.glob("envs/*.yaml"))]


def output_of(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
    return done.stdout


def resolved(requirements, python):
    """Return each package's version on x86 Linux, from the index that pip is set to use."""
    settings = output_of(sys.executable, "-m", "pip", "config", "list")
    indexes = dict(re.findall(r"^(\S+)\.index-url='(.+)'$", settings, re.MULTILINE))
    index = indexes.get(":env:") or indexes.get("install") or indexes.get("global")
    command = [sys.executable, "-m", "uv", "pip", "compile", "-", "--python-version", python]
    command += ["--python-platform", "x86_64-manylinux_2_34"]
    command += ["--default-index", index] if index else []
    pins = output_of(*command, input="\n".join(requirements))
    return dict(re.findall(r"^([\w.-]+)==(\S+)", pins, re.MULTILINE))


@pytest.mark.parametrize("python", PYTHONS)
def test_the_extras_resolve_on_each_python_that_we_support(python):
    extras = PROJECT["optional-dependencies"]
    versions = resolved([*PROJECT["dependencies"], *extras["vllm"], *extras["dev"]], python)
    assert [f"vllm=={versions['vllm']}"] == extras["vllm"]


@pytest.mark.parametrize("file", ENVIRONMENTS, ids=lambda file: file.name)
def test_each_environment_resolves(file, monkeypatch):
    """Conda solves its part, and a `pip` section must suit the Python and torch that it chose."""
    monkeypatch.setenv("CONDA_OVERRIDE_CUDA", "13.0")
    stated = yaml.safe_load(file.read_bytes())
    specs = [each for each in stated["dependencies"] if isinstance(each, str)]
    channels = [f"--channel={name}" for name in stated["channels"]]
    solve = ["conda", "create", "--dry-run", "--json", "--name=unused", "--override-channels"]
    linked = json.loads(output_of(*solve, *channels, *specs))["actions"]["LINK"]
    versions = {package["name"]: package["version"] for package in linked}
    python = versions["python"].rpartition(".")[0]
    assert python in PYTHONS
    for section in (each["pip"] for each in stated["dependencies"] if isinstance(each, dict)):
        torch = [f"torch=={versions['pytorch']}"] if "pytorch" in versions else []
        assert resolved([*section, *torch], python)
