"""Several tables, and what the reader asks and points out."""

import shlex

import numpy as np
import pandas as pd
import pytest

import xlbench
from xlbench import InputError, read_matrix

FIRST, SECOND = {"sv>ru": 1, "ru>sv": 2}, {"sv>ru": 3, "ru>sv": 4}
WIDE = "train/test,sv,ru\nsv,9,{}\nru,{},9\n"
LONG = "source,target,f1\nsv,ru,{}\nru,sv,{}\n"
MARKDOWN = "| train/test | sv | ru |\n|---|---|---|\n| sv | 9 | {} |\n| ru | {} | 9 |\n"


@pytest.mark.parametrize("table", [WIDE, LONG, MARKDOWN], ids=["wide", "long", "markdown"])
def test_tables_are_chosen_by_number_or_title(table, read, cells):
    text = f"# Results\n\n## Base model\n\n{table.format(1, 2)}\n## NER\n\n{table.format(3, 4)}"
    with pytest.raises(InputError, match=r"2 tables: 1, 'Base model', at line 5; 2, 'NER', at.*table="):
        read(text)
    assert cells(read(text, table=1)) == cells(read(text, table="base")) == FIRST
    assert cells(read(text, table="2")) == cells(read(text, table="NER")) == SECOND
    assert sorted(read(text, table=1).labels) == ["ru", "sv"]
    for wrong in (3, "Large"):
        with pytest.raises(InputError, match="does not name one of its tables"):
            read(text, table=wrong)


def test_stacked_tables_can_differ_in_shape(read, cells):
    text = WIDE.format(1, 2) + ",,\n,sv,yo,ha\nsv,-,5,6\n"
    assert cells(read(text, table=1)) == FIRST
    assert cells(read(text, table=2, rows="source")) == {"sv>yo": 5, "sv>ha": 6}


def test_a_repeated_header_or_a_remark_starts_no_table(read, cells):
    assert cells(read("train/test,sv,ru\nsv,9,1\n\ntrain/test,sv,ru\nru,2,9\n")) == FIRST
    assert cells(read(LONG.format(0, 1) + LONG.format(2, 3))) == FIRST
    assert cells(read(LONG.format(1, 2).replace("\nru", "\nNote,two runs only,see text\nru"))) == FIRST
    assert cells(read(WIDE.format(1, 2) + "\n#1,2,1\n\n#1,ru,sv\n\nsv,1,\n")) == FIRST


MANY = ",model,sv_acc,sv_f1,xq_acc,xq_f1,ru_acc,ru_f1\n" + "".join(
    f"{source},{model},1,2,3,4,5,6\n" for source in ("sv", "ru") for model in ("big one", "small")
)


def test_one_attempt_asks_everything_and_ends_with_the_command(cli, write):
    path = write(MANY, "my scores.csv")
    ran = cli("inspect", path, "--format", "csv")
    assert "4 things to settle" in ran.stderr
    command = shlex.split(ran.stderr.splitlines()[-1])
    added = ["--rows", "source", "--score", "acc", "--where", "model=big one", "--label", "xq=CODE"]
    assert command == ["xlbench", "inspect", str(path), "--format", "csv", *added]
    assert "4 pairs" in cli(*command[1:-1], "xq=yo").stderr


def test_in_python_it_ends_with_the_call(write):
    path = write(MANY)
    with pytest.raises(InputError, match="3 things to settle") as error:
        read_matrix(path, score="f1")
    call = str(error.value).splitlines()[-1].replace("CODE", "yo")
    assert sorted(eval(call, {"xlbench": xlbench}).values) == [2, 4, 4, 6]
    with pytest.raises(InputError) as error:
        xlbench.inspect(path, reading={"score": "f1", "label": {"xq": "yo"}})
    reading = {"rows": "source", "score": "f1", "where": {"model": "big one"}, "label": {"xq": "yo"}}
    assert eval(f"dict({str(error.value).splitlines()[-1]})") == {"reading": reading}


