"""The stored result of `ablate`, which the leaderboard publishes."""

import json
from pathlib import Path
from typing import Literal

import pandas as pd
import pydantic

from ..base.errors import InputError
from ..base.notes import warn
from ..base.storage import write_atomically
from ..base.tomlfiles import Strict, faults_in
from ..report.ablations import COLUMNS, SHOWN
from ..report.tables import render
from ..scoring.metrics import SCORING

PUBLISHED = "ablation.json"  # in a leaderboard's folder
DIGITS = 5


class AblationFile(Strict):
    version: Literal[1]
    scoring: int
    method: str
    suite: str | None
    seed: int
    columns: list[str]
    rows: list[tuple[str, str, Literal["alone", "added"], str, str, float, float | None, float | None]]


def save_ablation(table: pd.DataFrame, path: Path) -> None:
    """The metrics of the verdict, a row a line."""
    about = {"version": 1, "scoring": SCORING} | {
        key: table.attrs[key] for key in ("method", "suite", "seed")
    }
    records = json.loads(render(table[table["metric"].isin(SHOWN)].round(DIGITS), "json"))
    rows = ",\n".join(json.dumps([*record.values()], separators=(",", ":")) for record in records)
    head = json.dumps(about | {"columns": COLUMNS}).removesuffix("}")
    try:
        write_atomically(path, f'{head}, "rows": [\n{rows}\n]}}\n')
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from error


def load_ablation(path: Path) -> pd.DataFrame:
    """The records of `ablate`, with the file's other fields in `attrs`."""
    try:
        stored = AblationFile.model_validate_json(path.read_text(encoding="utf-8-sig"))
    except pydantic.ValidationError as error:
        raise InputError(f"{path} is not a result of this xlbench's ablate: {faults_in(error)[0]}") from error
    except (OSError, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {getattr(error, 'strerror', error)}.") from error
    if stored.columns != COLUMNS:
        raise InputError(f"{path}: its columns must be {', '.join(COLUMNS)}.")
    table = pd.DataFrame(stored.rows, columns=COLUMNS).astype(dict.fromkeys(COLUMNS[-3:], float))
    table.attrs = {key: value for key, value in stored if key not in ("columns", "rows")}
    return table


def published_ablation(folder: Path) -> pd.DataFrame | None:
    """That of a leaderboard, if it has one that is scored as its entries are."""
    if not (path := folder / PUBLISHED).exists():
        return None
    if (table := load_ablation(path)).attrs["scoring"] != SCORING:
        warn(f"{path} is from another version of scoring, so it is not shown. Run `xlbench ablate` again.")
        return None
    return table


def require_replaceable(path: Path) -> None:
    """Only an earlier result is ever replaced."""
    if path.exists():
        try:
            load_ablation(path)
        except InputError as error:
            raise InputError(f"{error} It was not replaced. Name another file.") from error
