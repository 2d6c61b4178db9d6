"""What runs in workers. It imports little, because its code is part of every cache key."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Ints
from ..base.errors import MethodFailed
from ..core.interfaces import Predictor
from ..core.pairs import Pairs
from ..scoring.fitting import fit, predict, predict_fold
from ..scoring.isolation import isolated
from ..scoring.splits import SplitFold


def fit_and_predict(
    predictor: Predictor, pairs: Pairs, scores: Floats, seed: int, explain: bool, cells: tuple[Ints, Ints]
) -> tuple[Floats, pd.DataFrame | None]:
    return isolated(predictor, pairs, scores, partial(_fit_and_predict, predictor, seed, explain, cells))


def _fit_and_predict(
    predictor: Predictor, seed: int, explain: bool, cells: tuple[Ints, Ints], pairs: Pairs, scores: Floats
) -> tuple[Floats, pd.DataFrame | None]:
    fitted, asked = fit(predictor, pairs, scores, seed), pairs.between(*cells)
    values = predict(fitted, asked)
    if not (explain and (explainer := getattr(fitted, "explain", None))):
        return values, None
    parts = pd.DataFrame(explainer(asked)).astype(float).rename(columns=str).reset_index(drop=True)
    if len(parts) != len(asked):
        raise MethodFailed(f"explain returned {len(parts)} rows for {len(asked)} pairs")
    return values, parts


def predict_as_new(
    predictor: Predictor, pairs: Pairs, scores: Floats, unknown: Mapping[str, Sequence[str]], fold: SplitFold
) -> Floats:
    """The fold's predictions, with each provider's `unknown` columns blank for its held-out languages."""
    for provider, columns in unknown.items():
        if columns:
            table = pairs.features[provider].languages
            hidden = np.outer(np.isin(np.arange(len(table)), fold.held_out), table.columns.isin(columns))
            blind = replace(pairs.features[provider], languages=table.mask(hidden))
            pairs = pairs.with_features({**pairs.features, provider: blind})
    predicted: Floats = predict_fold(predictor, pairs, scores, fold)[0]
    return predicted
