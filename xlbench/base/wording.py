"""Phrases that notes and errors share."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from .errors import InputError

SHOWN = 12


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def duration(seconds: float) -> str:
    unit, size = ("hour", 3600) if seconds >= 7200 else ("minute", 60) if seconds >= 90 else ("second", 1)
    return counted(round(seconds / size), unit)


def listed(items: Iterable[object], limit: int = 6, between: str = ", ") -> str:
    """A list for a message, cut short after `limit` items: "a, b and 3 more"."""
    texts = [str(item) for item in items]
    rest = f" and {len(texts) - limit:,} more" if len(texts) > limit else ""
    return between.join(texts[:limit]) + rest


def glossed(word: str, gloss: str) -> str:
    """A language's name and label, "German (de)", unless they are the same."""
    return word if word == gloss else f"{word} ({gloss})"


def quoted(items: Iterable[str], limit: int = 6) -> str:
    return listed((repr(item if len(item) <= 60 else item[:57] + "...") for item in items), limit)


def problems(lines: Sequence[str], total: int, remedy: str) -> InputError:
    """One error for `total` problems, of which `lines` are the first."""
    if total == 1:
        return InputError(f"{lines[0]} {remedy}")
    rest = [f"and {total - len(lines):,} more"] if total > len(lines) else []
    return InputError("\n  ".join([counted(total, "problem"), *lines, *rest]) + f"\n{remedy}")


@contextmanager
def about(name: str) -> Iterator[None]:
    """Put the file's name before the errors raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}: {error}") from error.__cause__
