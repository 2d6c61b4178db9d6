"""The shipped tables, which tools/build_language_table.py writes.

Every command reads them, so each is loaded at first use and a row is parsed only when it is asked for.
"""

from __future__ import annotations

import gzip
import hashlib
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ..base.provenance import DataSource

FOLDER = Path(__file__).with_name("data")
FORMAT = "xlbench-languages-1"
TABLES = (
    "languoids",
    "codes",
    "names",
    "aliases",
    "subtags",
    "members",
    "ordinary",
    "countries",
    "successors",
)

# Macrolanguages whose code does not imply one standard, unlike `zh` or `ar`: it may mean any member.
UMBRELLAS = frozenset(
    {"aka", "cre", "din", "ful", "hbs", "hmn", "nor", "oji", "pus", "que", "rom", "san", "zap"}
)


class Languoid(NamedTuple):
    """A language, dialect, family or macrolanguage. Cells are text, and empty where unknown."""

    id: str  # its Glottocode, or its ISO 639-3 code if it has none
    name: str
    level: str  # language, dialect, family, or pseudo-family
    parent: str
    iso639_3: str
    macrolanguage: str  # the ISO 639-3 code of the one it belongs to
    dominant: str  # of a macrolanguage: the id of the member that its code usually means
    script: str
    latitude: str
    longitude: str
    speakers: str
    wikipedia: str
    wikipedia_articles: str
    treebank: str  # 1 if Universal Dependencies has one

    @property
    def glottocode(self) -> str | None:
        return self.id if self.id != self.iso639_3 else None


def path_of(name: str) -> Path:
    return FOLDER / f"{name}.tsv.gz"


class SortedRows(Mapping[str, str]):
    """The rest of each row by its first cell. The rows are sorted, so no index has to be built."""

    def __init__(self, rows: list[str]) -> None:
        self.rows = rows

    def __getitem__(self, key: str) -> str:
        at = bisect_left(self.rows, start := f"{key}\t")
        if at == len(self.rows) or not self.rows[at].startswith(start):
            raise KeyError(key)
        return self.rows[at][len(start) :]

    def __iter__(self) -> Iterator[str]:
        return (row[: row.index("\t")] for row in self.rows)

    def __len__(self) -> int:
        return len(self.rows)


@cache
def table(name: str) -> SortedRows:
    """A file's first row gives the format and the releases."""
    return SortedRows(gzip.decompress(path_of(name).read_bytes()).decode().split("\n")[1:])


@cache
def languoid(id: str) -> Languoid:
    return Languoid(id, *table("languoids")[id].split("\t"))


def by_code(code: str) -> Languoid:
    """The entry of a code that is known to be in the table."""
    return languoid(table("codes")[code].split("\t")[0])


def members(macrolanguage: str) -> list[Languoid]:
    """The members of a macrolanguage, most spoken first."""
    return [languoid(id) for id in table("members").get(macrolanguage, "").split()]


def ancestors(entry: Languoid) -> list[Languoid]:
    """From its parent up to the top-level family."""
    found = []
    while entry.parent:
        found.append(entry := languoid(entry.parent))
    return found


def fold_name(name: str) -> str:
    """A name without its letter case, accents and punctuation."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return " ".join(re.sub(r"[-‐–_(),/]", " ", re.sub("[\u0300-\u036f'’ʼ.]", "", letters)).split())


def in_any_order(name: str) -> str:
    """The key of the table of aliases, which `Harar Oromo` and `Oromo (Harar)` share."""
    return " ".join(sorted(fold_name(name).split()))


@cache
def language_table_source() -> DataSource:
    """The releases behind the language table, and its hash."""
    with gzip.open(path_of("languoids"), "rt", encoding="utf-8") as file:
        release = file.readline().strip().split("\t")[1]
    content = b"".join(path_of(name).read_bytes() for name in TABLES)
    return DataSource("language table", release, hashlib.sha256(content).hexdigest())
