"""Read a user's YAML file, and refuse one that repeats a key or could exhaust the memory."""

from collections.abc import Iterator
from itertools import count
from pathlib import Path
from typing import Any

import yaml
from yaml.reader import ReaderError

from mimicry.core.errors import StudyError

MOST_BYTES, MOST_DEPTH, MOST_VALUES = 500_000, 32, 100_000
_TOO_DEEP = f"it is nested more than {MOST_DEPTH} deep with its aliases written out, the limit."


def _repeated_keys(path: Path, node: yaml.Node, depth: int, values: Iterator[int]) -> Iterator[str]:
    """Yield a message for each key in a YAML node that repeats an earlier key with another value.

    PyYAML would keep the last value and say nothing. The walk follows aliases, and raises
    `StudyError` past the limits on depth and size. `values` is a counter of the nodes visited, and
    `path` only names the file in messages.
    """
    place = f"{path}, line {node.start_mark.line + 1}"
    if next(values) > MOST_VALUES:
        raise StudyError(
            f"{place}: with its aliases written out, it has over {MOST_VALUES:,} values, the limit."
        )
    if isinstance(node, yaml.ScalarNode):
        return
    if depth > MOST_DEPTH:
        raise StudyError(f"{place}: {_TOO_DEEP}")
    first: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for child in node.value:
        if isinstance(node, yaml.MappingNode):
            key, child = child
            yield from _repeated_keys(path, key, depth + 1, values)
            earlier, value = first.setdefault(str(key.value), (key, child))
            if earlier is not key and key.value != "<<" and value.value != child.value:
                yield (
                    f"{path}, line {key.start_mark.line + 1}: `{key.value}` is on line "
                    f"{earlier.start_mark.line + 1} too, whose value would be lost. Keep one. "
                    "If a new entry of a list starts here, put a dash before its first key."
                )
        yield from _repeated_keys(path, child, depth + 1, values)


def read_yaml(path: str | Path) -> object:
    """Return the value that a user's YAML or JSON file holds.

    Raises `StudyError` if the file is missing or malformed, repeats a key with another value,
    or is over a limit on its size or depth. No message quotes a value from the file, because it
    may hold a secret.
    """
    if not (path := Path(path)).is_file():
        raise StudyError(f"No such file: {path}")
    if path.stat().st_size > MOST_BYTES:
        raise StudyError(f"{path} has over {MOST_BYTES:,} bytes, the limit.")
    data = path.read_bytes()
    if path.suffix == ".json":  # JSON may be indented with tabs, and YAML may not.
        data = data.replace(b"\t", b" ")
    try:
        loader = yaml.SafeLoader(data)
        root = loader.get_single_node()
        if root and (repeats := dict.fromkeys(_repeated_keys(path, root, 1, count(1)))):
            raise StudyError("\n".join(repeats))
        return yaml.safe_load(data)
    except RecursionError:
        raise StudyError(f"{path}, line {loader.line + 1}: {_TOO_DEEP}") from None
    except ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise StudyError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise StudyError(f"{path}, line {line}: this is not YAML: {error.problem}.") from None


def read_config(path: str | Path) -> dict[str, Any]:
    """Return the mapping that a study's config file holds.

    Raises `StudyError` if the file is not a valid YAML mapping, or is not in UTF-8, the only
    encoding that Snakemake reads.
    """
    config = read_yaml(path)
    try:
        Path(path).read_text(encoding="utf-8")
    except UnicodeDecodeError:  # The only other encoding that PyYAML reads is UTF-16.
        raise StudyError(
            f"{path} is saved as UTF-16, which Snakemake cannot read. Save it as UTF-8."
        ) from None
    if not isinstance(config, dict):
        raise StudyError(f"{path} must hold keys with values, such as `models: [my/model]`.")
    return config
