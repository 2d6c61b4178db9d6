"""How kernels are compiled."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

import xlbench

Record = Any  # an item of a structured array
Records = Any
Function = TypeVar("Function", bound=Callable[..., Any])

# No fastmath: results must not depend on the CPU. No runtime: kernels never allocate.
OPTIONS = {"error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Function) -> Function:
    """A function that only other kernels call."""
    return cast(Function, register_jitable(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """A kernel that LLVM pastes into its caller, so that its many arrays need not be passed."""
    return cast(Function, register_jitable(forceinline=True, **OPTIONS)(function))


def entry_point(function: Function) -> Function:
    """A kernel that Python calls. It is cached on disk, with all that it calls."""
    # Numba would notice a change to the function's own file only. Its cache files take this name.
    sources = [path.read_text("utf-8") for path in sorted(Path(__file__).parent.glob("*.py"))]
    function.__qualname__ += f"_{xlbench.digest(sources)[:8]}"
    try:
        return cast(Function, numba.njit(cache=True, nogil=True, **OPTIONS)(function))
    except RuntimeError:  # neither the package's folder nor the user's cache can be written
        return cast(Function, numba.njit(nogil=True, **OPTIONS)(function))
