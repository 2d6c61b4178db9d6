"""What stands for code: in the keys of this machine's cache, and in results that others read."""

import ast
import functools
import hashlib
import os
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .reads import OWN_PACKAGES, STARTED, own_folders, reread_since, site_folders, stamp, stamp_as_loaded


def installation_key() -> list[str]:
    """Python, each installed library, and every file of xlbench."""
    libraries = [path for folder in site_folders() for path in Path(folder).glob("*-info")]
    installed = sorted(f"{path.name}:{path.lstat().st_mtime_ns}" for path in libraries)
    return [sys.version, *installed, *(each for folder in own_folders() for each in _stamps_below(folder))]


def code_key(code: Callable[..., Any]) -> list[object] | None:
    """Its name and, for a plugin, its files. None for code that no file pins down, as in a notebook."""
    if "<" in code.__qualname__ or code.__module__ == "__main__" or not _file_of(code):
        return None
    key: list[object] = [code.__module__, code.__qualname__]
    # What runs may be older than its files, and its results must not pass for theirs.
    defined_at = getattr(code, "_defined_at", STARTED)
    if files := plugin_files(code):
        key += [[file, stamp_as_loaded(file, defined_at)] for file in files]
        key.append(defined_at if reread_since(defined_at) else None)
        installed = [folder for folder in _package_of(code) if folder.startswith(tuple(site_folders()))]
        key += [_stamps_below(folder) for folder in installed if hasattr(code, "_defined_at")]
    return key


def plugin_files(code: Callable[..., Any]) -> list[str]:
    """The files of `code` and of its base classes, other than xlbench's and Python's."""
    ours = (*OWN_PACKAGES, *sys.stdlib_module_names)
    others = [base for base in getattr(code, "__mro__", [code]) if base.__module__.split(".")[0] not in ours]
    return [file for file in map(_file_of, others) if file]


def files_named(values: Iterable[object]) -> list[str]:
    """The size and time of each file that one of `values` names."""
    return [stamp(v) for v in values if isinstance(v, str | Path) and os.path.isfile(v)]  # noqa: PTH113


def source_hash(code: Callable[..., Any]) -> str:
    """The same on every machine: of its package's Python files, or of its file and imported neighbours."""
    files = {file for folder in _package_of(code) for file in _python_files(Path(folder))}
    if not files and (lone := _file_of(code)):
        files = _with_neighbours(Path(lone))
    hashes = sorted(hashlib.sha256(file.read_bytes().replace(b"\r\n", b"\n")).digest() for file in files)
    return hashlib.sha256(b"".join(hashes)).hexdigest()


def _file_of(code: Callable[..., Any]) -> str | None:
    file: str | None = getattr(sys.modules.get(code.__module__), "__file__", None)
    return file if file and Path(file).is_file() else None


def _package_of(code: Callable[..., Any]) -> list[str]:
    return list(getattr(sys.modules.get(code.__module__.split(".")[0]), "__path__", ()))


@functools.cache
def _stamps_below(package: str) -> list[str]:
    stamps = []
    for folder, subfolders, names in os.walk(package):
        subfolders[:] = [name for name in subfolders if name != "__pycache__"]
        paths = [f"{folder}{os.sep}{name}" for name in names if not name.startswith(".")]
        stamps += [f"{path}:{stamp_as_loaded(path, STARTED)}" for path in paths]
    return sorted(stamps)


def _python_files(package: Path) -> list[Path]:
    """Editors and notebooks leave copies in hidden files and folders."""
    files = package.glob("**/*.py")
    return [file for file in files if file.stem.isidentifier() and not file.parent.name.startswith(".")]


def _with_neighbours(file: Path) -> set[Path]:
    if file.suffix != ".py" or str(file.parent) in site_folders():
        return {file}
    found, waiting = set(), {file}
    while waiting:
        found.add(path := waiting.pop())
        for name in _imported(path) - {*OWN_PACKAGES, *sys.stdlib_module_names}:
            beside = [file.with_name(f"{name}.py"), *_python_files(file.with_name(name))]
            waiting |= set(filter(Path.is_file, beside)) - found
    return found


def _imported(file: Path) -> set[str]:
    try:
        nodes = list(ast.walk(ast.parse(file.read_bytes())))
    except (SyntaxError, ValueError):
        return set()
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module for node in nodes if isinstance(node, ast.ImportFrom) and node.module]
    return {name.split(".")[0] for name in names}
