"""Files that could be read, but hardly as they were meant."""

import logging

import pandas as pd
import pytest

from xlbench import InputError, TomlMatrix, read_matrix

PAIRS = {"sv>ru": 61, "sv>tr": 52, "ru>sv": 63, "ru>tr": 55, "tr>sv": 58}
WIDE = "train/test,sv,ru,tr\nsv,,61,52\nru,63,,55\ntr,58,{},\n"


def long(header, *rows):
    """Each of `rows` for every pair, after its source and target. {} is the score."""
    lines = [f"{pair.replace('>', ',')},{row.format(x)}\n" for pair, x in PAIRS.items() for row in rows]
    return f"source,target,{header}\n" + "".join(lines)


@pytest.mark.parametrize(
    ("name", "higher"),
    [
        *[(x, False) for x in ("EER", "MetricX-24", "bits_per_byte", "edit distance", "valloss", "testppl")],
        *[(x, True) for x in ("1-WER", "100 - CER", "rank correlation", "rank-1 accuracy", "acc per task")],
        *[("f1_rank", False), ("Rank (BLEU)", False), ("suppl", True)],
        *[("score (lower is better)", False), ("loss (higher is better)", True), ("top-1-error", False)],
    ],
)
def test_more_names_give_the_better_direction(name, higher, read):
    assert read(long(name, "{}")).info.higher_is_better == higher


@pytest.mark.parametrize(
    "text",
    [
        long("PER", "{}"),
        long("transfer gap", "{}"),
        long("accuracy drop", "{}"),
        "Smaller is better\n" + WIDE.format(""),
        "1 - Perplexity\n" + WIDE.format(""),
        WIDE.format("") + "\nAll numbers are word error rates.\n",
        "\\caption{CER of each pair}\n\\begin{tabular}{lccc}\n"
        + WIDE.format("").replace(",", " & ").replace("\n", " \\\\\n"),
    ],
    ids=["PER", "gap", "drop", "title", "numbered title", "footnote", "caption"],
)
def test_a_hint_that_lower_is_better_is_asked_about(text, read):
    with pytest.raises(InputError, match="suggests that lower is better"):
        read(text)
    assert sorted(read(text, lower_is_better=True).scores) == [-63, -61, -58, -55, -52]


def test_a_standard_error_or_a_distance_is_no_such_hint(read):
    text = "Transfer and distance\n" + WIDE.format("") + "\nThe standard error is below 1.\n"
    assert read(text).info.higher_is_better


@pytest.mark.parametrize("name", ["loss", "baseline_acc", "dev_f1", "p_value", "avg", "similarity score"])
def test_a_metric_logged_beside_the_score_does_not_win_by_its_name(name, read, cells):
    text = long(f"{name},kappa", "0.5,{}")
    with pytest.raises(InputError, match=f"any of 'kappa', '{name}' could be the score"):
        read(text)
    assert cells(read(text, score="kappa")) == cells(read(long(f"{name},n", "{},100"))) == PAIRS


def test_rows_of_means_and_spreads_are_not_seeds(read, cells):
    text = long("seed,f1", "1,50", "2,70", "mean,{}", "std,3")
    with pytest.raises(InputError, match=r"where=..seed.: .mean"):
        read(text)
    assert cells(read(text, where={"seed": "mean"})) == PAIRS


@pytest.mark.parametrize(
    ("column", "values"),
    [("run", ("small", "large")), ("prompt_id", "ab"), ("no_adapter", (True, False)), ("n", ("{0}", "{0}0"))],
)
def test_settings_that_look_like_counters_are_averaged_only_on_request(column, values, read, cells):
    text = long(f"{column},f1", f"{values[0]},{{0}}", f"{values[1]},0")
    with pytest.raises(InputError, match=f"differ in '{column}'.*averages them"):
        read(text)
    assert cells(read(text, where={column: "*"})) == {pair: x / 2 for pair, x in PAIRS.items()}


@pytest.mark.parametrize("label", ["gap", "mix", "max", "Ave", "tot", "NA", "ID"])
def test_a_word_that_is_also_a_code(label, read, cells):
    text = WIDE.format("") + f"{label},1,2,3\n"
    with pytest.raises(InputError, match=f"'{label}' can mean .*, or be no language"):
        read(text)
    assert cells(read(text, label={label: "-"})) == PAIRS
    assert len(read(text, label={label: label.lower()})) == 8


def test_but_not_among_other_rare_codes_or_for_a_known_language(read):
    assert len(read("source,aau,gap,kew,mix\neng,1,2,3,4\n")) == 4
    assert len(read("source,de,war,cop,mag\nen,1,2,3,4\n")) == 4


