"""What is known of a language without looking at its grammar or its text."""

import math
from collections.abc import Sequence

import numpy as np
import pandas as pd

import xlbench
from xlbench import Features, Floats, Language, haversine_km, lineage_distance

from .regions import regions


class Metadata(xlbench.FeatureProvider):
    """Script, family, lineage, place, Wikipedia size and speakers."""

    name = "metadata"
    citation = "Glottolog, LinguaMeta, GlotScript, Wikidata and Wikipedia, as compiled by qwanqwa 1.2.1"

    def fingerprint(self) -> object:
        return xlbench.language_table_source()

    def compute(self, languages: Sequence[Language]) -> Features:
        def numbers(fact: str) -> Floats:
            return np.array([getattr(language, fact) for language in languages], dtype=float)

        scripts = [language.script_group for language in languages]
        families = [language.family for language in languages]
        latitudes, longitudes = numbers("latitude"), numbers("longitude")
        log_wikipedia = np.log1p(numbers("wikipedia_articles"))
        # k-means depends on the order of its points, and features must not depend on that of the languages.
        order = np.array(sorted(range(len(languages)), key=lambda i: languages[i].sort_key), dtype=int)
        region = regions(latitudes[order], longitudes[order])[order.argsort()]
        paths = [(*one.lineage, one.glottocode) if one.glottocode else None for one in languages]
        table = {
            "script": pd.Series(scripts, dtype=object),
            "family": pd.Series(families, dtype=object),
            "latitude": latitudes,
            "longitude": longitudes,
            "log_wikipedia": log_wikipedia,
            "log_speakers": np.log1p(numbers("speakers")),
            "region": pd.Series(_as_categories(region), dtype=object),
            "size_bin": pd.Series(_as_categories(_quartiles_below(log_wikipedia)), dtype=object),
        }
        frame = pd.DataFrame(table)
        return Features(
            languages=frame.where(frame.notna(), np.nan),
            pairs={
                "script_differs": _differs(scripts),
                "family_differs": _differs(families),
                "lineage_distance": lineage_distance(paths),
                "geo_km": haversine_km(latitudes, longitudes),
            },
            extras=("region", "size_bin"),
            sources=[xlbench.language_table_source()],
        )


def _differs(values: Sequence[str | None]) -> Floats:
    numbering = {value: number for number, value in enumerate(values) if value is not None}
    codes = np.array([np.nan if value is None else numbering[value] for value in values], dtype=float)
    return np.asarray(np.minimum(np.abs(codes[:, None] - codes), 1))


def _quartiles_below(sizes: Floats) -> Floats:
    if np.isnan(sizes).all():
        return sizes
    return np.where(np.isnan(sizes), np.nan, np.searchsorted(np.nanpercentile(sizes, [25, 50, 75]), sizes))


def _as_categories(numbers: Floats) -> list[str | None]:
    return [None if math.isnan(number) else str(int(number)) for number in numbers]
