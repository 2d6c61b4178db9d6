"""Citations as BibTeX. An entry holds what its citation says and no more."""

import re
from collections.abc import Iterable, Iterator
from importlib.metadata import metadata
from itertools import count

from anyascii import anyascii

from ..base.terminal import printable, wrap
from .tables import escape_latex

WIDTH = 78
HEADING = (
    "% These have the names, titles and venues that xlbench was given. Most lack\n"
    "% first names and pages: complete them before you publish.\n"
)
_NAME = r"(?:[^\W\d_]|['’-])+(?: (?!and |et al)(?:[^\W\d_]|['’-])+){0,3}"
_WORK = re.compile(
    rf"(?:see |[a-z]+ (?:by|from) )?(?P<authors>{_NAME}(?: et al\.|(?:, {_NAME})* and {_NAME})?)"
    r" (?P<year>(?:19|20)\d\d)(?:, (?P<title>.+?))??(?: \((?P<venue>[^()]+)\)(?:, [^()]+)?)?"
)
_BIBTEX = re.compile(r"(?P<start>@\w+\s*\{\s*)(?P<key>[^,\s]+)(?=\s*,)")
Fields = dict[str, str]
Citation = tuple[str, str]  # a thing's name, and its citation


def bibliography(citations: Iterable[Citation]) -> str:
    return "\n".join([HEADING, own_entry(), *entries(citations)])


def own_entry() -> str:
    about = metadata("xlbench")
    fields = {"title": f"xlbench: {about['Summary']}", "note": f"Version {about['Version']}"}
    return _entry("xlbench", fields, ())


def entries(citations: Iterable[Citation]) -> list[str]:
    """Each work once, under a key of its own."""
    works: dict[str, tuple[Fields | str, list[str]]] = {}
    for name, citation in citations:
        for stem, work in _works(name, citation.strip()):
            keys = (stem + (f"-{number}" if number > 1 else "") for number in count(1 + (stem == "xlbench")))
            key = next(key for key in keys if key not in works or works[key][0] == work)
            works.setdefault(key, (work, []))[1].append(name)
    return [_entry(key, work, names) for key, (work, names) in works.items()]


def _works(name: str, citation: str) -> Iterator[tuple[str, Fields | str]]:
    """A stem for its key, and its fields; or BibTeX that a plugin wrote itself."""
    # A brace left open would swallow the entries after it.
    if (written := _BIBTEX.match(citation)) and citation.count("{") == citation.count("}"):
        yield written["key"], citation
        return
    parts = re.split(r"; (?![^()]*\))", printable(citation))
    matches = list(map(_WORK.fullmatch, parts))
    if unread := "; ".join(part for part, match in zip(parts, matches, strict=True) if not match):
        yield _slug(unread, 3) or _slug(name, 3) or "work", {"howpublished": unread}
    for match in filter(None, matches):
        first = re.split(", | and | et al", match["authors"])[0]
        fields = {"author": match["authors"], "title": match["title"], "year": match["year"]}
        fields["howpublished"] = match["venue"]
        yield _slug(first, 4) + match["year"], {field: text for field, text in fields.items() if text}


def _slug(text: str, words: int) -> str:
    return "".join(re.findall(r"[a-z0-9]+", anyascii(text).lower())[:words])[:40]


def _entry(key: str, work: Fields | str, names: Iterable[str]) -> str:
    # BibTeX knows no comments: an at sign starts an entry anywhere.
    users = printable(", ".join(dict.fromkeys(names))).replace("@", " at ")
    lines = [f"% {line}" for line in wrap(f"For {users}", WIDTH - 2) if users]
    if isinstance(work, str):
        return "\n".join([*lines, _BIBTEX.sub(lambda found: found["start"] + key, work, count=1), ""])
    lines.append(f"@misc{{{key},")
    for field, text in (work if "author" in work else {"key": key, **work}).items():
        value = _authors(text) if field == "author" else _escaped(text)
        line = f"{field} = {{{f'{{{value}}}' if field == 'title' else value}}},"
        first, *rest = _between_words(line)
        lines += [f"  {first}", *(f"    {part}" for part in rest)]
    return "\n".join([*lines, "}", ""])


def _between_words(line: str) -> list[str]:
    return [part.strip() for part in re.findall(rf".{{1,{WIDTH - 4}}}(?: |$)|\S+ ?", line)]


def _authors(text: str) -> str:
    """Braces keep "de Vries" one surname."""
    names = [f"{{{_escaped(name)}}}" for name in re.split(", | and ", text.removesuffix(" et al."))]
    return " and ".join(names + ["others"] * text.endswith(" et al."))


def _escaped(text: str) -> str:
    """BibTeX counts a brace even after a backslash."""
    braces = {"{": r"\textbraceleft{}", "}": r"\textbraceright{}"}
    return "".join(braces.get(part) or escape_latex(part) for part in re.split("([{}])", text))
