from pathlib import Path

import xlbench

PACKAGE = Path(__file__).parents[1]


def test_it_keeps_the_contract():
    xlbench.assert_passes(PACKAGE)


def test_it_beats_the_mean():
    source = PACKAGE / "xlbench_example" / "__init__.py"  # so that it runs before it is installed
    scores = xlbench.run("atlas-24", ["example", "mean"], "lolo", plugins=[source], jobs=0)
    error = scores.query("view == 'all' and metric == 'rmse'").set_index("method")["value"]
    assert error["example"] < error["mean"]
