"""Which rows hold data, and whether their cells are where the header says."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ..base.arrays import Mask
from ..base.errors import InputError
from ..base.wording import quoted
from .cells import Axis, Cells
from .headed_table import HeadedTable, Labels
from .lexicon import Lexicon
from .numbers import is_gap
from .questions import doubt
from .read_options import NO_ROWS, check_language_count
from .text_grid import clean
from .vocabulary import heading_role, is_repeat

_CODE = re.compile(r"[a-z]{2,3}([-_]\w+)?|[a-z]{4}\d{4}")


def left_out(lexicon: Lexicon, axis: Axis, labels: Sequence[str]) -> set[str]:
    """The labels whose language is a summary, as in `eval/avg_f1`, or is left out by the user."""
    inner = {label: axis.split(label).languages for label in labels if label}
    unwanted = lexicon.left_out(list(dict.fromkeys(text for texts in inner.values() for text in texts)))
    for end, position in axis.ends.items():
        check_language_count(len({lexicon.label(x[position]) for x in inner.values()} - unwanted), f"{end}s")
    return {label for label, texts in inner.items() if not unwanted.isdisjoint(texts)}


def data_rows(table: HeadedTable, axes: Sequence[Axis], columns: list[int], spare: list[int]) -> Cells:
    """The cells of `columns`, without summaries, units, footnotes and blocks of statistics.

    Headings between the rows become the part `section`.
    """
    down = [(table.labels(axis.column), axis) for axis in axes if axis.column is not None]
    first, name = table.grid.take(table.body, columns[:1]), table.names[columns[0]]
    keep = ~np.asarray(pc.equal(first, name)) | (is_gap(name) or len(down) < 2)  # the header of a joined file
    known, notes = np.zeros(len(keep), bool), []
    for labels, axis in down:
        if unwanted := left_out(table.lexicon, axis, labels.distinct):
            keep &= ~labels.among(unwanted)
            notes.append(f"Left out the rows of {quoted(sorted(unwanted))}.")
        known |= labels.among(set(axis.splits))
    for labels, _ in down:
        known &= keep & ~labels.among({""})
    remarks = _remarks(table, [labels for labels, _ in down], columns, keep, known) | _commented_out(table)
    texts = {
        i: [x for x in table.grid.row(int(table.body[i])) if x] for i in np.flatnonzero(remarks).tolist()
    }
    if any(row.count("...") > (row is not table.names) for row in (table.names, *texts.values())):
        doubt(InputError("it has '...' where rows or columns were cut for printing. Save the whole table."))
    texts = {row: cells for row, cells in texts.items() if any(map(str.isalnum, "".join(cells)))}  # no rules
    notes += [f"Skipped {table.places(np.array([*texts]))}: not part of the table."] if texts else []
    if not (keep := keep & ~remarks).any():
        raise InputError(NO_ROWS)
    cells = Cells.melt(table.keep(keep), axes, columns, spare).noting(*dict.fromkeys(notes))
    cells = replace(cells, remarks=[" ".join(row) for row in texts.values()])
    if len(headings := {row: text for row, (text, *rest) in texts.items() if not rest}) > 1:
        above = np.searchsorted([*headings], np.flatnonzero(keep))
        name = "seed" if all(map(is_repeat, headings.values())) else "section"
        sections = Labels(above[cells.row], ["", *headings.values()]).folded()
        cells = replace(cells, parts=[*cells.parts, (name, sections)])
    return cells


def _commented_out(table: HeadedTable) -> Mask:
    """The rows that start with #, unless that numbers most rows or is a spreadsheet's error."""
    first = table.grid.cells.take(table.grid.starts[table.body])
    marked = np.array(pc.starts_with(first, "#"))
    marked[marked] = [not is_gap(cell) for cell in first.filter(marked).to_pylist()]
    marked &= 2 * marked.sum() < len(marked)
    return marked


