"""score = mean + source effect + target effect + similarity + what similar languages scored."""

import numpy as np

from xlbench import Floats, Pairs

from .process import kernel_weights


def similarities(pairs: Pairs) -> dict[str, Floats]:
    facts, uriel = pairs.features["metadata"].pairs, pairs.features["uriel"].pairs
    tables = {
        "script": 1 - facts["script_differs"],
        "lineage": 1 - facts["lineage_distance"],
        "geography": np.exp(-facts["geo_km"] / 2000),
        "typology": np.exp(-uriel["syntactic"] / 0.3),
        "text overlap": pairs.features["ngram-overlap"].pairs["trigram_cosine"],
    }
    same = np.eye(len(pairs.languages))
    return {name: np.maximum(np.nan_to_num(table), same) for name, table in tables.items()}


class Model:
    def __init__(self, pairs: Pairs, scores: Floats) -> None:
        n = len(pairs.languages)
        self.tables = pairs.derived("xlpredict", lambda: similarities(pairs))
        self.mean, self.scale = scores.mean(), scores.std() or 1.0
        ends = (pairs.source, pairs.target)
        x = np.column_stack([table[ends] for table in self.tables.values()])
        self.centre = x.mean(axis=0)
        left = np.column_stack([x - self.centre, (scores - self.mean) / self.scale])
        levels = np.zeros((2, n, left.shape[1]))
        for _ in range(5):
            for level, end in zip(levels, ends, strict=True):
                step = np.column_stack([np.bincount(end, column, n) for column in left.T])
                step /= np.bincount(end, minlength=n)[:, None] + 0.1
                level += step
                left -= step[end]
        x, y = left[:, :-1], left[:, -1]
        self.slopes = np.linalg.solve(x.T @ x + np.eye(x.shape[1]), x.T @ y)
        self.noise = np.mean((y - x @ self.slopes) ** 2) + 1 / len(y)
        kernels = np.array([*self.tables.values(), np.eye(n)])
        self.effects, self.doubts = [], []
        for level, end in zip(levels, ends, strict=True):
            seen, counts = np.unique(end, return_counts=True)
            values = level[seen] @ np.append(-self.slopes, 1)
            prior = np.full(len(kernels), (values.var() + 0.01) / len(kernels))
            weights = kernel_weights(kernels[:, seen][:, :, seen], values, prior, self.noise / counts)
            kernel = np.tensordot(weights, kernels, 1) + 10
            gain = np.linalg.solve(kernel[np.ix_(seen, seen)] + np.diag(self.noise / counts), kernel[seen])
            self.effects.append(values @ gain)
            self.doubts.append(kernel.diagonal() - (gain * kernel[seen]).sum(axis=0))

    def parts(self, pairs: Pairs) -> dict[str, Floats]:
        parts = {"source": self.effects[0][pairs.source], "target": self.effects[1][pairs.target]}
        for (name, table), centre, slope in zip(self.tables.items(), self.centre, self.slopes, strict=True):
            parts[name] = slope * (table[pairs.source, pairs.target] - centre)
        return {"mean": np.full(len(pairs), self.mean)} | {k: v * self.scale for k, v in parts.items()}

    def variance(self, pairs: Pairs) -> Floats:
        return self.scale**2 * (self.doubts[0][pairs.source] + self.doubts[1][pairs.target] + self.noise)
