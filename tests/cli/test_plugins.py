import pytest

EVERYTHING = """
import itertools
import click
import numpy as np
import xlbench

CODES = ["eng", "deu", "fra", "fin", "rus"]

class Toy(xlbench.MatrixSource):
    name = "toy"
    def load(self):
        source, target = zip(*itertools.permutations(CODES, 2))
        return xlbench.Matrix.from_pairs("toy", source, target, [ord(s[1]) for s in source])

class Letters(xlbench.FeatureProvider):
    name = "letters"
    def compute(self, languages):
        return xlbench.Features({"second": [ord(language.label[1]) for language in languages]})

class Reader(xlbench.Predictor):
    name = "reader"
    features = ("letters",)
    def fit(self, pairs, scores):
        return self
    def predict(self, pairs):
        return pairs.frame["letters:second@source"]

class First(xlbench.Protocol):
    name = "first"
    def folds(self, pairs, rng):
        test = (pairs.source == 0) | (pairs.target == 0)
        yield xlbench.Fold("first", ~test, test)

@click.command()
def hello():
    click.echo("hello")

offered = dict(matrices=Toy, features=Letters, predictors=Reader, protocols=First, commands=hello)
for kind, item in offered.items():
    globals()[f"xlbench_{kind}"] = xlbench.hookimpl(lambda item=item: [item])
"""
HOOK = "import xlbench\n@xlbench.hookimpl\ndef {}():\n    return {}\n"


def test_one_file_can_use_all_five_hooks(cli, tmp_path):
    plugin = tmp_path / "everything.py"
    plugin.write_text(EVERYTHING)
    ran = cli("run", "toy", "-m", "reader", "-p", "first", "--plugin", plugin, "--format", "json", "-j", 1)
    assert (ran.json[0]["metric"], ran.json[0]["value"]) == ("skill", 1)
    assert cli("--plugin", plugin, "hello").stdout == "hello\n"
    assert "reader" in cli("--plugin", plugin, "list", "methods").stdout


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("import not_installed", "No module named 'not_installed'"),
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(5)", "SystemExit"),
        ("x = 1", "implements no hook"),
        (HOOK.format("xlbench_predictor", "[]"), "Did you mean xlbench_predictors"),
        ("def xlbench_predictors():\n    return []", "lacks the decorator"),
        (HOOK.format("xlbench_predictors", "1 / 0"), "ZeroDivisionError"),
        (HOOK.format("xlbench_predictors", "[dict]"), "not a Predictor"),
        (HOOK.format("xlbench_predictors", "[xlbench.TwoWayMeans]"), "taken by the plugin builtin"),
    ],
)
def test_a_broken_plugin_is_shown_and_stops_nothing(cli, tmp_path, small_matrix, source, error):
    plugin = tmp_path / "broken.py"
    plugin.write_text(source)
    *others, listed = cli("list", "plugins", "--plugin", plugin, "--format", "json").json
    assert {other["status"] for other in others} == {"ok"}
    assert (listed["name"], listed["status"]) == ("broken.py", "broken")
    assert error in listed["error"]
    ran = cli("run", small_matrix, "-m", "mean", "-p", "lolo", "--plugin", plugin)
    assert ran.status == 0
    assert error in ran.stderr


def test_a_registry_folder_adds_methods_and_a_bad_file_is_left_out(cli, tmp_path):
    (tmp_path / "methods").mkdir()
    (tmp_path / "methods/strong.toml").write_text('version = 1\npredictor = "ridge"\nparams = { alpha = 99 }')
    (tmp_path / "methods/typo.toml").write_text('version = 1\npredictor = "ridge"\nfeature = []')
    (tmp_path / "methods/future.toml").write_text('version = 2\npredictor = "ridge"')
    ran = cli("list", "methods", "--registry", tmp_path, "--format", "json")
    assert {"strong", "typo", "future"} & {row["name"] for row in ran.json} == {"strong"}
    assert "Did you mean features?" in ran.stderr
    assert "format version 2" in ran.stderr
