"""Headers of several rows, as pandas and people write them."""

from itertools import product

import pandas as pd
import pytest

from xlbench import InputError, read_matrix

CODES = ("sv", "no", "tr")
MEANS = {pair: 10.0 + i for i, pair in enumerate(product(CODES, repeat=2))}
EXPECTED = {f"{s}>{t}": x for (s, t), x in MEANS.items() if s != t}
RUNS = pd.DataFrame(
    [(s, t, seed, x + seed - 2, 0.5) for (s, t), x in MEANS.items() for seed in (1, 3)],
    columns=["source", "target", "seed", "ppl", "acc"],
)
BOTH = RUNS.pivot_table(["acc", "ppl"], "source", "target")
PIVOTS = {
    "metric over language": BOTH,
    "language over metric": BOTH.swaplevel(axis=1).sort_index(axis=1),
    "targets down the side": RUNS.pivot_table(["acc", "ppl"], "target", "source"),
    "mean and spread": RUNS.pivot_table(["acc", "ppl"], "source", "target", aggfunc=["mean", "std"]),
    "seeds": RUNS.pivot_table(["ppl"], "source", ["target", "seed"]),
    "grouped": RUNS.groupby(["source", "target"])[["acc", "ppl"]].agg(["mean", "std"]),
}


@pytest.mark.parametrize("name", PIVOTS)
def test_pandas_tables(name, write, cells, tmp_path):
    frame = PIVOTS[name]
    frame.to_excel(tmp_path / "scores.xlsx")
    for data in (frame, write(frame.to_csv()), write(frame.to_latex(), "t.tex"), tmp_path / "scores.xlsx"):
        matrix = read_matrix(data, score="ppl")
        assert (cells(matrix), matrix.info.higher_is_better) == (EXPECTED, False)


def test_a_lone_metric_over_the_languages_gives_the_direction():
    assert not read_matrix(BOTH[["ppl"]]).info.higher_is_better


def test_a_row_of_tasks_asks_and_a_row_of_families_does_not(read, cells):
    rows = "\ntrain,de,nl,fi,et\nen,1,2,3,4\n"
    assert len(read(",Germanic,,Uralic," + rows)) == 4
    with pytest.raises(InputError, match="differ in 'task'"):
        read(",NER,,POS," + rows)
    assert cells(read(",NER,,POS," + rows, where={"task": "pos"})) == {"en>fi": 3, "en>et": 4}


def test_a_heading_above_the_stack_gives_the_direction(read, cells):
    text = ",Source language,,,\n,de,,fi,\n,dev,test,dev,test\nen,1,2,3,4\n"
    assert cells(read(text, where={"split": "test"})) == {"de>en": 2, "fi>en": 4}


def test_names_under_the_codes_start_no_table(read, cells):
    assert cells(read("source,de,ru\n,German,Russian\nen,1,2\n")) == {"en>de": 1, "en>ru": 2}


def test_two_tables_with_stacked_headers(read, cells):
    text = "train,de,,fi,\n,acc,f1,acc,f1\nen,1,{},3,{}\nsv,1,,3,\n\n"
    both = text.format(2, 4) + text.format(6, 8)
    with pytest.raises(InputError, match="2 tables"):
        read(both, score="f1")
    assert cells(read(both, score="f1", table=2)) == {"en>de": 6, "en>fi": 8}
