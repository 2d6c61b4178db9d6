"""score = mean + target effect + the target's scale x (source effect + the pair's affinity)."""

import numpy as np

from xlbench import Floats, Ints, Pairs

from .added import Added
from .affinity import Affinity, Similarity
from .effects import EffectProcess
from .evidence import Evidence
from .twoway import TwoWayTable, levels

SCALE_CELLS = 3  # a target's scale starts from the common one, as if this many cells showed it
TARGET_VARIANCE = 3  # a guess at how much targets' levels differ, in units of the residual variance
LEAST_SCALE = 0.05  # of the common variance: a flat column must not magnify its noise


class TransferModel:
    """One fit, on the known features and those `added`."""

    def __init__(self, pairs: Pairs, scores: Floats, added: list[Added]) -> None:
        self.grid = grid = TwoWayTable(pairs, scores)
        evidence = pairs.derived("xlpredict", lambda: Evidence.of(pairs))
        self.effects = sources, targets = (
            EffectProcess(evidence, added, 0, grid.sources, grid.targets),
            EffectProcess(evidence, added, 1, grid.targets, grid.sources),
        )
        self._fit_scale(targets)
        scale = self.scale[grid.targets]
        similarity = Similarity(grid, evidence, added)

        # A language measured only beside its relatives must not keep their bonus as its own effect.
        closeness = similarity.design(*grid.cells) * grid.measured
        level = levels(grid, grid.scores, scale)
        deviation = np.sqrt(level.residual)
        left = self._left(level.source, level.target) / deviation
        bonus = deviation * np.tensordot(similarity.slopes(closeness, left, 1), closeness, 1)
        net = levels(grid, grid.scores - scale * bonus, scale)

        self.source = sources.posterior(net.source, net.residual * grid.uncertainty(1), net.residual)
        self.target = targets.posterior(
            net.target, net.residual * scale**2 * grid.uncertainty(0), TARGET_VARIANCE * net.residual
        )
        self.deviation = deviation
        left = self._left(self.source.mean[grid.sources], self.target.mean[grid.targets]) / deviation
        self.affinity = Affinity(grid, left, similarity, evidence, self.effects)

    def _fit_scale(self, targets: EffectProcess) -> None:
        """How much the choice of source matters to each target."""
        grid = self.grid
        counts = grid.measured.sum(axis=0)
        squares = ((grid.scores - grid.scores.sum(axis=0) / counts) ** 2 * grid.measured).sum(axis=0)
        common = (squares.sum() + 0.1) / (np.sum(counts - 1) + 1)
        missing = SCALE_CELLS * counts * grid.uncertainty(0) + 0.1
        logs = np.log((squares / common + missing) / (counts - 1 + missing) + LEAST_SCALE) / 2
        estimate = targets.posterior(logs, grid.uncertainty(0) / 4, 0.05, trend=False)
        self.scale, self.log_scale_variance = np.exp(estimate.mean), np.minimum(estimate.variance, 1)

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
        pair = self.deviation**2 * self.affinity.variance(source, target)
        variances = [
            scale * self.source.variance[source],
            self.target.variance[target],
            scale * (pair * (1 + doubt) + doubt * self.source.mean[source] ** 2),
        ]
        total = np.sum(variances, axis=0)
        counts = (len(grid.sources), len(grid.targets), grid.measured.sum() / 2)
        # Welch and Satterthwaite's approximation.
        shares = [(variance / total) ** 2 / (n + 1) for variance, n in zip(variances, counts, strict=True)]
        return {"deviation": grid.unit * np.sqrt(total), "freedom": 1 / np.sum(shares, axis=0)}
