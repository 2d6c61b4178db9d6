"""Options as users give them, and as a message spells them: a flag, a Python argument or a TOML field."""

import json
import shlex
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, Literal

# In Python, reading options go in `reading={...}`, but for the functions that take them as "keywords".
Style = Literal["python", "reading", "keywords", "cli", "toml"]
READING = ["rows", "source", "target", "score", "sheet", "table", "pattern", "where", "by", "feature"]
READING += ["lower_is_better", "transform", "label"]
_FLAGS = {
    "protocols": "-p",
    "plugins": "--plugin",
    "providers": "--provider",
    "settings": "--set",
    "limits": "--range",
    "jobs": "-j",
    "sides": "--with",
    "for_target": "--for",
}
_FIELDS = {"feature": "features", "label": "labels"}


@dataclass
class Spelling:
    style: Style
    named: set[str] = field(default_factory=set)  # the options that were spelt


_current: ContextVar[Spelling] = ContextVar("spelling")
_call: ContextVar[str] = ContextVar("call", default="")


class Sweep(list[Any]):
    """Several values for one of `settings`. Each gives a row of the board."""


def as_list(given: object) -> list[Any]:
    """An option that takes none, one or several things. A text, a mapping or a table is one thing."""
    if given is None:
        return []
    if isinstance(given, str | Mapping) or hasattr(given, "columns"):
        return [given]
    return list(given) if isinstance(given, Collection | Iterator) else [given]


def _now() -> Spelling:
    return _current.get(Spelling("python"))


def current_style() -> Style:
    return _now().style


@contextmanager
def spelling(style: Style) -> Iterator[Spelling]:
    """Spell options in `style` inside. Of Python's two ways to give reading options, the outermost holds."""
    outer = current_style()
    inner = Spelling(outer if style in ("reading", "keywords") and outer != "python" else style)
    token = _current.set(inner)
    try:
        yield inner
    finally:
        _current.reset(token)
        _now().named.update(inner.named)


def option(name: str, value: object = None) -> str:
    """An option for a message: `option("top", 5)` is `top=5` in Python and `--top 5` on the command line."""
    now = _now()
    now.named.add(name)
    if now.style == "cli":
        return _flag(name, value)
    if now.style == "toml":
        key = _FIELDS.get(name, name)
        return f"`{key}`" if value is None else f"`{key} = {_literal(value, ' = ')}`"
    text = str(value) if isinstance(value, bool | tuple) else _literal(value, ": ")
    text = "..." if value is None else text
    if name in READING and now.style != "keywords":
        return f'reading={{"{name}": {text}}}'
    return f"`{name}`" if value is None else f"{name}={text}"


@contextmanager
def calling(start: str) -> Iterator[None]:
    """Inside, `call_with` begins with `start`: a command line, or the data as Python spells it."""
    token = _call.set(_call.get() or start)
    try:
        yield
    finally:
        _call.reset(token)


def call_with(added: Mapping[str, object], every: Mapping[str, object]) -> str:
    """What to run next: the same command with the `added` reading options, or a call with `every` one."""
    style = current_style()
    if style == "toml":
        return ", ".join(option(name, value) for name, value in added.items())
    if style == "cli":
        flags = (
            option(name, part)
            for name, value in added.items()
            for part in ([{key: item} for key, item in value.items()] if isinstance(value, dict) else [value])
        )
        return " ".join([_call.get(), *flags])
    with spelling("python"), spelling("keywords"):
        keywords = [option(name, value) for name, value in every.items() if name in READING]
    if style == "keywords":
        return f"xlbench.read_matrix({', '.join([_call.get(), *keywords])})"
    return "reading={" + ", ".join('"{}": {}'.format(*keyword.split("=", 1)) for keyword in keywords) + "}"


def _literal(value: object, between: str) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(", ", between), default=str)


def _flag(name: str, value: object) -> str:
    if value is False:
        name = "higher_is_better" if name == "lower_is_better" else f"no_{name}"
    flag = _FLAGS.get(name, f"--{name.replace('_', '-')}")
    if value is None or isinstance(value, bool):
        return flag
    if isinstance(value, dict):
        value = [f"{key}={item}" for key, item in value.items()]
    return shlex.join([flag, *map(str, as_list(value))])
