"""What xlbench's own tables say about their scores, in columns that survive a spreadsheet."""

from dataclasses import replace

import numpy as np

from ..base.errors import InputError
from .cells import Cells
from .questions import which_value
from .read_options import Options
from .text_grid import unguarded
from .vocabulary import is_unnamed

RANKER_VALUES = "predicted order"
# Spreadsheets save TRUE and FALSE in the language of their menus.
_TRUE = "1 1.0 true t yes y wahr vrai verdadero verdadeiro vero waar sant sand sann tosi prawda pravda igaz"
_TRUE += " doğru истина істина"
_FALSE = "0 0.0 false f no n falsch faux falso onwaar falskt falsk usann epätosi fałsz nepravda hamis yanliş"
_FALSE += " yanlış ложь хибність"


def as_stated(cells: Cells, options: Options, metric: str) -> tuple[Cells, Options, str]:
    """With the metric, direction and transform that the table states, and its predictions as gaps."""
    table = cells.table
    spare = {table.names[column].lower(): column for column in cells.spare}

    def stated(name: str) -> str:
        found = sorted(filter(None, table.labels(spare[name]).folded().used)) if name in spare else []
        if len(found) > 1:
            raise which_value("its rows", {name: found})
        return unguarded("".join(found))

    if "measured" in spare:
        cells = _measured_only(cells, spare["measured"], from_fill={"low", "high"} <= spare.keys())
    if metric.lower() == "rank" and "reason" in spare:
        note = "It is a plan, so no pair is measured yet. Add a column called 'score'."
        cells, metric = replace(cells, values=cells.values * np.nan).noting(note), "score"
    if metric.lower() == "predicted" and stated("ranks_only").lower() in _TRUE.split():
        return cells, options, RANKER_VALUES  # higher is better, whatever the matrix's own scores are
    better = stated("better").lower() if {"better", "scale"} <= spare.keys() else ""
    # A column that the user has added under another metric's name speaks for itself.
    if better and (is_unnamed(metric) or metric.lower() in ("predicted", stated("metric").lower())):
        if better not in ("higher", "lower") or (scale := stated("scale").lower()) not in ("linear", "log"):
            raise InputError("its column 'better' must say higher or lower, and 'scale' linear or log.")
        lower = better == "lower" if options.lower_is_better is None else options.lower_is_better
        transform = options.transform or scale.replace("linear", "none")
        options = replace(options, lower_is_better=lower, transform=transform)
        metric = stated("metric") or metric
    return cells, options, metric


def _measured_only(cells: Cells, column: int, from_fill: bool) -> Cells:
    table = cells.table
    flags = table.labels(column)
    true, false = (
        flags.among({flag for flag in flags.distinct if flag.lower() in words.split()})
        for words in (_TRUE, _FALSE)
    )
    unknown = ~(true | false | flags.among({""}))
    if from_fill:
        table.refuse(unknown, "has neither true nor false under 'measured'", "Write 1 or 0.")
    if not false.any() or (unknown.any() and table.holds_numbers(column)):
        return cells
    note = f"Took {false[cells.row].sum():,} scores as gaps, because their 'measured' is false."
    return replace(cells, values=np.where(false[cells.row], np.nan, cells.values)).noting(note)
