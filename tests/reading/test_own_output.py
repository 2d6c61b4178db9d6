"""What xlbench writes reads back with its meaning."""

import itertools

import pandas as pd
import pytest

import xlbench
from xlbench import InputError, read_matrix

CODES = ["en", "de", "fi", "ru", "tr"]
PAIRS = [pair for i, pair in enumerate(itertools.permutations(CODES, 2)) if i % 3]
MEASURED = {f"{s}>{t}": 10 + 1.5 * i for i, (s, t) in enumerate(PAIRS)}
QUICK = ("-m", "two-way-means", "-j", "0")
FILLED = "source;target;score;low;high;measured\nen;de;1,5;1,5;1,5;{}\nde;en;2,5;2;3;{}\n"


@pytest.fixture
def surprisal(write):
    """A file and options: nothing in the name `surprisal` gives its direction or transform."""
    rows = [f"{pair.replace('>', ',')},{value}\n" for pair, value in MEASURED.items()]
    return write("source,target,surprisal\n" + "".join(rows)), "--lower-is-better", "--transform", "log"


def meaning(matrix):
    return matrix.info.metric, matrix.info.higher_is_better, matrix.info.transform


@pytest.mark.parametrize("format", ["csv", "json", "markdown"])
@pytest.mark.parametrize("command", [("inspect",), ("fill", *QUICK)], ids=lambda command: command[0])
def test_a_printed_table_reads_back(cli, surprisal, read, cells, command, format):
    matrix = read(cli(*command, *surprisal, "--format", format).stdout)
    assert meaning(matrix) == ("surprisal", False, "log")
    assert cells(matrix) == pytest.approx(MEASURED)


def test_it_reads_back_from_a_workbook(cli, surprisal, cells, tmp_path):
    cli("fill", *surprisal, *QUICK, "--out", tmp_path / "out")
    pd.read_csv(tmp_path / "out/filled.csv").to_excel(tmp_path / "saved.xlsx", index=False)
    matrix = read_matrix(tmp_path / "saved.xlsx")
    assert (meaning(matrix), cells(matrix)) == (("surprisal", False, "log"), MEASURED)
    assert meaning(read_matrix(tmp_path / "saved.xlsx", transform="none"))[2] == "none"


def test_a_runs_predictions_read_back(cli, surprisal, cells, tmp_path):
    cli("run", *surprisal, *QUICK, "-p", "lolo", "--out", tmp_path / "out")
    matrix = read_matrix(tmp_path / "out/predictions.csv")
    assert (meaning(matrix), cells(matrix)) == (("surprisal", False, "log"), MEASURED)
    predicted = read_matrix(tmp_path / "out/predictions.csv", score="predicted")
    assert meaning(predicted) == meaning(matrix) and cells(predicted) != MEASURED


def test_a_plan_has_no_scores_until_the_user_adds_them(surprisal):
    plan = xlbench.plan(surprisal[0], budget=3, reading={"lower_is_better": True}, jobs=0)
    assert len(read_matrix(plan)) == 0
    scored = read_matrix(plan.assign(score=[7.0, 8.0, 9.0]))
    assert (meaning(scored), sorted(scored.values)) == (("surprisal", False, "none"), [7, 8, 9])
    assert meaning(read_matrix(plan.assign(f1=[7.0, 8.0, 9.0]))) == ("f1", True, "none")


@pytest.mark.parametrize("flags", ["1 0", "WAHR FALSCH", "VRAI FAUX", "ИСТИНА ЛОЖЬ", "yes no", "1.0 0.0"])
def test_predictions_stay_gaps_in_any_spreadsheets_words(read, cells, flags):
    assert cells(read(FILLED.format(*flags.split()))) == {"en>de": 1.5}


def test_unknown_words_for_measured_are_refused(read):
    with pytest.raises(InputError, match="neither true nor false"):
        read(FILLED.format("kweli", "uongo"))


def test_a_column_of_measurements_called_measured_hides_nothing(read, cells):
    matrix = read("source,target,f1,measured\nen,de,1,0\nde,en,2,37.5\n", score="f1")
    assert cells(matrix) == {"en>de": 1, "de>en": 2}


def test_joined_tables_of_opposite_directions_are_refused(read):
    with pytest.raises(InputError, match="differ in 'better'"):
        read("source,target,score,better,scale\nen,de,1,higher,log\nde,en,2,lower,log\n")


def test_a_rankers_predictions_read_back_as_an_order(cli, surprisal, write, tmp_path):
    features = write("lang,x\n" + "".join(f"{code},{i**2}\n" for i, code in enumerate(CODES)), "mine.csv")
    cli("run", *surprisal, *QUICK, "--features", features, "-p", "lolo", "--out", tmp_path / "out")
    path = tmp_path / "out/predictions.csv"
    saved = pd.read_csv(path).query("ranks_only")
    [ranker] = set(saved.method)
    matrix = read_matrix(path, score="predicted", where={"method": ranker})
    means = saved.groupby(["source", "target"]).predicted.mean()
    assert matrix.info.ranks_only and sorted(matrix.scores) == pytest.approx(sorted(means))
    assert meaning(read_matrix(path, where={"method": ranker})) == ("surprisal", False, "log")
