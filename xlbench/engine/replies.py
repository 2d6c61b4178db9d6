"""Calling plugin code, and what comes back."""

import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ..errors import InputError, MethodFailed, Unavailable, describe


@dataclass(frozen=True)
class Reply:
    value: Any = None
    seconds: float = 0.0  # of CPU
    error: InputError | Unavailable | MethodFailed | None = None


def attempt(call: Callable[[], object]) -> Reply:
    start = time.process_time()
    try:
        return Reply(call(), time.process_time() - start)
    except (Exception, SystemExit) as error:
        # Rebuilt from its text, because a plugin's own exception may not survive pickling.
        for kind in (InputError, Unavailable, MethodFailed):
            if isinstance(error, kind):
                return Reply(error=kind(str(error)))
        return Reply(error=MethodFailed(f"{describe(error)} ({_place(error)})"))


def _place(error: BaseException) -> str:
    """The innermost line outside the libraries that plugins commonly call."""
    frames = traceback.extract_tb(error.__traceback__)
    frame = ([frame for frame in frames if "site-packages" not in frame.filename] or frames)[-1]
    return f"{frame.filename.replace(chr(92), '/').rsplit('/', 1)[-1]}, line {frame.lineno}"
