from pathlib import Path

import xlbench

PACKAGE = Path(__file__).parents[1]


def test_it_keeps_the_contract():
    xlbench.assert_passes(PACKAGE)


def test_it_beats_the_mean():
    from xlbench_example import ExamplePredictor

    scores = xlbench.run("atlas-24", [ExamplePredictor, "mean"], "lolo", jobs=0)
    error = scores.query("view == 'all' and metric == 'rmse'").set_index("method")["value"]
    assert error["example"] < error["mean"]
