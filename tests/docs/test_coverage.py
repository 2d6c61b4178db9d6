"""The manual names everything that exists, and nothing that does not."""

import inspect
import re
import runpy
from pathlib import Path

import click
import pytest

import xlbench
from xlbench.authoring.faults import ADVICE
from xlbench.catalog.methods import MethodFile
from xlbench.catalog.plugins import HOOKS
from xlbench.cli.main import main
from xlbench.scoring.metrics import MACRO_METRICS, METRICS, VIEWS

from .conftest import Page

ROOT = Path(__file__).parents[2]
TOOL = runpy.run_path(str(ROOT / "tools" / "update_docs.py"))


def missing(names, text, form="`{}`"):
    return [name for name in names if form.format(name) not in text]


def anchors(page):
    """GitHub's ids for the headings."""
    headings = [page.tokens[at + 1] for at, token in enumerate(page.tokens) if token.type == "heading_open"]
    return {re.sub(r"[^\w\- ]", "", heading.content.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize(
    "path", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda p: p.name
)
def test_links_resolve(path):
    page = Page(path)
    links = [span.attrs.get("href") or span.attrs.get("src") for span in page.spans]
    broken = []
    for link in (link for link in links if link and "://" not in link):
        file, _, anchor = link.partition("#")
        linked = path.parent / file if file else path
        if not linked.exists() or (anchor and anchor not in anchors(Page(linked))):
            broken.append(link)
    assert broken == []


def test_paths_in_the_repository_exist(page):
    paths = re.findall(r"(?<![\w/.-])(?:xlbench|plugins|registry|tests|tools|benchmarks)/[\w/.-]*", page.text)
    assert [path for path in paths if "NAME" not in path and not (ROOT / path.rstrip(".")).exists()] == []


def test_generated_tables_are_current(page):
    assert page.text == TOOL["updated"](page.text), "Run python tools/update_docs.py"


@pytest.mark.parametrize("module", ["xlbench", "xlbench.analysis", "xlbench.report", "xlbench.cli"])
def test_every_exported_name_is_in_the_api_reference(module, pages):
    section = pages["reference.md"].text.split("\n## Python API\n")[1].split("\n## ")[0]
    if module == "xlbench.analysis":
        section += pages["auditing.md"].text.split("\n## Analyses in Python\n")[1]
    assert set(TOOL["exported"](module)) - set(re.findall(r"`(\w+)[`(]", section)) == set()
    assert "|  |" not in section, "A public name has no docstring"


def test_the_analyses_are_shown_with_the_arguments_that_they_have(pages):
    section = pages["auditing.md"].text.split("\n## Analyses in Python\n")[1]
    calls = re.findall(r"`(\w+)\(([^`]*)\)`", section)
    assert len(calls) > 20
    for name, shown in calls:
        arguments = inspect.signature(getattr(xlbench.analysis, name)).parameters
        assert set(re.findall(r"\w+", shown.replace("...", "matrix method protocol"))) <= set(arguments), name
        assert [each for each in arguments if not re.search(rf"\b{each}\b", section)] == [], name


def test_every_command_is_in_the_reference(pages):
    assert missing(main.list_commands(click.Context(main)), pages["reference.md"].text, "`xlbench {}`") == []


def test_every_hook_field_and_fault_is_explained(pages):
    guide = pages["writing-a-method.md"].text
    assert missing(HOOKS, guide, "def {}()") == []
    assert missing(MethodFile.model_fields, guide) == []
    assert missing(ADVICE, guide, "{}") == []


def test_every_metric_view_and_protocol_is_defined(pages):
    protocols = [re.sub(r"-\d+$", "-K", name) for name in xlbench.list_registered("protocols")["name"]]
    assert missing([*METRICS, *MACRO_METRICS, *VIEWS, *protocols], pages["scores.md"].text) == []


def test_every_package_and_page_is_on_the_map(pages):
    packages = [path.parent.name for path in ROOT.glob("xlbench/*/__init__.py")]
    assert missing(packages, pages["contributing.md"].text, "| `{}` |") == []
    assert missing(pages.keys() - {"README.md"}, pages["README.md"].text, "(docs/{})") == []
