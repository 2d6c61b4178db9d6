"""Where the variance of the measured scores lies."""

from ..analysis.trials import Trial
from ..display.heatmaps import colour_range, heatmap
from ..report import Report
from ..scoring.least_squares import variance_shares
from .case import Case
from .findings import Finding, Row, not_applicable


def check_variance(case: Case) -> Finding:
    if case.matrix.info.ranks_only:
        return not_applicable(f"{case.matrix.name} holds ranks within each target, not scores")
    table = variance_shares(case.matrix.pairs, case.matrix.scores)
    source, target, pair = table["share"]
    sentences = [
        f"Differences among targets make {target:.0%} of the variance, and among sources {source:.0%}.",
        f"The other {pair:.0%} is particular to the pair, or noise.",
    ]
    if (chance := 1 - table["share in pure noise"].iloc[2]) > 0.25:
        sentences.append(f"With so few pairs, the two would take {chance:.0%} even of pure noise.")
    elif pair < 0.5:
        sentences.append("So a method can correlate well by knowing each language's level and no more.")

    def illustrate(report: Report) -> None:
        report.table("audit-variance", table, f"Shares of the variance of all measured scores{case.in_logs}.")
        _draw_matrices(case, report)

    rows = [Row(part, None, "share", share, headline=True) for part, share, _ in table.itertuples(False)]
    return Finding(sentences, rows, illustrate)


def _draw_matrices(case: Case, report: Report) -> None:
    matrix = case.matrix
    drawn = {"measured": (matrix.values, f"Measured: {matrix.name}", "The measured scores.")}
    if not case.ranks_only:
        trial = case.analyse(Trial.of)
        drawn["predicted"] = (
            matrix.to_units(trial.by_pair(case.outcome.predicted)),
            f"Predicted: {case.method.name}, {case.protocol.name}",
            "Held-out predictions, averaged over the folds that test a pair, in the same colours.",
        )
    diverging = matrix.values.min() < 0 < matrix.values.max()
    limits = colour_range(matrix.values, diverging, matrix.info.transform == "log")
    for name, (values, title, caption) in drawn.items():
        picture = heatmap(
            matrix,
            values,
            title=title,
            diverging=diverging,
            limits=limits,
            **matrix.info.colour_bar,
        )
        report.figure(f"audit-{name}", picture, caption)
