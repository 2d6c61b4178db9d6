import json
import shutil
from pathlib import Path

import pytest

import xlbench
from xlbench.authoring.subjects import as_if_installed
from xlbench.entries.filed import load_entries
from xlbench.entries.format import entry_text, read_entry
from xlbench.entries.storing import completed


def edit(path, change, reseal=False):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))
    if reseal:
        path.write_text(entry_text(read_entry(path).sealed()))


def nudge(metric, by):
    def change(content):
        content["results"][0]["scores"]["all"][metric][0] += by

    return change


def found(**options):
    table = xlbench.verify(**options)
    return set(table["status"]), "\n".join(table["detail"])


def test_an_honest_entry_passes_in_full_and_as_a_sample(cli, entry):
    assert cli("verify").status == 0
    assert found(matrices="flipped") == ({"verified"}, "re-run on flipped, within 0.005")
    assert found(rerun=False)[0] == {"valid"}
    assert cli("verify", "--matrix", "smal").status == 2


@pytest.mark.parametrize("metric", ["skill", "pearson"])
def test_the_smallest_edit_is_named(cli, entry, metric):
    edit(entry, nudge(metric, 0.0001))
    ran = cli("verify", entry)
    assert ran.status == 1 and f"small, lolo, view all: {metric} is" in ran.stdout
    with pytest.raises(xlbench.InputError, match="edited"):
        load_entries()


def test_a_new_checksum_does_not_hide_an_edit(entry):
    edit(entry, nudge("pearson", 0.01))
    entry.write_text(entry_text(completed(read_entry(entry))))
    statuses, details = found()
    assert statuses == {"differs"} and "view all: pearson" in details
    assert found(tolerance=0.02)[0] == {"verified"}
    edit(entry, nudge("skill", 0.001), reseal=True)
    assert "but its shifts give" in found(rerun=False)[1]


def test_an_edited_shift_and_a_dropped_result_are_named(entry):
    def change(content):
        content["results"][0]["shifts"]["all"]["skill"][0] = 99999
        del content["results"][-1]

    edit(entry, change, reseal=True)
    details = found()[1]
    assert f"shifts of skill for {read_entry(entry).results[0].languages[0]} is 99999" in details
    assert "flipped, leave-2, view all: skill is missing" in details


def test_a_duplicate_is_refused_naming_both_files(cli, entry):
    copy = shutil.copy(entry, entry.with_name("copy.json"))
    for given in ([], [entry], [copy]):
        ran = cli("verify", *given, "--no-rerun")
        assert ran.status == 1 and entry.name in ran.stdout and "copy.json" in ran.stdout
    with pytest.raises(xlbench.InputError, match=r"script-ridge.tiny.json and \S*copy.json are duplicates"):
        load_entries()


def test_a_changed_plugin_is_named_but_a_built_in_answers_for_its_numbers(submit, entry):
    edit(entry, lambda content: content["method"]["code"][0].update(sha256="0" * 64))
    assert found()[0] == {"verified"}
    entry.unlink()
    assert submit("shrunk", "--plugin", "plugin.py").status == 0
    assert found(plugins=["plugin.py"])[0] == {"verified"}
    assert 'plugins=["FILE"]' in found()[1]
    Path("plugin.py").write_text(Path("plugin.py").read_text().replace("0.9", "0.9001"))
    statuses, details = found(plugins=["plugin.py"])
    assert statuses == {"changed"} and "the code of shrunk" in details


def test_any_change_to_a_plugin_package_is_named(submit):
    xlbench.new_plugin("features", "idea")
    with as_if_installed(Path("idea")):
        assert submit("idea").status == 0
        assert found()[0] == {"verified"}
        Path("idea/xlbench_idea/more.py").write_text("WEIGHT = 2\n")
        statuses, details = found()
    assert statuses == {"changed"} and "the plugin xlbench-idea" in details
    assert found()[0] == {"unavailable"}


WRAPPER = """
import xlbench

class Scaled(xlbench.Predictor):
    name = "scaled"

    def __init__(self, predictor=xlbench.TwoWayMeans(), weight=0.9):
        self.predictor, self.weight = predictor, weight

    def fit(self, pairs, scores):
        self.inner_ = type(self.predictor)().fit(pairs, scores)
        return self

    def predict(self, pairs):
        return self.weight * self.inner_.predict(pairs)

@xlbench.hookimpl
def xlbench_predictors():
    return [Scaled]
"""


