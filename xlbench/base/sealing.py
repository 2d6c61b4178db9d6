"""While a method or provider runs, no measured matrix can be loaded."""

import contextlib
from collections.abc import Iterator
from contextvars import ContextVar

from .errors import MethodFailed

_sealed = ContextVar("sealed", default=False)


@contextlib.contextmanager
def scores_sealed() -> Iterator[None]:
    token = _sealed.set(True)
    try:
        yield
    finally:
        _sealed.reset(token)


def require_unsealed(matrix: object) -> None:
    if _sealed.get():
        raise MethodFailed(
            f"it tried to load the matrix {matrix}, which may hold the scores that it is tested on. "
            "A method learns from the scores given to `fit`; tables of features are read with `read_features`"
        )
