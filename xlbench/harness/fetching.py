"""`xlbench fetch`: download now what will be needed without a network."""

import contextlib
import sys
from collections.abc import Mapping, Sequence
from typing import Unpack

import pandas as pd

from ..base.errors import unknown_name
from ..base.options import as_list
from ..core.interfaces import FeatureProvider, MatrixSource
from ..engine.replies import attempt
from .matrix_sources import matrix_source
from .outcomes import status_of
from .session import Harness, Setup, harness_for


def fetch(
    names: Sequence[str] = (), *, harness: Harness | None = None, **setup: Unpack[Setup]
) -> pd.DataFrame:
    """Download the data of the named matrices, suites and feature providers; by default, of all."""
    harness = harness_for(harness, setup)
    catalog, rows = harness.catalog, []
    given = as_list(names) or [*catalog.matrices, *catalog.providers]
    wanted = {name: parts for each in given for name, parts in _behind(harness, each).items()}
    for name, parts in wanted.items():
        with contextlib.redirect_stdout(sys.stderr):
            error = next(filter(None, (attempt(each.fetch).error for each in parts)), None)
        kind = "features" if name in catalog.providers else "matrix"
        rows.append([name, kind, status_of(error), str(error) if error else None])
    return pd.DataFrame(rows, columns=["name", "kind", "status", "reason"])


def _behind(harness: Harness, name: str) -> Mapping[str, Sequence[MatrixSource | FeatureProvider]]:
    """What downloads for `name`. A provider may need other data with the options of a method."""
    catalog = harness.catalog
    if name in catalog.suites:  # which may have plain files among its matrices
        sources = [matrix_source(catalog, matrix) for matrix in catalog.suites[name].matrices]
        return {source.name: [source] for source in sources if isinstance(source, MatrixSource)}
    if name in catalog.providers:
        options = [{}, *(method.options for method in catalog.methods.values() if name in method.options)]
        return {name: [harness.features.provider(name, each) for each in options]}
    if name in catalog.matrices:
        return {name: [catalog.matrices[name]]}
    known = [*catalog.matrices, *catalog.providers, *catalog.suites]
    raise unknown_name("matrix, suite or provider", name, known, "matrices")
