import shutil
import subprocess
from shlex import join

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from xlbench.base.terminal import align, fit
from xlbench.cli import echo

LETTERS = "ab-_/=,. '\"`\\$#日本é\N{COMBINING ACUTE ACCENT}"
WIDTHS = st.integers(30, 90)


@given(st.text(LETTERS.replace("#", ""), min_size=40, max_size=300), WIDTHS)
def test_a_paragraph_fits_and_loses_only_spaces(widest, text, width):
    fitted = fit(text, width)
    assert widest(fitted) <= width
    assert "".join(fitted.split()) == "".join(text.split())


@pytest.mark.skipif(not shutil.which("sh"), reason="needs a POSIX shell")
@settings(max_examples=100)
@given(st.lists(st.text(LETTERS, max_size=120), min_size=3, max_size=6), WIDTHS)
def test_a_fitted_command_gives_the_shell_the_same_words(widest, words, width):
    fitted = fit("  " + join(["xlbench", "run", *words]), width)
    assert widest(fitted) <= width
    script = f"xlbench() {{ printf '%s\\n' \"$@\"; }}\n{fitted}"
    printed = subprocess.run(["sh"], input=script, capture_output=True, encoding="utf-8", check=True).stdout
    assert printed.split("\n")[:-1] == ["run", *words]


def test_what_is_copied_from_a_sentence_stays_whole():
    text = "Some words first, and then run `xlbench list methods` or else give --where 'model=a b' to it."
    assert fit(text, 40).split("\n") == [
        "Some words first, and then run",
        "`xlbench list methods` or else give",
        "--where 'model=a b' to it.",
    ]
    assert fit("  # Copy the entry and the plugin into your fork", 30).split("\n") == [
        "  # Copy the entry and the",
        "  # plugin into your fork",
    ]


@given(st.lists(st.booleans(), min_size=1, max_size=14), WIDTHS, st.data())
def test_a_table_fits_and_keeps_its_numbers_whole(widest, right, width, data):
    cells = [
        st.floats(-99, 99).map("{:.3f}".format) if each else st.text(LETTERS, max_size=90) for each in right
    ]
    body = data.draw(st.lists(st.tuples(*cells), max_size=4))
    text = "\n".join(align([[f"column_{i}" for i in range(len(right))], *body], right, width))
    assert widest(text) <= width
    assert {cell for row in body for cell, each in zip(row, right, strict=True) if each} <= set(text.split())


def test_a_wide_table_goes_on_under_the_names_of_its_rows():
    rows = [
        ["from", "to", "score", "lowest", "highest", "rank"],
        ["en", "de", *"1234"],
        ["fi", "de", *"5678"],
        ["en", "fi", *"5678"],
    ]
    assert align(rows, [False, False, True, True, True, True], 30) == [
        "from  to  score  lowest",
        "en    de      1       2",
        "fi    de      5       6",
        "en    fi      5       6",
        "",
        "from  to  highest  rank",
        "en    de        3     4",
        "fi    de        7     8",
        "en    fi        7     8",
    ]


def test_what_all_rows_share_is_said_once_if_that_makes_room():
    rows = [
        ["matrix", "metric", "value"],
        ["a-matrix-with-a-long-name", "mae", "1"],
        ["a-matrix-with-a-long-name", "r2", "2"],
    ]
    assert align(rows, [False, False, True], 36) == [
        "matrix: a-matrix-with-a-long-name",
        "",
        "metric  value",
        "mae         1",
        "r2          2",
    ]


def test_a_pipe_gets_a_long_path_whole(capsys):
    echo(f"Saved in {'/folder' * 20} today.", "  ")
    assert capsys.readouterr().out == f"  Saved in\n  {'/folder' * 20}\n  today.\n"
