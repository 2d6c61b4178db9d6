"""Labels that resolve, but perhaps not to what was meant."""

from collections.abc import Container, Iterable, Iterator, Mapping

from .facts import usual_language
from .identity import Language
from .labels import as_code, tidy
from .languoids import by_code, fold_name, table

_LARGE = 100_000  # Wikipedia articles
_ABBREVIATIONS = {"ave", "avr", "dim", "med", "moy", "sem", "tot", "var"}  # beside the ordinary words
_CAPITALS = {"NA", "ID", "NO", "SE", "BS"}
# Names that resolve to one language, and that WALS (Dryer and Haspelmath, 2013) uses for another.
_IN_WALS = {
    "aka": "axk", "arabic bahrain": "abv", "awa": "awb", "basari": "bsc", "bubi": "bvb", "ik": "ikx",
    "ika": "arh", "jivaro": "jiv", "karanga": "sna", "kele": "sbc", "konda": "kfc", "kwami": "ksq",
    "lame": "lme", "londo": "bdu", "magi": "mgu", "mara": "mec", "mun": "mji", "nahali": "nll", "pare": "asa",
    "piro": "pib", "remo": "bfw", "shiriana": "shb", "sila": "dau", "so": "teu", "wagawaga": "wkw",
}  # fmt: skip


def label_notes(labels: Iterable[str], overrides: Container[str] = ()) -> list[str]:
    """What a user should know about these labels, which stand together. Those in `overrides` are settled."""
    texts = {label: tidy(label) for label in labels}
    free = [label for label in texts if label not in overrides]
    retired = [said for label in free if as_code(texts[label]) and (said := retirement(texts[label]))]
    return [*retired, *_country_notes(texts, free)]


def false_friends(languages: Mapping[str, Language], settled: Container[str] = ()) -> dict[str, str]:
    """The labels that may well mean something else, judging by the others, each with the reason."""
    found = {}
    rare = {label for label, language in languages.items() if _is_rare_code(label, language)}
    wordlike = {x for x in rare if x.lower() in _ABBREVIATIONS or x.lower() in table("ordinary")}
    among_rare = 4 * len(rare - wordlike) >= len(languages)
    among_lower_case = 2 * sum(map(str.islower, languages)) > len(languages)
    among_names = 2 * sum(len(label) > 3 for label in languages) >= len(languages)
    for label, language in languages.items():
        meant = f"{label!r} can mean {language.key} ({language.name})"
        if (label in wordlike and not among_rare) or (label in _CAPITALS and among_lower_case):
            found[label] = f"{meant}, or be no language."
        elif (code := _IN_WALS.get(fold_name(label))) and (label[3:] or (among_names and label.istitle())):
            found[label] = f"{meant} or, as in WALS, {code} ({by_code(code).name})."
    return {label: reason for label, reason in found.items() if label not in settled}


def _is_rare_code(label: str, language: Language) -> bool:
    code = label.lower()
    if code != language.key or code == language.name.lower() or code not in table("codes"):
        return False
    return not (language.wikipedia or by_code(code).treebank or (language.speakers or 0) > 1_000_000)


def retirement(label: str) -> str | None:
    """What became of the label's code, if it is no longer one."""
    code = label.replace("_", "-").split("-")[0]
    if code.istitle():  # a name, such as Gio
        return None
    heirs = [usual_language(id) for id in table("successors").get(code.lower(), "").split()]
    if len(heirs) > 1:
        return f"{code!r} is a retired code. It was split into {named(heirs, ', ')}."
    return f"{code!r} is a retired code. Its successor is {named(heirs, '')}." if heirs else None


def country_language(label: str) -> Language | None:
    """The main language of the country with this code."""
    return usual_language(main) if (main := table("countries").get(label.lower())) else None


def named(languages: Iterable[Language], separator: str) -> str:
    return separator.join(f"{language.label} ({language.name})" for language in languages)


def by_short_code(language: Language) -> str:
    """As in `uk (Ukrainian)`, for someone who writes two-letter codes."""
    edition = as_code(language.wikipedia) if language.wikipedia else None
    same = edition and edition.language.key == language.key
    return f"{language.wikipedia if same else language.label} ({language.name})"


def _country_notes(texts: dict[str, str], free: list[str]) -> Iterator[str]:
    """`kr` is Kanuri. Beside `jp`, or among large languages only, Korean is the likelier meaning."""
    read = {label: code.language for label, text in texts.items() if (code := as_code(text))}
    countries = {label: main for label, text in texts.items() if (main := country_language(text))}
    present = {language.key for language in read.values()}
    odds = {
        label: _articles(countries[label]) / _articles(read[label])
        for label in free
        if label in read and label in countries and countries[label].key not in present
    }
    beside_a_country = any(label not in read for label in countries)
    among_large = len(read) == len(texts) and all(
        _articles(language) > _LARGE or odds.get(label, 0) > 30 for label, language in read.items()
    )
    for label, ratio in odds.items():
        if (beside_a_country and ratio > 3) or (among_large and ratio > 30):
            yield (
                f"{label!r} is read as {read[label].name}. If it stands for the country, "
                f"its language is {by_short_code(countries[label])}."
            )


def _articles(language: Language) -> int:
    return max(language.wikipedia_articles or 0, 1_000)
