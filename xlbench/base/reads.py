"""Which files plugin code has read in this process, so that the cache can tell when one has changed.

Python's audit hook reports the files and folders that are opened, and `sys.modules` has what was imported.
The record is one for the whole process, since a plugin may keep what it read in an earlier call.
"""

import ast
import contextlib
import functools
import hashlib
import importlib.util
import os
import site
import stat
import sys
import sysconfig
import time
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

OWN_PACKAGES = ("xlbench", "xlbench_builtin", "xlbench_paper")
STARTED = time.time_ns()
_WRITING = os.O_WRONLY | os.O_TRUNC | os.O_EXCL


class Read(NamedTuple):
    """A file's stamp when it was read, and when the result was ready."""

    path: str
    then: str
    now: str

    def holds(self) -> bool:
        """What came of an outdated copy in memory serves only a process that has that copy."""
        return stamp(self.path) == self.now and self.then in (self.now, _record.stamps.get(self.path))


def stamp(path: str | Path) -> str:
    """A file's size and time, the names in a folder, or "" for anything else."""
    try:
        status = os.stat(path)  # noqa: PTH116
        if stat.S_ISDIR(status.st_mode):
            return hashlib.sha256(ascii(sorted(_names_in(path))).encode()).hexdigest()
    except (OSError, ValueError):
        return ""
    return f"{status.st_size}:{status.st_mtime_ns}" if stat.S_ISREG(status.st_mode) else ""


def stamp_as_loaded(path: str | Path, since: int) -> str:
    """Of code that was loaded at some time after `since`, and so may be older than its file."""
    found = stamp(path)
    edited = ":" in found and since < int(found.partition(":")[2]) <= time.time_ns()
    return f"edited after {since}" if edited else found


def _names_in(folder: str | Path) -> set[str]:
    return set(os.listdir(folder)) - {"__pycache__"}  # noqa: PTH208 (the hook must see this module call it)


def site_folders() -> list[str]:
    return [*site.getsitepackages(), site.getusersitepackages()]


@functools.cache
def own_folders() -> list[str]:
    specs = filter(None, map(importlib.util.find_spec, OWN_PACKAGES))
    return [folder for spec in specs for folder in spec.submodule_search_locations or ()]


@functools.cache
def _unwatched() -> tuple[str, ...]:
    """Libraries and xlbench count as a whole, in every key. The rest hold no data."""
    python = [sysconfig.get_path("stdlib"), *site_folders(), *own_folders()]
    return tuple(f"{folder}{os.sep}" for folder in [*python, "/proc", "/sys", "/dev"])


class _Record:
    def __init__(self) -> None:
        self.stamps: dict[str, str] = {}
        self.written: set[str] = set()
        self.specs: dict[str, object] = {}  # reloading a module gives it a new one
        self.modules: dict[str, str] = {}  # the files of those that are watched
        self.scanned_at = STARTED
        self.reread_at = 0
        self.watchers = 0

    @functools.cache  # noqa: B019 (a hook cannot be removed)
    def listen(self) -> None:
        def hear(event: str, arguments: tuple[Any, ...]) -> None:
            if event in ("open", "os.listdir", "os.scandir", "os.mkdir") and self.watchers:
                with contextlib.suppress(OSError, TypeError, ValueError):  # such as a file descriptor
                    self.opened(event, arguments, sys._getframe(1).f_globals.get("__name__", ""))

        _unwatched()
        sys.addaudithook(hear)

    def opened(self, event: str, arguments: tuple[Any, ...], caller: str) -> None:
        if caller == __name__ or (event != "open" and "importlib" in caller):  # which lists all of sys.path
            return
        path = os.path.abspath(os.fsdecode("." if arguments[0] is None else arguments[0]))  # noqa: PTH100
        if event == "os.mkdir" or (event == "open" and arguments[2] & _WRITING):
            self.written.add(path)
            self.stamps.pop(path, None)
        elif not f"{path}{os.sep}".startswith(_unwatched()):
            path = importlib.util.source_from_cache(path) if "__pycache__" in path else path
            self.add(path, stamp(path))

    def add(self, path: str, found: str) -> None:
        if self.stamps.setdefault(path, found) != found:
            self.stamps[path], self.reread_at = found, time.time_ns()

    def scan_modules(self) -> None:
        since, self.scanned_at = self.scanned_at, time.time_ns()
        for name, module in list(sys.modules.items()):
            spec = vars(module).get("__spec__") if type(module) is type(sys) else None
            if spec is not self.specs.get(name):
                self.specs[name] = spec
                file = spec.origin if spec and spec.has_location and name != "__main__" else None
                if file and not file.startswith(_unwatched()):
                    self.modules[name] = file
                    self.add(file, stamp_as_loaded(file, since))


_record = _Record()


@contextlib.contextmanager
def watching(sources: Iterable[str] = ()) -> Iterator[None]:
    """Record what is read inside, and the files that `sources` name."""
    _record.listen()
    _record.scan_modules()
    for source in sources:
        for path in _named_in(source, stamp(source), Path.cwd()):
            if path not in _record.written and path not in _record.stamps:
                _record.stamps[path] = stamp(path)
    _record.watchers += 1
    try:
        yield
    finally:
        _record.watchers -= 1
        _record.scan_modules()


def reads() -> frozenset[Read]:
    """All that has been recorded, less temporary files."""
    _record.scan_modules()
    found = (Read(path, then, stamp(path)) for path, then in list(_record.stamps.items()))
    return frozenset(read for read in found if read.now or read.path not in _record.written)


def with_neighbours(files: Collection[str]) -> tuple[str, ...]:
    """`files`, and those of the modules that were imported from their folders."""
    _record.scan_modules()
    found = set(files)
    for folder in {f"{Path(file).parent}{os.sep}" for file in files}:
        for name, file in _record.modules.items():
            dotted = file.removeprefix(folder).removesuffix(".py").replace(os.sep, ".")
            if file.startswith(folder) and name.endswith(dotted.removesuffix(".__init__")):
                found.add(file)
    return tuple(sorted(found))


def reread_since(moment: int) -> bool:
    return _record.reread_at > moment


@functools.cache
def _named_in(source: str, version: str, working: Path) -> list[str]:
    """Compiled libraries open files unheard, so a text in the code that is a file's name counts as a read."""
    try:
        nodes = ast.walk(ast.parse(Path(source).read_bytes()))
    except (OSError, SyntaxError, ValueError):
        return []
    texts = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    folders = {base / text for base in (working, Path(source).parent) for text in ("", "data", *texts)}
    paths = [folder / text for folder in filter(os.path.isdir, folders) for text in texts]
    return [os.path.normpath(path) for path in filter(os.path.isfile, paths)]
