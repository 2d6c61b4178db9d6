"""Excel's .xlsb, written here record by record."""

import struct
import zipfile

import pytest

import xlbench

ROWS = [["train/test", "en", "de", "fr"], ["en", 9, 2, 3], ["de", 4, 9, 5], ["fr", 6, 7, 9]]
LINKS = '<Relationships><Relationship Id="rId1" Target="worksheets/sheet1.bin"/></Relationships>'


def record(kind, data=b""):
    return bytes([kind] if kind < 128 else [kind & 127 | 128, kind >> 7]) + bytes([len(data)]) + data


def text(value):
    return struct.pack("<I", len(value)) + value.encode("utf-16le")


def cell(column, value):
    place = struct.pack("<II", column, 0)
    return (
        record(6, place + text(value))
        if isinstance(value, str)
        else record(5, place + struct.pack("<d", value))
    )


def sheet(last=b""):
    head = record(129) + record(148, struct.pack("<4I", 0, 3, 0, 3)) + record(145)
    rows = (
        record(0, struct.pack("<I13x", i)) + b"".join(map(cell, range(4), row)) for i, row in enumerate(ROWS)
    )
    return head + b"".join(rows) + last + record(146) + record(130)


def read(path, content):
    named = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("scores"))
    with zipfile.ZipFile(path / "scores.xlsb", "w") as book:
        book.writestr("xl/workbook.bin", named + record(144) + record(157, bytes(26)))
        book.writestr("xl/_rels/workbook.bin.rels", LINKS)
        book.writestr("xl/worksheets/sheet1.bin", content)
    return xlbench.read_matrix(path / "scores.xlsb")


def test_a_sound_one_is_read(tmp_path, cells):
    assert cells(read(tmp_path, sheet())) == {
        "en>de": 2,
        "en>fr": 3,
        "de>en": 4,
        "de>fr": 5,
        "fr>en": 6,
        "fr>de": 7,
    }


@pytest.mark.parametrize(
    "content",
    [sheet()[:60], b"", sheet(record(5, b"ab")), sheet(record(7, struct.pack("<3I", 1, 0, 99)))],
    ids=["cut off", "empty", "short cell", "unknown string"],
)
def test_a_damaged_one_is_refused(tmp_path, content):
    with pytest.raises(xlbench.InputError, match="cannot be read as a workbook"):
        read(tmp_path, content)


def test_a_far_stray_cell_is_named(tmp_path):
    far = sheet().replace(struct.pack("<4I", 0, 3, 0, 3), struct.pack("<4I", 0, 899_999, 0, 27))
    with pytest.raises(xlbench.InputError, match="row 900,000 and column 28"):
        read(tmp_path, far)
