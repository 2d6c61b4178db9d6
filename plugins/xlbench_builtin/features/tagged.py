"""Finding languages in tables whose labels are a code and a script, such as `eng_Latn`."""

from collections.abc import Iterable, Sequence
from functools import cache

from xlbench import Language, corpus_codes, try_resolve

_TAGGED_AS = {"Aran": "Arab", "Hans": "Hani", "Hant": "Hani", "Kore": "Hang"}


@cache  # a table has thousands of tags, and every matrix of a suite searches it
def _indexed(tags: tuple[str, ...]) -> list[dict[tuple[str, str | None], str]]:
    """The tags by their own code, then by their language's other codes; each with its script and without."""
    by_code: dict[tuple[str, str | None], str] = {}
    by_alias: dict[tuple[str, str | None], str] = {}
    for tag in tags:
        code, written = tag.split("_")
        tagged = try_resolve(code)
        for script in (written, None):
            by_code.setdefault((code, script), tag)
            for alias in corpus_codes(tagged) if tagged else ():
                by_alias.setdefault((alias, script), tag)
    return [by_code, by_alias]


def find_tags(languages: Sequence[Language], tags: Iterable[str]) -> list[str | None]:
    """Each language's own tag, under any of its codes. Another script or a neighbour will not do."""
    indexes = _indexed(tuple(tags))

    def find(language: Language) -> str | None:
        script = _TAGGED_AS.get(language.script or "", language.script)
        keys = [(code, script) for code in corpus_codes(language)]
        return next((index[key] for index in indexes for key in keys if key in index), None)

    return [find(language) for language in languages]