def test_a_name_that_ends_in_rank_is_no_rank(write):
    assert read_matrix(write(WIDE.format(1, 2), "NNRank-LangRank.csv")).info.higher_is_better
    with pytest.raises(InputError, match="suggests that lower is better"):
        read_matrix(write(WIDE.format(1, 2), "source-rank.csv"))


def test_the_suggested_header_fits(read):
    rows = "swe,rus,tur,0.4,7\nswe,tur,rus,0.3,8\nrus,swe,tur,0.2,9\n"
    with pytest.raises(InputError, match="Add a header") as error:
        read(rows)
    assert len(read(str(error.value).split()[-1].rstrip(".") + "\n" + rows)) == 3


def test_an_average_length_is_no_metric(read, cells):
    assert cells(read("source,target,mean length,chrF\nsv,ru,20,1\nru,sv,21,2\n")) == FIRST


def test_only_columns_of_languages_are_offered_as_ends(read):
    with pytest.raises(InputError, match="languages are in 'small_lang', 'big_lang'"):
        read('small_lang,big_lang,loss_in_training,ppl_in_training\nHausa,Arabic,"[1, 2]","[3, 4]"\n')


def test_text_before_every_number(read, cells):
    assert cells(read(LONG.format("las: 1%", "las: 2%"))) == FIRST
    with pytest.raises(InputError, match="'uas: 2' is not a number"):
        read(LONG.format("las: 1", "uas: 2"))


@pytest.mark.parametrize("size", [3, 5, 12])
def test_a_slip_is_named_and_noise_is_not(size):
    codes = ["sv", "ru", "tr", "yo", "ha", "ja", "ko", "fi", "hu", "vi", "th", "he"][:size]
    for seed in range(10):
        scores = np.random.default_rng(seed).normal(60, 8, (size, size))
        frame = pd.DataFrame(scores, pd.Index(codes, name="source"), codes)
        assert len(read_matrix(frame).notes) == 2
    frame.loc["ru", "tr"] = 5870
    assert "5870 for ru -> tr (row 2)" in read_matrix(frame).notes[2]


@pytest.mark.parametrize("table", [WIDE, LONG], ids=["wide", "long"])
def test_headings_between_the_rows_are_a_column(table, read, cells):
    header, rows = table.split("\n", 1)
    text = f"{header}\nsmall,,\n{rows.format(1, 2)}large,,\n{rows.format(3, 4)}"
    with pytest.raises(InputError, match=r"differ in 'section' \('small', 'large'\)"):
        read(text)
    assert cells(read(text, where={"section": "large"})) == SECOND
    assert cells(read(text.replace("small", "Run 1").replace("large", "Run 2"))) == {"sv>ru": 2, "ru>sv": 3}


def test_tables_side_by_side_are_not_joined(read):
    with pytest.raises(InputError, match="column 5 starts a second table"):
        read("source,de,fi,,source,sw,yo\nen,1,2,,ru,5,6\nsv,1,2,,pl,5,6\n")


def test_rows_below_a_merged_cell_do_not_vanish(read):
    matrix = read("model,source,de\nsmall,en,1\n,sv,3\nlarge,en,5\n,sv,7\n", where={"model": "small"})
    assert "Left out lines 3, 5, with nothing under 'model'." in matrix.notes


def test_a_row_of_fractions_among_percentages_is_named(read):
    assert "check line 3" in read("source,de,fi\nen,71,60\nsv,0.61,0.7\nru,66,50\n").notes[2]
    assert len(read("source,de,fi\nen,21,6\nsv,0.61,0.7\nru,16,2\n").notes) == 2


def test_a_batch_size_is_not_bosnian_nor_a_spread_sentinelese(read, cells):
    assert cells(read("source,bs,ru,sv\nsv,32,1,\nru,32,,2\n")) == FIRST
    assert len(read("source,bs,ru,sv\nsv,32,1,\nru,35,,2\n")) == 4
    text = "source,stat,ru,sv\nsv,mean,1,\nsv,std,9,\nru,mean,,2\nru,std,,9\n"
    assert cells(read(text, where={"stat": "mean"})) == FIRST
