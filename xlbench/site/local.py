"""The page of a local run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..catalog.methods import Method
from ..entries.recipes import public
from ..harness.splits import Split
from .content import About, Contest, facts, matrix_about, settings
from .heatmaps import heatmaps
from .page import render_page

if TYPE_CHECKING:
    from ..results import Results


def run_page(results: "Results") -> str:
    outcomes, provenance = results.outcomes, results.provenance
    methods = {outcome.method.name: outcome.method for outcome in outcomes}
    matrices = {outcome.matrix.name: outcome.matrix for outcome in outcomes}
    splits = {(outcome.matrix.name, outcome.split.protocol.name): outcome.split for outcome in outcomes}
    seconds = {(o.matrix.name, o.split.protocol.name, o.method.name): o.seconds for o in outcomes}
    contest = Contest(
        results.records,
        results.scores,
        results.suite,
        methods={
            name: _about_method(method, provenance["methods"][name]) for name, method in methods.items()
        },
        matrices={
            name: matrix_about(matrix.info, pairs=f"{len(matrix):,}") for name, matrix in matrices.items()
        },
        protocols={name: split.protocol.description for (_, name), split in splits.items()},
        seconds={r: seconds[r.matrix, r.protocol, r.method] for r in results.records if r.status == "ok"},
        languages={each.key: each.name for matrix in matrices.values() for each in matrix.languages},
        group_sizes={key: _group_sizes(split) for key, split in splits.items()},
        heatmaps=heatmaps(outcomes),
    )
    libraries = provenance["libraries"]
    return render_page(
        [contest],
        local=True,
        made_with=f"Seed {results.seed}; " + ", ".join(f"{name} {v}" for name, v in libraries.items()),
    )


def _about_method(method: Method, provenance: Mapping[str, Any]) -> About:
    predictor = method.predictor
    chosen = settings(predictor.name, method.features, public(predictor.get_params()), public(method.options))
    data = [f"{source['name']} ({source['release']})" for source in provenance["data"]]
    return About(method.description, method.citation, chosen | facts(data=data))


def _group_sizes(split: Split) -> dict[str, list[int]]:
    return {
        fold.name: [len(fold.held_out), len(split.pairs) - len(fold.excluded), len(fold.test)]
        for fold in split.folds
    }
