"""Where the cache lives, and how files are written so that none is lost."""

import hashlib
import json
import os
import tempfile
import uuid
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from .errors import InputError
from .options import option


def cache_dir() -> Path:
    """The folder of cached results and downloads: XLBENCH_CACHE, or the user's cache folder."""
    return Path(os.environ.get("XLBENCH_CACHE") or platformdirs.user_cache_dir("xlbench")).expanduser()


def write_atomically(path: Path, content: bytes | str) -> None:
    """Write a file so that an interruption leaves the old one or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


MANIFEST = ".xlbench-files.json"


class OutputFolder:
    """A folder in which xlbench replaces only files that it wrote and nobody has changed.

    Make it before the work, with the names to be written, so that a refusal costs no waiting.
    Writing removes what an earlier command left under those names. `inputs` are never replaced.
    """

    def __init__(self, path: str | Path, names: Iterable[str] = (), inputs: Iterable[Path] = ()) -> None:
        self.path, self._earlier, self._inputs = Path(path).expanduser(), list(names), list(inputs)
        with self._as_input_error():
            self.path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=self.path).close()
            self._check(self._earlier)

    def write(self, files: Mapping[str, str | bytes]) -> None:
        contents = {name: text.encode() if isinstance(text, str) else text for name, text in files.items()}
        with self._as_input_error():
            self._check(contents)
            written = self._written()
            new = {name: [hashlib.sha256(content).hexdigest()] for name, content in contents.items()}
            # Until the files are in place, both their old and their new content is ours.
            self._record(written | {name: written.get(name, []) + new[name] for name in new})
            for name, content in contents.items():
                write_atomically(self.path / name, content)
            for name in (written.keys() & self._earlier) - new.keys():
                if self._is_free(self.path / name, written.pop(name)):
                    (self.path / name).unlink(missing_ok=True)
            self._earlier = []
            self._record(written | new)

    def _check(self, names: Collection[str]) -> None:
        for path in filter(Path.exists, (self.path / name for name in names)):
            if any(path.samefile(read) for read in self._inputs if read.exists()):
                raise InputError(f"{option('out')} would replace the input, {path}. Choose another folder.")
        written = self._written()
        foreign = [name for name in names if not self._is_free(self.path / name, written.get(name, []))]
        if foreign:
            raise InputError(
                f"{self.path} has {', '.join(foreign)}, which xlbench did not write or was edited since. "
                f"Nothing was replaced. Move it, or choose another {option('out')}."
            )

    @staticmethod
    def _is_free(path: Path, hashes: list[str]) -> bool:
        if path.is_file() and not path.is_symlink():
            return hashlib.sha256(path.read_bytes()).hexdigest() in hashes
        return not (path.exists() or path.is_symlink())

    def _written(self) -> dict[str, list[str]]:
        try:
            return dict(json.loads((self.path / MANIFEST).read_bytes())["files"])
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return {}

    def _record(self, files: Mapping[str, list[str]]) -> None:
        write_atomically(self.path / MANIFEST, json.dumps({"version": 1, "files": files}, indent=1))

    @contextmanager
    def _as_input_error(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise InputError(
                f"Cannot write to {self.path}: {error.strerror}. Choose another {option('out')}."
            ) from error
