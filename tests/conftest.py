import itertools
import json
import os
import random
import re
import shutil
import subprocess
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

settings.register_profile("quick", max_examples=30, deadline=None, derandomize=True, database=None)
settings.load_profile("quick")

MIRROR = os.environ.get("XLBENCH_MIRROR")
MIRROR = str(Path(MIRROR).resolve()) if MIRROR else None


@pytest.fixture(scope="session", autouse=True)
def session_environment(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XLBENCH_OFFLINE", "1")
        patch.setenv("XLBENCH_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("XLBENCH_JOBS", "0")  # starting workers takes a second; tests of them pass -j
        patch.delenv("XLBENCH_REGISTRY", raising=False)
        patch.delenv("COLUMNS", raising=False)
        if MIRROR:
            patch.setenv("XLBENCH_MIRROR", MIRROR)
        yield


def pytest_runtest_setup(item):
    if item.get_closest_marker("mirror") and not MIRROR:
        pytest.skip("needs downloaded data: set XLBENCH_MIRROR")


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XLBENCH_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def no_mirror(monkeypatch, empty_cache):
    monkeypatch.delenv("XLBENCH_MIRROR", raising=False)


@dataclass
class Ran:
    status: int
    stdout: str
    stderr: str

    @property
    def json(self):
        return json.loads(self.stdout)


@pytest.fixture
def cli():
    """Runs a command in this process. A traceback fails the test."""
    from xlbench.cli.main import main

    def run(*arguments):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        return Ran(result.exit_code, result.stdout, result.stderr)

    return run


@pytest.fixture
def small_matrix(tmp_path):
    """Eight languages of three scripts, with source and target effects and a bonus within a script."""
    scripts = {"eng": 0, "deu": 0, "fra": 0, "fin": 0, "rus": 1, "ukr": 1, "hin": 2, "mar": 2}
    rng = random.Random(0)
    gives, takes = ({code: rng.uniform(0, spread) for code in scripts} for spread in (10, 20))
    rows = [
        f"{s},{t},{40 + gives[s] + takes[t] + 8 * (scripts[s] == scripts[t]) + rng.uniform(-1, 1):.2f}"
        for s, t in itertools.permutations(scripts, 2)
    ]
    path = tmp_path / "small.csv"
    path.write_text("\n".join(["source,target,score", *rows, ""]))
    return path


@pytest.fixture(scope="session")
def widest():
    """The columns of a text's longest line on a terminal."""

    def columns(letter):
        return 0 if unicodedata.combining(letter) else 1 + (unicodedata.east_asian_width(letter) in "WF")

    return lambda text: max(sum(map(columns, line)) for line in text.split("\n"))


@pytest.fixture
def pdflatex(tmp_path):
    """Compiles LaTeX in `tmp_path`, and returns the log. An error or an overflow fails the test."""
    if not (shutil.which("pdflatex") and shutil.which("bibtex")):
        pytest.skip("needs pdflatex and bibtex")

    def compile(body, bibliography=None, packages="booktabs,graphicx", fits=True):
        steps = [latex := ["pdflatex", "-interaction=nonstopmode", "paper"]]
        if bibliography:
            (tmp_path / "paper.bib").write_text(bibliography, encoding="utf-8")
            body += r"\clearpage\sloppy\nocite{*}\bibliographystyle{plain}\bibliography{paper}"
            steps += [["bibtex", "paper"], latex, latex]
        document = (
            rf"\documentclass{{article}}\usepackage{{{packages}}}\begin{{document}}{body}\end{{document}}"
        )
        (tmp_path / "paper.tex").write_text(document, encoding="utf-8")
        for step in steps:
            ran = subprocess.run(step, cwd=tmp_path, capture_output=True, errors="replace", check=False)
            assert ran.returncode == 0 and "Warning--" not in ran.stdout, ran.stdout
        assert "undefined" not in ran.stdout, ran.stdout
        overflows = map(float, re.findall(r"(?:Overfull .*?\(|too large for page by )([\d.]+)pt", ran.stdout))
        assert not fits or max(overflows, default=0) < 15, ran.stdout  # a caption may hyphenate badly
        return ran.stdout

    return compile
