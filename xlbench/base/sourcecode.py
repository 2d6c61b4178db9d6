"""Which source files a class or function rests on, so that editing one recomputes what it affects."""

import ast
import functools
import hashlib
import importlib.util
import os
import re
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

CORE = Path(__file__).parents[1]
DATA_SUFFIXES = tuple(".csv .tsv .json .jsonl .toml .xlsx .parquet .npy .npz .pkl .gz .xz .pt".split())  # noqa: SIM905


@dataclass(frozen=True)
class Source:
    sha256: str
    imports: tuple[tuple[int, str], ...]  # (leading dots, dotted name)
    data_names: tuple[str, ...]


def code_key(code: Callable[..., Any]) -> str | None:
    """A key for the cache of this machine. None for code that no file pins down, as in a notebook."""
    if "<" in code.__qualname__ or code.__module__ == "__main__" or not _roots(code):
        return None
    parts = [f"{code.__module__}.{code.__qualname__}"]
    home = _home(code)
    defined_at = getattr(code, "_defined_at", None)
    for path in sorted(_closure(code, own_only=False), key=str):
        if defined_at and defined_at < path.stat().st_mtime_ns <= time.time_ns():
            # What runs may be older than the file, so its results must not pass for the file's.
            parts.append(f"edited after {defined_at}")
        if _is_library(path, home):
            parts.append(_stamp(path))
        else:
            source = _read(path)
            parts += [source.sha256, *data_files_named(source.data_names, path.parent, path.parent / "data")]
    return hashlib.sha256("\n".join(parts).encode(errors="replace")).hexdigest()


def source_hash(code: Callable[..., Any]) -> str:
    """The hash of the files of its own package that `code` uses: the same on every machine."""
    hashes = sorted(_read(path).sha256 for path in _closure(code, own_only=True))
    return hashlib.sha256("".join(hashes).encode()).hexdigest()


def data_files_named(values: Iterable[object], *folders: Path) -> list[str]:
    """The size and time of each data file that one of `values` names."""
    names = [str(v) for v in values if isinstance(v, str | Path) and str(v).endswith(DATA_SUFFIXES)]
    paths = [folder / name for name in names for folder in (Path(), *folders)]
    return [_stamp(path) for path in paths if os.path.isfile(path)]  # noqa: PTH113 (never raises)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{path.name}:{status.st_size}:{status.st_mtime_ns}"


def _file_of(code: Callable[..., Any]) -> Path | None:
    file = getattr(sys.modules.get(code.__module__), "__file__", None)
    return Path(file) if file and file.endswith(".py") and Path(file).is_file() else None


def _roots(code: Callable[..., Any]) -> list[Path]:
    """The file of `code`, then those of its base classes."""
    files = [_file_of(base) for base in getattr(code, "__mro__", [code])]
    return [file for file in files if file] if files[0] else []


def _home(code: Callable[..., Any]) -> Path:
    """The folder of its top-level package; for a lone module, the file, or the folder if not installed."""
    file = _file_of(code) or CORE
    packages = [folder for folder in file.parents if folder.name == code.__module__.split(".")[0]]
    if "." in code.__module__ or file.name == "__init__.py":
        return packages[0] if packages else file.parent
    return file if _is_installed(file) else file.parent


def _is_installed(path: Path) -> bool:
    return "site-packages" in path.parts or "dist-packages" in path.parts


@functools.cache
def _is_library(path: Path, home: Path) -> bool:
    """Such a file is not read: its size and time stand for the release."""
    if path.suffix not in (".py", ".pyi"):
        return True
    return _is_installed(path) and not (path.is_relative_to(CORE) or path.is_relative_to(home))


def _closure(code: Callable[..., Any], own_only: bool) -> set[Path]:
    home = _home(code)
    found: set[Path] = set()
    waiting = _roots(code)
    while waiting:
        path = waiting.pop()
        if path in found:
            continue
        # A plugin file may sit in a folder that also holds the environment or the core.
        foreign = own_only and (
            not path.is_relative_to(home)
            or (home != CORE and path.is_relative_to(CORE))
            or (_is_installed(path) and not _is_installed(home))
        )
        if not foreign:
            found.add(path)
            if not _is_library(path, home):
                waiting += _imported_files(path, _read(path))
    return found


@functools.cache
def _imported_files(path: Path, source: Source) -> list[Path]:
    stub = path.with_suffix(".pyi")  # lists what a lazy package imports
    files = [stub] if path.name == "__init__.py" and path.parent != CORE and stub.is_file() else []
    for dots, name in source.imports:
        parts = name.split(".")
        if dots:
            files += _deepest_module(path.parents[dots - 1], parts)
        elif parts[0] == "xlbench":
            files += _deepest_module(CORE, _public_names().get(".".join(parts[1:2]), parts[1:]))
        elif parts[0] not in sys.stdlib_module_names and (origin := _origin(parts[0])):
            files += _deepest_module(origin.parent, parts[1:]) if origin.name == "__init__.py" else [origin]
    return files


def _deepest_module(package: Path, parts: list[str]) -> list[Path]:
    for depth in range(len(parts), -1, -1):
        stem = package.joinpath(*parts[:depth])
        for file in (stem / "__init__.py", *([stem.with_suffix(".py")] if depth else [])):
            if file.is_file():
                return [file]
    return []


def _origin(name: str) -> Path | None:
    try:
        spec = importlib.util.find_spec(name)
    except (ImportError, ValueError):
        return None
    return Path(spec.origin) if spec and spec.origin and spec.has_location else None


@functools.cache
def _public_names() -> dict[str, list[str]]:
    """Where each lazily exported name of the core is defined."""
    return {name.split(".")[-1]: name.split(".") for _, name in _read(CORE / "__init__.pyi").imports}


def _read(path: Path) -> Source:
    return _parse(path.read_bytes())


@functools.cache
def _parse(content: bytes) -> Source:
    text = content.decode(errors="replace").replace("\r\n", "\n")
    imports = [*_imports(ast.parse(content)), *((0, name) for name in re.findall(r"\bxlbench\.\w+", text))]
    data_names = tuple(
        name for name in re.findall(r"""["']([^"'\n]+\.\w+)["']""", text) if name.endswith(DATA_SUFFIXES)
    )
    return Source(hashlib.sha256(text.encode()).hexdigest(), tuple(dict.fromkeys(imports)), data_names)


def _imports(node: ast.AST) -> Iterator[tuple[int, str]]:
    if isinstance(node, ast.Import):
        yield from ((0, alias.name) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        yield from ((node.level, ".".join(filter(None, [node.module, a.name]))) for a in node.names)
    # Statements alone: walking every expression would take a good part of a cached run.
    for block in ("body", "orelse", "handlers", "finalbody", "cases"):
        for statement in getattr(node, block, ()):
            yield from _imports(statement)
