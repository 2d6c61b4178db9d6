"""Signs that a table which can be read does not mean what it seems to."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from ..base.errors import InputError
from ..base.options import option
from ..base.wording import counted, listed, quoted
from ..core.matrix import Matrix
from ..languages import Language
from ..languages.pitfalls import false_friends
from .cells import Cells
from .lexicon import LEAVE_OUT, Lexicon
from .questions import OpenQuestion, doubt
from .vocabulary import (
    SHARES,
    could_be_an_error,
    is_lower_better,
    is_metric,
    is_relative,
    is_unnamed,
    mentions,
)

_EXPERIMENTS = ("task", "model", "metric", "split", "state", "status")
_PLACEHOLDERS = (0, -1, -99, -100, -999, -9999)
# LangRank is a name, sheets are numbered, and a study of transfer is often about distances.
_NO_METRIC = re.compile(r"(?<=[a-z])Rank|^\d+|(?i:distance|regret|ece|(standard|std\.?) err(or)?)")


def check_direction(metric: str, titles: Sequence[str], remarks: Sequence[str]) -> None:
    """`remarks` are captions and footnotes, which speak of more than the scores."""

    def question(text: str) -> OpenQuestion:
        return OpenQuestion(
            f"{quoted([text])} suggests that lower is better, but the scores have no name that says so.",
            f"Add {option('lower_is_better', True)} (with {option('transform', 'log')} for perplexities) "
            f"or {option('lower_is_better', False)}.",
            lower_is_better=True,
        )

    if could_be_an_error(metric):
        doubt(question(metric))
    if is_lower_better(metric) or (is_metric(metric) and not is_unnamed(metric)):
        return
    for text in (*titles, *remarks):
        if is_lower_better(_NO_METRIC.sub("", text)):
            if text in titles:
                raise question(text)
            doubt(question(text))


def check_labels(languages: Mapping[str, Language], lexicon: Lexicon) -> None:
    if found := false_friends(languages, set(filter(lexicon.is_named, languages))):
        advice = (
            f"Say which with {option('label', {'LABEL': 'CODE'})}; "
            f"{option('label', {'LABEL': LEAVE_OUT})} leaves a label out."
        )
        doubt(OpenQuestion(" ".join(found.values()), advice, label=dict.fromkeys(found, "CODE")))


def check_placeholders(cells: Cells, metric: str) -> None:
    """An accuracy of -1 marks a run that failed, and so does -999 among positive scores of any kind."""
    is_share = mentions(metric, SHARES) and not is_relative(metric)
    negative = cells.values < 0
    found = set(cells.values[negative].tolist())
    if found and found <= set(_PLACEHOLDERS) and (is_share or max(found) <= -999):
        where = cells.places(negative)
        doubt(InputError(f"{min(found):g} on {where} looks like a run that failed. Leave its cell empty."))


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
    yield from _two_scales(cells)
    if len(cells.values) > 5:
        yield from _possible_placeholder(cells)
        yield from _far_scores(cells, logged=matrix.info.transform == "log")


def _two_scales(cells: Cells) -> Iterator[str]:
    fraction, large = (cells.values > 0) & (cells.values < 1), cells.values > 10
    if fraction.any() and large.any() and (fraction | large | np.isin(cells.values, (0, 1))).all():
        odd = cells.places(min(fraction, large, key=np.count_nonzero))
        yield f"Some scores look like fractions and some like percentages; check {odd}."


def _possible_placeholder(cells: Cells) -> Iterator[str]:
    if (lowest := cells.values.min()) in _PLACEHOLDERS:
        rest = cells.values[cells.values > lowest]
        if len(rest) > 3 and rest.min() - lowest > 2 * rest.std() > 0:
            where = cells.places(cells.values == lowest)
            yield f"Took {lowest:g} on {where} as a score. If it marks a missing run, empty its cell."


def _far_scores(cells: Cells, logged: bool) -> Iterator[str]:
    values = np.log(np.maximum(cells.values, 1e-300)) if logged else cells.values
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
