"""`xlbench cite`: BibTeX for what a run rests on."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, Unpack

from ..base.errors import InputError, unknown_name
from ..base.notes import note
from ..base.options import as_list
from ..base.wording import listed
from ..catalog.methods import Method
from ..catalog.names import Catalog
from ..core.matrix import Matrix
from ..report.bibtex import Citation, bibliography
from .matrix_sources import matrix_source
from .results import Results
from .saved_runs import reading_saved
from .session import Harness, Setup, harness_for

Citable = str | Path | Results | Matrix | Method


def cite(*things: Citable | Iterable[Citable], harness: Harness | None = None, **setup: Unpack[Setup]) -> str:
    """BibTeX for xlbench, and for the matrices, features and methods of a run.

    Each thing is a `Results`, a saved run's folder, a matrix or a method, or the name of a matrix, suite,
    method or feature provider. A method brings its features along, and a suite its matrices.
    """
    harness = harness_for(harness, setup)
    citations = [each for given in things for thing in as_list(given) for each in _citations(harness, thing)]
    if lacking := list(dict.fromkeys(name for name, citation in citations if not citation)):
        note(f"No citation of their own: {listed(lacking, 12)}.")
    return bibliography(citations)


def _citations(harness: Harness, thing: Citable) -> Iterable[Citation]:
    if isinstance(thing, Results):
        return thing.citations
    if isinstance(thing, Matrix):
        return [(thing.name, thing.info.citation)]
    if isinstance(thing, Method):
        return harness.features.citations_of(thing)
    if not isinstance(thing, str | Path):
        raise InputError(f"{type(thing).__name__} cannot be cited: give results, a saved run or a name.")
    folder = Path(thing).expanduser()
    if isinstance(thing, str) and not os.path.exists(folder / "provenance.json"):  # noqa: PTH110
        if found := list(_named(harness, thing.strip())):
            return found
        if len(folder.parts) == 1 and not os.path.exists(folder):  # noqa: PTH110
            known = _citable(harness.catalog)
            raise unknown_name("saved run, matrix, suite, method or provider", thing, known, "matrices")
    with reading_saved(folder) as provenance:
        return [(name.strip(), citation.strip()) for name, citation in _saved(harness, provenance)]


def _citable(catalog: Catalog) -> set[str]:
    return {*catalog.matrices, *catalog.suites, *catalog.methods, *catalog.providers}


def _named(harness: Harness, given: str) -> Iterator[Citation]:
    """A name may stand for several things, as a method does for its provider."""
    catalog = harness.catalog
    name = given if given in _citable(catalog) else given.lower()
    for matrix in catalog.suites[name].matrices if name in catalog.suites else {name} & {*catalog.matrices}:
        source = matrix_source(harness.catalog, matrix)
        info = getattr(source, "info", None) or harness.matrix(source).info
        yield matrix, info.citation
    if name in catalog.methods:
        yield from _citations(harness, catalog.methods[name])
    yield from harness.features.citations([name], {})


def _saved(harness: Harness, provenance: Mapping[str, Any]) -> Iterable[Citation]:
    if "citations" in provenance:
        return list(provenance["citations"])
    # A run of the first release did not record the citations of its features.
    own = [(n, each["citation"]) for kind in ("matrices", "methods") for n, each in provenance[kind].items()]
    features = [feature for method in provenance["methods"].values() for feature in method["features"]]
    return [*own, *harness.features.citations(features, {})]
