"""`xlbench fetch`: download now what will be needed without a network."""

import contextlib
import sys
from collections.abc import Sequence
from typing import Unpack

import pandas as pd

from ..base.errors import unknown_name
from ..base.options import as_list
from ..core.interfaces import FeatureProvider, MatrixSource
from ..engine.replies import attempt
from .outcomes import status_of
from .session import Harness, Setup, harness_for


def fetch(
    names: Sequence[str] = (), *, harness: Harness | None = None, **setup: Unpack[Setup]
) -> pd.DataFrame:
    """Download the data of the named matrices, suites and feature providers; by default, of all."""
    harness = harness_for(harness, setup)
    catalog = harness.catalog
    everything: dict[str, list[MatrixSource | FeatureProvider]] = {
        n: [m] for n, m in catalog.matrices.items()
    }
    for name in catalog.providers:
        options = [{}, *(method.options for method in catalog.methods.values() if name in method.options)]
        everything[name] = [harness.features.provider(name, each) for each in options]
    wanted: list[str] = []
    for name in as_list(names) or everything:
        wanted += catalog.suites[name].matrices if name in catalog.suites else [name]
    for name in wanted:
        if name not in everything:
            raise unknown_name("matrix, suite or provider", name, [*everything, *catalog.suites], "matrices")
    rows = []
    for name in dict.fromkeys(wanted):
        with contextlib.redirect_stdout(sys.stderr):
            error = next(filter(None, (attempt(each.fetch).error for each in everything[name])), None)
        status = status_of(error)
        kind = "matrix" if name in catalog.matrices else "features"
        rows.append({"name": name, "kind": kind, "status": status, "reason": str(error) if error else None})
    return pd.DataFrame(rows)
