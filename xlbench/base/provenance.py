"""What is recorded about a result's data and settings."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(\.[\w-]+)*\.[A-Za-z]{2,}")
_PATH = re.compile(r"(?<![^\s(=,'\"])(file://|~?/|\.\.?[/\\]|[A-Za-z]:[/\\]|\\\\)\S.*")
_CREDENTIALS = re.compile(r"(?<=://)[^/\s]*@")


@dataclass(frozen=True)
class DataSource:
    """A data set behind a result, for provenance."""

    name: str
    release: str
    sha256: str


def public(value: Any) -> Any:
    """Settings as JSON, less local paths and contact addresses."""
    if hasattr(value, "tolist") and not isinstance(value, type):
        return public(value.tolist())
    if isinstance(value, str):
        return _PATH.sub("<path>", ADDRESS.sub("<address>", _CREDENTIALS.sub("", value)))
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    if value is None or isinstance(value, int | float):
        return value
    if isinstance(value, Mapping):
        return {public(str(key)): public(item) for key, item in value.items() if key != "contact"}
    if isinstance(value, list | tuple):
        return [public(item) for item in value]
    if hasattr(value, "get_params") and not isinstance(value, type):
        return {type(value).__name__: public(value.get_params(deep=False))}
    return (
        "<path>" if isinstance(value, PurePath) else f"<{getattr(value, '__name__', type(value).__name__)}>"
    )
