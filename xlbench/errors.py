"""The errors that users see as a message, without a traceback."""

import difflib
from collections.abc import Iterable


class InputError(ValueError):
    """Bad input. The message says what came, where, and what to do next. Exit status 2."""


class Unavailable(RuntimeError):
    """Data that cannot be had here. The message gives the reason and the remedy. Exit status 1."""


class MethodFailed(RuntimeError):
    """Plugin code raised, hung, died or returned something unusable. Exit status 1."""


def unknown_name(kind: str, name: str, known: Iterable[str], listing: str = "") -> InputError:
    """The error for a name that is not among `known`, with the closest ones."""
    known = sorted(known)
    close = difflib.get_close_matches(name.lower(), known, n=3, cutoff=0.5)
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    rest = f" `xlbench list {listing}` shows them all." if listing else f" Known: {', '.join(known)}."
    return InputError(f"Unknown {kind} {name!r}.{hint}{rest}")


def describe(error: BaseException) -> str:
    """One message for anything that plugin code raised."""
    if isinstance(error, InputError | Unavailable | MethodFailed):
        return str(error)
    return f"{type(error).__name__}: {error}"
