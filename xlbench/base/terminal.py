"""Text and tables made to fit a terminal. Nothing is dropped, and a command still runs when it is pasted."""

import os
import re
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import TextIO

READABLE = 100  # the longest line of a paragraph
NARROWEST = 30
GAP = "  "
_COMMAND = re.compile(r" +(xlbench|pip|git|gh) [^ ]")
_SHELL_WORD = re.compile(r"""(?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|\S)+""")
# What a reader may copy stays on one line: `a command`, 'a quoted value', --an option.
_PHRASE = re.compile(r"""(?:--[a-z-]+ (?!-))?(?:`[^`]*`|'[^']*'|"[^"]*")?[^ ]* *""")
_WORD = re.compile(r"[^ ]* *")
_WORD_PART = re.compile(r".+?(?:[-_/,:=] *|$)")
_LETTER = re.compile(".")


def terminal_width(stream: TextIO) -> int | None:
    """COLUMNS if it is set, else the width of the terminal. None for a file or a pipe."""
    try:
        stated = os.environ.get("COLUMNS", "")
        columns = int(stated) if stated.isdecimal() else 0
        return max(NARROWEST, columns or os.get_terminal_size(stream.fileno()).columns or 80)
    except (OSError, ValueError, AttributeError):
        return None


def printable(text: str) -> str:
    """Without line breaks and terminal escapes."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def cells_in(text: str) -> int:
    """The columns that `text` takes: two for a Chinese character, none for an accent."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def fit(text: str, width: int | None) -> str:
    """Each line wrapped under its own indent. An indented command is continued with a backslash."""
    if width is None:
        return text
    return "\n".join(part for line in text.split("\n") for part in _fit_line(line, width))


def _fit_line(line: str, width: int) -> list[str]:
    if cells_in(line) <= width:
        return [line]
    text = line.lstrip(" ")
    indent = line.removesuffix(text)[: width // 3]
    if _COMMAND.match(line):
        # Windows' shells have no continuation in common.
        return [line] if os.name == "nt" else _continued(_SHELL_WORD.findall(text), width, indent)
    if indent and text.startswith("# "):  # a comment among commands
        indent, text = f"{indent}# ", text[2:]
    return [indent + part for part in wrap(text, width - len(indent))]


def wrap(text: str, width: int, *, break_words: bool = True) -> list[str]:
    lines = [""]
    kinds = (_PHRASE, _WORD, _WORD_PART, _LETTER) if break_words else (_PHRASE, _WORD)
    for piece in _pieces(text, width, kinds):
        if lines[-1].strip() and cells_in(lines[-1] + piece.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return [line.rstrip() for line in lines]


def _pieces(text: str, width: int, kinds: Sequence[re.Pattern[str]]) -> Iterator[str]:
    """The largest kind of piece that fits, or else the last kind."""
    if not kinds or cells_in(text.rstrip()) <= width:
        yield text
    else:
        for piece in kinds[0].findall(text):
            yield from _pieces(piece, width, kinds[1:])


def _continued(words: Sequence[str], width: int, indent: str) -> list[str]:
    lines, room = [indent + words[0]], width - 2
    for word in words[1:]:
        if cells_in(f"{lines[-1]} {word}") <= room:
            lines[-1] += f" {word}"
            continue
        lines[-1] += " \\"
        lines.append(indent + GAP)
        quote = ""
        for letter in re.findall(r"\\[^']|.", word):
            if cells_in(lines[-1] + letter) > room:  # the shell joins the halves of a word that has no indent
                lines[-1] += f"{quote}\\"
                lines.append(quote)
            lines[-1] += letter
            if letter in ("'", '"') and quote in ("", letter):
                quote = "" if quote else letter
    return lines


def align(
    rows: Sequence[Sequence[str]], right: Sequence[bool], width: int | None = None, keys: int | None = None
) -> list[str]:
    """A table whose first row is its header.

    If it is wider than `width`, text that all rows share is said once above it, and other text wraps in its
    cells. If that is not enough, it goes on in further panels, each of which repeats the first `keys`
    columns: by default, as many as it takes to tell the rows apart.
    """
    columns = list(zip(*rows, strict=True))
    full = [max(map(cells_in, set(column))) for column in columns]
    if width is None or _span(full) <= width:
        return _panel(rows, right, full)
    same = [
        i for i, column in enumerate(columns) if not right[i] and len(set(column[1:])) == 1 < len(rows) - 1
    ]
    if keys is None and 0 < len(same) < len(columns):
        shared = "; ".join(f"{rows[0][i]}: {rows[1][i]}" for i in same if rows[1][i])
        rest = [i for i in range(len(columns)) if i not in same]
        table = align([[row[i] for i in rest] for row in rows], [right[i] for i in rest], width)
        return [*wrap(shared, width), "", *table] if shared else table
    least = [_least(column, fixed, width) for column, fixed in zip(columns, right, strict=True)]
    keys = keys or next((n for n in (1, 2, 3) if len({tuple(row[:n]) for row in rows}) == len(rows)), 3)
    while keys and _span([*least[:keys], max(least[keys:], default=0)]) > width:
        keys -= 1
    panels = [list(range(keys))]
    for position in range(keys, len(columns)):
        if _span([least[i] for i in (*panels[-1], position)]) > width:
            panels.append(list(range(keys)))
        panels[-1].append(position)
    lines: list[str] = []
    for shown in panels:
        widths = {i: least[i] for i in shown}
        while _span(list(widths.values())) < width and (short := [i for i in shown if widths[i] < full[i]]):
            widths[min(short, key=widths.__getitem__)] += 1
        part = [[row[i] for i in shown] for row in rows]
        lines += ["", *_panel(part, [right[i] for i in shown], list(widths.values()))]
    return lines[1:]


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + len(GAP) * (len(widths) - 1)


def _least(column: Sequence[str], is_number: bool, width: int) -> int:
    """How narrow a column may get and still be read."""
    header, body = column[0], max(map(cells_in, set(column[1:])), default=0)
    heading = max((cells_in(part) for part in _WORD_PART.findall(header)), default=1)
    return min(max(heading, body), width if is_number else width * 3 // 10)


def _panel(rows: Sequence[Sequence[str]], right: Sequence[bool], widths: Sequence[int]) -> list[str]:
    def padded(cell: str, width: int, right: bool) -> list[str]:
        if (spare := width - cells_in(cell)) < 0:
            return [padded(part, width, right)[0] for part in wrap(cell, width)]
        return [" " * spare + cell if right else cell + " " * spare]

    return [
        GAP.join(part or " " * width for part, width in zip(line, widths, strict=True)).rstrip()
        for row in rows
        for line in zip_longest(*map(padded, row, widths, right))
    ]
