"""How alike languages are in script, descent and place."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Mask
from .identity import Language

EARTH_RADIUS_KM = 6371.0
CLOSE_DESCENT = 0.55
NEARBY_KM = 1500


def haversine_km(
    latitudes: ArrayLike | Sequence[float | None], longitudes: ArrayLike | Sequence[float | None]
) -> Floats:
    """Great-circle distances between all places, given in degrees. NaN where a place is unknown."""
    north, east = np.radians(np.asarray([latitudes, longitudes], dtype=float))
    haversine = np.sin((north[:, None] - north) / 2) ** 2
    haversine += np.outer(np.cos(north), np.cos(north)) * np.sin((east[:, None] - east) / 2) ** 2
    return np.asarray(2 * EARTH_RADIUS_KM * np.arcsin(np.sqrt(np.minimum(haversine, 1))))


def lineage_distance(paths: Sequence[Sequence[str] | None]) -> Floats:
    """1 - 2c / (a + b) between all paths, where a and b are their lengths and c that of their common prefix.

    A path runs from the top-level family down to the language itself. NaN where a path is empty or None.
    """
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


@dataclass(frozen=True, eq=False)
class Kinship:
    """Square tables over languages. A language with unknown facts is like no other."""

    same_script: Mask
    descent: Floats  # 1 - `lineage_distance`: 0 across families, 1 for one language
    km: Floats  # along a great circle; infinite if a place is unknown

    @classmethod
    def of(cls, languages: Sequence[Language]) -> "Kinship":
        script = pd.factorize(np.array([language.script_group for language in languages], object))[0]
        paths = [(*language.lineage, language.glottocode or language.key) for language in languages]
        km = haversine_km([x.latitude for x in languages], [x.longitude for x in languages])
        itself = np.eye(len(languages), dtype=bool)
        return cls(
            itself | ((script[:, None] == script) & (script >= 0)),
            1 - lineage_distance(paths),
            np.where(itself, 0, np.where(np.isnan(km), np.inf, km)),
        )

    def ties(self, one: int, other: int) -> str:
        """Their relation and whether they share a script, in words."""
        script = "same script" if self.same_script[one, other] else ""
        return ", ".join(filter(None, [self.relation(one, other), script]))

    def relation(self, one: int, other: int) -> str:
        descent = self.descent[one, other]
        return "close relative" if descent >= CLOSE_DESCENT else "same family" if descent > 0 else ""
