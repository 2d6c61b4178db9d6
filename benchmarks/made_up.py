"""Made-up matrices, and rivals on them that are equally good by construction, for calibration.py."""

from collections import defaultdict

import numpy as np

import xlbench

RIVALS = 4  # of each kind
# Regressions on a random pair distance, alone or added to the control, or on a random number for each source.
MEANINGLESS = ("alone", "added", "by source")
# The score or the control, plus noise whose size varies by rival, and by language or by held-out group.
NOISY = ("good", "bad", "by group")
EFFECTS = 1 / 0.3  # the deviation of source and target effects, as a share of the noise's
DOMINANT = 0.75  # of a lopsided matrix's languages are Indo-European and in Latin script
FEW_SCRIPTS = {"two scripts": ("Latin", "Cyrillic"), "three scripts": ("Latin", "Cyrillic", "Arabic")}

MORE_LANGUAGES = (
    "amh ben bul kat hye khm kan mal mya sin urd yor hau zul wol eus est lit kaz kir mon tgk bel npi"
)
MORE_EUROPEAN = (
    "ces slk pol slv lvs dan isl fao nld ltz fry gle gla bre glg ast oci cos srd scn lmo vec fur roh als hsb "
    "dsb szl csb wln arg lij"
)


def pools(harness):
    """The usual languages, and those with more European ones."""
    usual = harness.matrix("atlas-38").labels + MORE_LANGUAGES.split()
    return [
        sorted(map(xlbench.resolve, labels), key=lambda language: language.sort_key)
        for labels in (usual, usual + MORE_EUROPEAN.split())
    ]


class World:
    """What the matrices of one trial share: features, and where each rival errs most."""

    def __init__(self, rng, pool):
        self.rng, self.pool = rng, pool
        vectors = rng.normal(size=(RIVALS, len(pool), 5))
        vectors /= np.linalg.norm(vectors, axis=2, keepdims=True)
        self.distances = vectors @ vectors.transpose(0, 2, 1) * 5**0.5  # of variance 1
        self.numbers = rng.normal(size=(RIVALS, len(pool)))
        self.language_noise = rng.lognormal(0, 0.5, size=(RIVALS, len(pool)))
        self.group_noise = defaultdict(lambda: rng.lognormal(0, 0.5, size=RIVALS))

    def draw_languages(self, kind, n):
        """Their places in the pool."""
        script = np.array([language.script_group for language in self.pool])
        common = (script == "Latin") & [language.family == "Indo-European" for language in self.pool]
        if kind in ("dominant", "outliers"):
            parts = [(common, round(DOMINANT * n)), (~common, n - round(DOMINANT * n))]
        elif kind in FEW_SCRIPTS:
            parts = [(script == name, n // len(FEW_SCRIPTS[kind])) for name in FEW_SCRIPTS[kind]]
        else:
            parts = [(np.ones(len(script)), n)]
        return np.sort(np.hstack([self.rng.choice(np.flatnonzero(m), k, replace=False) for m, k in parts]))

    def matrix(self, kind, n, share, planted):
        """A matrix, and its pairs' ends in the pool. If `planted`, the first distance is in its scores."""
        rng, places = self.rng, self.draw_languages(kind, n)
        scores, measured = rng.normal(size=(n, n)), rng.random((n, n)) < share
        if kind == "symmetric":
            scores, measured = (scores + scores.T) / 2**0.5, np.triu(measured) | np.triu(measured).T
        elif kind == "effects":
            scores += (rng.normal(size=(n, 1)) + rng.normal(size=n)) * EFFECTS
        elif kind in ("dominant", *FEW_SCRIPTS):
            scores += rng.normal(size=(n, 1)) + rng.normal(size=n)
        elif kind == "outliers":
            scores += rng.standard_t(2, size=(n, 1)) + rng.standard_t(2, size=n)
        scores += planted * self.distances[0][np.ix_(places, places)]
        source, target = np.nonzero(measured & ~np.eye(n, dtype=bool))
        used, ends = np.unique([source, target], return_inverse=True)
        languages = tuple(self.pool[place] for place in places[used])
        matrix = xlbench.Matrix("made-up", languages, *ends.reshape(2, -1), scores[source, target])
        return matrix, (places[source], places[target])

    def predictions(self, split, scores, ends):
        """By name, rows of predictions: one for each control, and `RIVALS` for each kind of rival."""
        source, target = ends
        distances, numbers = self.distances[:, source, target], self.numbers[:, source]
        unevenness = self.language_noise[:, source] * self.language_noise[:, target]
        folds = defaultdict(list)
        for fold in split.folds:
            train, test = fold.train(len(scores)), fold.test
            control = xlbench.TwoWayMeans().fit(split.pairs[train], scores[train]).predict(split.pairs)
            noise = self.rng.normal(size=(RIVALS, len(test))) * scores[train].std()
            rows = {
                "control": control[test][None],
                "mean": np.full((1, len(test)), scores[train].mean()),
                "random": self.rng.choice(scores[train], (1, len(test))),
                "alone": regression(distances, scores, train, test),
                "added": control[test] + regression(distances, scores - control, train, test),
                "by source": regression(numbers, scores, train, test),
                "good": scores[test] + noise * unevenness[:, test] / 4,
                "bad": control[test] + noise * unevenness[:, test],
                "by group": control[test] + noise * self.group_noise[fold.name][:, None],
            }
            for name, each in rows.items():
                folds[name].append(each)
        return {name: np.hstack(each) for name, each in folds.items()}


def regression(x, y, train, test):
    """For each row of x, least squares on that row alone."""
    centre = x[:, train].mean(axis=1, keepdims=True)
    seen = x[:, train] - centre
    slope = seen @ y[train] / np.maximum((seen**2).sum(axis=1), 1e-9)
    return y[train].mean() + slope[:, None] * (x[:, test] - centre)
