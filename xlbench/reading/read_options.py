"""What a user can say about a file, and the limits on its size."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

from ..base.errors import InputError, unknown_name
from ..base.options import as_list, option

MAX_LANGUAGES = 2_000  # a side
MAX_BYTES = 200_000_000
MAX_CELLS = 100_000_000  # formats that compress can hold far more than their size suggests
MAX_SHEET_AREA = 10_000_000  # cells up to the farthest one, of a sheet that is mostly empty
MAX_NESTING = 100  # of JSON, and of folders
MAX_FILES = 300_000  # of any kind, in a folder and below
NO_ROWS = "it has no rows of data below a header."


@dataclass(frozen=True)
class Options:
    """The command line's options, then those that only a TOML file can set."""

    rows: str | None = None
    source: str | None = None
    target: str | None = None
    score: str | None = None
    sheet: str | None = None
    table: int | str | None = None
    pattern: str | None = None
    where: Mapping[str, object] = field(default_factory=dict)
    features: Sequence[str] = ()
    lower_is_better: bool | None = None
    transform: str | None = None
    encoding: str | None = None
    repeats: Sequence[str] = ()

    @classmethod
    def from_keywords(
        cls, where: Mapping[str, object] | None = None, feature: Sequence[str] = (), **others: Any
    ) -> Self:
        """From the keywords of `read_matrix`."""
        return cls(where=where or {}, features=as_list(feature), **others)

    @property
    def ends(self) -> dict[str, str]:
        """The columns that are named as the source and the target."""
        return {end: name for end in ("source", "target") if (name := getattr(self, end)) is not None}

    def __post_init__(self) -> None:
        for name in ("source", "target", "score", "sheet", "pattern"):
            if not isinstance(value := getattr(self, name), str | None):
                raise InputError(f"{option(name)} takes a name as text, not {value!r}.")
        if self.lower_is_better not in (None, True, False):
            raise InputError(
                f"{option('lower_is_better')} takes True or False, not {self.lower_is_better!r}."
            )
        if not isinstance(self.where, Mapping) or any(len(as_list(x)) > 1 for x in self.where.values()):
            raise InputError(f"give one value for each column, as in {option('where', {'split': 'test'})}.")
        if self.rows not in (None, "source", "target"):
            raise unknown_name(f"value of {option('rows')}", str(self.rows), ["source", "target"])
        if self.transform not in (None, "log", "none"):
            raise unknown_name(f"value of {option('transform')}", str(self.transform), ["log", "none"])


def check_language_count(count: int, side: str) -> None:
    if count > MAX_LANGUAGES:
        raise InputError(f"it has {count:,} {side}; the limit is {MAX_LANGUAGES:,} languages a side.")


def check_cell_count(count: int) -> None:
    if count > MAX_CELLS:
        raise InputError(
            f"it has {count:,} cells; the limit is {MAX_CELLS:,}. Save only the table of scores."
        )
