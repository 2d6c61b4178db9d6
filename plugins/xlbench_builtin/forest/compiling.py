"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: results must not depend on the CPU. No runtime: kernels never allocate.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that only other kernels call."""
    return cast(Function, numba.njit(no_cpython_wrapper=True, **OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk, with all that it calls."""
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, numba.njit(nogil=True, **OPTIONS)(function))
