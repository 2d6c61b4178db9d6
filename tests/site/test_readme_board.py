import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
with_current_board = runpy.run_path(str(ROOT / "tools/readme_board.py"))["with_current_board"]


def test_the_readmes_board_is_that_of_the_entries():
    readme = (ROOT / "README.md").read_text("utf-8")
    outdated = readme.replace("<!-- /board -->", "| `withdrawn` | 1 | 1 | 0 |\n<!-- /board -->")
    assert with_current_board(outdated) == readme, "Run `python tools/readme_board.py`."


def test_a_readme_without_both_markers_is_refused():
    with pytest.raises(SystemExit, match="needs the line"):
        with_current_board("<!-- board -->\nThe rest of the page.")
