"""calamine takes memory for every cell up to a sheet's farthest one, so that is found first."""

import re
import struct
import zipfile
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product

from ..base.errors import InputError
from .read_options import MAX_SHEET_AREA

_EXCEL_CELL = re.compile(rb' r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')  # an empty one ends in />
_BINARY_RANGE = re.compile(rb"\x94\x01\x10(.{16})", re.DOTALL)  # .xlsb's record of the rows and columns used
_OPEN_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[ />])([^>]*)>")
_REPEATS = re.compile(rb'-repeated="(\d{1,18})"')


def check_area(row: int, column: int, stored_bytes: int) -> None:
    if row * column > max(MAX_SHEET_AREA, stored_bytes // 10):
        raise InputError(
            f"a sheet is nearly empty but reaches row {row:,} and column {column:,}; the "
            f"limit for that is {MAX_SHEET_AREA:,} cells. Delete the stray cells."
        )


def check_sheet_areas(archive: zipfile.ZipFile) -> None:
    formats = {
        r"xl/worksheets/[^/]+\.xml": _excel_reach,
        r"xl/worksheets/[^/]+\.bin": _binary_reach,
        r"content\.xml": _open_document_reach,
    }
    for member, (name, reach) in product(archive.infolist(), formats.items()):
        if re.fullmatch(name, member.filename):
            with archive.open(member) as stream:
                for row, column in reach(iter(partial(stream.read, 2**22), b"")):
                    check_area(row, column, member.file_size)


def _binary_reach(chunks: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    if found := _BINARY_RANGE.search(next(iter(chunks), b"")[:1000]):
        _, row, _, column = struct.unpack("<4I", found[1])
        yield row + 1, column + 1


def _excel_reach(chunks: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    width = 0
    for filled in filter(None, map(_EXCEL_CELL.findall, chunks)):
        for name in {name for name, _ in filled}:
            width = max(width, sum((letter - 64) * 26**place for place, letter in enumerate(name[::-1])))
        yield int(filled[-1][1]), width


def _open_document_reach(chunks: Iterable[bytes]) -> Iterator[tuple[int, int]]:
    row = column = width = 0
    for kind, attributes in (tag for chunk in chunks for tag in _OPEN_TAG.findall(chunk)):
        step = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
        if kind == b"-cell":
            column += step
            if b"value-type" in attributes:
                yield row, (width := max(width, column))
        else:
            row, column, width = (row + step, 0, width) if kind else (0, 0, 0)
