"""LaTeX tables pasted from a paper."""

import re
from collections.abc import Iterator

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_OPTION = r"(?:\[[^\]]*\])?"
_TABULAR = re.compile(
    rf"\\begin\{{(?:tabular[*xy]\}}\s*{_GROUP}|(?:tabular|longtable|tblr|array)\}}){_OPTION}\s*{_GROUP}"
    r"(.*?)(?:\\end\{(?:tabular|longtable|tblr|array)|\Z)",
    re.DOTALL,
)
_ROW_END = re.compile(rf"\\\\\*?{_OPTION}|\\tabularnewline")
_SPAN = re.compile(rf"\\multicolumn\s*\{{(\d{{1,4}})\}}\s*{_GROUP}")
_DEPTH = re.compile(rf"\\multirow{_OPTION}\s*\{{(\d+)\}}\s*(?:{_GROUP}|\*)")
_DIAGONAL = re.compile(rf"\\(?:diagbox|backslashbox|slashbox){_OPTION}\s*({_GROUP})\s*({_GROUP})")
_STYLE = re.compile(  # commands whose first argument is not content
    r"\\(?:(?:cell|row|text)?color|colorbox|rotatebox|c(?:midrule|line)|[hv]?phantom|[hv]space|cite[pt]?"
    rf"|footnote|tnote|textsuperscript|caption|label){_OPTION}(?:\([a-z]*\))?\s*{_GROUP}"
    rf"|\^(?:{_GROUP}|\\[a-z]+|.)"
)
_SYMBOLS = {"pm": "±", "textpm": "±", "textbackslash": "/", "backslash": "/", "setminus": "/"}
_SYMBOLS |= {"downarrow": "↓", "uparrow": "↑", "rightarrow": "→", "to": "→", "textminus": "-"}


def is_latex(text: str) -> bool:
    return (
        re.search(r"\\begin\{(tabular|longtable|tblr|array)|&.*\\\\\s*(\\\w+\s*)?$", text, re.M) is not None
    )


def latex_rows(text: str) -> Iterator[list[str]]:
    # A percent sign straight after a digit is a unit that its author forgot to escape.
    text = re.sub(r"(?<![\\\d])%.*", "", text)
    for body in _TABULAR.findall(text) or [text]:
        spanning: dict[int, tuple[int, str]] = {}
        for number, line in enumerate(_ROW_END.split(body)):
            row: list[str] = []
            for cell in re.split(r"(?<!\\)&", line):
                last, above = spanning.get(len(row), (-1, ""))
                if depth := _DEPTH.search(cell):
                    spanning[len(row)] = (number + int(depth[1]) - 1, _plain(cell))
                row.append(_plain(cell) or (above if number <= last else ""))
                if span := _SPAN.search(cell):
                    row += [""] * (int(span[1]) - 1)
            yield row


def _plain(cell: str) -> str:
    for markup in (_SPAN, _DEPTH, _STYLE):
        cell = markup.sub("", cell)
    cell = _DIAGONAL.sub(r"\1/\2", cell)
    cell = re.sub(rf"(?<=[\d}}$])_({_GROUP})", lambda m: f" ({m[1]})", cell)  # a spread, as a subscript
    cell = re.sub(rf"\\([a-zA-Z]+)(?:(?<=space){_OPTION})?", lambda m: _SYMBOLS.get(m[1], ""), cell)
    cell = re.sub(r"\\[,;:! ]|~", " ", cell)
    return re.sub(r"[{}$\\]", "", cell).strip()
