import pandas as pd

from xlbench.reading.prediction_files import read_predictions


def test_a_label_keeps_its_own_apostrophe_and_loses_a_guarding_one(write):
    frame = pd.DataFrame({"fold": "a", "source": ["'Are'are"], "target": "en", "predicted": 1})
    saved = write("fold,source,target,predicted\n'-a,''Are'are,en,1\n")
    assert read_predictions(frame).named("source") == read_predictions(saved).named("source") == ["'Are'are"]
    assert read_predictions(saved).named("fold") == ["-a"]


def test_units_totals_and_a_code_fence_are_no_predictions(write):
    path = write("```csv\nfold,source,target,predicted\n,,,(%)\na,en,de,1\na,de,en,2\nTotal,,,3\n```\n")
    assert read_predictions(path).numbers().tolist() == [[1, 2]]
