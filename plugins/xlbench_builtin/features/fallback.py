"""Which entry of a database stands for a language."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from xlbench import Language, language_level, relatives


def best_attested(candidates: Iterable[str | None], counts: Mapping[str, int]) -> str | None:
    """The first candidate in `counts` with at least half as many values as the richest of them.

    So a language keeps its own entry unless a relative's is more than twice as full.
    """
    present = [code for code in candidates if code is not None and code in counts]
    richest = max((counts[code] for code in present), default=0)
    return next((code for code in present if 2 * counts[code] >= richest), None)


def glottocode_entries(languages: Sequence[Language], counts: Mapping[str, int]) -> list[str | None]:
    """Each language's entry, among Glottocodes with their numbers of values."""
    # Databases file some languages under a dialect, as WALS does Indonesian.
    lects = defaultdict(list)
    for code in sorted(counts, key=lambda code: (-counts[code], code)):
        lects[language_level(code) or code].append(code)

    def candidates(language: Language) -> Iterable[str | None]:
        yield language.glottocode
        if language.fallbacks:
            for relative in (language, *relatives(language)):
                if relative.glottocode:
                    level = language_level(relative.glottocode) or relative.glottocode
                    yield from (relative.glottocode, level, *lects.get(level, ()))

    return [best_attested(candidates(language), counts) for language in languages]
