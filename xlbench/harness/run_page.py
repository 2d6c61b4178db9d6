"""The page of a local run."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from ..catalog.methods import Method
from ..report.web.content import About, Contest, facts, matrix_about, settings
from ..report.web.page import render_page
from .page_maps import heatmaps

if TYPE_CHECKING:
    from .results import Results


def run_page(results: "Results") -> str:
    outcomes, provenance = results.outcomes, results.provenance
    methods = {outcome.method.name: outcome.method for outcome in outcomes}
    matrices = {outcome.matrix.name: outcome.matrix for outcome in outcomes}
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
        protocols={name: split.protocol.description for (_, name), split in results.splits.items()},
        seconds={r: seconds[r.matrix, r.protocol, r.method] for r in results.records if r.status == "ok"},
        languages={each.key: each.name for matrix in matrices.values() for each in matrix.languages},
        group_sizes={key: split.sizes for key, split in results.splits.items()},
        heatmaps=heatmaps(outcomes),
    )
    libraries = provenance["libraries"]
    return render_page(
        [contest],
        local=True,
        made_with=f"Seed {results.seed}; " + ", ".join(f"{name} {v}" for name, v in libraries.items()),
    )


def _about_method(method: Method, provenance: Mapping[str, Any]) -> About:
    chosen = settings(*(provenance[key] for key in ("predictor", "features", "params", "options")))
    data = [f"{source['name']} ({source['release']})" for source in provenance["data"]]
    return About(method.description, method.citation, chosen | facts(data=data))
