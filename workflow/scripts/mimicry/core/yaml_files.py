"""Read a user's YAML file, and refuse one that would lose a key or fill the memory."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from yaml.reader import ReaderError

from mimicry.core.errors import StudyError

MOST_BYTES, MOST_DEPTH, MOST_VALUES = 500_000, 32, 100_000


def _check_size(path: Path, data: bytes) -> None:
    """Go by the parser's events, since building the values is what a large file would stall."""
    values, open_lists, sizes = 0, list[tuple[str | None, int]](), dict[str | None, int]()
    for event in yaml.parse(data):
        if isinstance(event, yaml.CollectionStartEvent):
            open_lists.append((event.anchor, values))
            sizes[event.anchor] = MOST_VALUES  # An alias inside its own anchor has no end.
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = open_lists.pop()
            sizes[anchor] = values - start
        values += sizes.get(event.anchor, 1) if isinstance(event, yaml.AliasEvent) else 1
        place = f"{path}, line {event.start_mark.line + 1 if event.start_mark else 1}"
        if len(open_lists) > MOST_DEPTH:
            raise StudyError(f"{place}: it is nested more than {MOST_DEPTH} deep, the limit.")
        if values > MOST_VALUES:
            raise StudyError(
                f"{place}: with its aliases written out, it has over {MOST_VALUES:,} values, "
                "the limit."
            )


def _repeated_keys(node: yaml.Node) -> Iterator[str]:
    """YAML's readers keep the last of two equal keys, and say nothing."""
    if isinstance(node, yaml.ScalarNode):
        return
    first: dict[str, tuple[yaml.Node, yaml.Node]] = {}
    for child in node.value:
        if isinstance(node, yaml.MappingNode):
            key, child = child
            earlier, value = first.setdefault(str(key.value), (key, child))
            if earlier is not key and key.value != "<<" and value.value != child.value:
                yield (
                    f"line {key.start_mark.line + 1}: `{key.value}` is on line "
                    f"{earlier.start_mark.line + 1} too, whose value would be lost. Keep one. "
                    "If a new entry of a list starts here, put a dash before its first key."
                )
        yield from _repeated_keys(child)


def read_yaml(path: str | Path) -> object:
    """Reads JSON too. No error quotes the file, which may hold a secret."""
    if not (path := Path(path)).is_file():
        raise StudyError(f"No such file: {path}")
    if path.stat().st_size > MOST_BYTES:
        raise StudyError(f"{path} has over {MOST_BYTES:,} bytes, the limit.")
    data = path.read_bytes()
    if path.suffix == ".json":  # JSON may be indented with tabs, and YAML may not.
        data = data.replace(b"\t", b" ")
    try:
        _check_size(path, data)
        if (root := yaml.compose(data)) and (repeats := dict.fromkeys(_repeated_keys(root))):
            raise StudyError("\n".join(f"{path}, {repeat}" for repeat in repeats))
        return yaml.safe_load(data)
    except ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise StudyError(f"{path}, line {line}: this is not UTF-8. Save it as UTF-8.") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise StudyError(f"{path}, line {line}: this is not YAML: {error.problem}.") from None


def read_config(path: str | Path) -> dict[str, Any]:
    """Snakemake reads the file too, and only as UTF-8."""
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
