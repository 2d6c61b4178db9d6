"""The README's count of the paper's figures that match. `pytest -m slow` measures it again."""

import re
from pathlib import Path

import pytest

from xlbench_paper.published import NESTED, published
from xlbench_paper.reproduction import reproduce

DIFFERING = {
    "e1.floor00.unseen.rho",
    "e1.noise.rho.sd",
    "e4.topk.global.k1.rho",
    "e4.topk.global.k25.rho",
    "e4.topk.printed.k1.rho",
    "e4.topk.printed.k5.rho",
    "e4.topk.printed.k10.rho",
    "e5.ablation.all.rho",
}


@pytest.fixture
def kinds():
    """By id, for the figures of a default reproduction."""
    kinds = published()["kind"]
    return kinds[~kinds.index.str.startswith(NESTED)]


def test_the_readme_counts_the_published_figures_less_those_that_differ(kinds):
    readme = " ".join((Path(__file__).parents[2] / "README.md").read_text("utf-8").split())
    claim = re.search(r"all (\d+) of .{0,80}?(\d+) of the (\d+)", readme)
    seeded = set(kinds.index[kinds.isin(["forest", "resampled"])])
    assert claim and seeded > DIFFERING
    assert list(map(int, claim.groups())) == [sum(kinds == "exact"), len(seeded - DIFFERING), len(seeded)]


@pytest.mark.slow
@pytest.mark.mirror
def test_a_whole_reproduction_differs_in_those_figures_alone(kinds):
    table = reproduce()
    assert list(table["id"]) == list(kinds.index)
    assert set(table["id"][table["status"] == "differs"]) == DIFFERING
