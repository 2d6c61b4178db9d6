"""The fair test of a feature: it adds to the control, and adds nothing without evidence."""

from collections.abc import Sequence
from typing import Self

import numpy as np

from xlbench import Floats, Ints, Pairs, Predictor, TwoWayMeans

from ..xlpredict.added import added_features

SIGNAL_TO_NOISE = np.geomspace(1e-3, 100, 16)  # the inverse penalties, all equally likely beforehand
FARTHEST = 3  # standard deviations: a trend is not followed beyond this
SWEEPS = 4


class EffectsRidge(Predictor):
    """The control's source and target effects, plus ridge regressions on any features.

    One explains what the effects leave of a pair's score. Two explain the effects, for new languages.
    """

    name = "effects-ridge"
    default = False
    features = ("metadata",)

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        tables, linear, neighbourly = pairs.derived(self.name, lambda: _prepared(pairs))
        sources, targets = np.unique(pairs.source), np.unique(pairs.target)
        as_source, as_target = _mean(tables[:, :, targets], 2), _mean(tables[:, sources], 1)
        overall = as_source[:, sources].mean(axis=1)[:, None, None]
        centred = np.nan_to_num(tables - as_source[:, :, None] - as_target[:, None] + overall)
        slopes = _slopes(centred[:, pairs.source, pairs.target], pairs, scores)
        self.explained_ = np.tensordot(slopes, centred, 1)

        control = TwoWayMeans().fit(pairs, self._unexplained(pairs, scores))
        for effects, seen, means, axis in (
            (control.source_, sources, as_source, 1),
            (control.target_, targets, as_target, 0),
        ):
            trend = linear + _kernel(_standardised(means.T))
            kernels = [trend, neighbourly, trend + neighbourly]
            self.explained_ += np.expand_dims(_expected_effects(kernels, seen, effects[seen]), axis)
        self.control_ = TwoWayMeans().fit(pairs, self._unexplained(pairs, scores))
        return self

    def predict(self, pairs: Pairs) -> Floats:
        return np.asarray(self.control_.predict(pairs) + self.explained_[pairs.source, pairs.target])

    def _unexplained(self, pairs: Pairs, scores: Floats) -> Floats:
        return np.asarray(scores - self.explained_[pairs.source, pairs.target])


def _prepared(pairs: Pairs) -> tuple[Floats, Floats, Floats]:
    """Standardised pair tables; and two kernels over languages, of their columns and of their neighbours."""
    n = len(pairs.languages)
    # Under other names, so that the features which xlpredict treats specially are kept.
    added = added_features(pairs.with_features({f"all of {name}": t for name, t in pairs.features.items()}))
    tables, neighbourly = [], np.zeros((n, n))
    for table in (table for each in added for table in each.tables + each.likenesses):
        between = np.where(np.eye(n, dtype=bool), np.nan, table)
        if len(np.unique(known := between[np.isfinite(between)])) > 1:
            tables.append((between - known.mean()) / known.std())
            # Languages are alike if they stand alike to the others, whichever way the table is signed.
            rows = table.clip(known.min(), known.max()) - known.mean()
            neighbourly += _kernel(np.nan_to_num(rows - _mean(rows, 1)[:, None] - _mean(rows, 0)))
    linear = sum((_kernel(_standardised(each.columns)) for each in added), np.zeros((n, n)))
    return np.reshape(tables, (-1, n, n)), linear, neighbourly / max(len(tables), 1)


def _mean(values: Floats, axis: int) -> Floats:
    """Of the known values; 0 if there are none."""
    known = np.isfinite(values)
    return np.asarray(values.sum(axis=axis, where=known) / np.maximum(known.sum(axis=axis), 1))


def _standardised(columns: Floats) -> Floats:
    """With 0 for unknown. A category's unit is fixed, so that a rare one does not outweigh the rest."""
    centred = columns - _mean(columns, 0)
    binary = (np.isnan(columns) | (columns == 0) | (columns == 1)).all(axis=0)
    units = np.where(binary, 0.5, np.sqrt(_mean(centred**2, 0)))
    return np.asarray(np.nan_to_num(centred / np.maximum(units, 1e-9)).clip(-FARTHEST, FARTHEST))


def _kernel(columns: Floats) -> Floats:
    products = columns @ columns.T
    return np.asarray(products / max(products.diagonal().mean(), 1e-9))


def _slopes(columns: Floats, pairs: Pairs, scores: Floats) -> Floats:
    """Of the scores on `columns`, a row a feature, once both are rid of source and target effects."""
    rows = np.vstack([columns, scores - scores.mean()])
    counts = [np.bincount(end) for end in (pairs.source, pairs.target)]
    freedom = len(pairs) + 1 - sum(map(np.count_nonzero, counts))
    if not len(columns) or freedom <= len(columns) + 2:
        return np.zeros(len(columns))
    for end, count in [*zip((pairs.source, pairs.target), counts, strict=True)] * SWEEPS:
        for row in rows:
            row -= np.bincount(end, row)[end] / count[end]
    # A pair and its reverse are much alike, so each counts half.
    x, y = rows[:-1] / np.sqrt(2 * len(columns)), rows[-1] / np.sqrt(2)
    spectrum, basis = np.linalg.eigh(x @ x.T)
    spectrum, moments = spectrum.clip(1e-9), basis.T @ (x @ y)
    [gains] = _gains(spectrum[None], (moments**2 / spectrum)[None], y @ y, freedom / 2)
    return np.asarray(basis @ (gains * moments) / np.sqrt(len(columns)))


def _expected_effects(kernels: Sequence[Floats], seen: Ints, effects: Floats) -> Floats:
    """Of every language: kernel ridge regression on the effects of those `seen`."""
    towards = np.array(kernels)[:, :, seen]
    towards -= towards[:, seen].mean(axis=1, keepdims=True)
    towards -= towards.mean(axis=2, keepdims=True)
    spectra, bases = np.linalg.eigh(towards[:, seen])
    y = effects - effects.mean()
    along = y @ bases
    gains = _gains(spectra.clip(0), along**2, y @ y, len(seen) - 1)
    expected = (towards @ (bases @ (gains * along)[:, :, None])).sum(axis=0)[:, 0]
    # A trend among languages that hardly differ in a feature says nothing of one far outside their range.
    return np.asarray(expected.clip(expected[seen].min(), expected[seen].max()))


def _gains(spectra: Floats, squares: Floats, total: float, freedom: float) -> Floats:
    """1 / (eigenvalue + penalty), averaged over the penalties and the models (rows) by their evidence.

    squares: of the scores along each eigenvector. total: their whole sum of squares.
    The evidence is the marginal likelihood (Rasmussen and Williams, equation 5.8) with the noise's scale
    integrated out. The gains fade to 0 as it falls to that of having no features.
    """
    if total <= 0 or freedom < 2:
        return np.zeros_like(spectra)
    ratio = SIGNAL_TO_NOISE[:, None, None]
    signal = ratio * spectra
    left = (1 - (squares / total * signal / (1 + signal)).sum(axis=2)).clip(1e-12)
    log_odds = -(np.log1p(signal).sum(axis=2) + freedom * np.log(left)) / 2
    weights = np.exp(log_odds - log_odds.max())
    trust = -np.expm1(-max(log_odds.max() + np.log(weights.mean()), 0))
    return np.asarray(trust * (weights[:, :, None] * ratio / (1 + signal)).sum(axis=0) / weights.sum())
