"""The user's feature files, corpus and side matrices, in advice."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from ..base.notes import note, warn
from ..base.options import option
from ..base.wording import counted
from ..catalog.methods import Method, patterns_by_provider
from ..catalog.names import Paths
from ..core.matrix import Matrix
from ..core.pairs import Pairs
from ..harness.alignment import aligned
from ..harness.evidence_store import EvidenceStore
from ..harness.feature_methods import add_feature_files
from ..harness.feature_store import FeatureStore
from ..harness.session import Harness


def with_feature_files(
    harness: Harness, method: Method, paths: Paths, matrix: Matrix, reading: Mapping[str, Any]
) -> Method:
    """`method`, given the user's files as further providers."""
    fixes = {key: reading[key] for key in ("label",) if key in reading}
    names = add_feature_files(harness, paths, [matrix], fixes)
    return method.with_features([*method.features, *names]) if names else method


def corpus_readers(harness: Harness, method: Method) -> dict[str, list[str]]:
    """The method's providers that were given a corpus, with the features that it takes from each."""
    wanted = patterns_by_provider(method.features)
    return {
        name: wanted[name]
        for name, given in harness.features.settings.items()
        if name in wanted and "corpus" in given
    }


def with_usual_corpus(harness: Harness) -> Harness:
    """Other studies are weighed on text that covers their languages, which the user's corpus seldom does."""
    if not any("corpus" in given for given in harness.features.settings.values()):
        return harness
    usual = copy.copy(harness)
    settings = {
        name: {key: value for key, value in given.items() if key != "corpus"}
        for name, given in harness.features.settings.items()
    }
    usual.features = FeatureStore(harness.features.providers, harness.engine, settings)
    usual.evidence = EvidenceStore(harness.evidence.studies, usual.features)
    return usual


def own_pairs(harness: Harness, usual: Harness, matrix: Matrix, method: Method) -> Pairs:
    """With the side matrices, and the overlaps of the user's corpus wherever it has both languages."""
    pairs = usual.features.pairs(matrix, method.features, method.options)
    features = dict(pairs.features)
    for name, patterns in corpus_readers(harness, method).items():
        own, rest = harness.features.table(matrix, name, method.options).select(patterns), features[name]
        tables = {key: np.where(np.isnan(table), rest.pairs[key], table) for key, table in own.pairs.items()}
        features[name] = replace(rest, pairs=tables)
    pairs = pairs.with_features(features)
    pairs.evidence = replace(pairs.evidence, sides=tuple(aligned(side, matrix) for side in matrix.sides))
    return pairs


def warn_of_unread_sides(harness: Harness, method: Method, matrix: Matrix) -> None:
    if matrix.sides and "side-matrix" not in harness.uses(method):
        warn(f"{method.name} reads no side matrices, so {option('sides')} changes nothing.")


def note_corpus(
    harness: Harness, method: Method, matrix: Matrix, sources: Iterable[int], targets: Iterable[int]
) -> None:
    candidates, targets = list(sources), list(targets)
    for name in list(corpus_readers(harness, method))[:1]:
        tables = harness.features.table(matrix, name, method.options).pairs.values()
        covered = np.any([np.isfinite(table).any(axis=0) for table in tables], axis=0)
        note(
            f"The corpus {harness.features.settings[name]['corpus']} covers {covered[candidates].sum()} of "
            f"{counted(len(candidates), 'source')} and {covered[targets].sum()} of "
            f"{counted(len(targets), 'target')}. It counts for a pair only if it has both."
        )
