"""Trying feature providers, protocols and matrices. These functions run in a worker."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..base.hashing import digest
from ..core.features import Features
from ..core.interfaces import FeatureProvider, MatrixSource, Protocol, clone
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..engine.replies import attempt
from ..harness.feature_store import compute_features
from ..languages import Language, resolve
from ..scoring.metrics import VIEWS
from ..scoring.splits import split
from .faults import Findings, failed_at_once


def repeat_provider(languages: Sequence[Language], provider: FeatureProvider) -> Features:
    return compute_features(clone(provider), list(languages))


def try_provider(languages: Sequence[Language], provider: FeatureProvider) -> Findings:
    given = list(languages)
    first = attempt(lambda: compute_features(clone(provider), given))
    if first.error:
        return failed_at_once(first.error)
    features: Features = first.value
    faults = {}
    if given != list(languages):
        return Findings({"changes its input": "`compute` changed the list of languages"})
    if not features.names:
        faults["wrong shape"] = "`compute` returned no column and no pair table"
    numbers = [features.languages.select_dtypes("number").to_numpy(float), *features.pairs.values()]
    if any(np.isinf(table).any() for table in numbers):
        faults["NaN"] = "`compute` returned infinity"
    backwards = np.arange(len(languages))[::-1]
    if gap := feature_difference(features, repeat_provider(languages[::-1], provider).take(backwards)):
        if drift := feature_difference(features, repeat_provider(languages, provider)):
            faults["not deterministic"] = f"the same languages, asked for twice, {drift}"
        else:
            faults["depends on row order"] = f"the languages in reverse {gap}"
    unknown = attempt(lambda: repeat_provider([*languages, resolve("qaa")], provider))
    if unknown.error:
        faults["fails on missing features"] = f"for qaa, a language that no data set has: {unknown.error}"
    return Findings(faults, features)


def feature_difference(expected: Features, found: Features) -> str:
    """Empty if they agree but for rounding."""
    tables = [{**dict(each.languages.items()), **each.pairs} for each in (expected, found)]
    for name in tables[0] | tables[1]:
        a, b = (np.asarray(table.get(name, ())) for table in tables)
        if a.shape != b.shape:
            same = False
        elif a.dtype.kind == b.dtype.kind == "f":
            same = np.allclose(a, b, rtol=1e-4, atol=1e-6, equal_nan=True)
        else:
            same = pd.Series(a.ravel()).equals(pd.Series(b.ravel()))
        if not same:
            return f"gave other values for {name}"
    return ""


def repeat_protocol(pairs: Pairs, protocol: Protocol) -> str:
    return digest(split(pairs[:], protocol).folds)


def try_protocol(pairs: Pairs, protocol: Protocol) -> Findings:
    given = pairs.between(pairs.source, pairs.target)
    first = attempt(lambda: split(given, protocol))
    if first.error:
        return Findings({"bad folds": str(first.error)})
    findings = Findings(trace=digest(first.value.folds))
    if not first.value.folds:
        findings.faults["bad folds"] = "no fold has test pairs and three sources and targets to train on"
    if unknown := [view for view in protocol.views if view not in VIEWS]:
        findings.faults["bad folds"] = f"it declares the view {unknown[0]!r}; known: {', '.join(VIEWS)}"
    if digest(given.source, given.target) != digest(pairs.source, pairs.target):
        findings.faults["changes its input"] = "`folds` changed pairs.source or pairs.target"
    if repeat_protocol(pairs, protocol) != findings.trace:
        findings.faults["not deterministic"] = "one seed gave two sets of folds: draw only from `rng`"
    return findings


def repeat_matrix(source: MatrixSource) -> str:
    return source.load().digest


def try_matrix(source: MatrixSource) -> Findings:
    matrix: object = source.load()
    if not isinstance(matrix, Matrix):
        return Findings({"wrong shape": f"`load` returned {type(matrix).__name__}, not xlbench.Matrix"})
    if not len(matrix):
        return Findings({"wrong shape": "it has no measured pair of two languages"})
    if not np.isfinite(matrix.scores).all():
        return Findings({"NaN": "some scores are not finite; Matrix.from_pairs drops gaps"})
    return Findings(trace=matrix.digest)