def _remarks(table: HeadedTable, down: list[Labels], columns: list[int], keep: Mask, known: Mask) -> Mask:
    """Of the kept rows without a known language, those that are not data with a misspelt one."""
    remarks, doubtful = np.zeros(len(keep), bool), keep & ~known
    scored = table.keep(doubtful).has_numbers(columns)
    if not down:
        return ~scored
    pairs, heads = np.flatnonzero(known), [table.names[column] for column in columns]
    for row, has_number in zip(np.flatnonzero(doubtful)[:5000].tolist(), scored, strict=False):
        texts = [labels.at(row) for labels in down]
        if not has_number:
            cells = table.grid.take(table.body[row : row + 1], columns).to_pylist()
            own = [table.lexicon.key(clean(cell)) for cell in cells[:50] if not is_gap(cell)]
            repeated = own == [table.lexicon.key(head) for head in heads[:50]]  # as names under the codes
            if len(set(own) - {None}) > 1 and row < pairs.max(initial=0) and not repeated:
                raise InputError(f"{table.place(row)} starts a second table. Keep one table in a file.")
            like_codes = all(map(_CODE.fullmatch, texts)) and all(map(is_gap, cells))
            misspelt = like_codes or texts[0] in heads
            remarks[row] = not misspelt or heading_role(texts[0]) is not None
        elif not any(map(str.isalpha, "".join(texts))) and pairs.size and pairs[0] < row:
            remarks[row] = row > pairs[-1]
            after_a_break = table.body[row] - table.body[row - 1] > 1
            if texts[0] and after_a_break and all(np.isin(x.codes[known], x.codes[:row]).all() for x in down):
                remarks[row:] = keep[row:]  # as `#1`, `#2`: what follows is about the table above
                break
    return remarks


def _check_lone_short_row(cells: Cells) -> None:
    """Where all other rows end in a number, one that stops early was cut off, or has its cells shifted."""
    table, last = cells.table, max(cells.spare, default=0)
    widths = table.grid.widths[table.body]
    if last > cells.columns[-1] and len(short := np.flatnonzero(widths <= last)) == 1:
        others = table.keep(widths > last)
        if widths[short[0]] > cells.columns[0] and others.body[1:].size and others.has_numbers([last]).all():
            fault = f"{table.place(short[0])} has fewer cells than the header."
            doubt(InputError(f"{fault} Give it a cell for every column; an empty cell or a dash is a gap."))


def check_rows(cells: Cells, axes: Sequence[Axis]) -> None:
    table, down = cells.table, [axis.column for axis in axes if axis.column is not None]
    for column in down:
        fault = f"has nothing under {table.names[column]!r}" if table.names[column] else "has no language"
        table.refuse(table.labels(column).among({""}), fault, "Every row needs a source and a target.")
    table.check_row_lengths()
    _check_lone_short_row(cells)
    if len(down) != 1 or len(axes) == 1:
        return
    # A row that lacks a cell has shifted the rest, unless it stops at the diagonal, as in a triangle.
    diagonal = (cells.source.codes == cells.target.codes).reshape(len(table.body), -1)
    present = np.searchsorted(cells.columns, table.grid.widths[table.body])
    own = np.where(diagonal.any(axis=1), diagonal.argmax(axis=1), -2)
    short = (present > 0) & (present < diagonal.shape[1])
    if not ((present == own) | (present == own + 1))[short].all():
        remedy = "Give each row a cell for every column, the diagonal too; an empty cell or a dash is a gap."
        table.refuse(short, "has fewer cells than the header", remedy)
    # Without a column to tell them apart, repeated rows are more likely two tables than two runs.
    labels = table.labels(down[0])
    counts = np.bincount(labels.codes)
    sections = any(name in ("section", "seed") and part.used[1:] for name, part in cells.parts)
    if counts.max() > 1 and not (sections or any(table.names[c] and table.sample(c) for c in cells.spare)):
        raise InputError(
            f"{labels.distinct[counts.argmax()]!r} heads {table.places(labels.codes == counts.argmax())}. "
            "Keep one table in a file, or add a seed column if these are repeats."
        )
