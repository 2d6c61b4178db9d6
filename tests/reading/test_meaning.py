"""Direction, the score, repeats, labels and feature columns."""

import math

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xlbench import InputError, read_matrix

BODY = "\nen,de,1\nde,en,2\nen,fr,3\n"
SQUARE = ",en,de\nen,,1\nde,2,\n"


@pytest.mark.parametrize(
    "header",
    [
        *("source,target,f1", "src,tgt,acc", "Train,Test,ppl", "Transfer lang,Task lang,BLEU", "from,to,x"),
        *("trainLang,evalLang,score", "transfer_from,transfer_to,las", "Aux lang,Target lang,Accuracy"),
    ],
)
def test_usual_column_names_settle_direction(header, read, cells):
    first, second, score = header.split(",")
    assert cells(read(header + BODY))["en>de"] == 1
    assert cells(read(f"{second},{first},{score}" + BODY))["en>de"] == 2


@pytest.mark.parametrize("header", ["lang1,lang2,f1", "l1,l2,acc", "a,b,ppl", "train,language,f1"])
def test_other_column_names_do_not(header, read, cells):
    with pytest.raises(InputError, match=r"source=.COL. and target=.COL."):
        read(header + BODY)
    first, second, _ = header.split(",")
    assert cells(read(header + BODY, source=second, target=first))["en>de"] == 2
    assert cells(read(header + BODY, source=first))["en>de"] == 1


def test_a_role_name_counts_only_over_languages(read, cells):
    matrix = read("task,train,test,source,target,f1\nner,5000,900,en,de,1\nner,4000,800,de,en,2\n")
    assert cells(matrix) == {"en>de": 1, "de>en": 2}


def test_two_possible_sources_need_a_choice(read):
    with pytest.raises(InputError, match=r"'Source lang', 'Transfer lang' could be the source.*source="):
        read("Target lang, Source lang,Transfer lang,BLEU\neng,eus,slk,1\neng,slk,eus,2\n")


@pytest.mark.parametrize(
    ("corner", "value"),
    [
        *[(c, 1) for c in ("train/target", "source\\target", "Source", "src → tgt", "test → / train ↓")],
        *[(c, 1) for c in ("↓ train → test", "target →", "columns: test; rows: train", "train_test")],
        *[(c, 2) for c in ("target\\source", "Test / Train", "target", "train→ test↓", "source →")],
    ],
)
def test_the_corner_settles_direction(corner, value, read, cells):
    assert cells(read(corner + SQUARE))["en>de"] == value


@pytest.mark.parametrize(
    "corner", ["", "lang", "F1", "source/train", "hr_lang", "Transfer results", "Test F1"]
)
def test_a_wide_table_is_never_guessed(corner, read, cells):
    with pytest.raises(InputError, match=r"rows=.source. or rows=.target."):
        read(corner + SQUARE)
    assert cells(read(corner + SQUARE, rows="target"))["en>de"] == 2


def test_an_option_overrules_the_corner_and_says_so(read, cells):
    matrix = read("train/test" + SQUARE, rows="target")
    assert cells(matrix)["en>de"] == 2
    assert "against the corner" in matrix.notes[0]


@pytest.mark.parametrize("separator", [",", " "])
def test_a_header_without_its_corner(separator, read, cells):
    text = "en,de,fr\nen,0,1,2\nde,3,0,4\nfr,5,6,0\n".replace(",", separator)
    assert cells(read(text, rows="source"))["de>fr"] == 4


def test_the_first_two_notes_say_what_was_read(read):
    assert list(read("src,tgt,seed,ppl\nen,de,1,10\nen,de,2,30\nde,en,1,5\nde,fr,1,\n").notes) == [
        "scores: 2 pairs of 3 languages (2 sources x 2 targets); source 'src', target 'tgt'.",
        "Scores are column 'ppl'; lower is better; scored in logs; "
        "1 pair averaged over 'seed' (up to 2 rows each).",
    ]


@pytest.mark.parametrize(
    ("name", "score"),
    [
        *[("perplexity", -math.log(3)), ("eval_PPL", -math.log(3)), ("log_ppl", -3), ("test loss", -3)],
        *[("error rate", -3), ("WER", -3), ("score ↓", -3), ("loss_reduction", 3), ("f1", 3), ("gloss", 3)],
    ],
)
def test_the_score_name_gives_the_better_direction(name, score, read):
    assert read(f"source,target,{name}\nen,de,3\n").scores == pytest.approx([score])


def test_a_title_or_file_name_that_hints_at_errors_must_be_answered(read, tmp_path):
    titled = "Test perplexity\n" + SQUARE
    with pytest.raises(InputError, match=r"lower_is_better=True .* or lower_is_better=False"):
        read(titled, rows="source")
    assert sorted(read(titled, rows="source", lower_is_better=True).scores) == [-2, -1]
    path = tmp_path / "error-analysis.csv"
    path.write_text("source,target,score" + BODY)
    with pytest.raises(InputError, match="'error-analysis' suggests"):
        read_matrix(path)
    path.write_text("source,target,f1" + BODY)
    assert read_matrix(path).info.higher_is_better


