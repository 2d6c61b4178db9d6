"""Regions of the globe, by k-means on the places of languages."""

import math

import numpy as np

from xlbench import Floats


def regions(
    latitudes: Floats, longitudes: Floats, count: int = 6, starts: int = 10, seed: int = 42
) -> Floats:
    """The number of each place's k-means cluster on raw degrees. NaN where a place is unknown.

    It draws as scikit-learn's `KMeans` does, which takes a second to import, and so numbers regions alike.
    """
    places = np.column_stack([latitudes, longitudes])
    known = np.isfinite(places).all(axis=1)
    numbers = np.full(len(places), np.nan)
    if count := min(count, len(np.unique(places[known], axis=0))):
        rng = np.random.RandomState(seed)
        trials = [_settle(places[known], _spread_centres(places[known], count, rng)) for _ in range(starts)]
        numbers[known] = min(trials, key=lambda squares: round(squares.min(axis=0).sum(), 6)).argmin(axis=0)
    return numbers


def _squared_distances(centres: Floats, places: Floats) -> Floats:
    squares: Floats = (centres[:, :1] - places[:, 0]) ** 2 + (centres[:, 1:] - places[:, 1]) ** 2
    return squares


def _spread_centres(places: Floats, count: int, rng: np.random.RandomState) -> Floats:
    """Greedy k-means++: each centre is the best of a few places drawn far from the centres so far."""
    chosen = [int(rng.uniform() * len(places))]
    nearest = _squared_distances(places[chosen], places)[0]
    for _ in range(count - 1):
        running = nearest.cumsum()
        drawn = running.searchsorted(rng.uniform(size=2 + int(math.log(count))) * running[-1])
        options = _squared_distances(places[drawn], places).clip(max=nearest)
        best = options.sum(axis=1).argmin()
        chosen.append(drawn[best])
        nearest = options[best]
    return places[chosen]


def _settle(places: Floats, centres: Floats) -> Floats:
    """Lloyd's iterations; the squared distances from the final centres to the places."""
    for _ in range(300):
        squares = _squared_distances(centres, places)
        belongs = squares.argmin(axis=0) == np.arange(len(centres))[:, None]
        sizes = belongs.sum(axis=1, keepdims=True)
        moved = np.where(sizes > 0, belongs @ places / sizes.clip(min=1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return squares
