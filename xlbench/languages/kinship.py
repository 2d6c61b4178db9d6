"""How alike languages are, by the language table alone: script, descent and place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..base.arrays import Floats, Mask
from . import Language

EARTH_RADIUS_KM = 6371.0
CLOSE_DESCENT = 0.55
NEARBY_KM = 1500


@dataclass(frozen=True, eq=False)
class Kinship:
    """Square tables over languages. A language with unknown facts is like no other."""

    same_script: Mask
    descent: Floats  # the cosine of two sets of ancestors: 0 across families, 1 for one language
    km: Floats  # in a straight line; infinite if a place is unknown

    @classmethod
    def of(cls, languages: Sequence[Language]) -> "Kinship":
        script = pd.factorize(np.array([language.script_group for language in languages], object))[0]
        paths = [(*language.lineage, language.glottocode or language.key) for language in languages]
        nodes, distinct = pd.factorize(np.array([node for path in paths for node in path], object))
        ancestry = np.zeros((len(paths), len(distinct)), np.float32)
        ancestry[np.repeat(np.arange(len(paths)), list(map(len, paths))), nodes] = 1
        shared = (ancestry @ ancestry.T).astype(float)
        north, east = np.radians(np.array([(x.latitude, x.longitude) for x in languages], float)).T
        places = np.column_stack([np.cos(north) * np.cos(east), np.cos(north) * np.sin(east), np.sin(north)])
        km = EARTH_RADIUS_KM * np.sqrt(np.maximum(2 - 2 * places @ places.T, 0))
        itself = np.eye(len(languages), dtype=bool)
        return cls(
            itself | ((script[:, None] == script) & (script >= 0)),
            shared / np.sqrt(np.outer(shared.diagonal(), shared.diagonal())),
            np.where(itself, 0, np.where(np.isnan(km), np.inf, km)),
        )

    def relation(self, one: int, other: int) -> str:
        descent = self.descent[one, other]
        return "close relative" if descent >= CLOSE_DESCENT else "same family" if descent > 0 else ""
