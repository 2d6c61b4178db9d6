"""The page of a local run, with its measured and predicted matrices packed for drawing."""

import base64
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from ..base.arrays import Floats, Ints, Mask
from ..catalog.methods import Method
from ..core.matrix import Matrix
from ..display.families import family_axes
from ..report.web.content import About, Contest, Key, described, facts, matrix_about, settings
from ..report.web.page import render_page
from ..scoring.splits import Split
from .outcomes import Outcome

if TYPE_CHECKING:
    from .results import Results

MOST_CELLS = 1_000_000  # in all the predicted maps of a page: 5 MB
FEWEST_SHOWN = 40  # sources or targets, however many maps there are
CASES = {  # by the view that they belong to
    "new-target": "the target is new",
    "new-source": "the source is new",
    "both-new": "both are new",
    "new-pair": "the pair is new",
}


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
        protocols={name: described(split.protocol) for (_, name), split in results.splits.items()},
        seconds={r: seconds[r.matrix, r.protocol, r.method] for r in results.records if not r.reason},
        languages={name: _language_names(matrix) for name, matrix in matrices.items()},
        citations=results.citations,
        developed_on=results.developed_on,
        group_sizes={key: split.sizes for key, split in results.splits.items()},
        heatmaps=heatmaps(outcomes),
    )
    libraries = provenance["libraries"]
    return render_page(
        [contest],
        local=True,
        opening={"metric": results.rank_by, "view": results.view},
        made_with=f"Seed {results.seed}; " + ", ".join(f"{name} {v}" for name, v in libraries.items()),
    )


def _about_method(method: Method, provenance: Mapping[str, Any]) -> About:
    chosen = settings(*(provenance[key] for key in ("predictor", "features", "params", "options")))
    data = [f"{source['name']} ({source['release']})" for source in provenance["data"]]
    return About(method.description, method.citation, chosen | facts(data=data))


def _language_names(matrix: Matrix) -> dict[str, str]:
    """The user's labels come first. Varieties that are held out together have one key."""
    labels: dict[str, list[str]] = defaultdict(list)
    names: dict[str, str] = {}
    for language in matrix.languages:
        labels[language.key].append(language.label)
        names.setdefault(language.key, language.name)
    return {
        key: " + ".join(own) + ("" if names[key] in own else f" ({names[key]})")
        for key, own in labels.items()
    }


def heatmaps(outcomes: Sequence[Outcome]) -> dict[Key, dict[str, Any]]:
    by_board: dict[Key, list[Outcome]] = defaultdict(list)
    for outcome in outcomes:
        if outcome.status == "ok":
            by_board[outcome.matrix.name, outcome.split.protocol.name].append(outcome)
    cases = {key: _cases(ran[0].split) for key, ran in by_board.items()}
    axes = {key: family_axes(ran[0].matrix) for key, ran in by_board.items()}

    def cells(side: int) -> int:
        return sum(
            len(by_board[key]) * len(cases[key]) * min(side, len(sources)) * min(side, len(targets))
            for key, (sources, targets) in axes.items()
        )

    longest = max((len(axis) for both in axes.values() for axis in both), default=0)
    side = max(FEWEST_SHOWN, bisect_right(range(1, longest + 1), MOST_CELLS, key=cells))
    return {key: _maps(ran, cases[key], axes[key], side) for key, ran in by_board.items()}


def _cases(split: Split) -> dict[str, Mask]:
    """A pair's predictions as a new target and as a new source stay apart: their mean is never scored."""
    source, target = split.new_source, split.new_target
    if source.all() and target.all():
        return {"both-new": source}
    cases = {"new-target": target, "new-source": source, "new-pair": ~source & ~target}
    return {name: mask for name, mask in cases.items() if mask.any()}


def _maps(
    outcomes: Sequence[Outcome], cases: dict[str, Mask], axes: Sequence[Ints], side: int
) -> dict[str, Any]:
    matrix, split = outcomes[0].matrix, outcomes[0].split
    sources, targets = (axis[np.linspace(0, len(axis) - 1, min(side, len(axis)), dtype=int)] for axis in axes)
    size, languages = len(sources) * len(targets), matrix.languages
    place = np.full((len(languages), len(languages)), -1)
    place[np.ix_(sources, targets)] = np.arange(size).reshape(len(sources), -1)
    cell_of_pair = place[matrix.source, matrix.target]
    cell = cell_of_pair[split.rows]
    drawn = [np.flatnonzero(mask & (cell >= 0)) for mask in cases.values()]

    names = [[language.label, language.name, language.key] for language in languages]

    def packed(cells: Ints, values: Floats, are_scores: bool) -> str:
        """Each cell's mean as a little-endian float of four bytes; scores go back to the matrix's units."""
        with np.errstate(invalid="ignore", over="ignore"):
            means = np.bincount(cells, values, size) / np.bincount(cells, minlength=size)
            floats = (matrix.to_units(means) if are_scores else means).astype("<f4")
        return base64.b64encode(floats.tobytes()).decode()

    return {
        "sources": [names[i] for i in sources],
        "targets": [names[i] for i in targets],
        "whole": [len(axis) for axis in axes],
        "unit": matrix.info.metric,
        "better": 1 if matrix.info.higher_is_better else -1,
        "logs": matrix.info.transform == "log",
        "cases": [{"name": name, "text": CASES[name]} for name in cases],
        "measured": packed(cell_of_pair[cell_of_pair >= 0], matrix.values[cell_of_pair >= 0], False),
        "predicted": [
            {
                "method": outcome.method.name,
                "ranksOnly": outcome.method.ranks_only,
                "maps": [
                    packed(cell[rows], outcome.predicted[rows], not outcome.method.ranks_only)
                    for rows in drawn
                ],
            }
            for outcome in outcomes
        ],
    }
