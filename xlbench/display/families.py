"""The order and colours of languages in a figure."""

from collections import Counter
from collections.abc import Sequence
from typing import Protocol

import numpy as np

from ..base.arrays import Ints
from ..languages import Language, try_resolve

# Dark enough for small text on white.
COLOURS: tuple[str, ...] = ("#0b69a8", "#c4500a", "#00795c", "#a8327f", "#7a5c00", "#5b3fb5", "#c01830")
COLOURS += ("#007f95", "#5a7d00", "#14295e", "#6b2f1a", "#d6487e")
OTHER, OTHER_COLOUR = "Other", "#555555"


class LanguageCells(Protocol):
    """A `Matrix` or `Pairs`: each cell's two ends are positions among the languages."""

    @property
    def languages(self) -> Sequence[Language]: ...
    @property
    def source(self) -> Ints: ...
    @property
    def target(self) -> Ints: ...


def groups_of(languages: Sequence[Language]) -> list[str]:
    """Each language's family. One that holds over a quarter of the languages is split into its branches."""
    sizes = Counter(language.family for language in languages)
    return [
        _branch(language) if sizes[language.family] > max(6, len(languages) / 4) else language.family or OTHER
        for language in languages
    ]


def _branch(language: Language) -> str:
    family = language.family or OTHER
    for glottocode in language.lineage[1:]:
        ancestor = try_resolve(glottocode)
        # Glottolog nests the usual branches in nodes such as "Classical Indo-European".
        if ancestor and family not in ancestor.name:
            return f"{family}: {ancestor.name}"
    return family


def family_axes(cells: LanguageCells) -> tuple[Ints, Ints]:
    """The sources and the targets of a heatmap: large families first, and relatives next to each other.

    A language that a matrix lists without a score is among them, so that its gaps show.
    """
    languages, groups = cells.languages, groups_of(cells.languages)
    sizes = Counter(language.family for language in languages if language.family)
    places = [
        (-sizes[each.family or ""], each.family or "", group, each.lineage, each.sort_key)
        for each, group in zip(languages, groups, strict=True)
    ]
    order = np.array(sorted(range(len(places)), key=places.__getitem__))
    sources, targets = (
        order[np.isin(order, end) | [languages[i].label in listed for i in order]]
        for end, listed in zip((cells.source, cells.target), getattr(cells, "listed", ((), ())), strict=True)
    )
    return sources, targets


def group_colours(groups: Sequence[str]) -> dict[str, str]:
    """A colour for each of the largest groups, in order of appearance; the rest count as `OTHER`."""
    sizes = Counter(group for group in groups if group != OTHER)
    largest = dict(sizes.most_common(len(COLOURS)))
    if len(sizes) > len(COLOURS):
        largest = {group: size for group, size in largest.items() if size > 1}
    colours = dict(zip((group for group in sizes if group in largest), COLOURS, strict=False))
    return colours if all(group in colours for group in groups) else colours | {OTHER: OTHER_COLOUR}
