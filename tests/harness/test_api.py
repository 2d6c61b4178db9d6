"""The public names: each is described, takes a harness in the same way, and is all that plugins use."""

import ast
import inspect
from pathlib import Path

import pytest

import xlbench

MODULES = {module.__name__: module for module in (xlbench, xlbench.analysis, xlbench.report, xlbench.cli)}
PUBLIC = {
    f"{prefix}.{name}": getattr(module, name)
    for prefix, module in MODULES.items()
    for name in dir(module)
    if not name.startswith("_") and not inspect.ismodule(getattr(module, name))
}
FUNCTIONS = {name: inspect.signature(f).parameters for name, f in PUBLIC.items() if inspect.isfunction(f)}
# These pass their options on to `evaluate`, `examine` or `recommendation`.
FORWARDING = [f"xlbench.{name}" for name in ("run", "compare", "audit", "recommend")]
SET_UP = [name for name, parameters in FUNCTIONS.items() if "setup" in parameters] + FORWARDING


def test_every_name_starts_with_a_sentence():
    described = {
        name: inspect.getdoc(each) or ""
        for name, each in PUBLIC.items()
        if (inspect.isfunction(each) or inspect.isclass(each)) and each.__module__.startswith("xlbench")
    }
    assert [name for name, text in described.items() if not text.split("\n")[0].endswith((".", "?"))] == []


def test_harness_is_always_an_optional_keyword():
    taken = {name: parameters["harness"] for name, parameters in FUNCTIONS.items() if "harness" in parameters}
    assert [name for name, p in taken.items() if p.kind != p.KEYWORD_ONLY or p.default is not None] == []
    assert {"xlbench.verify", "xlbench.fetch", "xlbench.analysis.bootstrap"} <= set(taken)


@pytest.mark.parametrize("name", SET_UP)
def test_a_harness_takes_the_place_of_set_up_options(name, small_matrix):
    known = {"matrix": small_matrix, "method": "mean", "rival": "ridge", "budget": 1, "kind": "methods"}
    known |= {"target": "de", "features": [], "plugin": "mean"}
    given = {key: known[key] for key, p in FUNCTIONS[name].items() if p.default is p.empty and key in known}
    with pytest.raises(xlbench.InputError, match=r"Give jobs to xlbench\.Harness"):
        PUBLIC[name](**given, harness=xlbench.Harness(), jobs=0)


def test_the_harness_given_is_the_one_used(tmp_path):
    (tmp_path / "methods").mkdir()
    (tmp_path / "methods" / "mine.toml").write_text('version = 1\npredictor = "mean"\n')
    harness = xlbench.Harness(registry=tmp_path, jobs=0)
    assert "mine" in list(xlbench.list_registered("methods", harness=harness)["name"])
    assert set(xlbench.check("mine", harness=harness)["status"]) == {"ok"}


def test_an_entry_refuses_a_harness_with_settings():
    with pytest.raises(xlbench.InputError, match="do not apply"):
        xlbench.submit("mean", author="A", harness=xlbench.Harness(corpus="sib-200"))


def test_plugins_use_only_public_names():
    used = set()
    for path in (Path(__file__).parents[2] / "plugins").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                used |= {f"{node.module}.{alias.name}" for alias in node.names}
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) in MODULES:
                used.add(ast.unparse(node))
    assert "xlbench.Predictor" in used
    assert {name for name in used if name.startswith("xlbench.")} - {*PUBLIC, *MODULES} == set()


def test_a_harness_takes_another_feature_file_of_an_earlier_name_but_one_run_does_not(small_matrix, tmp_path):
    labels, harness = xlbench.load_matrix(small_matrix).labels, xlbench.Harness(jobs=0)
    files = [tmp_path / folder / "facts.csv" for folder in "ab"]
    for power, file in enumerate(files, 1):
        file.parent.mkdir()
        rows = (f"{label},{place**power},{place % 3 + 1}\n" for place, label in enumerate(labels))
        file.write_text("language,x,y\n" + "".join(rows))

    def predicted(features, **setup):
        results = xlbench.evaluate(small_matrix, "mean", "lolo", features=features, **setup)
        return list(results.predictions.predicted)

    first, second = (predicted(file, harness=harness) for file in files)
    assert first != second == predicted(files[1], jobs=0)
    with pytest.raises(xlbench.InputError, match="Two feature files are called facts"):
        predicted(files, harness=harness)


def test_a_run_saved_under_the_home_folder_opens_by_the_same_path(small_matrix, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    scores = xlbench.run(small_matrix, "mean", "lolo", out="~/saved", jobs=0)
    assert len(xlbench.load_results("~/saved")["scores"]) == len(scores) and (tmp_path / "saved").is_dir()


def test_a_suite_with_a_plain_file_can_be_fetched(small_matrix, tmp_path):
    (tmp_path / "suites").mkdir()
    matrices = f'["{small_matrix.as_posix()}", "atlas-24"]'
    (tmp_path / "suites/mine.toml").write_text(f'version = 1\nmatrices = {matrices}\nprotocols = ["lolo"]\n')
    table = xlbench.fetch(["mine"], registry=[tmp_path])
    assert list(table.name) == ["atlas-24"] and list(table.status) == ["ok"]
