"""Runs the examples in the README and the manual. docs/contributing.md explains the flags on a block."""

import shlex
import tomllib

import click
import pytest

import xlbench
from xlbench.cli.main import main

RUNNABLE = ("python", "sh")


@pytest.fixture
def example_files(pages, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("XLBENCH_MIRROR", raising=False)
    for block in (block for page in pages.values() for block in page.blocks if "file" in block.flags):
        with (tmp_path / block.flags["file"]).open("a", encoding="utf-8") as file:
            file.write(block.text)


def commands(block):
    lines = block.text.replace("\\\n", " ").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


def test_examples_run(page, cli, example_files):
    names, printed = {}, ""
    for block in page.blocks:
        if "output" in block.flags:
            assert set(block.text.splitlines()) <= set(printed.splitlines()), printed
        elif block.language == "python" and not block.flags:
            exec(compile(block.text, page.path.name, "exec"), names)
        elif block.language == "sh" and not block.flags:
            for program, *arguments in commands(block):
                assert program == "xlbench"
                ran = cli(*arguments)
                assert ran.status == 0, f"{arguments}\n{ran.stdout}\n{ran.stderr}"
                printed = ran.stdout


def test_the_other_examples_are_well_formed(page):
    for block in page.blocks:
        assert block.language in (*RUNNABLE, "toml", "csv", "text")
        assert block.flags.keys() <= {"file", "output", "skip"}
        assert block.flags.get("skip") in (None, "download", "setup", "journey")
        if block.language == "python":
            compile(block.text, page.path.name, "exec")
        elif block.language == "toml":
            tomllib.loads(block.text)
        elif block.language == "sh" and "skip" in block.flags:
            for name, *arguments in (words[1:] for words in commands(block) if words[0] == "xlbench"):
                context = click.Context(main)
                main.get_command(context, name).make_parser(context).parse_args(arguments)


def test_the_example_plugin_and_method_files_pass_the_check(example_files):
    checked = xlbench.check("my_plugin.py")
    assert list(checked["kind"]) == ["plugin", "method", "features", "protocol", "matrix"]
    assert set(checked["status"]) == {"ok"}
    assert set(xlbench.run((), "mean", suite="atlas.toml")["protocol"]) == {"lolo", "groups-10"}
    tuned = xlbench.Harness().catalog.method("my-forest.toml")
    assert tuned.name == "my-forest"
