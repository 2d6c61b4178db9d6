"""The one way by which other matrices' scores reach a method."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from weakref import WeakKeyDictionary

import numpy as np

from ..base.errors import Unavailable, unknown_name
from ..base.notes import note, warn
from ..base.options import as_list
from ..base.wording import listed
from ..catalog.methods import Method
from ..core.evidence import Evidence, OtherMatrix
from ..core.interfaces import WANTS
from ..core.matrix import Matrix
from ..reading import TomlMatrix
from ..scoring.same_scores import holds_same_scores
from .alignment import aligned
from .feature_store import FeatureStore
from .matrix_sources import is_shipped
from .studies import Studies


class EvidenceStore:
    def __init__(self, studies: Studies, features: FeatureStore) -> None:
        self.studies, self.features = studies, features
        self.official = False
        self._also_withheld: tuple[str, ...] = ()
        self._found: WeakKeyDictionary[Matrix, dict[tuple[bool, bool], Evidence]] = WeakKeyDictionary()
        self._told: set[str] = set()

    @contextmanager
    def officially(self) -> Iterator[None]:
        """As on the leaderboard: the other studies are the shipped ones, and none may be lacking."""
        before, self.official = self.official, True
        try:
            yield
        finally:
            self.official = before

    @contextmanager
    def withholding(self, studies: Sequence[str]) -> Iterator[None]:
        """No method may learn from these studies either."""
        before, self._also_withheld = self._also_withheld, (*self._also_withheld, *studies)
        try:
            yield
        finally:
            self._also_withheld = before

    def of(self, matrix: Matrix, method: Method) -> Evidence:
        """What `method` wants to know for its work on `matrix`."""
        wants = as_list(method.predictor.wants)
        for name in set(wants) - set(WANTS):
            raise unknown_name(f"item in `wants` of {method.name}", name, WANTS)
        if not wants:
            return Evidence()
        evidence = self.about(matrix, "other-studies" in wants)
        if "side-matrix" in wants:
            evidence = replace(evidence, sides=tuple(aligned(side, matrix) for side in matrix.sides))
        chosen = {other.name for other in method.predictor.fitted_on(evidence)}
        others = [self._featurized(o, matrix, method) if o.name in chosen else o for o in evidence.others]
        return replace(evidence, others=tuple(others))

    def about(self, matrix: Matrix, with_others: bool = True) -> Evidence:
        """The matrix's task, model and study and, if asked for, the other studies."""
        found, key = self._found.setdefault(matrix, {}), (with_others, self.official)
        if key not in found:
            found[key] = self._about(matrix, with_others)
        withheld = tuple(dict.fromkeys([*found[key].withheld, *self._also_withheld]))
        others = tuple(other for other in found[key].others if other.info.study not in withheld)
        return replace(found[key], withheld=withheld, others=others)

    def _about(self, matrix: Matrix, with_others: bool) -> Evidence:
        catalog, info = self.studies.catalog, matrix.info
        source = catalog.matrices.get(matrix.name)
        if not with_others and is_shipped(source) and _study_of(source) == info.study:
            return Evidence(info.task, info.model, matrix.study, (matrix.study,))
        loaded, missing = self.studies.load(with_others, self.official)
        firsts = catalog.defaults.tasks.values()
        others = [aligned(m, matrix, m.name in firsts) for m in loaded if m.study != matrix.study]
        copied = [other for other in others if holds_same_scores(matrix, other.aligned(other.scores))]
        withheld = tuple(dict.fromkeys([*(other.info.study for other in copied), matrix.study]))
        evidence = Evidence(info.task.lower(), info.model, withheld[0], withheld)
        if not with_others:
            return evidence
        if copied:
            names = listed(other.name for other in copied)
            self.once(f"{matrix.name} shares its scores with {names}, so their study is no evidence for it.")
        lacking = {n: why for n, why in missing.items() if _study_of(catalog.matrices[n]) not in withheld}
        if lacking:
            lack = f"other studies lack {listed(lacking)}: {next(iter(lacking.values()))}"
            if self.official:
                raise Unavailable(f"the {lack}")
            self.once(f"The {lack}", warning=True)
        return replace(evidence, others=tuple(others), missing=tuple(lacking))

    def once(self, line: str, warning: bool = False) -> None:
        if line not in self._told:
            self._told.add(line)
            (warn if warning else note)(line)

    def _featurized(self, other: OtherMatrix, matrix: Matrix, method: Method) -> OtherMatrix:
        """With the method's features. Unless it is portable, the languages at hand join the other's own."""
        own, matches = other.pairs, other.matches
        absent = np.flatnonzero(other.position < 0)[: 0 if method.predictor.portable else None]
        taken = {language.label for language in own.languages}
        added = [matrix.languages[position] for position in absent]
        added = [replace(each, label=f"{each.label}'") if each.label in taken else each for each in added]
        matches = np.hstack([matches, np.arange(len(matches))[:, None] == absent])
        joined = Matrix(other.name, (*own.languages, *added), own.source, own.target, other.scores)
        pairs = self.features.pairs(joined, method.features, method.options)
        info = other.info
        pairs.evidence = Evidence(
            info.task, info.model, info.study, (info.study, *self.about(matrix).withheld)
        )
        return replace(other, pairs=pairs, matches=matches)


def _study_of(source: object) -> str | None:
    return source.entry.study or source.name if isinstance(source, TomlMatrix) else None
