"""`xlbench inspect`: what was read, how its labels resolved, and what the providers know about them."""

from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np
import pandas as pd

from ..base.errors import ExpectedError
from ..core.matrix import Matrix
from ..scoring.least_squares import variance_shares
from .session import Harness, MatrixLike, Setup, harness_for


def inspect(
    matrix: MatrixLike | None = None,
    reading: dict[str, Any] | None = None,
    *,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """List a matrix's measured pairs, with labels and scores as the file has them."""
    loaded = harness_for(harness, setup).matrices(matrix, reading)
    if not (reading or {}).get("by"):
        return loaded[0].to_frame()
    frames = {each.name: each.to_frame() for each in loaded}
    return pd.concat(frames, names=["matrix"]).reset_index("matrix").reset_index(drop=True)


@dataclass(frozen=True, eq=False)
class Overview:
    """languages: how each label resolved, and the share of each provider's features known for it.
    providers: each one's coverage, fallbacks and notes, or why it is unavailable.
    """

    matrix: Matrix
    gaps: int  # unmeasured pairs of a source and a target
    source_variance: float
    target_variance: float
    languages: pd.DataFrame
    providers: pd.DataFrame


def overview(
    matrix: MatrixLike | None = None,
    reading: dict[str, Any] | None = None,
    *,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> Overview:
    """How a matrix's labels resolved, and what each feature provider knows about its languages."""
    harness = harness_for(harness, setup)
    loaded = harness.matrix(matrix, reading)
    n = len(loaded.languages)
    as_source, as_target = np.bincount(loaded.source, minlength=n), np.bincount(loaded.target, minlength=n)
    facts = ("label", "name", "glottocode", "iso639_3", "script", "family")
    languages = pd.DataFrame({fact: [getattr(each, fact) for each in loaded.languages] for fact in facts})
    languages = languages.assign(as_source=as_source, as_target=as_target)
    names = list(harness.catalog.providers)
    harness.features.prepare([(loaded, names, {})])
    providers: list[dict[str, Any]] = []
    for name in names:
        try:
            table = harness.features.table(loaded, name)
        except ExpectedError as error:
            providers.append({"provider": name, "notes": [str(error).removeprefix(f"{name}: ")]})
            continue
        coverage = table.coverage()
        languages[name] = coverage if len(coverage) else 0.0
        known = languages[name] > 0
        providers.append(
            {"provider": name, "languages": int(known.sum()), "coverage": languages[name].mean()}
            | {
                "lacks": list(languages["label"][~known]),
                "fallbacks": dict(table.fallbacks),
                "notes": list(table.notes),
            }
        )
    sources, targets = as_source > 0, as_target > 0
    gaps = int(sources.sum() * targets.sum() - (sources & targets).sum()) - len(loaded)
    source, target, _ = variance_shares(loaded.pairs, loaded.scores)["share"]
    return Overview(loaded, gaps, source, target, languages, pd.DataFrame(providers))
