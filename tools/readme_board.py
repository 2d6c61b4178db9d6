"""Rewrite the board in README.md from the leaderboard's entries: python tools/readme_board.py"""

from pathlib import Path

from xlbench import write_atomically
from xlbench.entries.filed import FOLDER, load_entries
from xlbench.entries.scores import entry_scores
from xlbench.report.board import make_boards
from xlbench.report.tables import number

ROOT = Path(__file__).parents[1]
START, END = "<!-- board -->", "<!-- /board -->"
SUITE, METRICS, LEADERS = "core", ["skill", "within-skill", "regret"], 5
ALWAYS_SHOWN = {
    "tuned-forest": ", the method of Harmsen et al.",
    "two-way-means": ", the control",
    "langrank": ", a ranker",
}


def board() -> str:
    current = [filed.entry for filed in load_entries(ROOT / FOLDER) if not filed.stale]
    scores = entry_scores([entry for entry in current if entry.benchmark.name == SUITE])
    [ranked] = make_boards(scores[scores["matrix"] == SUITE])
    lines = [f"| Method | {' | '.join(METRICS)} |", "|---|" + "---:|" * len(METRICS)]
    for place, (name, row) in enumerate(ranked.rows[METRICS].iterrows()):
        if place < LEADERS or name in ALWAYS_SHOWN:
            lines.append(f"| `{name}`{ALWAYS_SHOWN.get(str(name), '')} | {' | '.join(map(number, row))} |")
    return "\n".join(lines)


def with_current_board(readme: str) -> str:
    before, _, rest = readme.partition(START)
    _, end, after = rest.partition(END)
    if not end:
        raise SystemExit(f"README.md needs the line {START} above its board, and {END} below.")
    return f"{before}{START}\n\n{board()}\n\n{END}{after}"


def main() -> None:
    path = ROOT / "README.md"
    write_atomically(path, with_current_board(path.read_text("utf-8")))


if __name__ == "__main__":
    main()
