"""Rewrite the generated tables in docs/: python tools/update_docs.py

A table stands between `<!-- list KIND -->`, `<!-- api MODULE [NAME...] -->` or `<!-- ablation FOLDER -->`
and `<!-- end -->`.
"""

import importlib
import inspect
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import xlbench
from xlbench.harness.ablation_file import published_ablation
from xlbench.report.ablations import as_markdown

DOCS = Path(__file__).parents[1] / "docs"
BLOCK = re.compile(r"^(<!-- (list|api|ablation) ([^\n]*?) -->\n).*?^(<!-- end -->)", re.DOTALL | re.MULTILINE)
COLUMNS = {
    "matrices": ["study", "task", "model", "description"],
    "suites": ["matrices", "protocols", "description"],
    "features": ["options", "description"],
    "methods": ["kind", "default", "features", "description"],
}


def table(header: list[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", r"\|") for cell in line) + " |\n" for line in lines)


def providers(features: str) -> str:
    return ", ".join(dict.fromkeys(feature.partition(":")[0] for feature in features.split(", ")))


def registered(kind: str) -> str:
    listed = xlbench.list_registered(kind)
    shown = listed[COLUMNS[kind]].astype("string").fillna("").replace({"True": "yes", "False": "no"})
    if "features" in shown:
        shown["features"] = shown["features"].map(providers)
    rows = ([f"`{name}`", *row] for name, row in zip(listed["name"], shown.to_numpy(), strict=True))
    return table(["Name", *map(str.capitalize, shown.columns)], rows)


def call(name: str, value: Any) -> str:
    """A function with the names of its arguments; anything else by its name alone."""
    if not inspect.isfunction(inspect.unwrap(value)):
        return name
    bare = [
        parameter.replace(annotation=parameter.empty, default=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
    ]
    return f"{name}{inspect.Signature(bare)}"


def exported(module_name: str) -> list[str]:
    module = importlib.import_module(module_name)
    public = [name for name, value in vars(module).items() if name[0] != "_" and not inspect.ismodule(value)]
    return sorted(getattr(module, "__all__", public), key=str.lower)


def api(module_name: str, *names: str) -> str:
    module = importlib.import_module(module_name)
    rows = []
    for name in names or exported(module_name):
        value = getattr(module, name)
        summary = (value.__doc__ or "").strip().split("\n\n")[0]
        rows.append([f"`{call(name, value)}`", " ".join(summary.split())])
    return table(["Name", "Summary"], rows)


def ablation(folder: str) -> str:
    published = published_ablation(DOCS.parent / folder)
    return "" if published is None else f"\n{as_markdown(published)}\n"


def updated(page: str) -> str:
    tables = {"list": registered, "api": api, "ablation": ablation}
    return BLOCK.sub(lambda found: found[1] + tables[found[2]](*found[3].split()) + found[4], page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(updated(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
