"""`xlbench leaderboard`: from entries to README.md and index.html."""

from pathlib import Path
from typing import Unpack

import pandas as pd

from ..base.notes import note, warn
from ..harness.session import Harness, Setup, harness_for
from ..report.web.page import render_page
from ..scoring.table import COLUMNS
from . import FOLDER, load_entries
from .generated import require_current, write_generated
from .readme import render_readme
from .submitted import contests_of, stale_rows


def leaderboard(
    folder: str | Path = FOLDER.parent,
    *,
    check: bool = False,
    harness: Harness | None = None,
    **setup: Unpack[Setup],
) -> pd.DataFrame:
    """Write README.md and index.html in `folder` from its entries/, and return the scores.

    The table is that of `run`, with `benchmark` and `author`; a stale entry has one row, of status `stale`.
    check: write nothing, and raise `OutOfDate` unless the two files are what would be written.
    """
    folder = Path(folder).expanduser()
    catalog = harness_for(harness, setup).catalog
    filed = load_entries(folder / FOLDER.name, catalog)
    contests, stale = contests_of(filed, catalog), stale_rows(filed)
    for entry in stale:
        warn(f"{entry['file']} is stale, so it is not ranked: {entry['reason']}.")
    files = {
        "README.md": render_readme(contests, stale),
        "index.html": render_page(list(contests.values()), stale=stale),
    }
    (require_current if check else write_generated)(folder, files)
    note(f"{' and '.join(str(folder / name) for name in files)} are up to date.")

    tables = [
        contest.scores.assign(
            benchmark=name,
            author=contest.scores["method"].map(
                {m: about.facts["author"] for m, about in contest.methods.items()}
            ),
        )
        for name, contest in contests.items()
    ]
    apart = pd.DataFrame(stale, columns=["method", "benchmark", "author", "reason"], dtype="str")
    apart = apart.assign(matrix=apart["benchmark"], status="stale")
    table = pd.concat([*tables, apart] if stale or not tables else tables, ignore_index=True)
    return table.reindex(columns=["benchmark", *COLUMNS, "author"])
