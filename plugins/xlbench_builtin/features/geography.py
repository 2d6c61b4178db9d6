"""Distances between languages on the globe and in the family tree."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

if TYPE_CHECKING:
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
