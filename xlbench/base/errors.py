"""The errors that users see as a message, without a traceback."""

import difflib
import sys
import traceback
from collections.abc import Iterable
from pathlib import Path
from types import FrameType
from typing import Self


class ExpectedError(Exception):
    """No bug of xlbench's, so its message says all."""

    def at(self, place: str) -> Self:
        """The same error, with where it happened before its message."""
        return type(self)(f"{place}: {self}")


class InputError(ExpectedError, ValueError):
    """Bad input. The message says what came, where, and what to do next. Exit status 2."""


class Unavailable(ExpectedError, RuntimeError):
    """Data that cannot be had here. The message gives the reason and the remedy. Exit status 1."""


class Unreachable(Unavailable):
    """A download's host does not answer."""


class MethodFailed(ExpectedError, RuntimeError):
    """Plugin code raised, hung, died or returned something unusable. Exit status 1."""


class WrongShape(MethodFailed):
    """Plugin code returned another type or number of values than was asked for."""


class NotFinite(MethodFailed):
    """Plugin code predicted NaN or infinity."""


def unknown_name(kind: str, name: str, known: Iterable[str], listing: str = "") -> InputError:
    """The error for a name that is not among `known`, with the closest ones."""
    known = sorted(known)
    close = difflib.get_close_matches(name.lower(), known, n=3, cutoff=0.5)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    every = f" Known: {', '.join(known)}." if known else " There are none."
    rest = f" `xlbench list {listing}` shows them all." if listing else every
    return InputError(f"Unknown {kind} {name!r}.{hint}{rest}")


def describe(error: BaseException) -> str:
    """One message for anything that plugin code raised."""
    if isinstance(error, ExpectedError):
        return str(error)
    return f"{type(error).__name__}: {error}"


def describe_with_place(error: BaseException) -> str:
    """`describe`, and for a bug the innermost line outside the libraries that plugins call."""
    if isinstance(error, ExpectedError | SyntaxError):
        return describe(error)
    # Code that went to a worker by value has lost its file name, but not its module's.
    places = [
        (Path(frame.f_globals.get("__file__") or frame.f_code.co_filename), line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if not _is_plumbing(frame)
    ]
    if not places:
        return describe(error)
    file, line = ([place for place in places if "site-packages" not in place[0].parts] or places[:1])[-1]
    return f"{describe(error)} ({file.name}, line {line})"


def _is_plumbing(frame: FrameType) -> bool:
    module = str(frame.f_globals.get("__package__") or frame.f_globals.get("__name__"))
    return module.split(".")[0] in (*sys.stdlib_module_names, "xlbench", "pluggy")
