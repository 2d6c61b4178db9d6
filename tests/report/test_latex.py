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


def test_a_table_of_any_characters_compiles_with_booktabs_alone(pdflatex):
    blocks = ["".join(map(chr, range(start, start + 32))) for start in range(0, 0x3100, 32)]
    table = xlbench.render(pd.DataFrame({"日本語": [*NAMES, *blocks], "R²": 0.5}), "latex")
    assert "Output written" in pdflatex(table, packages="booktabs", fits=False)


def test_a_long_table_reads_back_whole(tmp_path):
    matrix = xlbench.load_matrix("atlas-24")
    (path := tmp_path / "long.tex").write_text(xlbench.render(matrix.to_frame().iloc[:, :3], "latex"))
    assert path.read_text().count("toprule") > 1 and "$-$" in path.read_text()
    assert sorted(xlbench.read_matrix(path).values) == pytest.approx(sorted(matrix.values))
