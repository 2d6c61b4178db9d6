import re
from pathlib import Path

import xlbench
from xlbench.authoring.faults import ADVICE
from xlbench.catalog.methods import MethodFile
from xlbench.catalog.plugins import HOOKS

GUIDE = (Path(__file__).parents[2] / "docs" / "plugins.md").read_text(encoding="utf-8")


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", GUIDE, re.DOTALL)


def test_the_guide_covers_every_hook_field_and_fault():
    wanted = [*(f"def {hook}()" for hook in HOOKS), *(f"`{field}`" for field in MethodFile.model_fields)]
    assert [name for name in [*wanted, *ADVICE] if name not in GUIDE] == []


def test_its_examples_work(cli, tmp_path):
    plugin, method, suite = (tmp_path / name for name in ("guide.py", "svr.toml", "atlas.toml"))
    for path, text in zip(
        [plugin, method, suite], ["\n".join(blocks("python")), *blocks("toml")], strict=True
    ):
        path.write_text(text, encoding="utf-8")
    checked = xlbench.check(plugin)
    assert list(checked["kind"]) == ["plugin", "method", "features", "protocol", "matrix"]
    assert set(checked["status"]) == {"ok"}
    assert cli("--plugin", plugin, "cells", "atlas-24").stdout == f"{24 * 23}\n"
    assert set(xlbench.run("atlas-24", [method, "source-mean"], "east", plugins=[plugin])["status"]) == {"ok"}
    assert set(xlbench.run((), "mean", suite=str(suite))["protocol"]) == {"lolo", "groups-10"}