def test_options_overrule_the_score_name(read):
    assert read("source,target,ppl\nen,de,3\n", transform="none").scores == [-3]
    assert read("source,target,loss\nen,de,3\n", lower_is_better=False).scores == [3]


def test_a_metric_column_or_the_corner_can_name_the_metric(read):
    text = "source,target,metric,value\nen,de,loss,3\nen,de,f1,70\n"
    assert read(text, where={"metric": "loss"}).scores == [-3]
    assert read("train/test (loss),de,fr\nen,3,\n").scores == [-3]


def test_the_score_column(read, cells):
    assert cells(read("source,target,n_train,f1_std,f1,Rank\nen,de,100,2,70,1\n")) == {"en>de": 70}
    with pytest.raises(InputError, match=r"'accuracy', 'f1' could be the score.*score="):
        read("source,target,accuracy,f1\nen,de,1,2\n")
    with pytest.raises(InputError, match="looks like a score"):
        read("source,target,seed\nen,de,1\n")
    with pytest.raises(InputError, match="Did you mean f1"):
        read("source,target,f1\nen,de,1\n", score="f11")


@pytest.mark.parametrize(
    ("column", "values"),
    [("seed", "12"), ("Run", "ab"), ("", "01"), ("timestamp", "12"), ("loss", "34"), ("model", "aa")],
)
def test_repeats_are_averaged(column, values, read, cells):
    matrix = read(f"{column},source,target,f1\n{values[0]},en,de,1\n{values[1]},en,de,4\n", score="f1")
    assert cells(matrix) == {"en>de": 2.5}
    assert "1 pair averaged" in matrix.notes[1]


@pytest.mark.parametrize(
    ("column", "values"),
    [("model", ["mbert", "xlmr"]), ("task", ["ner", "pos"]), ("shots", [0, 10]), ("alpha", [0.1, 0.2])],
)
def test_different_experiments_are_not(column, values, read, cells):
    rows = [
        f"{pair},{value},{seed},{10 * i + seed}\n"
        for pair in ("en,de", "de,en")
        for i, value in enumerate(values)
        for seed in (1, 2)
    ]
    text = f"source,target,{column},seed,f1\n" + "".join(rows)
    with pytest.raises(InputError, match=f"differ in '{column}'.*where=..{column}.: .{values[0]}"):
        read(text)
    assert cells(read(text, where={column.upper(): values[1]})) == {"en>de": 11.5, "de>en": 11.5}
    with pytest.raises(InputError, match=f"no row has {column}=other"):
        read(text, where={column: "other"})


def test_models_with_seeds_of_their_own_are_still_two_experiments(read):
    with pytest.raises(InputError, match=r"where=..model.: .a"):
        read("source,target,model,seed,f1\nen,de,a,1,1\nen,de,b,2,2\n")


def test_a_wide_table_can_hold_seeds_and_models(read, cells):
    text = "model,seed,train,de,fr\na,1,en,1,2\na,2,en,3,6\nb,1,en,9,9\n"
    with pytest.raises(InputError, match=r"where=..model.: .a"):
        read(text)
    assert cells(read(text, where={"model": "a"})) == {"en>de": 2, "en>fr": 4}


def test_nan_is_min_nan_as_a_label_and_a_gap_as_a_score(read, cells):
    matrix = read("source,target,f1\neng,nan,0.41\neng,deu,nan\n")
    assert cells(matrix) == {"eng>nan": 0.41}
    assert sorted(matrix.labels) == ["deu", "eng", "nan"]
    assert cells(read(matrix.to_frame()[["source", "target", "score"]].to_csv())) == {"eng>nan": 0.41}


def test_codes_that_look_like_other_things(read, cells):
    matrix = read("train/test,id,no,min,nan,run\nid,,1,2,3,4\nmin,5,6,,7,8\n")
    assert sorted(matrix.labels) == ["id", "min", "nan", "no", "run"]
    assert len(matrix) == 8


def test_unknown_labels_are_listed_together(read, cells):
    text = "source,target,f1\niw,swhh,1\nxxq9,mol,2\niw,mol,3\n"
    with pytest.raises(InputError, match=r"(?s)'swhh'.*swh.*'xxq9'.*label=..LABEL.: .CODE"):
        read(text)
    assert cells(read(text, label={"swhh": "swh", "xxq9": "-"})) == {"iw>swhh": 1, "iw>mol": 3}
    with pytest.raises(InputError, match=r"(?s)'Englsh'.*'Frnch'"):
        read("train/test,de,Frnch,sw\nEnglsh,1,2,3\nde,,2,3\n")


