import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbench import InputError
from xlbench.reading.numbers import parse_numbers
from xlbench.reading.text_grid import TextGrid


def parse(*texts):
    return parse_numbers(TextGrid.from_rows([texts]).cells, lambda i: f"cell {i}").tolist()


@pytest.mark.parametrize(
    "text",
    [
        *("66.9", "+66.9", "6.69e1", "66,9", "66.9%", "66,9 %", "66.9 ± 1.7", "66,9±1,7", "66.9 +- 1.7"),
        *("66.9 (1.7)", "66.9(±1.7)", "66.9 [65.1, 68.2]", "66.9% (1.7%)", "**66.9**", "66.9*", "66.9²"),
        *("６６.９", "<b>66.9</b>", "'66.9", "66.9 (+1.2)"),
    ],
)
def test_one_number_in_many_forms(text):
    assert parse(text) == [66.9]


@pytest.mark.parametrize(
    "text", ["", "-", "--", "–", "—", "NaN", "nan", "N/A", "n.a.", "None", "?", "#DIV/0!"]
)
def test_gaps(text):
    assert np.isnan(parse(text, "1")[0])


def test_other_cells_settle_what_a_comma_means():
    assert parse("1,234", "0,5") == [1.234, 0.5]
    assert parse("1,234", "0.5") == [1234, 0.5]
    assert parse("1,234.5", "1,234,567") == [1234.5, 1234567]
    assert parse("1.234,5", "1 234,5", "1\xa0234,5") == [1234.5] * 3
    assert parse("1.234", "2") == [1.234, 2]


@pytest.mark.parametrize("texts", [("1,234", "7"), ("1.234", "0,5"), ("1,234", "0,5", "0.5")])
def test_an_unclear_comma_is_refused(texts):
    with pytest.raises(InputError, match=r"cell 0.*decimals or thousands"):
        parse(*texts)


def test_all_bad_cells_are_listed():
    bad = ["about 3", "(3.5)", "3.5-", "inf", "1/2", "3 4", "2026-01-05", "1.2.3"]
    with pytest.raises(InputError, match="8 problems") as caught:
        parse("1", *bad)
    assert all(repr(text) in str(caught.value) for text in bad)


def test_percentages_mixed_with_fractions_are_refused():
    with pytest.raises(InputError, match="one scale"):
        parse("66.9%", "0.701")


@given(st.lists(st.floats(allow_nan=False, allow_infinity=False), min_size=1))
def test_floats_survive_exactly(values):
    assert parse(*map(repr, values)) == values
    assert parse("0,5", *(repr(value).replace(".", ",") for value in values))[1:] == values


def test_a_name_before_only_some_numbers():
    assert parse("61,5", "f1: 66,9") == [61.5, 66.9]
