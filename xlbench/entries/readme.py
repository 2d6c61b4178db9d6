"""The leaderboard in Markdown, for those who browse the repository."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from ..report.ablations import as_markdown
from ..report.board import Board, direction, make_boards, rank_cells, select
from ..report.tables import escape_markdown, to_markdown
from ..report.web import glossary
from ..report.web.boards import rounded
from ..report.web.content import Contest

INTRODUCTION = f"""# xlbench leaderboard

{glossary.PURPOSE}
[index.html](index.html), opened in a browser, has every matrix, protocol, view and metric.
To [submit a method](../docs/writing-a-method.md#submitting-an-entry), run `xlbench submit METHOD`.
It adds a file to [entries/](entries/), and `xlbench verify` re-runs the entries."""
LEGEND = "`=` marks a tie with the best: the gap could be chance. Compare rankers by regret."


def render_readme(
    contests: Mapping[str, Contest], stale: Sequence[Mapping[str, str]], ablation: pd.DataFrame | None
) -> str:
    parts = [INTRODUCTION]
    for name, contest in contests.items():
        parts += _benchmark(name, contest)
    if ablation is not None:
        parts += ["## What each feature provider is worth", as_markdown(ablation)]
    if contests:
        terms = {name: glossary.METRICS[name] for name in ("skill", "within-skill", "pearson", "regret")}
        explained = (f"- **{term}**: {text}" for term, text in (terms | glossary.TERMS).items())
        parts += ["## Methods", to_markdown(_methods(contests)), "## Terms", "\n".join(explained)]
    else:
        parts.append("There are no current entries.")
    if stale:
        parts += ["## Stale entries", glossary.STALE, to_markdown(pd.DataFrame(stale))]
    return "\n\n".join(part.strip("\n") for part in parts) + "\n"


def _benchmark(name: str, contest: Contest) -> Iterator[str]:
    scores = contest.scores.assign(
        **{column: contest.scores[column].map(rounded).astype(float) for column in ("value", "low", "high")}
    )
    (board,) = make_boards(scores[scores["matrix"] == name])
    yield f"## {escape_markdown(name)}"
    yield escape_markdown(contest.matrices[name].description)
    yield escape_markdown(
        f"Ranked by {board.metric} under {board.protocol}, view {board.view}. "
        f"{direction(board.metric).capitalize()}. {glossary.METRICS[board.metric]}"
    )
    developed = {
        f"{method} was developed on {suite}, which favours it."
        for (method, matrix), suite in contest.developed_on.items()
        if method in board.rows.index and matrix in contest.matrices
    }
    yield " ".join([LEGEND, *map(escape_markdown, sorted(developed))])
    yield to_markdown(_table(board))
    if contest.suite:
        by_matrix = select(scores[scores["matrix"] != name], board.metric, board.view)
        by_matrix = by_matrix.drop_duplicates(["matrix", "method"])
        wide = by_matrix.pivot_table("value", "method", "matrix", sort=False)
        yield f"### {board.metric.capitalize()} on each matrix of {escape_markdown(name)}"
        yield to_markdown(wide.reindex(board.rows.index).dropna(how="all").reset_index())


def _table(board: Board) -> pd.DataFrame:
    rows = board.rows.sort_values("rank", kind="stable")
    first = {
        "#": rank_cells(rows["rank"], rows["tied"]),
        "method": [f"{name}{' (control)' if control else ''}" for name, control in rows["control"].items()],
        board.metric: rows[board.metric],
        "95% interval": [
            "" if pd.isna(low) else f"{low:.3f} to {high:.3f}"
            for low, high in zip(rows["low"], rows["high"], strict=True)
        ],
    }
    beside = rows.drop(columns=["control", "reason", "rank", "tied", board.metric, "low", "high"])
    titles = {other: f"{other} {board.metric}" for other in board.other_protocols}
    table = pd.DataFrame(first, index=rows.index).join(beside.rename(columns=titles))
    return table.assign(uses=[", ".join(board.uses.get(name, ())) for name in rows.index])


def _methods(contests: Mapping[str, Contest]) -> pd.DataFrame:
    rows = {
        (name, about.description, about.facts["author"], about.citation)
        for contest in contests.values()
        for name, about in contest.methods.items()
    }
    return pd.DataFrame(sorted(rows), columns=["method", "what it is", "submitted by", "cite"])
