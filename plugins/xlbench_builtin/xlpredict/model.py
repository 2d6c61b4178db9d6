"""score = mean + target effect + the target's scale x (source effect + the pair's affinity)."""

from collections.abc import Mapping

import numpy as np

from xlbench import Floats, Ints, Pairs

from .added import Added
from .affinity import Affinity
from .confounding import Confounding
from .effects import TRENDS, EffectProcess, Posterior
from .known_features import KnownFeatures
from .priors import Shifts
from .similarity import Similarity
from .twoway import TwoWayTable, levels

SCALE_CELLS = 3  # a target's scale starts from the common one, as if this many cells showed it
TARGET_VARIANCE = 3  # a guess at how much targets' levels differ, in units of the residual variance
LEAST_SCALE = 0.05  # of the common variance: a flat column must not magnify its noise


class TransferModel:
    """One fit, on the known features and those `added`."""

    def __init__(self, pairs: Pairs, scores: Floats, added: list[Added], shifts: Shifts) -> None:
        self.grid = grid = TwoWayTable(pairs, scores)
        known = pairs.derived("xlpredict", lambda: KnownFeatures.of(pairs))
        self.effects = sources, targets = (
            EffectProcess(known, added, 0, grid.sources, grid.targets),
            EffectProcess(known, added, 1, grid.targets, grid.sources),
        )
        scales = self._fit_scale(targets, shifts.get("scale", {}))
        scale = self.scale[grid.targets]
        similarity = Similarity(grid, known, added)

        # A language measured only beside its relatives must not keep their bonus as its own effect.
        level = levels(grid, grid.scores, scale)
        deviation = np.sqrt(level.residual)
        raw_left = self._left(level.source, level.target) / deviation
        slopes = similarity.slopes(raw_left)
        bonus = deviation * similarity.fitted(slopes)
        net = levels(grid, grid.scores - scale * bonus, scale)

        self.source = sources.posterior(
            net.source, net.residual / grid.by_source, net.residual, TRENDS, shifts.get("source", {})
        )
        self.target = targets.posterior(
            net.target,
            net.residual * scale**2 / grid.by_target,
            TARGET_VARIANCE * net.residual,
            TRENDS,
            shifts.get("target", {}),
        )
        self.deviation = deviation
        left = self._left(self.source.mean[grid.sources], self.target.mean[grid.targets]) / deviation
        self.affinity = Affinity(grid, left, similarity, known, self.effects, shifts.get("pairs", {}))
        among = np.array([self.source.variance_among(grid.sources), self.target.variance_among(grid.targets)])
        self.confounding = Confounding(self.affinity, raw_left, slopes, among / deviation**2)
        self.shifts: Shifts = {
            "source": self.source.shifts,
            "target": self.target.shifts,
            "scale": scales.shifts,
            "pairs": self.affinity.shifts,
        }

    def _fit_scale(self, targets: EffectProcess, shifts: Mapping[str, float]) -> Posterior:
        """How much the choice of source matters to each target."""
        grid = self.grid
        counts = grid.by_target
        squares = ((grid.scores - grid.scores.sum(axis=0) / counts) ** 2 * grid.measured).sum(axis=0)
        common = (squares.sum() + 0.1) / (np.sum(counts - 1) + 1)
        logs = np.log((squares / common + SCALE_CELLS) / (counts - 1 + SCALE_CELLS) + LEAST_SCALE) / 2
        estimate = targets.posterior(logs, 1 / (4 * counts), 0.05, {}, shifts)
        self.scale, self.log_scale_variance = np.exp(estimate.mean), np.minimum(estimate.variance, 1)
        return estimate

    def _left(self, source: Floats, target: Floats) -> Floats:
        grid = self.grid
        scaled = (grid.scores - target) / self.scale[grid.targets]
        return np.asarray((scaled - source[:, None]) * grid.measured)

    def parts(self, source: Ints, target: Ints) -> dict[str, Floats]:
        """Contributions that add up to the prediction."""
        scale = self.grid.unit * self.scale[target]
        return {
            "mean": np.full(len(source), self.grid.mean),
            "source": scale * self.source.mean[source],
            "target": self.grid.unit * self.target.mean[target],
        } | {
            name: scale * self.deviation * part for name, part in self.affinity.parts(source, target).items()
        }

    def errors(self, source: Ints, target: Ints) -> dict[str, Floats]:
        """The error's standard deviation, and the degrees of freedom with which that is known."""
        grid, scale, doubt = self.grid, self.scale[target] ** 2, self.log_scale_variance[target]
        pair = self.affinity.variance(source, target) + self.confounding.variance(source, target)
        pair *= self.deviation**2
        variances = [
            scale * self.source.variance[source],
            self.target.variance[target],
            scale * (pair * (1 + doubt) + doubt * self.source.mean[source] ** 2),
        ]
        total = np.sum(variances, axis=0)
        counts = (len(grid.sources), len(grid.targets), grid.by_source.sum() / 2)
        # Welch and Satterthwaite's approximation.
        shares = [(variance / total) ** 2 / (n + 1) for variance, n in zip(variances, counts, strict=True)]
        return {"deviation": grid.unit * np.sqrt(total), "freedom": 1 / np.sum(shares, axis=0)}
