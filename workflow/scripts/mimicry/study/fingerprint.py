"""Hash the code and files that a job reads, so that it reruns on an edit and never on a touch."""

import ast
import hashlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

from mimicry.core.files import sha256
from mimicry.core.paths import ROOT
from mimicry.core.seeding import digest

SCRIPTS = ROOT / "workflow/scripts"
_MOST_HASHED_BYTES = 256 * 2**20


@cache
def _syntax(path: Path) -> ast.Module:
    """Return the syntax tree of a Python file without its docstrings, which change no result."""
    tree = ast.parse(path.read_bytes(), path)
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = [
                line
                for line in node.body
                if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            ]
    return tree


@cache
def imported_names(path: Path) -> tuple[str, ...]:
    """Return the dotted names of all that a Python file imports, with relative imports resolved.

    `from a import b` gives "a.b". Imports inside functions count too.
    """

    def names(node: ast.AST) -> Iterator[str]:
        match node:
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(module, aliases, level):
                package = path.relative_to(SCRIPTS).parts[:-level] if level else ()
                base = ".".join(filter(None, (*package, module)))
                yield from (f"{base}.{alias.name}".lstrip(".") for alias in aliases)

    return tuple(name for node in ast.walk(_syntax(path)) for name in names(node))


@cache
def _files(name: str) -> tuple[Path, ...]:
    """Return the paths of our own source files that importing a dotted name would run.

    They include each parent package's `__init__.py`. A third party's module gives none.
    """
    parts = name.split(".")
    bases = (SCRIPTS.joinpath(*parts[:end]) for end in range(1, len(parts) + 1))
    return tuple(p for b in bases for p in (b.with_suffix(".py"), b / "__init__.py") if p.is_file())


@cache
def sources(script: str, *modules: str) -> tuple[Path, ...]:
    """Return the sorted paths of our own source files that a script imports, directly or not.

    `script` is a path under workflow/scripts. `modules` are dotted names of further modules, whose
    files and imports are included too.
    """
    names = [*modules, *(imported_names(SCRIPTS / script) if script.endswith(".py") else ())]
    found, waiting = set(), [file for name in names for file in _files(name)]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += [file for name in imported_names(path) for file in _files(name)]
    return tuple(sorted(found))


@cache
def _code(path: Path) -> bytes:
    """Return a Python file's code as bytes, in a standard layout with no comments or docstrings."""
    return ast.unparse(_syntax(path)).encode()


@cache
def fingerprint(script: str, *shipped: str, modules: tuple[str, ...] = ()) -> str:
    """Return a 16-character hash of a job's script, all our code that it imports, and `shipped`.

    `shipped` are glob patterns for files under the workflow's root, and `modules` are those that
    the job imports by name. Comments and docstrings count in the script, but not in imported files.
    """
    whole = [SCRIPTS / script, *(path for name in shipped for path in sorted(ROOT.glob(name)))]
    parts = [*map(Path.read_bytes, whole), *map(_code, sources(script, *modules))]
    return hashlib.sha256(b"\0".join(parts)).hexdigest()[:16]


@cache
def _version(path: Path) -> object:
    """Return a file's SHA-256, or its size and modification time if it is over 256 MiB."""
    found = path.stat()
    large = found.st_size > _MOST_HASHED_BYTES  # Such as weights: any other date is a change.
    return (found.st_size, found.st_mtime_ns) if large else sha256(path)


def contents(*locations: str | Path | None) -> str:
    """Return one 16-character hash of the contents of some files and folders.

    A location that is neither, such as None or a name on the hub, is ignored, and so are hidden
    files within a folder. A file of over 256 MiB counts by its size and modification time.
    """
    versions = []
    for place in (Path(location) for location in locations if location):
        for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
            within = path.relative_to(place).parts
            if path.is_file() and not any(part.startswith(".") for part in within):
                versions.append((within, _version(path)))
    return digest(versions)[:16]
