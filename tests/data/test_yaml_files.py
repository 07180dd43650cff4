"""Configs and definitions as people save them, and past their limits."""

import json

import pytest

from mimicry.core.errors import StudyError
from mimicry.core.yaml_files import read_yaml

ALIASES = "a0: &a0 [x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


def read(tmp_path, data, name="study.yaml"):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return read_yaml(tmp_path / name)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (
            "models:\n  - name: a\n    chat: true\n    name: b\n",
            "line 4: `name` is on line 2.*dash",
        ),
        ("a: " + "[" * 900 + "]" * 900, "line 1: it is nested more than 32 deep"),
        (ALIASES, "with its aliases written out"),
        ("a: 1\nb: " + "[" * 32 + "]" * 32, "line 2: it is nested more than 32 deep"),
        (ALIASES.replace(": &", ":\n  ? &"), "with its aliases written out"),
        ("a: &a [*a]", "with its aliases written out"),
        ("a: " + "x" * 500_000, "over 500,000 bytes"),
        ("a: 1\nb: café".encode("cp1252"), "line 2: this is not UTF-8"),
        ("a:\n\tb: secret", r"line 2: this is not YAML(?!.*secret)"),
    ],
    ids=["repeat", "deep", "aliases", "just too deep", "keys", "endless", "large", "cp1252", "tab"],
)
def test_a_fault_is_named_with_its_place(tmp_path, data, message):
    with pytest.raises(StudyError, match=message):
        read(tmp_path, data)


def test_a_merged_key_may_be_overridden(tmp_path):
    found = read(tmp_path, "- &a {name: a, chat: false}\n- {<<: *a, name: b}\n")
    assert found[1] == {"name": "b", "chat": False}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_however_windows_saved_it(tmp_path, encoding):
    assert read(tmp_path, "a: café\r\nb: 2\r\n".encode(encoding)) == {"a": "café", "b": 2}


def test_json_may_have_tabs(tmp_path):
    assert read(tmp_path, json.dumps({"a": ["b\tc"]}, indent="\t"), "a.json") == {"a": ["b\tc"]}
