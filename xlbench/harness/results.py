"""Everything that a run produced, as tables and as a folder."""

import json
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..base.storage import OutputFolder
from ..base.wording import listed
from ..display.figures import quick_files
from ..languages import language_table_source
from ..report.bibtex import Citation, bibliography
from ..report.paper_tables import PaperTable, Run, paper_tables
from ..report.score_charts import board_chart, grid_chart
from ..report.tables import to_csv, to_large_csv, to_parquet
from ..report.typesetting import typeset
from ..report.web.content import described
from ..scoring.metrics import SCORING
from ..scoring.splits import Split
from ..scoring.table import NOT_RERUN, Record, score_table
from .feature_store import ProviderOptions
from .outcomes import Outcome
from .outside import Outside
from .run_provenance import about_matrices, about_methods, library_versions
from .saved_runs import FORMAT_VERSION, TABLES

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_CSV_PREDICTIONS = 50_000  # 8 MB; more are saved as Parquet
FIGURES = {"board": board_chart, "by-matrix": grid_chart}
FILES: tuple[str, ...] = (
    *(f"{table}.csv" for table in TABLES),
    "predictions.parquet",
    "provenance.json",
    "index.html",
    "xlbench.bib",
    "scores.tex",
)
FILES += ("scores.md", *(f"{name}.{kind}" for name in FIGURES for kind in ("pdf", "png")))


