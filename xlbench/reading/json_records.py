"""JSON as flat records of text. The keys of nested objects are joined by slashes."""

import json
import re
from collections import Counter
from functools import partial
from typing import Any

from ..base.errors import InputError
from .numbers import is_gap, looks_numeric
from .questions import doubt
from .read_options import MAX_NESTING
from .vocabulary import is_lower_better

Record = dict[str, str]
# Numbers stay text, to be read like those of any other table.
_decoder = partial(
    json.JSONDecoder, parse_float=str, parse_int=str, parse_constant=lambda name: name.replace("NaN", "")
)
_BLANK = re.compile(r"\s*")
_TOO_DEEP = f"it is nested over the limit of {MAX_NESTING} levels."


def _each_key_once(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(whole := dict(pairs)) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        doubt(InputError(f"an object has the key {key!r} twice, so one value would be lost. Join the two."))
    return whole


_DECODER, _CHECKING_DECODER = _decoder(), _decoder(object_pairs_hook=_each_key_once)


def json_values(text: str, check_keys: bool = False) -> list[Any]:
    """The items of a list, the lines of JSON Lines, or the one object. A typed file can repeat a key."""
    decoder = _CHECKING_DECODER if check_keys else _DECODER
    values, position = [], len(text) - len(text.lstrip())
    try:
        while position < len(text):
            value, position = decoder.raw_decode(text, position)
            values += value if isinstance(value, list) else [value]
            position = space.end() if (space := _BLANK.match(text, position)) else position
    except json.JSONDecodeError as error:
        raise InputError(f"line {error.lineno} is not JSON: {error.msg}.") from None
    except RecursionError:
        raise InputError(_TOO_DEEP) from None
    return values


def flat(record: Any, depth: int = 1) -> Record:
    if not isinstance(record, dict):
        raise InputError(
            'each JSON record must be an object, like {"source": "en", "target": "de", "f1": 7}.'
        )
    if depth > MAX_NESTING:
        raise InputError(_TOO_DEEP)
    if set(map(type, record.values())) <= {str}:
        return record
    cells: Record = {}
    for key, value in record.items():
        if isinstance(value, dict):
            cells |= {f"{key}/{inner}": cell for inner, cell in flat(value, depth + 1).items()}
        else:
            cells[key] = "" if value is None else str(value)
    return cells


def records_of(values: list[Any], keys_are_rows: bool = True) -> list[Record]:
    """A record for each value. A lone object may wrap its records, or hold columns or labelled rows."""
    if len(values) != 1 or not isinstance(whole := values[0], dict):
        return list(map(flat, values))
    nested = {key: field for key, field in whole.items() if isinstance(field, dict | list) and field}
    if not nested:
        return [flat(whole)]
    if is_lm_eval(whole):
        return [_lm_eval_scores(whole)]
    lists = [key for key, field in nested.items() if isinstance(field, list) and isinstance(field[0], dict)]
    shared = flat({key: field for key, field in whole.items() if key not in nested})
    if len(lists) == 1:  # {"model": "a", "results": [...]}
        return [shared | flat(record) for record in whole[lists[0]]]
    if keys_are_rows and isinstance(inner := nested.get("results") or nested.get("scores"), dict):
        flat(inner)  # refuses endless wrappers
        return [record | shared for record in records_of([inner])]
    if not all(isinstance(field, dict | list) for field in whole.values()):
        return [flat(whole)]
    rows = {
        key: flat(field if isinstance(field, dict) else {str(i): item for i, item in enumerate(field)})
        for key, field in whole.items()
    }
    numbered = [cell for row in rows.values() if all(map(str.isdecimal, row)) for cell in [*row.values()][:1]]
    if any(not (looks_numeric(cell) or is_gap(cell)) for cell in numbered):  # columns, as pandas writes
        return [{key: row.get(i, "") for key, row in rows.items()} for i in max(rows.values(), key=len)]
    return [{"": key} | row for key, row in rows.items()] if keys_are_rows else [flat(whole)]


def is_lm_eval(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("results"), dict) and "versions" in value


def _lm_eval_scores(whole: dict[str, Any]) -> Record:
    """From lm-evaluation-harness: `results` has, for each task, keys of the form `metric,filter`."""
    higher, scores = flat(whole.get("higher_is_better") or {}), {}
    for task, results in whole["results"].items():
        for key, value in flat(results).items():
            metric, _, chosen = key.partition(",")
            if metric not in ("alias", "name", "sample_len", "samples") and not metric.endswith("_stderr"):
                lower = higher.get(f"{task}/{metric}") == "False" and not is_lower_better(metric)
                name = metric if chosen in ("", "none") else f"{metric} {chosen}"
                scores[f"{task}/{name}{' ↓' * lower}"] = value
    return scores