def test_a_minimum_after_the_mean(read, cells):
    assert cells(read("source,ru,tr,avg,min\nsv,61,52,56.5,52\n")) == {"sv>ru": 61, "sv>tr": 52}


@pytest.mark.parametrize(
    ("name", "code"), [("Pare", "asa"), ("Karanga", "sna"), ("Awa", "awb"), ("So", "teu")]
)
def test_a_name_that_wals_gives_to_another_language(name, code, read):
    text = f"source,Hausa,{name}\nSwahili,1,2\n"
    with pytest.raises(InputError, match=f"as in WALS, {code} "):
        read(text)
    assert code in [one.key for one in read(text, label={name: code}).languages]
    assert len(read("source,En,So\nSw,1,2\n")) == 2


def test_placeholders_for_failed_runs(read):
    for text in (long("acc", "{}") + "tr,ru,-1\n", WIDE.format(-999)):
        with pytest.raises(InputError, match="looks like a run that failed"):
            read(text)
    assert len(read(long("acc gain", "{}") + "tr,ru,-1\n")) == 6
    assert "Took 0 on line 4 as a score" in read(WIDE.format(0)).notes[2]
    assert len(read("source,de,fi,sw\nen,30,0,2\nsv,41,8,15\n").notes) == 2


@pytest.mark.parametrize("gap", ["nan ± nan", "nan (nan)", "-- ± --", "NA +/- NA"])
def test_a_missing_mean_and_spread(gap, read, cells):
    assert cells(read(WIDE.format(gap).replace("61", "61 ± nan").replace("52", "52 (nan)"))) == PAIRS


def test_rows_that_are_commented_out(read, cells):
    lines = [f"1,{pair.replace('>', ',')},{x}\n" for pair, x in PAIRS.items()]
    matrix = read("seed,source,target,f1\n#2,sv,ru,3\n" + "".join(lines))
    assert cells(matrix) == PAIRS
    assert "Skipped line 2" in matrix.notes[2]
    assert cells(read("run,source,target,f1\n" + "".join(f"#{line}" for line in lines))) == PAIRS


def test_a_row_that_lacks_a_cell(read, cells):
    with pytest.raises(InputError, match="line 7 has fewer cells"):
        read(long("seed,f1,n", "1,{},500") + "tr,ru,57,500\n")
    assert cells(read(long("f1,note", "{},fine") + "tr,ru,57\n")) == PAIRS | {"tr>ru": 57}


def test_a_table_cut_for_printing(read):
    codes = ["sv", "ru", "tr", "yo", "ha", "ja"]
    frame = pd.DataFrame(1.5, codes, codes)
    for limit in ({"max_cols": 4}, {"max_rows": 4}):
        with pytest.raises(InputError, match="cut for printing"):
            read(frame.to_string(**limit), rows="source")


def test_seeds_under_two_spellings_are_one_language(read, cells):
    text = "source,target,seed,f1\nsv,ru,1,60\nSwedish,ru,2,62\nsv,Swedish,1,90\nru,sv,1,63\n"
    assert cells(read(text)) == {"sv>ru": 61, "ru>sv": 63}
    assert len(read("source,target,seed,f1\nzh,ru,1,60\ncmn,ru,2,62\n")) == 2


def test_json_that_would_lose_a_value(read):
    with pytest.raises(InputError, match="key 'sv' twice"):
        read('{"sv": {"ru": 1}, "ru": {"sv": 2}, "sv": {"tr": 3}}', rows="source")
    with pytest.raises(InputError, match="not valid Unicode"):
        read('[{"source": "sv", "target": "ru", "f1": 1, "note": "\\ud83d"}]')


def test_a_toml_file_keeps_opening_and_gets_a_note(write, caplog):
    write(WIDE.format("") + "mix,1,2,3\n")
    with caplog.at_level(logging.INFO, "xlbench"):
        assert len(TomlMatrix(write('version = 1\nfile = "scores.csv"\n', "mine.toml")).load()) == 8
    assert "'mix' can mean" in caplog.text


@pytest.mark.parametrize(
    "options",
    [
        *({"where": "seed=1"}, {"where": {"seed": [12, 3]}}, {"label": {"sv": None}}),
        *({"sheet": 0}, {"lower_is_better": "false"}),
    ],
)
def test_python_options_of_another_type(options, read):
    with pytest.raises(InputError, match=next(iter(options))):
        read(long("seed,f1", "1,{}"), **options)


def test_python_data_of_another_type(cells):
    frame = pd.DataFrame({"source": ["sv", "ru"], "ru": [1, None], "sv": [None, 2]}).set_index("source")
    assert cells(read_matrix(frame.astype(pd.SparseDtype(float)))) == {"sv>ru": 1, "ru>sv": 2}
    with pytest.raises(InputError, match="DataFrame, not dict"):
        read_matrix(frame.to_dict())
