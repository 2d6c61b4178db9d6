"""Files that are small on disk but past the limits once read."""

import io

import openpyxl
import pytest

from xlbench import InputError


def workbook(stray, value):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["source", "target", "f1"], ["en", "de", 7], ["de", "en", 8]):
        book.active.append(row)
    book.active[stray] = value
    book.active[stray].number_format = "0.00"
    book.save(saved)
    return saved.getvalue()


def test_a_far_stray_cell_is_named(read):
    with pytest.raises(InputError, match="reaches to AB900000"):
        read(workbook("AB900000", "x"))


def test_a_far_cell_with_only_a_format_is_no_obstacle(read, cells):
    assert cells(read(workbook("AB900000", None))) == {"en>de": 7, "de>en": 8}


@pytest.mark.parametrize("depth", [150, 20_000])
def test_deep_json_is_refused(read, depth):
    with pytest.raises(InputError, match="limit of 100 levels"):
        read('{"results":' * depth + "1" + "}" * depth)


def test_deep_lists_are_refused(read):
    with pytest.raises(InputError, match="limit of 100 levels"):
        read("[" * 20_000 + "]" * 20_000)


def test_an_endless_number_is_refused(read):
    with pytest.raises(InputError, match="too large"):
        read('[{"source": "en", "target": "de", "f1": ' + "9" * 6000 + "}]")


def test_records_with_keys_of_their_own_are_counted_before_they_are_laid_out(read):
    with pytest.raises(InputError, match="the limit is 100,000,000"):
        read("\n".join(f'{{"key{i}": 1}}' for i in range(10_100)))
