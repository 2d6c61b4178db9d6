"""An entry: one method on one benchmark, as strict, versioned JSON."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Final, Literal, Self

import pydantic
from pydantic import Field, JsonValue

from ..base.errors import InputError
from ..base.tomlfiles import Strict, faults_in
from ..core.interfaces import Use
from ..scoring.metrics import MACRO_METRICS, METRICS, RANKING_METRICS, RANKING_VIEW, VIEWS

VERSION: Final = 2
MAX_BYTES = 2_000_000
DECIMALS = 4  # of a stored score
SHIFT_UNIT, LANGUAGE_UNIT = 1e-5, 1e-2  # what the whole numbers of `shifts` and `by_language` count
PAIRED = [  # the scores that keep their values by language
    *((view, metric) for view in ("all", "new-source", "new-target") for metric in ("skill", "within-skill")),
    *((RANKING_VIEW, metric) for metric in RANKING_METRICS),
]
SHIFTED = [*PAIRED, ("all", "pearson")]

Name = Annotated[str, Field(min_length=1, max_length=200)]
Text = Annotated[str, Field(max_length=2000)]
Hash = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]
Number = Annotated[float, Field(allow_inf_nan=False, strict=True)]
Whole = Annotated[int, Field(strict=True, gt=-(10**300), lt=10**300)]
Score = tuple[Number, Number | None, Number | None]  # the value and its 95% interval
Scores = dict[str, dict[str, Score]]  # by view and metric


class StatedCode(Strict):
    """A predictor or feature provider that the method runs, and where to get it."""

    kind: Literal["predictor", "features"]
    name: Name
    package: Annotated[str, Field(pattern=r"^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$")] | None  # None: a lone file
    version: Annotated[str, Field(pattern=r"^[0-9][A-Za-z0-9.!+_-]{0,99}$")] | None
    origin: Literal["xlbench", "index", "git", "folder", "file"]
    url: Annotated[str, Field(pattern=r"^git\+https://[A-Za-z0-9_./~@#=-]+$")] | None = None
    sha256: Hash


class StatedData(Strict):
    name: Text
    release: Text
    sha256: Text


class StatedMethod(Strict):
    """What was run. It is a record: nothing here is ever imported, opened or passed to a plugin."""

    name: Name
    description: Text
    citation: Text
    control: bool
    ranks_only: bool
    predictor: Name
    params: dict[str, JsonValue]
    features: list[Name]
    options: dict[str, JsonValue]
    code: list[StatedCode] = Field(min_length=1)


class Benchmark(Strict):
    """A suite, or one matrix under the default protocols, with keys that change when either does."""

    name: Name
    kind: Literal["suite", "matrix"]
    release: int = 1  # of a suite
    seed: int
    scoring: int = 1
    matrices: dict[Name, Hash] = Field(min_length=1)
    protocols: dict[Name, Hash] = Field(min_length=1)


class Result(Strict):
    """One matrix under one protocol. It depends on no other result."""

    matrix: Name
    protocol: Name
    stands_for: Name  # the benchmark's protocol, which a suite may replace on a large matrix
    matrix_sha256: Hash
    uses: list[Use] = Field(default_factory=list)
    cpu_seconds: Annotated[Number, Field(ge=0)]
    scores: Scores
    languages: list[Name] = Field(min_length=1, max_length=4000)
    by_language: dict[str, dict[str, list[Whole | None]]] = Field(default_factory=dict)  # by view and metric
    units: list[Text] = Field(default_factory=list, max_length=4000)  # empty if they are `languages`
    shifts: dict[str, dict[str, list[Whole]]] = Field(default_factory=dict)  # of a score, without each unit
    sums: dict[str, dict[str, list[Number]]] = Field(default_factory=dict)  # version 1's, by view and name

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        for table in (self.scores, self.by_language, self.shifts):
            _require_known(table)
        for field in ("by_language", "shifts", "sums"):
            names = self.units if field == "shifts" and self.units else self.languages
            for view, lists in getattr(self, field).items():
                for name, values in lists.items():
                    if len(values) != len(names):
                        raise ValueError(
                            f"{view} {name} has {len(values)} {field}, not one for each language"
                        )
        return self


class Entry(Strict):
    version: Literal[1, 2]
    author: Name
    date: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d$")]
    method: StatedMethod
    benchmark: Benchmark
    uses: list[Use] = Field(default_factory=list)  # in any of its results
    studies: Hash | None = None  # the key of the shipped matrices, if the method learns from them
    data: list[StatedData]  # behind the features and the other studies
    libraries: dict[Name, Name]
    means: dict[Name, Scores]  # across a suite, by protocol; they follow from `results`
    results: list[Result] = Field(min_length=1, max_length=500)
    checksum: Hash  # of `means` and `results`; it shows an edit by hand, and only a re-run shows a forgery

    @pydantic.model_validator(mode="after")
    def _is_whole(self) -> Self:
        for scores in self.means.values():
            _require_known(scores)
        if self.version == 1 and self.benchmark.scoring != 1:
            raise ValueError("version 1 has no other scoring than 1")
        if self.means and self.benchmark.kind != "suite":
            raise ValueError("only a suite has means")
        if len({(result.matrix, result.protocol) for result in self.results}) < len(self.results):
            raise ValueError("a matrix appears twice under one protocol")
        boards = [(result.matrix, result.stands_for) for result in self.results]
        for matrix, protocol in boards:
            if matrix not in self.benchmark.matrices or protocol not in self.benchmark.protocols:
                raise ValueError(f"{matrix} under {protocol} is no part of its benchmark")
            if boards.count((matrix, protocol)) > 1:
                raise ValueError(f"{matrix} under {protocol} appears twice")
        return self

    def sealed(self) -> Self:
        """With the checksum of its present numbers."""
        numbers = json.dumps(
            self.model_dump(include={"means", "results"}, exclude_unset=True), sort_keys=True
        )
        return self.model_copy(update={"checksum": hashlib.sha256(numbers.encode()).hexdigest()})


def _require_known(scores: Mapping[str, Mapping[str, object]]) -> None:
    for view, metrics in scores.items():
        for metric in metrics:
            if view not in VIEWS or metric not in (*METRICS, *MACRO_METRICS):
                raise ValueError(f"{metric!r} in the view {view!r} is not a score")


def read_entry(path: Path) -> Entry:
    """Raises `InputError` unless the file has the form of an entry. The caller names the file."""
    try:
        if not path.is_file():
            raise InputError("no such file.")
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"it is over {MAX_BYTES // 10**6} MB, the limit for an entry.")
        content = json.loads(path.read_bytes())
        stated = content.get("version") if isinstance(content, dict) else None
        if stated is None:
            raise InputError("it is not an entry: it states no version. `xlbench submit` writes entries.")
        if stated not in range(1, VERSION + 1):
            raise InputError(f"it has format version {stated!r}; this xlbench reads {VERSION}. Upgrade it.")
        return Entry.model_validate(content)
    except pydantic.ValidationError as error:
        raise InputError(" ".join(faults_in(error)[:5])) from error
    except InputError:  # a ValueError too
        raise
    except (ValueError, RecursionError) as error:
        raise InputError(f"it is not valid JSON: {error}.") from error
    except OSError as error:
        raise InputError(f"{error.strerror}.") from error


def entry_text(entry: Entry) -> str:
    return _layout(entry.model_dump(mode="json", exclude_unset=True), "") + "\n"


def _layout(value: Any, indent: str) -> str:
    """Indented JSON with a line for each list of plain values, and for each view's scores."""
    inner = indent + " "
    if isinstance(value, dict) and value and not value.keys() <= {*METRICS, *MACRO_METRICS}:
        lines = [f"{inner}{_layout(key, inner)}: {_layout(item, inner)}" for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
