"""The tutorial, run as a new user would: from the built wheel, outside the checkout, with no network."""

import json
import os
import re
import shlex
import site
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_from_the_wheel_to_a_row_on_the_page(tmp_path):
    home, work = tmp_path / "venv", tmp_path / "work"
    work.mkdir()
    venv.create(home, symlinks=os.name != "nt")
    paths = sysconfig.get_paths("venv", vars={"base": home, "platbase": home})
    # A .pth file lends the libraries without running their own .pth files, so an editable xlbench stays out.
    Path(paths["purelib"], "libraries.pth").write_text("\n".join(site.getsitepackages()))
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("XLBENCH_", "PYTHONPATH"))}
    environment |= {"XLBENCH_OFFLINE": "1", "XLBENCH_CACHE": str(tmp_path / "cache"), "XLBENCH_JOBS": "1"}
    python = Path(paths["scripts"], "python")

    def run(*command):
        done = subprocess.run(command, cwd=work, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
        return done.stdout + done.stderr

    def install(what):
        offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
        return run(python, "-m", "pip", "install", "--ignore-installed", *offline, what)

    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    install(next(tmp_path.glob("*.whl")))
    assert Path(run(python, "-c", "import xlbench; print(xlbench.__file__)").strip()).is_relative_to(home)

    tutorial = (ROOT / "docs" / "writing-a-method.md").read_text(encoding="utf-8")
    printed = {}
    for line in "".join(re.findall(r"```sh skip=journey\n(.*?)```", tutorial, re.DOTALL)).splitlines():
        program, *arguments = shlex.split(line, comments=True)
        printed[arguments[0]] = (
            install(arguments[-1]) if program == "pip" else run(Path(paths["scripts"], program), *arguments)
        )

    assert list(printed) == ["new", "install", "check", "run", "submit", "verify", "leaderboard"]
    assert "ok: method my-idea" in printed["check"]
    assert "my-idea" in printed["run"]
    assert "gh pr create" in printed["submit"]
    assert "verified: leaderboard/entries/my-idea.atlas-24.json" in printed["verify"]
    entry = (work / "leaderboard/entries/my-idea.atlas-24.json").read_text(encoding="utf-8")
    assert json.loads(entry)["method"]["code"][0]["package"] == "xlbench-my-idea"
    assert str(tmp_path) not in entry
    assert "my-idea" in (work / "leaderboard/index.html").read_text(encoding="utf-8")
    assert re.search(r"\|.*my\\?-idea.*\|", (work / "leaderboard/README.md").read_text(encoding="utf-8"))
