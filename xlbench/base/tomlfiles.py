"""Strict, versioned TOML: an unknown field is an error that names the closest known one."""

import difflib
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import TypeVar

import pydantic

from .errors import InputError


class Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(extra="forbid", frozen=True, defer_build=True)


Model = TypeVar("Model", bound=pydantic.BaseModel)


def read_toml(path: Path, model: type[Model], version: int = 1) -> Model:
    """The file as `model`, which has no field for the `version` that the file must state."""
    content = raw_toml(path)
    stated = content.pop("version", None)
    if stated is None:
        raise InputError(f"{path} does not state its format. Add the first line `version = {version}`.")
    if stated != version:
        raise InputError(
            f"{path} has format version {stated!r}; this xlbench reads {version}. Upgrade xlbench."
        )
    try:
        return model.model_validate(content)
    except pydantic.ValidationError as error:
        raise InputError(f"{path}: " + "\n  ".join(faults_in(error, model.model_fields))) from error


def faults_in(error: pydantic.ValidationError, fields: Collection[str] = ()) -> list[str]:
    """A sentence for each. An unknown field is answered with the closest of `fields`."""
    faults = []
    for fault in error.errors():
        place = ".".join(map(str, fault["loc"]))
        if fault["type"] == "extra_forbidden":
            close = difflib.get_close_matches(str(fault["loc"][-1]).lower(), fields, n=1)
            faults.append(f"unknown field {place!r}." + (f" Did you mean {close[0]}?" if close else ""))
        else:
            faults.append(f"{place}: {fault['msg']}." if place else f"{fault['msg']}.")
    return faults


def raw_toml(path: Path) -> dict[str, object]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8, which TOML requires. Save it as UTF-8.") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not valid TOML: {error}.") from error
