"""Files that are small on disk but past the limits once read."""

import io
import zipfile

import openpyxl
import pytest

from xlbench import InputError, read_matrix


def workbook(stray, value):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["source", "target", "f1"], ["en", "de", 7], ["de", "en", 8]):
        book.active.append(row)
    book.active[stray] = value
    book.active[stray].number_format = "0.00"
    book.save(saved)
    return saved.getvalue()


def test_a_far_stray_cell_is_named(read):
    with pytest.raises(InputError, match="row 900,000 and column 28"):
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


def test_a_far_cell_in_an_opendocument_sheet_is_named(read):
    rows = '<table:table-row table:number-rows-repeated="899999"><table:table-cell/></table:table-row>'
    rows += '<table:table-row><table:table-cell table:number-columns-repeated="27"/>'
    rows += '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        archive.writestr("content.xml", f'<table:table table:name="a">{rows}</table:table>')
    with pytest.raises(InputError, match="row 900,000 and column 28"):
        read(saved.getvalue())


def test_a_folder_is_weighed_before_it_is_read(tmp_path):
    for code in ("en", "de"):
        with (tmp_path / f"{code}.csv").open("wb") as file:
            file.truncate(101_000_000)
    with pytest.raises(InputError, match="200 MB in all"):
        read_matrix(tmp_path)


def test_deep_folders_are_refused(tmp_path):
    tmp_path.joinpath(*"a" * 101).mkdir(parents=True)
    with pytest.raises(InputError, match="100 levels"):
        read_matrix(tmp_path)
