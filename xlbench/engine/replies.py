"""Calling plugin code, and what comes back."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

from ..base.errors import (
    ExpectedError,
    InputError,
    MethodFailed,
    NotFinite,
    Unavailable,
    WrongShape,
    describe_with_place,
)
from ..base.options import Style, current_style, spelling
from ..base.reads import Read, reads, watching

Sources = tuple[str, ...] | None  # the files of a call's plugin code; None if all its code is xlbench's


@dataclass(frozen=True)
class Reply:
    value: Any = None
    seconds: float = 0.0  # of CPU
    elapsed: float = 0.0  # seconds on the clock, without any waiting in a queue
    error: ExpectedError | None = None
    style: Style | None = None  # set if the value names an option, so that it serves only that style
    reads: frozenset[Read] = frozenset()


def attempt(call: Callable[[], object], style: Style | None = None) -> Reply:
    cpu, clock = time.process_time(), time.monotonic()
    try:
        with spelling(style or current_style()) as spelt:
            value = call()
            spent = time.process_time() - cpu, time.monotonic() - clock
            return Reply(value, *spent, style=spelt.style if spelt.named else None)
    except (Exception, SystemExit) as error:
        # Rebuilt from its text, because a plugin's own exception may not survive pickling.
        for kind in (InputError, Unavailable, WrongShape, NotFinite, MethodFailed):
            if isinstance(error, kind):
                return Reply(error=kind(str(error)))
        return Reply(error=MethodFailed(describe_with_place(error)))


def with_reads(call: Callable[[], Reply], sources: Sources) -> Reply:
    if sources is None:
        return call()
    with watching(sources):
        reply = call()
    return replace(reply, reads=reads())
