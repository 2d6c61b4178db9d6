"""Reading back the folder that `Results.save` wrote."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from ..base.errors import InputError

FORMAT_VERSION = 2
TABLES = ("scores", "predictions", "groups")


@contextmanager
def reading_saved(folder: Path) -> Iterator[dict[str, Any]]:
    """Yields a saved run's provenance. Whatever is missing or malformed inside becomes one clear error."""
    try:
        provenance = json.loads((folder / "provenance.json").read_bytes())
        if (version := provenance["version"]) not in range(1, FORMAT_VERSION + 1):
            raise InputError(
                f"{folder} has format version {version}; this xlbench reads {FORMAT_VERSION}. Upgrade it."
            )
        yield provenance
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{folder} does not hold whole xlbench results: {error}") from error


def load_results(folder: str | Path) -> dict[str, Any]:
    """Read a saved run: `scores`, `predictions` and `groups` as DataFrames, and `provenance`."""
    folder = Path(folder).expanduser()
    with reading_saved(folder) as provenance:
        saved: dict[str, Any] = {"provenance": provenance}
        text = dict.fromkeys(
            ["matrix", "method", "protocol", "fold", "group", "source", "target", "reason"], "str"
        )
        # Python converts these: pandas's own parser may lose a number's last digit.
        numbers = ["weight", "score", "predicted", "value", "low", "high", "pearson", "skill"]
        for name in TABLES:
            if (parquet := folder / f"{name}.parquet").exists() and not parquet.with_suffix(".csv").exists():
                table = pd.read_parquet(parquet).pipe(lambda cells: cells.mask(cells.eq("")))
            else:
                # Only an empty cell is missing: `nan` is Min Nan.
                table = pd.read_csv(
                    folder / f"{name}.csv",
                    dtype={**text, **dict.fromkeys(numbers, "object"), "rank": "Int64", "tied": "boolean"},
                    keep_default_na=False,
                    na_values=[""],
                )
            table = table.astype({column: float for column in numbers if column in table})
            if "uses" in table:
                table["uses"] = [
                    tuple(cell.split()) if isinstance(cell, str) else () for cell in table["uses"]
                ]
            saved[name] = table.assign(**{c: table[c].str.removeprefix("'") for c in text if c in table})
    return saved
