"""A finished audit: its verdict, its table and its report."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from importlib.metadata import version

import pandas as pd

from ..report import Report, file_names
from ..report.web import glossary
from .case import Case
from .findings import Finding, figure
from .shuffles import CLOSE_CALL
from .standing import STANDINGS

HEADINGS = {
    "variance": "Where the variance lies",
    "controls": "Against the controls",
    "shuffled-scores": "With the scores shuffled",
    "shuffled-languages": "With the languages shuffled",
    "languages": "Which languages matter",
    "features": "Which features matter",
    "sources": "The best sources",
}
PAGE = "audit.html"
FILES = file_names(
    [f"audit-{name}" for name in (*HEADINGS, "bias-layer", "summary")],
    [f"audit-{name}" for name in (*HEADINGS, "measured", "predicted") if name != "variance"],
    PAGE,
)
TERMS = {
    "replicate": "One whole evaluation of a shuffled matrix. Together, the replicates are the null.",
    "p": "How often chance alone would give a result this strong. At 0.05 or less, it counts as shown.",
    "bias layer": "A ridge regression of the scores on script, kinship, distance and Wikipedia size.",
    "jaccard": "The features that two lists share, over those in either. 1 is the same list.",
}
COLUMNS = ["check", "item", "view", "metric", "value", "low", "high", "p"]


@dataclass(frozen=True, eq=False)
class Audit:
    """The result of `examine`: its findings, tables and verdict.

    `findings` is by the name of the check, in the order of `HEADINGS`.
    """

    case: Case
    findings: Mapping[str, Finding]

    @property
    def title(self) -> str:
        return f"Audit of {self.case.method.name} on {self.case.matrix.name}"

    @property
    def complete(self) -> bool:
        return all(finding.status != "failed" for finding in self.findings.values())

    @property
    def verdict(self) -> str:
        case, controls, shuffled = self.case, self.findings["controls"], self.findings["shuffled-languages"]
        question = f"Is there a real gain ({case.metric} {figure(case.score)} under {case.protocol.name})?"
        if shuffled.status == "failed":
            return f"{question} Unknown: the method failed with the languages shuffled."
        if controls.status == "failed":
            return f"{question} Unknown: the check against the controls failed."
        lead = controls.evidence or 0
        answer = "No" if lead < 0 else ["Not shown", "Partly", "Yes"][lead + (shuffled.evidence or 0)]
        verb = "do" if shuffled.evidence else "are not shown to do"
        features = f"The true {case.shuffled} {verb} better than shuffled ones."
        if shuffled.close_call and lead >= 0:  # nothing turns a No
            features += f" {CLOSE_CALL}"
        if shuffled.status == "not-applicable":
            features = "Shuffling the languages cannot test it."
        return f"{question} {answer}. It {STANDINGS[controls.evidence]}. {features}"

    @property
    def table(self) -> pd.DataFrame:
        """A row a figure. The verdict, and a check that did not apply or failed, have a `note` instead."""
        case = self.case
        rows = [{"check": "verdict", "view": case.key[0], "metric": case.metric, "value": case.score}]
        rows[0] |= {"status": "ok", "note": self.verdict}
        for check, finding in self.findings.items():
            own = [asdict(row) for row in finding.rows] or [{"note": " ".join(finding.sentences)}]
            rows += [{"check": check, "status": finding.status} | row for row in own]
        names = {"matrix": case.matrix.name, "method": case.method.name, "protocol": case.protocol.name}
        return pd.DataFrame([names | row for row in rows], columns=[*names, *COLUMNS, "status", "note"])

    @property
    def summary(self) -> pd.DataFrame:
        """The main rows of `table`."""
        rows = [(check, row) for check, finding in self.findings.items() for row in finding.rows]
        return pd.DataFrame([{"check": c} | asdict(row) for c, row in rows if row.headline], columns=COLUMNS)

    def report(self) -> Report:
        case, matrix = self.case, self.case.matrix
        folds = len(case.outcome.split.folds)
        report = Report(
            self.title,
            f"{matrix.summary}. {folds} folds of {case.protocol.name}; seed {case.seed}.",
        )
        report.text(self.verdict)
        report.terms([case.metric, "control"], {case.protocol.name: case.protocol.description})
        for check, finding in self.findings.items():
            report.section(HEADINGS[check])
            report.bullets(finding.sentences)
            if finding.illustrate:
                finding.illustrate(report)
        report.section("The main figures")
        report.table("audit-summary", self.summary, "low and high: a 95% interval, or a null's middle 95%.")
        report.section("Terms")
        used = {*self.table["metric"], *self.table["view"]}
        report.terms(
            [*(name for name in glossary.METRICS | glossary.VIEWS if name in used), "interval", "tied"], TERMS
        )
        report.section("What was run")
        sources = [*matrix.sources, *case.outcome.sources]
        about = [f"Method: {case.method.name}. {case.method.description} {case.method.citation}"]
        about += [f"Matrix: {matrix.name}, digest {matrix.digest[:12]}. {matrix.info.citation}"]
        about += [f"Data: {each.name}, {each.release}, sha256 {each.sha256[:12]}" for each in sources]
        report.bullets([*about, f"xlbench {version('xlbench')}"])
        return report
