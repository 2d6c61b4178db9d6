"""Signs that a table which can be read does not mean what it seems to."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import counted, listed, quoted
from ..core.matrix import Matrix
from .cells import Cells
from .lexicon import Lexicon
from .questions import OpenQuestion
from .vocabulary import is_lower_better, is_metric, is_unnamed

_EXPERIMENTS = ("task", "model", "metric", "split", "state", "status")


def check_direction(metric: str, titles: Sequence[str]) -> None:
    if is_lower_better(metric) or (is_metric(metric) and not is_unnamed(metric)):
        return
    for title in titles:
        if is_lower_better(re.sub("(?<=[a-z])Rank", "", title)):  # LangRank is a name
            raise OpenQuestion(
                f"{quoted([title])} suggests that lower is better, but the scores have no name that says so. "
                f"Add {option('lower_is_better', True)} (with {option('transform', 'log')} for perplexities) "
                f"or {option('lower_is_better', False)}.",
                lower_is_better=True,
            )


def _within_a_language(matrix: Matrix) -> int:
    """The number of pairs whose ends differ at most in a region or a treebank."""
    codes = pd.Index([f"{one.glottocode or one.key} {one.script}" for one in matrix.languages]).factorize()[0]
    return int((codes[matrix.source] == codes[matrix.target]).sum())


def check_pairs(matrix: Matrix, lexicon: Lexicon) -> None:
    pairs = [x for x in matrix.labels if re.fullmatch("[a-z]{2}[-_][a-z]{2}", x) and not lexicon.is_named(x)]
    if pairs and 0 < len(matrix) == _within_a_language(matrix):
        raise InputError(
            f"every pair is a language with itself, since {quoted(pairs)} are read as regional forms. "
            "Write a pair as en->de, and a region in capitals, as in en-GB."
        )


def suspicions(cells: Cells, matrix: Matrix) -> Iterator[str]:
    cells = cells.measured
    for name, labels in cells.described(lambda name: name.lower() in _EXPERIMENTS):
        if 1 < len(labels.used) < min(7, max(3, len(cells.source.used))):  # no repeat would reveal these
            yield f"The pairs differ in {name!r} ({quoted(labels.used)}); {option('where')} picks one."
    if count := _within_a_language(matrix):
        yield f"Scored as transfer: {counted(count, 'pair')} between varieties of one language."
    fraction, large = (cells.values > 0) & (cells.values < 1), cells.values > 10
    if fraction.any() and large.any() and (fraction | large | np.isin(cells.values, (0, 1))).all():
        odd = np.unique(cells.row[min(fraction, large, key=np.count_nonzero)])
        yield f"Some scores look like fractions and some like percentages; check {cells.table.places(odd)}."
    if len(values := cells.values) > 5:
        values = np.log(np.maximum(values, 1e-300)) if matrix.info.transform == "log" else values
        few = len(values) // 50 + 1
        low, high = np.partition(values, [few, -few - 1])[[few, -few - 1]]
        # The fewer the scores, the less their range says about the next one.
        reach = (high - low) * (3 + 100 / len(values))
        if reach and len(far := np.flatnonzero((values < low - reach) | (values > high + reach))):
            named = [
                f"{cells.values[i]:g} for {cells.source.at(i)} -> {cells.target.at(i)} "
                f"({cells.table.place(cells.row[i])})"
                for i in far[:3].tolist()
            ]
            more = " and more" * (len(far) > 3)
            yield f"Far from the other scores, so check for a slip: {listed(named)}{more}."
