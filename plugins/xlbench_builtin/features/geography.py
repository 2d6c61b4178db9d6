"""Distances between languages on the globe and in the family tree."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from numpy.random import RandomState
    from numpy.typing import ArrayLike

    from xlbench import Floats

EARTH_RADIUS_KM = 6371.0


def haversine_km(
    latitudes: ArrayLike | Sequence[float | None], longitudes: ArrayLike | Sequence[float | None]
) -> Floats:
    """Great-circle distances between all places, given in degrees. NaN where a place is unknown."""
    import numpy as np

    north, east = np.radians(np.asarray([latitudes, longitudes], dtype=float))
    haversine = np.sin((north[:, None] - north) / 2) ** 2
    haversine += np.outer(np.cos(north), np.cos(north)) * np.sin((east[:, None] - east) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def lineage_distance(paths: Sequence[Sequence[str] | None]) -> Floats:
    """1 - 2c / (a + b) between all paths, where a and b are their lengths and c that of their common prefix.

    A path runs from the top-level family down to the language itself. NaN where a path is empty or None.
    """
    import numpy as np

    below: dict[tuple[str, ...], list[int]] = defaultdict(list)
    for position, path in enumerate(paths):
        prefix: tuple[str, ...] = ()
        for node in path or ():
            prefix += (node,)
            below[prefix].append(position)
    lengths = np.array([len(path) if path else np.nan for path in paths], dtype=float)
    common = np.zeros((len(paths), len(paths)))
    for positions in below.values():
        if len(positions) > 1:
            common[np.ix_(positions, positions)] += 1
    np.fill_diagonal(common, lengths)
    return np.asarray(1 - 2 * common / (lengths[:, None] + lengths))


def regions(
    latitudes: Floats, longitudes: Floats, count: int = 6, starts: int = 10, seed: int = 42
) -> Floats:
    """The number of each place's k-means cluster on raw degrees. NaN where a place is unknown.

    It draws as scikit-learn's `KMeans` does, which takes a second to import, and so numbers regions alike.
    """
    import numpy as np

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


def _spread_centres(places: Floats, count: int, rng: RandomState) -> Floats:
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
    import numpy as np

    for _ in range(300):
        squares = _squared_distances(centres, places)
        belongs = squares.argmin(axis=0) == np.arange(len(centres))[:, None]
        sizes = belongs.sum(axis=1, keepdims=True)
        moved = np.where(sizes > 0, belongs @ places / sizes.clip(min=1), centres)
        if np.array_equal(moved, centres):
            break
        centres = moved
    return squares