def test_varieties_stay_apart(read):
    for pair in [("srp_Latn", "srp_Cyrl"), ("nb", "nn"), ("en_ewt", "en_gum"), ("zh", "cmn")]:
        assert len(read(f"train/test,de,fr\n{pair[0]},1,2\n{pair[1]},3,4\n")) == 4


def test_an_accented_name_under_any_encoding(read):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252"):
        assert "Guaraní" in read("source,target,f1\nGuaraní,de,1\n".encode(encoding)).labels
    assert "Nǁng" in read("source,target,f1\nNǁng,de,1\n").labels


@pytest.mark.parametrize(
    "text", ["source,target,f1\nen,de,\nde,fr,\n", "train/test,en,de,fr\nen\nde,,,\nfr,-,-,-\n"]
)
def test_an_empty_matrix_keeps_its_languages(text, read):
    matrix = read(text)
    assert (len(matrix), sorted(matrix.labels)) == (0, ["de", "en", "fr"])


def test_a_triangle(read, cells):
    assert cells(read("train/test,en,de,fr\nen\nde,1\nfr,2,3\n")) == {"de>en": 1, "fr>en": 2, "fr>de": 3}


FEATURED = """source,target,f1,size,overlap,group
en,de,1,100,0.1,x
en,fr,2,100,0.2,y
de,en,3,200,0.3,z
de,fr,,200,0.4,y
fr,en,5,300,0.5,z
fr,de,6,300,0.6,x
"""


def test_columns_become_features_only_when_named(read):
    assert read(FEATURED).features.names == []
    matrix = read(FEATURED, feature=["SIZE", "overlap", "group"])
    table = matrix.features.languages.set_axis(matrix.labels)
    assert table.to_dict() == {
        "size": {"en": 100, "de": 200, "fr": 300},
        "group": {"en": "z", "de": "x", "fr": "y"},
    }
    overlap = pd.DataFrame(matrix.features.pairs["overlap"], matrix.labels, matrix.labels)
    assert (overlap.loc["en", "de"], overlap.loc["de", "en"], overlap.loc["de", "fr"]) == (0.1, 0.3, 0.4)


def test_one_row_for_each_language_does_not_make_a_language_feature(read):
    assert list(read("source,target,f1,x\nen,de,1,5\nde,fr,2,6\n", feature=["x"]).features.pairs) == ["x"]


def test_the_score_cannot_be_a_feature(read):
    with pytest.raises(InputError, match="holds the score"):
        read(FEATURED, score="f1", feature=["f1"])


LABELS = st.sampled_from(["en", "de", "nan", "no", "id", "sw", "min"])


@given(st.lists(st.tuples(LABELS, LABELS, st.floats(-1e6, 1e6)), min_size=1, max_size=40), st.randoms())
def test_order_layout_and_negation_change_nothing(rows, random):
    frame = pd.DataFrame(rows, columns=["source", "target", "score"])
    matrix = read_matrix(frame)
    means = frame[frame.source != frame.target].groupby(["source", "target"]).score.mean()
    found = matrix.to_frame().set_index(["source", "target"]).score
    assert found.to_dict() == pytest.approx(means.to_dict(), abs=1e-6)
    shuffled = frame.sample(frac=1, random_state=random.randrange(1000))
    negated = read_matrix(shuffled.assign(score=-shuffled.score), lower_is_better=True)
    assert np.array_equal(negated.scores, matrix.scores)
    if len(found):
        assert np.array_equal(read_matrix(found.unstack()).scores, matrix.scores)


def test_min_nan_can_be_the_only_source(read, cells):
    assert cells(read("source,en,de\nnan,1,2\n")) == {"nan>en": 1, "nan>de": 2}


def test_a_name_with_its_code_is_that_language(read, cells):
    assert cells(read("train/test,en,de\nEnglish (en),9,1\nde (German),2,9\n")) == {"en>de": 1, "de>en": 2}


def test_columns_that_describe_an_end_are_not_that_end(read, cells):
    text = "source,target,source_script,test_set,f1\nen,de,Latin,flores,5\nar,el,Arabic,flores,6\n"
    assert cells(read(text)) == {"en>de": 5, "ar>el": 6}


def test_a_path_that_holds_the_seed_is_no_other_model(read):
    assert read("source,target,seed,model,f1\nen,de,1,out/en-1,1\nen,de,2,out/en-2,2\n").values == [1.5]


@pytest.mark.parametrize("column", ["lora_rank", "max_len", "loss_weight"])
def test_settings_named_like_metrics_are_not_averaged_over(column, read):
    with pytest.raises(InputError, match=f"where=..{column}.: .8"):
        read(f"source,target,{column},f1\nen,de,8,5\nen,de,16,6\nde,en,8,5\nde,en,16,6\n", score="f1")