@dataclass(frozen=True, eq=False)
class Results:
    """The result of `evaluate`: scores, predictions, group scores and provenance.

    `outcomes` have the predictions, `records` the per-language values behind the intervals.
    """

    outcomes: Sequence[Outcome]
    records: Sequence[Record]
    seed: int
    suite: str | None = None
    complete: bool = True  # no method failed, and nothing that was asked for by name was unavailable
    provider_settings: ProviderOptions = field(default_factory=dict)  # the user's, from --set and --corpus
    inputs: Sequence[Path] = ()  # which `save` must not replace
    citations: Sequence[Citation] = ()
    rank_by: str = "skill"
    view: str = "all"
    developed_on: Mapping[tuple[str, str], str] = field(default_factory=dict)  # a suite, by method and matrix

    def __repr__(self) -> str:
        parts = []
        for kind, plural in (("method", "methods"), ("matrix", "matrices"), ("protocol", "protocols")):
            names = list(dict.fromkeys(getattr(record, kind) for record in self.records))
            parts.append(listed(names) if 0 < len(names) < 3 else f"{len(names)} {plural}")
        failed = {record.method for record in self.records if record.status == "failed"}
        return "<Results of {} on {} under {}{}>".format(*parts, f"; {len(failed)} failed" * bool(failed))

    def _repr_html_(self) -> str | None:
        with suppress(InputError):
            return typeset(self._tables()[:2], "html") or None
        return None

    def table(
        self,
        format: str = "latex",
        *,
        rank_by: str | None = None,
        view: str | None = None,
        across: str | None = None,
    ) -> str:
        """Tables for a paper, with captions, in latex, markdown or html.

        across: the columns: "matrices", "protocols" or "metrics". By default, the first that has several.
        """
        return typeset(self._tables(rank_by, view, across), format)

    def plot(self, kind: str = "board", *, rank_by: str | None = None, view: str | None = None) -> "Figure":
        """The "board" with its intervals, or the scores "by-matrix": on a single matrix, by protocol."""
        if kind not in FIGURES:
            raise unknown_name("figure", kind, FIGURES)
        if not (tables := self._tables(rank_by, view)):
            raise InputError("No method has a score.")
        return FIGURES[kind](tables[0])

    def _tables(
        self, rank_by: str | None = None, view: str | None = None, across: str | None = None
    ) -> list[PaperTable]:
        descriptions = {name: described(split.protocol) for (_, name), split in self.splits.items()}
        stands_for = {(r.matrix, r.protocol): r.stands_for for r in self.records if r.stands_for}
        run = Run(self.scores, self.suite, descriptions, stands_for, self.developed_on)
        return paper_tables(run, rank_by or self.rank_by, view or self.view, across)

    @cached_property
    def scores(self) -> pd.DataFrame:
        """A row for each matrix, protocol, view, metric and method."""
        return score_table(self.records, self.suite)

    @cached_property
    def predictions(self) -> pd.DataFrame:
        return pd.concat(self._predictions_in_parts(), ignore_index=True)

    def _predictions_in_parts(self) -> Iterable[pd.DataFrame]:
        """A suite's millions of rows need not be in memory at once to be saved."""
        finished = [outcome for outcome in self.outcomes if outcome.status == "ok"]
        parts = (self.marked(outcome.to_frame()) for outcome in finished)
        return parts if finished else [pd.DataFrame(columns=["matrix", "method"])]

    @cached_property
    def not_rerun(self) -> set[str]:
        """The methods whose predictions were made elsewhere."""
        return {each.method.name for each in self.outcomes if isinstance(each.method.predictor, Outside)}

    def marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """With a `note` beside those methods, if the run has any."""
        if not self.not_rerun:
            return table
        return table.assign(note=table["method"].isin(self.not_rerun).map({True: NOT_RERUN, False: ""}))

    @cached_property
    def splits(self) -> dict[tuple[str, str], Split]:
        """By matrix and protocol."""
        return {(each.matrix.name, each.split.protocol.name): each.split for each in self.outcomes}

    @cached_property
    def groups(self) -> pd.DataFrame:
        """Under `loso` and `lofo`: each held-out group's scores and training size."""
        rows = []
        for record in self.records:
            if record.tally.groups:
                for group, sizes in self.splits[record.matrix, record.protocol].sizes.items():
                    scores = [record.tally.groups[group][metric] for metric in ("pearson", "skill")]
                    rows.append([record.matrix, record.method, record.protocol, group, *sizes, *scores])
        what = ["matrix", "method", "protocol", "group"]
        sized = ["languages", "train_pairs", "test_pairs"]
        return self.marked(pd.DataFrame(rows, columns=[*what, *sized, "pearson", "skill"]))

    @cached_property
    def provenance(self) -> dict[str, Any]:
        """What the scores rest on: data releases and hashes, code, settings, folds and library versions."""
        return {
            "version": FORMAT_VERSION,
            "scoring": SCORING,
            "seed": self.seed,
            "suite": self.suite,
            "libraries": library_versions(),
            "languages": asdict(language_table_source()),
            "matrices": about_matrices(self.outcomes),
            "methods": about_methods(self.outcomes, self.provider_settings, self.not_rerun),
            "citations": [list(citation) for citation in self.citations],
        }

    def save(self, folder: str | Path) -> None:
        """Write the tables and the provenance, which `load_results` reads back, and all for a paper."""
        from .run_page import run_page

        rows = sum(len(outcome.predicted) for outcome in self.outcomes if outcome.status == "ok")
        kind, write = ("parquet", to_parquet) if rows > MOST_CSV_PREDICTIONS else ("csv", to_large_csv)
        files: dict[str, str | bytes] = {f"predictions.{kind}": write(self._predictions_in_parts())}
        files |= {"scores.csv": to_csv(self.scores), "groups.csv": to_csv(self.groups)}
        files["provenance.json"] = json.dumps(self.provenance, indent=1) + "\n"
        files["index.html"] = run_page(self)
        files["xlbench.bib"] = bibliography(self.citations)
        OutputFolder(folder, FILES, self.inputs).write(files | self._for_a_paper())

    def _for_a_paper(self) -> dict[str, str | bytes]:
        files: dict[str, str | bytes] = {}
        with suppress(InputError):  # a run that lacks the score to show is saved all the same
            if tables := self._tables():
                files = {"scores.tex": typeset(tables, "latex"), "scores.md": typeset(tables, "markdown")}
                for name, chart in FIGURES.items():
                    files |= quick_files(name, chart(tables[0]))
        return files
