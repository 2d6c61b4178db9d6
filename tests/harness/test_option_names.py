"""A message names an option as its reader would type it."""

import pytest

import xlbench
from xlbench.base.options import spelling

WIDE = ",en,de\nen,1,2\nde,3,4\n"


def test_each_way_in_has_its_own_spelling(cli, tmp_path):
    path, toml = tmp_path / "wide.csv", tmp_path / "wide.toml"
    path.write_text(WIDE)
    toml.write_text('version = 1\nfile = "wide.csv"\n')
    assert "Add --rows source or" in cli("inspect", path).stderr
    assert 'Add `rows = "source"` or' in cli("inspect", toml).stderr
    for function, given, expected in [
        (xlbench.read_matrix, path, 'Add rows="source" or'),
        (xlbench.load_matrix, path, 'Add rows="source" or'),
        (xlbench.run, path, 'Add reading={"rows": "source"} or'),
        (xlbench.run, toml, 'Add `rows = "source"` or'),
    ]:
        with pytest.raises(xlbench.InputError) as raised:
            function(given)
        assert expected in str(raised.value)


def test_a_cached_note_is_spelt_for_its_reader(cli, small_matrix, tmp_path, caplog):
    path = tmp_path / "vectors.csv"
    labels = [*xlbench.load_matrix(small_matrix).labels[1:], "xxq9"]
    path.write_text(
        "language,x,y\n" + "".join(f"{label},{i},{i * i + 1}\n" for i, label in enumerate(labels))
    )
    ran = cli("run", small_matrix, "-m", "mean", "-p", "lolo", "--features", path)
    assert "--label LABEL=CODE gives" in ran.stderr
    with caplog.at_level("INFO", "xlbench"):
        xlbench.run(small_matrix, "mean", "lolo", features=path, jobs=0)
    assert 'reading={"label": {"LABEL": "CODE"}} gives' in caplog.text


@pytest.mark.parametrize("jobs", [0, 1])
def test_workers_and_the_cache_keep_the_spelling(jobs):
    engine = xlbench.Harness(jobs=jobs).engine
    for _ in range(2):
        assert engine.map(xlbench.option, [jobs], "top") == [f"top={jobs}"]
        with spelling("cli"):
            assert engine.map(xlbench.option, [jobs], "top") == [f"--top {jobs}"]
