"""Which labels are languages, with the user's corrections."""

import re
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ..base.errors import InputError
from ..base.options import option
from ..languages import Language, pin, resolve_all, try_resolve
from .questions import OpenQuestion
from .text_grid import clean
from .vocabulary import summaries

LEAVE_OUT = "-"  # as in `--label multi=-`


def glossed_code(label: str) -> str | None:
    """The code of a label like `English (en)`, whose two parts name one language."""
    parts = re.fullmatch(r"(.+?) ?\((.+)\)", label)
    found = [try_resolve(part) for part in parts.groups()] if parts else []
    if found and found[0] and found[1] and found[0].key == found[1].key:
        return found[0].label if found[0].label[0].islower() else found[1].label
    return None


class Lexicon:
    """`fixes` map a label to a code; `pins` give a label's facts; `pattern` finds the label inside a cell.

    Without `unwrap`, an ending that could name a treebank, as in `de_wiki`, is part of the language.
    """

    def __init__(
        self,
        fixes: Mapping[str, str] | None = None,
        pins: Mapping[str, Mapping[str, Any]] | None = None,
        pattern: str | None = None,
        unwrap: bool = True,
    ) -> None:
        fixes = fixes or {}
        if not isinstance(fixes, Mapping) or not all(isinstance(x, str) for x in (*fixes, *fixes.values())):
            raise InputError(f"give labels and codes as text, as in {option('label', {'Tonga': 'toi'})}.")
        self.fixes = {clean(label): code.strip() for label, code in fixes.items()}
        self.pins = {clean(label): facts for label, facts in (pins or {}).items()}
        self.pattern, self.unwrap = pattern, unwrap
        self._any_case = {label.casefold(): label for label in self.fixes}
        self._found: dict[str, Language | None] = {}

    def label(self, cell: str) -> str:
        match = re.search(self.pattern, cell) if self.pattern else None
        return match[1] if match and match[1] else cell

    def find(self, cell: str) -> Language | None:
        if cell not in self._found:
            self._found[cell] = self._find(self.label(cell))
        return self._found[cell]

    def key(self, cell: str) -> str | None:
        return found.key if (found := self.find(cell)) else None

    def _find(self, label: str) -> Language | None:
        code = self._fix(label)
        if code == LEAVE_OUT or not (code or label in self.pins or re.match(r"\W?[^\W\d_]", label)):
            return None
        if label in self.pins:
            return pin(label, code, **self.pins[label])
        return resolve_all([label], {label: code})[0] if code else try_resolve(label)

    def is_named(self, label: str) -> bool:
        """Whether the user has said what the whole label is."""
        return label in self.pins or label.casefold() in self._any_case

    def _fix(self, label: str, beside: Collection[str] = ()) -> str | None:
        """A fix for `Ga` serves `ga` only if there is no `Ga` beside it."""
        meant = label if label in self.fixes else self._any_case.get(label.casefold())
        return self.fixes[meant] if meant and (meant == label or meant not in beside) else glossed_code(label)

    def left_out(self, labels: Sequence[str]) -> set[str]:
        """Those of an axis's labels that head a summary, or that the user has left out."""
        beside = set(labels)
        unwanted = {label for label in labels if self._fix(self.label(label), beside) == LEAVE_OUT}
        return unwanted | {label for label in summaries(labels) if not self._fix(label)} - self.pins.keys()

    def resolve(self, labels: Sequence[str]) -> dict[str, Language]:
        """Each label's language, or one error that lists all the unknown ones."""
        free = [label for label in labels if label not in self.pins]
        try:
            fixes = {label: code for label in free if (code := self._fix(label, free))}
            found = dict(zip(free, resolve_all(free, fixes), strict=True))
        except InputError as error:
            message = f"{error} {option('label', {'LABEL': LEAVE_OUT})} leaves a label out."
            unknown = [label for label in free if label not in fixes and not self.find(label)]
            raise OpenQuestion(message, label=dict.fromkeys(unknown[:20] or ["LABEL"], "CODE")) from None
        return found | {
            label: pinned for label in labels if label in self.pins and (pinned := self.find(label))
        }