@pytest.mark.parametrize("method", ["scaled", "scaled-twice"])
def test_a_plugin_answers_for_its_wrapper_tuned_or_not(submit, method):
    Path("plugin.py").write_text(WRAPPER)
    Path("mine/methods/scaled-twice.toml").write_text(
        'version = 1\npredictor = "scaled"\ntune_protocol = "lolo"\n[tune]\nweight = [0.9, 1]\n'
    )
    assert method in set(xlbench.check("plugin.py")["name"])
    assert submit(method, "--plugin", "plugin.py").status == 0
    assert found(plugins=["plugin.py"], matrices="small")[0] == {"verified"}
    Path("plugin.py").write_text(WRAPPER + "# edited\n")
    statuses, details = found(plugins=["plugin.py"])
    assert statuses == {"changed"} and "the code of scaled" in details


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda method: method["params"].clear(), "params.alpha is 1.0 in the entry, but 7"),
        (lambda method: method["code"].pop(), "does not name the code of metadata"),
        (lambda method: method["code"][0].update(package="other"), "ridge comes from other in the entry"),
    ],
)
def test_an_entry_cannot_hide_a_setting_or_its_code(submit, change, message):
    Path("mine/methods/firm.toml").write_text(
        'version = 1\npredictor = "ridge"\nfeatures = ["metadata:geo_km"]\n[params]\nalpha = 7\n'
    )
    assert submit("firm").status == 0
    edit(Path("leaderboard/entries/firm.tiny.json"), lambda content: change(content["method"]))
    statuses, details = found()
    assert statuses == {"changed"} and message in details


def test_a_setting_that_came_later_is_no_change_at_its_default(entry):
    edit(entry, lambda content: content["method"]["params"].pop("alpha"))
    assert found(rerun=False)[0] == {"valid"}


def test_swapped_protocols_are_named(entry):
    def swap(content):
        first, second = content["results"][:2]
        first["stands_for"], second["stands_for"] = second["stands_for"], first["stands_for"]

    edit(entry, swap, reseal=True)
    assert "stands_for is leave-2, but the re-run gives lolo" in found()[1]


def test_a_benchmark_in_other_letters_is_not_ranked(cli, entry):
    edit(entry, lambda content: content["benchmark"].update(name="TINY"))
    assert found()[0] == {"stale"}
    assert [row["status"] for row in cli("leaderboard", "--format", "json").json] == ["stale"]


def test_nothing_that_an_entry_names_is_imported_or_opened(submit, project, monkeypatch):
    assert submit("sklearn").status == 0
    path = Path("leaderboard/entries/sklearn.tiny.json")
    Path("marker.py").write_text("open('imported', 'w').close()\n")
    Path("m.toml").write_text('version = 1\npredictor = "sklearn"\n[params]\nestimator = "marker.Model"\n')
    monkeypatch.syspath_prepend(project)
    edit(path, lambda content: content["method"]["params"].update(estimator="marker.Model"))
    assert found()[0] == {"changed"}
    edit(path, lambda content: content["method"].update(name="m.toml"))
    assert found()[0] == {"unavailable"}
    assert not Path("imported").exists()


@pytest.mark.parametrize(
    ("code", "command"),
    [
        ({"package": "xlbench-idea", "origin": "folder"}, "pip install ./plugins/idea"),
        ({"package": "idea", "origin": "index"}, "pip install idea==0.1.0"),
        (
            {"package": "idea", "origin": "git", "url": "git+https://a.test/b@c"},
            "install git+https://a.test/b@c",
        ),
        ({"package": "XLBench", "origin": "index"}, "git pull && pip install -e ."),
    ],
)
def test_a_missing_plugin_comes_with_its_install_command(entry, code, command):
    edit(entry, lambda content: content["method"]["code"][0].update(code, name="idea", version="0.1.0"))
    statuses, details = found()
    assert statuses == {"unavailable"} and details.endswith(command)


@pytest.mark.parametrize(
    ("file", "old", "new", "stale"),
    [
        ("mine/small.toml", "version = 1", '# note\nversion = 1\ndescription = "x"\nfallbacks = true', None),
        ("mine/small.toml", "version = 1", 'version = 1\ntransform = "log"', "older data (small)"),
        ("small.csv", "eng,deu,", "eng,deu,1", "older data (small, flipped)"),
        ("mine/suites/tiny.toml", "repeats = 1", "repeats = 2", "an older protocol (leave-2)"),
    ],
)
def test_stale_means_other_data_or_other_folds(cli, entry, file, old, new, stale):
    Path(file).write_text(Path(file).read_text().replace(old, new))
    assert [filed.stale for filed in load_entries()] == [stale]
    assert cli("verify", "--no-rerun").status == 0
    assert cli("verify", "--no-rerun", entry).status == bool(stale)


def test_staleness_needs_no_download(no_mirror):
    from xlbench.entries.benchmarks import Benchmarks

    assert len(set(Benchmarks(xlbench.Harness().catalog).current("suite", "core").matrices.values())) == 9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "format version 3"),
        ('"version": 2', '"version": 1', "no other scoring"),
        ('"author"', '"autor"', "autor"),
        ('"languages": [', '"languages": ["x",', "not one for each language"),
        ('"mae":[', '"mae":[NaN,0,0],"mae2":[', "finite"),
        ('"mae"', '"luck"', "not a score"),
        ("{", "", "not valid JSON"),
    ],
)
def test_a_malformed_entry_is_explained(entry, old, new, message):
    entry.write_text(entry.read_text().replace(old, new, 1))
    statuses, details = found()
    assert statuses == {"invalid"} and message in details
