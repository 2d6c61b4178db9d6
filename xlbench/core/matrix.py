"""A measured transfer matrix."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..base.arrays import Floats, Ints
from ..base.errors import InputError
from ..base.hashing import digest
from ..base.options import option
from ..base.provenance import DataSource
from ..base.wording import counted
from ..display.heatmaps import heatmap
from ..display.notebook import table_html
from ..languages import Language, resolve_all
from .features import Features
from .pairs import Pairs
from .symmetry import is_symmetric, reverse_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure

CORNER_ROWS, CORNER_COLUMNS = 8, 10  # shown in a notebook


@dataclass(frozen=True)
class MatrixInfo:
    """What a matrix measured, and how to read its scores."""

    description: str = ""
    task: str = ""
    model: str = ""
    metric: str = "score"
    higher_is_better: bool = True
    transform: Literal["none", "log"] = "none"
    ranks_only: bool = False  # the cells are ranks within each target, so only ranking metrics apply
    license: str = ""
    citation: str = ""
    study: str = ""  # shared by the matrices of one paper, and by any with measurements in common

    @property
    def meaning(self) -> dict[str, str]:
        """The columns with which a table of these scores reads back as it was meant."""
        better = "higher" if self.higher_is_better else "lower"
        return {
            "metric": self.metric,
            "better": better,
            "scale": "log" if self.transform == "log" else "linear",
        }

    @property
    def colour_bar(self) -> dict[str, Any]:
        """The arguments with which `heatmap` shows these scores."""
        log = self.transform == "log"
        return {
            "label": f"{self.metric}{', log scale' * log}\n{self.meaning['better']} is better",
            "log": log,
        }


@dataclass(frozen=True, eq=False)
class Matrix:
    """The measured scores of pairs of different languages. Build one with `from_pairs`.

    Languages are sorted by Glottocode and cells by source, then target, so that nothing downstream can
    depend on the order of a file. `values` are as measured; `scores` are what predictors see.
    """

    name: str
    languages: tuple[Language, ...]
    source: Ints
    target: Ints
    values: Floats
    info: MatrixInfo = field(default_factory=MatrixInfo)
    features: Features = field(default_factory=Features)  # its own columns: the provider `matrix`
    notes: Sequence[str] = ()  # what the reader did, for the user
    sources: Sequence[DataSource] = ()
    # The labels that its file has as sources and as targets, with or without a score.
    listed: tuple[frozenset[str], frozenset[str]] = (frozenset(), frozenset())
    sides: tuple["Matrix", ...] = ()  # the scores of other models or tasks, from `Harness.with_sides`

    @classmethod
    def from_pairs(
        cls,
        name: str,
        source: Sequence[str],
        target: Sequence[str],
        values: ArrayLike,
        info: MatrixInfo | None = None,
        languages: Mapping[str, Language] | None = None,
    ) -> "Matrix":
        """From labels and a value for each pair; gaps (NaN) and the diagonal are dropped.

        `languages` gives each label's identity; by default labels are resolved. Languages without a
        measured cell stay in the matrix, so that their cells can be predicted.
        """
        if languages is None:
            labels = sorted({*source, *target})
            languages = dict(zip(labels, resolve_all(labels), strict=True))
        labelled = (replace(language, label=label) for label, language in languages.items())
        ordered = tuple(sorted(labelled, key=lambda language: language.sort_key))
        index = pd.Index([language.label for language in ordered])
        rows, columns = index.get_indexer(pd.Index(source)), index.get_indexer(pd.Index(target))
        if (rows < 0).any() or (columns < 0).any():
            lacking = sorted(map(str, {*source, *target} - set(languages)))
            raise InputError(f"{name}: `languages` lacks {', '.join(lacking)}.")
        measured = np.asarray(values, float)
        if not rows.shape == columns.shape == measured.shape:
            raise InputError(f"{name}: source, target and values must be lists of one length.")
        keep = np.flatnonzero((rows != columns) & ~np.isnan(measured))
        keep = keep[np.lexsort((columns[keep], rows[keep]))]
        matrix = cls(name, ordered, rows[keep], columns[keep], measured[keep], info or MatrixInfo())
        matrix._validate()
        as_source, as_target = (frozenset(index[pd.unique(end)]) for end in (rows, columns))
        return replace(matrix, listed=(as_source, as_target))

    def _validate(self) -> None:
        repeated = np.append((np.diff(self.source) == 0) & (np.diff(self.target) == 0), False)
        problems = {
            "appears more than once": repeated[: len(self)],
            "is infinite": np.isinf(self.values),
            f"is not positive, so it has no logarithm; use {option('transform', 'none')}": (self.values <= 0)
            & (self.info.transform == "log"),
        }
        for problem, cells in problems.items():
            if cells.any():
                first = self.to_frame().iloc[int(cells.argmax())]
                raise InputError(f"{self.name}: the score of {first.source} -> {first.target} {problem}.")

    def __len__(self) -> int:
        return len(self.values)

    @property
    def summary(self) -> str:
        sources, targets = (len(np.unique(end)) for end in (self.source, self.target))
        return (
            f"{self.name}: {counted(sources, 'source')} x {counted(targets, 'target')}, "
            f"{counted(len(self), 'pair')}; {self.info.metric}, {self.info.meaning['better']} is better"
        )

    def __repr__(self) -> str:
        return f"<Matrix {self.summary}>"

    def _repr_html_(self) -> str:
        """What it is, and its top left corner."""
        sources, targets = np.unique(self.source)[:CORNER_ROWS], np.unique(self.target)[:CORNER_COLUMNS]
        shown = np.isin(self.source, sources) & np.isin(self.target, targets)
        cells = pd.Series(self.values[shown], [self.source[shown], self.target[shown]])
        labels = dict(enumerate(self.labels))
        corner = cells.unstack().reindex(index=sources, columns=targets).rename(index=labels, columns=labels)
        rest = f"The first {len(sources)} sources and {len(targets)} targets. plot() shows them all."
        table = corner.rename_axis("source \\ target").reset_index()
        return table_html([self.summary, self.info.description], table, [rest] * (not shown.all()))

    def plot(self) -> "Figure":
        """A heatmap, ordered by family."""
        return heatmap(self, title=self.name, **self.info.colour_bar)

    @property
    def study(self) -> str:
        """A matrix that names no study is its own."""
        return self.info.study or self.name

    @property
    def labels(self) -> list[str]:
        return [language.label for language in self.languages]

    @property
    def pairs(self) -> Pairs:
        return Pairs(self.languages, self.source, self.target, symmetric=self.symmetric)

    @cached_property
    def symmetric(self) -> bool:
        """Whether a pair and its reverse have the same score, but for rounding."""
        return is_symmetric(self.scores, reverse_rows(self.source, self.target, len(self.languages)))

    @property
    def scores(self) -> Floats:
        """The values after the transform, with higher always better."""
        transformed = np.log(self.values) if self.info.transform == "log" else self.values
        return transformed.copy() if self.info.higher_is_better else -transformed

    def to_units(self, scores: Floats) -> Floats:
        """The inverse of `scores`: back to the matrix's own units."""
        signed = scores if self.info.higher_is_better else -scores
        return np.exp(signed) if self.info.transform == "log" else signed

    @property
    def digest(self) -> str:
        """Of the measurements and whom they are about; the same on every machine."""
        identities = [
            (language.glottocode, language.iso639_3, language.script) for language in self.languages
        ]
        cells = [self.source.astype("<i8"), self.target.astype("<i8"), self.values.astype("<f4")]
        return digest(identities, cells, self.info.higher_is_better, self.info.transform)

    def restrict(self, labels: Sequence[str]) -> "Matrix":
        """The cells among some of the languages."""
        kept = np.isin(self.labels, labels)
        position = np.cumsum(kept) - 1
        cells = kept[self.source] & kept[self.target]
        return replace(
            self,
            languages=tuple(self.languages[i] for i in np.flatnonzero(kept)),
            source=position[self.source[cells]],
            target=position[self.target[cells]],
            values=self.values[cells],
            features=self.features.take(np.flatnonzero(kept)),
        )

    def to_frame(self) -> pd.DataFrame:
        """A row a measured pair, with labels and scores as the file has them."""
        labels = np.array(self.labels, object)
        glottocodes = np.array([language.glottocode for language in self.languages], object)
        return pd.DataFrame(
            {
                "source": labels[self.source],
                "target": labels[self.target],
                "score": self.values,
                "source_glottocode": glottocodes[self.source],
                "target_glottocode": glottocodes[self.target],
                **self.info.meaning,
            }
        )
