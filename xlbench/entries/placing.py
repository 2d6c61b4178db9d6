"""Where new entries go: their files, and the steps from there to a pull request."""

import contextlib
import re
import shlex
from collections.abc import Sequence
from pathlib import Path

from ..base.errors import InputError
from ..base.storage import OutputFolder
from ..catalog.methods import Method
from .filed import FOLDER, entry_files, identities
from .format import Benchmark, Entry, StatedMethod, read_entry


def destinations(
    folder: Path, stated: Sequence[StatedMethod], benchmark: Benchmark, author: str
) -> list[Path]:
    """Where the entries go. Only the same author's entry for the same method is ever replaced."""
    OutputFolder(folder)  # refuses one that cannot be written
    paths = [folder / f"{_slug(method.name)}.{_slug(benchmark.name)}.json" for method in stated]
    present = {}
    for path in entry_files(folder):
        with contextlib.suppress(InputError):
            present[path] = read_entry(path)
    taken: dict[str | Path, Path] = {
        key: path
        for path, entry in present.items()
        if path not in paths
        for key in identities(entry.method, entry.benchmark)
    }
    for path, method in zip(paths, stated, strict=True):
        old = present.get(path)
        mine = (author, method.name, benchmark.name)
        own = old and (old.author, old.method.name, old.benchmark.name) == mine
        if path.is_symlink() or (path.exists() and not own):
            what = f"the entry of {old.author} for {old.method.name}" if old else "not an entry"
            raise InputError(f"{path} is {what}. Nothing was replaced. Move it, or rename your method.")
        keys: list[str | Path] = [path, *identities(method, benchmark)]
        if other := next((taken[key] for key in keys if key in taken), None):
            raise InputError(
                f"{path} would be a duplicate of {other}: they have one name or the same settings."
            )
        taken |= dict.fromkeys(keys, path)
    return paths


def _slug(name: str) -> str:
    return re.sub(r"[^a-z0-9]+", "-", name.lower()).strip("-")[:80] or "method"


def next_steps(
    folder: Path, paths: Sequence[Path], entries: Sequence[Entry], methods: Sequence[Method]
) -> list[str]:
    names = [method.name for method in methods]
    subject = names[0] if len(names) == 1 else f"{len(names)} methods"
    plugins = [code for entry in entries for code in entry.method.code if code.origin != "xlbench"]
    if loose := ", ".join(dict.fromkeys(code.name for code in plugins if not code.package)):
        return [
            f"For a pull request, others must be able to install {loose}. Move the code into a package",
            "(`xlbench new` starts one), install that, and submit again.",
        ]
    needed = [f"Copy the package {code.package} into plugins/." for code in plugins]
    needed += [
        f"Copy {method.path.resolve()} into registry/methods/."
        for method in methods
        if method.path and method.path.resolve().parent.parent.name not in ("registry", "xlbench_registry")
    ]
    if folder.resolve().parts[-2:] != FOLDER.parts or not Path("registry", "defaults.toml").is_file():
        written = paths[0].resolve() if len(paths) == 1 else f"the new entries in {folder.resolve()}"
        needed.append(f"Copy {written} into {FOLDER.as_posix()}/.")
    commands = [
        ["xlbench", "leaderboard"],
        ["git", "switch", "-c", f"entry-{_slug(subject)}"],
        ["git", "add", "leaderboard", "plugins", "registry"],
        ["git", "commit", "-m", f"Add {subject} to the leaderboard"],
        ["gh", "pr", "create", "--fill"],
    ]
    return [
        "To open the pull request, in your fork of xlbench:",
        *(f"  # {' '.join(step.split())}" for step in dict.fromkeys(needed)),
        *(f"  {shlex.join(command)}" for command in commands),
    ]
