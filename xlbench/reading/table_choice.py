"""Several tables in one file or sheet."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from ..base.errors import InputError
from ..base.options import option
from .headed_table import HeadedTable
from .header_rows import with_stacked_header
from .numbers import is_gap, looks_numeric
from .questions import OpenQuestion
from .vocabulary import CONDITIONS, heading_role, is_repeat, mentions


def choose_table(
    first: HeadedTable, is_header: Callable[[HeadedTable], bool], wanted: str | int | None
) -> tuple[HeadedTable, str]:
    """The wanted table and its title, from among `first` and those that start in its body."""
    tables = [first]
    for row in _worded_rows(first):
        last, names = tables[-1], first.grid.row(row)
        below = with_stacked_header(replace(first, top=row, names=names, body=first.body[first.body > row]))
        if len(below.body) and not any(map(looks_numeric, names)) and is_header(below):
            end = _title(below)[0]
            above = last.keep(last.body < end)
            if len(above.body) and (names != first.grid.row(last.top) or _starts_again(above, below)):
                tables[-1:] = [above, below]
    titles = [_title(table)[1] for table in tables]
    text = str(wanted).strip().casefold()
    numbers = [str(number + 1) for number in range(len(tables))]
    found = [i for i, title in enumerate(titles) if wanted is None or text in (numbers[i], title.casefold())]
    found = found or [i for i, title in enumerate(titles) if text in title.casefold()]
    if len(found) == 1:
        return tables[found[0]], titles[found[0]]
    listing = "; ".join(
        f"{number}{f', {title!r},' if title else ''} at {table.grid.place(table.top)}"
        for number, title, table in zip(numbers[:20], titles, tables, strict=False)
    )
    if wanted is not None:
        raise InputError(f"{option('table', wanted)} does not name one of its tables: {listing}.")
    message = (
        f"it has {len(tables)} tables: {listing}. Choose one with {option('table', 'N')}, or by its title."
    )
    raise OpenQuestion(message, table=1)


def _worded_rows(table: HeadedTable) -> list[int]:
    """The grid's rows that have words in a column of numbers, as a header would."""
    columns = [column for column in range(min(len(table.names), 30)) if table.holds_numbers(column)]
    rows: set[int] = set()
    for column in {*columns[:2], *columns[-1:]}:
        worded = table.keep(
            np.asarray(pc.match_substring_regex(table.grid.take(table.body, [column]), r"^\D*\pL"))
        )
        labels = worded.labels(column)
        rows.update(
            worded.body[labels.among({cell for cell in labels.distinct if not is_gap(cell)})][:500].tolist()
        )
    return sorted(rows)


def _title(table: HeadedTable) -> tuple[int, str]:
    """The row and text of a lone cell above the header; without one, the header's row."""
    for row in np.flatnonzero(table.grid.extents[: table.top])[:-4:-1].tolist():
        cells = [cell for cell in table.grid.row(row) if cell]
        if (len(cells) > 1 and not table.grid.aligned) or any(map(looks_numeric, cells[1:])):
            break
        if not heading_role(text := " ".join(cells).strip("#: ")) and any(map(str.isalnum, text)):
            return row, text
    return table.top, ""


def _starts_again(above: HeadedTable, below: HeadedTable) -> bool:
    """A header that is only repeated, as on a new page or in joined files, is followed by other rows."""
    if below.top == above.body[-1] + 1 and len(above.language_columns) > 1:
        return False
    names = enumerate(above.names)
    keys = [c for c, name in names if above.holds_text(c) or is_repeat(name) or mentions(name, CONDITIONS)]
    seen, ahead = (
        {tuple(row) for row in np.reshape(table.grid.take(rows, keys).to_pylist(), (len(rows), -1)).tolist()}
        for table, rows in ((above, above.body[:2000]), (below, below.body[:2]))
    )
    return any(
        any(map(str.isalnum, "".join(row))) for row in seen & ahead - {tuple(above.names[c] for c in keys)}
    )
