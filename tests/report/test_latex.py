import shutil
import subprocess

import pandas as pd
import pytest

import xlbench
from xlbench.report.tables import escape_latex, latex_spellings

NAMES = {
    "ǃXóõ": "!Xóõ",
    "Русский": "Russkiy",
    "a_b&c": r"a\_b\&c",
    "Nǁng": r"N\textbar{}\textbar{}ng",
    "Guarani\N{COMBINING ACUTE ACCENT}": "Guaraní",
}


def test_what_pdflatex_lacks_is_transliterated():
    assert {name: escape_latex(name) for name in NAMES} == NAMES
    assert "ǃXóõ_".translate(str.maketrans(latex_spellings("ǃXóõ"))) == r"!Xóõ\_"


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_a_table_of_any_characters_compiles(tmp_path):
    blocks = ["".join(map(chr, range(start, start + 32))) for start in range(0, 0x3100, 32)]
    table = xlbench.render(pd.DataFrame({"日本語": [*NAMES, *blocks], "R²": 0.5}), "latex")
    document = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "table.tex").write_text(document, encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-draftmode", "table.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace", check=False)
    assert run.returncode == 0, run.stdout
