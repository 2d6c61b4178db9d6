"""Numbers as people write them: `66,9`, `66.9 %`, `66.9 ± 1.7`, `**66.9** (1.7)`, and dashes for gaps."""

import re
import unicodedata
from collections.abc import Callable, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ..base.arrays import Floats, Mask
from ..base.errors import InputError
from ..base.wording import SHOWN, problems
from .text_grid import TEXT, TextArray

_NOTHING = (
    r"[-–—―_./\\?x×✗·]*|-?nan|n[./]?[ad]\.?|<na>|null|none|missing|tbd|todo"
    r"|#(n/a|div/0!|value!|ref!|num!|name\?|null!)"
)
_GAP = rf"(?i:(?:{_NOTHING})(?: ?(?:±|\+/-) ?(?:{_NOTHING})| ?\(nan\))?)"
_PLAIN = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
NUMERIC = re.compile(r"^(?:[-+−–$'(_*` ]|<[a-z]+>)*[.,]?\d[\d.,]*(?:[eE][-+]?\d+)?(?:[^\w:/-]|_*$)")
_SPREAD = r"(±|\+/?-)\s*([0-9.,]+([eE][-+]?[0-9]+)?|(?i:nan))"  # one run has no spread
_REWRITES = (
    (r"</?[a-zA-Z]+>|[*`$%†‡↑↓\x00\x{200b}]|^['_]+|_+$", ""),
    (r"^[−–‐‑]\s*([0-9.,])", r"-\1"),
    (rf"([0-9])\s*({_SPREAD}|[(\[]\s*(±|\+/?-|s\.?[de]\.?|std)?([-+−–0-9.,;= ]+|nan)[)\]])\s*$", r"\1"),
    (r"([0-9])[ '’]([0-9]{3})\b", r"\1\2"),
)
_COMMA_GROUPS = r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]*)?"
_POINT_GROUPS = r"[-+]?[1-9][0-9]{0,2}(\.[0-9]{3})+(,[0-9]*)?"
_DECIMAL_COMMA = r"[-+]?[0-9]*,[0-9]+([eE][-+]?[0-9]+)?"


def is_gap(cell: str) -> bool:
    return re.fullmatch(_GAP, cell) is not None


def looks_numeric(cell: str) -> bool:
    return NUMERIC.match(cell) is not None


def is_text(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if not is_gap(cell)]
    return 2 * sum(map(looks_numeric, filled)) < len(filled)


def parse_numbers(cells: TextArray, place: Callable[[int], str], ignorable: Mask | None = None) -> Floats:
    """The number in each cell, NaN for a gap. `place` names a cell's position in errors."""

    def refuse(bad: Mask, fault: str, remedy: str) -> None:
        if (positions := np.flatnonzero(bad)).size:
            lines = [f"{place(i)}: {cells[i].as_py()[:60]!r} {fault}." for i in positions[:SHOWN].tolist()]
            raise problems(lines, len(positions), remedy)

    plain = _matches(cells, _PLAIN)
    if ignorable is not None:
        cells = pc.if_else(ignorable & ~plain, pa.scalar("", TEXT), cells)
    if _matches(cells.filter(~plain), _GAP).all():
        values = _floats(cells, plain)
    else:  # each different cell is worked on once
        encoded = cells.dictionary_encode()
        text, codes = encoded.dictionary, encoded.indices.to_numpy()
        percent = np.asarray(pc.match_substring(text, "%"))
        odd = ~_matches(text, f"{_PLAIN}|{_GAP}")
        text, unclear = _with_decimal_points(pc.replace_with_mask(text, odd, _undecorated(text.filter(odd))))
        remedy = "Write numbers as 1234 or 1.234, without commas."
        refuse(unclear[codes], "could have decimals or thousands", remedy)
        remedy = "Write a number such as -12.5, or leave the cell empty for a gap."
        refuse(~_matches(text, f"{_PLAIN}|{_GAP}")[codes], "is not a number", remedy)
        values = _floats(text, _matches(text, _PLAIN))[codes]
        if percent.any():
            _check_one_scale(values, percent[codes], place)
    refuse(np.isinf(values), "is too large", "Leave the cell empty for a gap.")
    return values


def _matches(cells: TextArray, pattern: str) -> Mask:
    return np.asarray(pc.match_substring_regex(cells, f"^(?:{pattern})$"))


def _floats(cells: TextArray, plain: Mask) -> Floats:
    values = np.full(len(cells), np.nan)
    values[plain] = cells.filter(plain).cast(pa.float64()).to_numpy()
    return values


def _undecorated(text: TextArray) -> TextArray:
    if (unusual := ~_matches(text, r"[ -~±−–—]*")).any():
        # Superscripts are footnote marks, which NFKC would turn into further digits.
        odd = (re.sub("[⁰¹²³⁴-⁹ᵃ-ᶜ]", "", cell) for cell in text.filter(unusual).to_pylist())
        usual = pa.array([unicodedata.normalize("NFKC", cell) for cell in odd], TEXT)
        text = pc.replace_with_mask(text, pa.array(unusual), usual)
    prefixes = (re.match(r"[^\W\d][\w ]*[:=]\s*", cell) for cell in text[:100].to_pylist())
    if prefix := next(filter(None, prefixes), None):  # `f1: 71.2`; another prefix is refused
        text = pc.replace_substring(text, prefix[0], "", max_replacements=1)
    for pattern, replacement in _REWRITES:
        text = pc.replace_substring_regex(text, pattern, replacement)
    return pc.utf8_trim_whitespace(text)


def _with_decimal_points(text: TextArray) -> tuple[TextArray, Mask]:
    """Plain numbers, and the cells like `1,234` whose meaning the other cells do not settle."""
    if not pc.any(pc.match_substring(text, ",")).as_py():
        return text, np.zeros(len(text), bool)
    as_english = _matches(text, f"{_PLAIN}|{_COMMA_GROUPS}")
    as_european = _matches(text, f"[-+]?[0-9]+|{_DECIMAL_COMMA}|{_POINT_GROUPS}")
    english, european = (as_english & ~as_european).any(), (as_european & ~as_english).any()
    either = as_english & as_european & ~_matches(text, "[-+]?[0-9]+")
    # Among decimal commas, a lone 1.234 is as likely a number typed the other way as a thousand.
    unclear = either & (english == european or (european & _matches(text, _PLAIN)))
    without_groups = pc.replace_substring(text, ",", "")
    converted = pc.replace_substring(pc.replace_substring(text, ".", ""), ",", ".")
    text = pc.if_else(as_english, without_groups, text)
    return pc.if_else(as_european & (~as_english | european), converted, text), unclear


def _check_one_scale(values: Floats, percent: Mask, place: Callable[[int], str]) -> None:
    bare = ~percent & (np.abs(values) > 0)
    if bare.any() and np.abs(values[bare]).max() <= 1 and (np.abs(values[percent]) > 1).any():
        raise InputError(
            f"{place(int(percent.argmax()))} is a percentage, but {place(int(bare.argmax()))} looks like a "
            "fraction. Write all scores on one scale."
        )
