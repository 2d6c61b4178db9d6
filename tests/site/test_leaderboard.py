"""`xlbench leaderboard`: what it returns, and the files that it writes and refuses to write."""

import html
import os
import subprocess
import sys

import pytest
from markdown_it import MarkdownIt

import xlbench

FILES = ("README.md", "index.html")


@pytest.fixture
def build(cli, clone, registry):
    return lambda *options: cli("leaderboard", clone, "--registry", registry, *options)


def contents(folder):
    return [(folder / name).read_bytes() for name in FILES]


def test_scores_are_those_of_a_live_run(build, registry):
    rows = build("--format", "json").json
    live = xlbench.run(methods="script-ridge", suite="both", registry=[registry]).dropna(subset="value")
    stored = {
        (row["matrix"], row["view"], row["metric"]): row["value"]
        for row in rows
        if (row["benchmark"], row["method"]) == ("both", "script-ridge")
    }
    assert stored == pytest.approx(live.set_index(["matrix", "view", "metric"])["value"].to_dict(), abs=1e-3)


def test_a_stale_entry_is_listed_apart(build, clone):
    ran = build("--format", "json")
    (row,) = [row for row in ran.json if row["method"] == "mean"]
    assert (row["status"], row["rank"], row["value"]) == ("stale", None, None)
    assert "both-5.json is stale" in ran.stderr
    current, stale = (clone / "README.md").read_text().split("## Stale entries")
    assert "| mean " in stale and "| mean " not in current


def test_names_stay_text_in_markdown_and_in_every_format(build, clone):
    rendered = MarkdownIt("commonmark").enable("table").render((clone / "README.md").read_text())
    cell = f">{html.escape('<script>alert(1)</script>')}</td>"
    assert "<script" not in rendered and cell in rendered and ">=1+1</td>" in rendered
    assert ",=1+1" not in build("--format", "csv").stdout
    assert ",'=1+1\n" in build("--format", "csv").stdout
    for format in ("latex", "markdown"):
        printed = build("--format", format).stdout
        assert "alert(1)" in printed and "<script" not in printed


def test_the_readme_says_what_a_lead_and_a_provider_are_worth(published):
    readme = (published / "README.md").read_text()
    assert "Higher is better" in readme and "script-ridge was developed on both" in readme
    assert "+0.050" in readme.split("## What each feature provider is worth")[1]


def test_the_files_depend_on_nothing_but_the_entries(clone, published, registry, tmp_path):
    for name in FILES:
        (clone / name).unlink()
    elsewhere = {name: value for name, value in os.environ.items() if name != "XLBENCH_MIRROR"} | {
        "XLBENCH_CACHE": str(tmp_path / "empty"),
        "PYTHONHASHSEED": "7",
        "LC_ALL": "C",
        "PYTHONUTF8": "0",
        "TZ": "Pacific/Kiritimati",
        "OPENBLAS_CORETYPE": "Nehalem",  # sums in another order, as on another processor
    }
    command = [sys.executable, "-m", "xlbench", "leaderboard", "--registry", registry]
    subprocess.run(command, cwd=clone.parent, env=elsewhere, check=True, capture_output=True)
    assert contents(clone) == contents(published)


def test_check_fails_until_the_files_follow_the_entries(build, clone, published):
    assert build("--check").status == 0
    (clone / "entries" / "both-2.json").unlink()
    ran = build("--check")
    assert ran.status == 1 and "README.md, index.html" in ran.stderr
    assert contents(clone) == contents(published)
    assert build().status == build("--check").status == 0
    assert sorted(path.name for path in clone.iterdir()) == [
        "README.md",
        "ablation.json",
        "entries",
        "index.html",
    ]


def test_a_checkout_with_crlf_is_current(build, clone):
    for path in [*clone.glob("*.*"), *clone.glob("entries/*")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert build("--check").status == 0


@pytest.mark.parametrize("name", FILES)
def test_a_file_of_the_user_is_never_replaced(build, clone, name):
    (clone / "entries" / "both-2.json").unlink()
    (clone / name).write_bytes(b"My notes on `xlbench leaderboard` \xff")
    before, ran = contents(clone), build()
    assert ran.status == 2 and name in ran.stderr and contents(clone) == before


@pytest.mark.parametrize("change", ["{}A note.\n", "<<<<<<< HEAD\n{}=======\nTheirs\n>>>>>>> main\n"])
def test_an_edit_or_a_merge_conflict_is_kept_as_a_copy(build, clone, published, change):
    edited = change.format((clone / "README.md").read_text())
    (clone / "README.md").write_text(edited)
    assert build("--check").status == 1
    ran = build()
    (copy,) = clone.glob("*.bak")
    assert copy.read_text() == edited and copy.name in ran.stderr
    assert contents(clone) == contents(published)


def test_a_bad_entry_changes_nothing(build, clone, published):
    (clone / "entries" / "again.json").write_bytes((clone / "entries" / "both-0.json").read_bytes())
    ran = build()
    assert ran.status == 2 and "again.json" in ran.stderr and contents(clone) == contents(published)


def test_no_entries(cli, tmp_path):
    assert cli("leaderboard", tmp_path).status == 2
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "entries").mkdir()
    assert cli("leaderboard", tmp_path, "--format", "json").json == []
    assert "No scores yet" in (tmp_path / "index.html").read_text(encoding="utf-8")


def test_only_stale_entries(cli, clone):
    ran = cli("leaderboard", clone)
    assert (ran.status, ran.stdout) == (0, "") and "is not registered here" in ran.stderr
