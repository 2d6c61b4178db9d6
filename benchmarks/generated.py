"""Made-up matrices of any size over real languages. No method was tuned on them."""

import functools

import numpy as np
import pandas as pd

import xlbench
from xlbench_builtin.features import UrielGrambank


@functools.cache
def described_languages() -> list[xlbench.Language]:
    """Languages with at least half of Grambank's features, so that the forests have real work to do."""
    languages = [each for each in xlbench.all_languages() if each.glottocode and each.iso639_3]
    known = xlbench.Features(UrielGrambank().compute(languages).languages).coverage()
    return [language for language, share in zip(languages, known, strict=True) if share >= 0.5]


def generate(
    size: int, seed: int = 0, measured: float = 1.0, shape: tuple[int, int] | None = None
) -> pd.DataFrame:
    """A long table: source and target effects, a bonus within a family and among neighbours, and noise.

    shape: how many of the languages are sources, and how many targets; by default all.
    """
    rng = np.random.default_rng(seed)
    pool = described_languages()
    languages = [pool[position] for position in rng.choice(len(pool), size, replace=False)]
    cells = ~np.eye(size, dtype=bool) & (rng.random((size, size)) < measured)
    source, target = np.nonzero(cells[: shape[0], : shape[1]] if shape else cells)
    labels, family = (
        np.array([getattr(each, fact) for each in languages]) for fact in ("glottocode", "family")
    )
    place = np.nan_to_num(np.array([[each.latitude, each.longitude] for each in languages], float))
    nearness = np.exp(-np.linalg.norm(place[source] - place[target], axis=1) / 30)
    score = (
        50 + rng.normal(0, 4, size)[source] + rng.normal(0, 8, size)[target] + rng.normal(0, 2, len(source))
    )
    score += 10 * (family[source] == family[target]) + 8 * nearness
    return pd.DataFrame({"source": labels[source], "target": labels[target], "score": score.round(2)})
