"""Every command fits an 80-column terminal, and its LaTeX a page."""

import contextlib
import io
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pandas as pd
import pytest

from xlbench.cli.main import main
from xlbench_paper import published, reproduction

FILE = "a folder with a long name/言語間転移の実験結果 of our multilingual model, final version.csv"
LONG = "多言語-ridge-with-a-name-that-goes-on-and-on-past-the-width-of-any-terminal-in-use"
QUICK = f"-m {LONG} -m ǃXóõ -m a_b&c -m two-way-means -m tuned-forest-wals -m lang2vec-cosine"
# A command that is not here is run on FILE alone. In order: later ones read what earlier ones write.
EXAMPLES = {
    "run": [f"FILE {QUICK} --out saved", f"FILE {QUICK} -p loso --groups", f"--suite tiny {QUICK}"],
    "ablate": ["FILE -m ridge --provider uriel:genetic --provider wals -p lolo"],
    "cite": ["saved core xlpredict grambank"],
    "compare": [f"{LONG} a_b&c FILE -p lolo"],
    "audit": [f"FILE -m {LONG} --replicates 19 --out audited"],
    "check": [LONG],
    "fetch": ["blood-bank wals"],
    "fill": ["FILE --add bel,nmn -m two-way-means"],
    "folds": ["FILE -p loso --format table"],  # its default on a terminal
    "language": ["nmn cmn_Hant Русский Sierra_Popoluca"],
    "list": ["matrices", "features", "methods", "protocols", "suites", "plugins"],
    "new": [
        f"predictor an-idea --out {'a-long-folder-' * 6}",
        "matrix FILE",
    ],
    "plan": ["FILE --add bel,nmn --budget 3"],
    "recommend": ["nmn,bel --matrix FILE --pick 2"],
    "submit": ["script-ridge two-way-means --suite tiny --author xlbench"],
    "verify": ["--no-rerun"],
    "leaderboard": [""],
    "reproduce": [""],
}
ORDER = list(dict.fromkeys([*EXAMPLES, *main.list_commands(click.Context(main))]))


@pytest.fixture
def examples(small_matrix, tmp_path, monkeypatch, no_mirror):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XLBENCH_REGISTRY", "mine")
    wide = "中文 as it is written in Taiwan and Hong Kong"
    files = {
        FILE: small_matrix.read_text().replace("fin", "ǃXóõ").replace("mar", "日本語"),
        "labels.csv": small_matrix.read_text().replace("fin", wide),
        "mine/small.toml": 'version = 1\nfile = "../small.csv"',
        "mine/flipped.toml": 'version = 1\nfile = "../small.csv"\nlower_is_better = true',
        "mine/suites/tiny.toml": 'version = 1\nmatrices = ["small", "flipped"]\nprotocols = ["loso"]',
    }
    for number, name in enumerate([LONG, "ǃXóõ", "a_b&c"]):
        fields = f'name = "{name}"\npredictor = "ridge"\nfeatures = ["metadata"]\ndescription = "{wide * 3}"'
        files[f"mine/methods/{number}.toml"] = f"version = 1\n{fields}"
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")
    # The reproduction takes minutes, so the paper's own figures stand in for ours.
    figures = published.verdicts(published.published()["expected"].to_dict())
    monkeypatch.setattr(reproduction, "reproduce", lambda *_, **__: figures)
    return [
        [name, *(FILE if word == "FILE" else word for word in line.split())]
        for name in ORDER
        for line in EXAMPLES.get(name, ["FILE"])
    ]


def test_every_command(cli, examples, monkeypatch, widest, request):
    monkeypatch.setenv("COLUMNS", "80")
    for arguments in examples:
        ran = cli(*arguments)
        assert ran.status < 2 and ran.stdout, (
            f"Mend this command's line in EXAMPLES: {arguments}\n{ran.stderr}"
        )
        assert widest(ran.stdout + ran.stderr) <= 80, ran.stdout + ran.stderr

    pdflatex = request.getfixturevalue("pdflatex")
    tables = [path.read_text(encoding="utf-8") for path in Path("audited").glob("*.tex")]
    for name, *arguments in examples:
        if any(option.name == "format" for option in main.get_command(click.Context(main), name).params):
            tables.append(cli(name, *arguments, "--format", "latex").stdout)
    assert all("tabular" in table for table in tables)
    assert "Output written" in pdflatex("\n\\clearpage\n".join(tables), cli("cite", "saved").stdout)


@pytest.mark.parametrize("columns", [80, 60])
def test_every_help_page_and_error(cli, monkeypatch, widest, columns):
    monkeypatch.setenv("COLUMNS", str(columns))
    commands = {name: main.get_command(click.Context(main), name) for name in ORDER}
    groups = [[name, inner] for name, group in commands.items() for inner in getattr(group, "commands", ())]
    for words in [[], *([name] for name in commands), *groups]:
        for added in (["--help"], [f"--{LONG}"], ["--format", LONG], [LONG, "--registry", LONG]):
            ran = cli(*words, *added)
            assert widest(ran.stdout + ran.stderr) <= columns, ran.stdout + ran.stderr


def test_the_command_that_ends_an_error_runs_when_pasted(cli, examples, monkeypatch, widest):
    monkeypatch.setenv("COLUMNS", "80")
    asked = cli("inspect", "labels.csv", "--format", "csv")
    assert asked.status == 2 and widest(asked.stderr) <= 80
    command = asked.stderr[asked.stderr.rindex("  xlbench inspect") :].replace("CODE", "cmn")
    assert "\\\n" in command
    script = f'xlbench() {{ {shlex.quote(sys.executable)} -m xlbench "$@"; }}\n{command}'
    pasted = subprocess.run(["sh"], input=script, capture_output=True, encoding="utf-8", check=True)
    assert widest(pasted.stdout) > 80  # CSV is never wrapped
    assert len(pd.read_csv(io.StringIO(pasted.stdout))) == 56


def test_a_real_terminal_gives_its_width(examples, widest):
    pty, termios = pytest.importorskip("pty"), pytest.importorskip("termios")
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (24, 70))
    command = [sys.executable, "-m", "xlbench", "run", FILE, "-m", LONG, "-m", "tuned-forest-wals"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, stderr=theirs, env=os.environ):
        os.close(theirs)
        printed = b""
        with open(ours, "rb", buffering=0) as terminal, contextlib.suppress(OSError):  # noqa: PTH123
            while chunk := terminal.read(4096):
                printed += chunk
    text = re.sub(r"\x1b\[[\d;?]*[A-Za-z]", "", printed.decode()).replace("\r", "\n")
    assert "95% interval" in text and "unavailable" in text
    assert 60 < widest(text) <= 70, text
