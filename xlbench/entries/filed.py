"""Reading a folder of entries, and all that can be checked without running a method."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import InputError
from ..catalog.names import Catalog
from .benchmarks import Benchmarks
from .format import DECIMALS, Benchmark, Entry, StatedMethod, read_entry
from .scores import Place, stored_scores
from .storing import completed

FOLDER = Path("leaderboard", "entries")
ByPlace = Mapping[Place, Sequence[float | None]]
PARTS = ("", " (low)", " (high)")
EDITED = "its numbers were edited after `xlbench submit` wrote them (the checksum differs)"


@dataclass(frozen=True, eq=False)
class Filed:
    path: Path
    entry: Entry
    stale: str | None  # why it cannot share a ranking with current entries

    @classmethod
    def read(cls, path: Path, benchmarks: Benchmarks) -> "Filed":
        entry = read_entry(path)
        return cls(path, entry, benchmarks.why_stale(entry))

    @property
    def edited(self) -> bool:
        return self.entry.sealed().checksum != self.entry.checksum


def load_entries(folder: str | Path = FOLDER, catalog: Catalog | None = None) -> list[Filed]:
    """Every entry in `folder`, by file name. Raises one `InputError` for all invalid ones and duplicates."""
    benchmarks = Benchmarks(catalog or Catalog())
    filed, problems = [], []
    for path in entry_files(Path(folder)):
        try:
            filed.append(Filed.read(path, benchmarks))
        except InputError as error:
            problems.append(f"{path}: {error}")
            continue
        problems += [f"{path}: {problem}." for problem in inconsistencies(filed[-1])[:5]]
    problems += [
        f"{later.path}: {problem}." for later, _, problem in (*duplicates(filed), *mismatches(filed))
    ]
    if problems:
        raise InputError("\n  ".join([f"{folder} has entries that cannot be used:", *problems]))
    return filed


def entry_files(folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. `xlbench submit` writes entries to {FOLDER}.")
    return sorted(path for path in folder.iterdir() if path.suffix.lower() == ".json" and path.name[0] != ".")


def inconsistencies(filed: Filed) -> list[str]:
    """Intervals and means that do not follow from the stored shifts, and edits by hand."""
    entry, problems = filed.entry, list[str]()
    if not filed.stale:  # older scoring may have had other formulas
        whole = completed(entry)
        stored, derived = (dict(stored_scores(each)) for each in (entry, whole))
        problems += [] if entry.uses == whole.uses else [f"its results use {whole.uses}, not {entry.uses}"]
        problems += unequal(stored, derived, "its shifts give", lambda *_: 1.5 * 10**-DECIMALS)
    return [*problems, *([EDITED] if filed.edited else [])]


def unequal(
    stated: ByPlace, found: ByPlace, finder: str, allowed: Callable[[str, float], float]
) -> Iterator[str]:
    """A sentence for each score that is further from the one found than `allowed(metric, that one)`."""
    for place in {**found, **stated}:
        matrix, protocol, view, metric = place
        for part, a, b in zip(
            PARTS, stated.get(place, [None] * 3), found.get(place, [None] * 3), strict=True
        ):
            if (a is None) != (b is None) or abs((a or 0) - (b or 0)) > allowed(metric, b or 0):
                what = f"{matrix}, {protocol}, view {view}: {metric}{part}"
                yield f"{what} is {shown(a)}, but {finder} {shown(b)}"
                break


def shown(number: float | None) -> str:
    return "missing" if number is None else f"{round(number, 8):.8g}"


def identities(method: StatedMethod, benchmark: Benchmark) -> list[str]:
    """What two entries must not share: a name, or the same settings under two names."""
    settings = method.model_dump(include={"predictor", "params", "features", "options"})
    where = benchmark.model_dump()
    return [json.dumps([what, where], sort_keys=True) for what in (method.name.casefold(), settings)]


def duplicates(filed: Sequence[Filed]) -> Iterator[tuple[Filed, Filed, str]]:
    first: dict[str, Filed] = {}
    for each in filed:
        earlier = [first.setdefault(key, each) for key in identities(each.entry.method, each.entry.benchmark)]
        if other := next((other for other in earlier if other is not each), None):
            what = f"{other.entry.method.name} on {other.entry.benchmark.name}"
            yield each, other, f"{each.path} and {other.path} are duplicates: both are {what}. Remove one"


def mismatches(filed: Sequence[Filed]) -> Iterator[tuple[Filed, Filed, str]]:
    """Current entries that would be ranked together though they did not see the same cells."""
    first: dict[tuple[str, str], tuple[Filed, object]] = {}
    for each in filed:
        for result in () if each.stale else each.entry.results:
            seen = (result.matrix_sha256, result.languages, result.units)
            other, expected = first.setdefault((result.matrix, result.protocol), (each, seen))
            if seen != expected:
                advice = "`xlbench verify` shows which to submit again"
                yield each, other, f"it read {result.matrix} differently from {other.path}. {advice}"
                break
