"""One small matrix, saved and typed in many ways."""

import gzip
import hashlib
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

from xlbench import InputError, read_matrix

EXPECTED = {"en>de": 66.5, "en>fr": 70.25, "de>en": -3.5, "de>fr": 50.0, "fr>en": 60.0}
ROWS = [[*pair.split(">"), value] for pair, value in EXPECTED.items()]
FRAME = pd.DataFrame(ROWS, columns=["source", "target", "f1"])
PIVOT = FRAME.pivot(index="source", columns="target", values="f1")
LONG = "source,target,f1\nen,de,66.5\nen,fr,70.25\nde,en,-3.5\nde,fr,50\nfr,en,60\n"
WIDE = "train/test,en,de,fr\nen,,66.5,70.25\nde,-3.5,,50\nfr,60,,\n"
MARKDOWN = r"""Here are the results, on the test set:

| train \ test | **en** | **de** | **fr** | Avg. |
|:---|---:|---:|---:|---:|
| en | _91.0_ | **66.5** ± 1.7 | 70.25 (0.3) | 68.4 |
| de | −3.5 | x | 50%† | 23.3 |
| fr | 60 +/- 2 | – | — | 60 |
| **Average** | 28.3 | 66.5 | 60.1 | |

† One run only.
"""
LATEX = r"""\begin{table}[t]
\centering % a comment & another \\
\begin{tabular}{@{}l*{3}{c}@{}}
\toprule
 & \multicolumn{3}{c}{\textbf{Target language}} \\ \cmidrule(lr){2-4}
 & \texttt{en} & \textsc{de} & \rotatebox{90}{fr} \\
\midrule
\multicolumn{4}{l}{\emph{Seen in pretraining}} \\
en & \cellcolor{gray!20}91.0 & \textbf{66.5}$_{\pm 1.7}$ & $70.25 \pm 0.3$ \\[2pt]
de & $-$3.5$^\dagger$ & -- & 50\% \\ \hline
fr & \underline{60}{\scriptsize (2.1)} & --- & - \\
\bottomrule
\end{tabular}
\caption{F1 \& more.}
\end{table}
"""
TEXTS = {
    "long": LONG,
    "wide": WIDE,
    "markdown": MARKDOWN,
    "latex": LATEX,
    "latex rows": "\\diagbox{Train}{Test}" + WIDE[10:].replace(",", " & ").replace("\n", " \\\\\n"),
    "latex from pandas": PIVOT.to_latex(),
    "latex with multirow": LONG.replace("\nen,de", "\n\\multirow{2}{*}{en},de")
    .replace("\nen,fr", "\n,fr")
    .replace(",", " & ")
    .replace("\n", " \\\\\n"),
    "printed long": FRAME.to_string(),
    "printed pivot": PIVOT.to_string(),
    "saved pivot": PIVOT.to_csv(),
    "with an index": FRAME.to_csv(),
    "from R": '"source" "target" "f1"\n'
    + "".join(f'"{i}" "{s}" "{t}" {v}\n' for i, (s, t, v) in enumerate(ROWS)),
    "from R with commas": "source,target,f1\n"
    + "".join(f"{i + 1},{s},{t},{v}\n" for i, (s, t, v) in enumerate(ROWS)),
    "json lines": FRAME.to_json(orient="records", lines=True),
    "json records": FRAME.to_json(orient="records", indent=2),
    "json columns": json.dumps(FRAME.to_dict("list")),
    "json in a wrapper": json.dumps({"model": "a", "results": FRAME.to_dict("records")}),
    "nested json": "\n".join(json.dumps({"src": s, "tgt": t, "test": {"f1": v}}) for s, t, v in ROWS),
    "names down the side": WIDE.replace("\nen,", "\nEnglish,").replace("\nde,", "\nGerman,"),
    "family and name columns": "Family,Name,Source,en,de,fr\nGermanic,English,en,,66.5,70.25\n"
    ",German,de,-3.5,,50\nRomance,French,fr,60,,\n",
    "files joined": LONG.replace("de,en", "source,target,f1\nde,en"),
    "statistics below": WIDE + "mean,1,2,3\nstd,1,1,1\nmin,0,0,0\nmax,9,9,9\n\n#1,60,66.5,70.25\n\nen,2,,\n",
    "a total": LONG + "Total,,243.25\n",
    "averages for each source": LONG.replace("de,en", "en,avg,68.4\nde,en"),
    "a quoted separator": LONG.replace("f1", "f1,note").replace("66.5", '66.5,"late, ""odd"" run"'),
    "an unlabelled total": LONG + ",,243.25\n",
}
CHANGES = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "tabs": lambda text: text.replace(",", "\t"),
    "pipes": lambda text: text.replace(",", "|"),
    "spaces after commas": lambda text: text.replace(",", ", "),
    "quotes": lambda text: "".join('"' + line.replace(",", '","') + '"\n' for line in text.splitlines()),
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "utf-16": lambda text: text.replace(",", "\t").encode("utf-16"),
    "cp1252": lambda text: ("Résultats\n" + text.replace("66.5", "66.5 ± 1")).encode("cp1252"),
    "a minus sign": lambda text: text.replace("-", "−"),
    "titles": lambda text: "Table 2; zero-shot results, all runs\nExported:,2026-01-01\n\n" + text,
    "blank rows": lambda text: text.replace("\n", "\n\n,,,\n"),
    "a row of units": lambda text: text.replace("\n", "\n,,(%)\n", 1),
    "a code fence": lambda text: f"```csv\n{text}```\n",
    "a separator line": lambda text: "sep=;\n" + text.replace(",", ";"),
    "columns reversed": lambda text: "\n".join(",".join(line.split(",")[::-1]) for line in text.splitlines()),
    "a header in capitals": lambda text: text[: text.index("\n")].upper() + text[text.index("\n") :],
    "a column of notes": lambda text: text.replace("\n", ",checked twice\n").replace(
        "checked twice", "Notes", 1
    ),
}


@pytest.mark.parametrize("name", TEXTS)
def test_text_formats(name, read, cells):
    assert cells(read(TEXTS[name])) == EXPECTED


@pytest.mark.parametrize("text", [LONG, WIDE], ids=["long", "wide"])
@pytest.mark.parametrize("name", CHANGES)
def test_ways_of_saving(name, text, read, cells):
    assert cells(read(CHANGES[name](text))) == EXPECTED


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        PIVOT,
        PIVOT.T,
        PIVOT.rename_axis(index=None),
        FRAME.set_index(["source", "target"]),
        FRAME[::-1],
    ],
)
def test_frames_workbooks_and_parquet(frame, tmp_path, cells):
    assert cells(read_matrix(frame)) == EXPECTED
    frame.to_parquet(tmp_path / "scores.parquet")
    assert cells(read_matrix(tmp_path / "scores.parquet")) == EXPECTED
    if frame.index.names != [None]:
        frame.to_excel(tmp_path / "scores.xlsx")  # merges the cells of a repeated source
        assert cells(read_matrix(tmp_path / "scores.xlsx")) == EXPECTED


def test_the_one_sheet_with_a_table_is_found_and_two_need_a_choice(tmp_path, cells):
    book, path = openpyxl.Workbook(), tmp_path / "book.xlsx"
    book.active.append(["Notes", "about the runs"])
    book.active.append(["Author", "unknown"])
    for title, factor in [("NER", 1), ("POS", 2)]:
        sheet = book.create_sheet(title)
        for row in [[], ["", "source", "target", "f1"], *(["", s, t, v * factor] for s, t, v in ROWS)]:
            sheet.append(row)
        book.save(path)
        if title == "NER":
            assert cells(read_matrix(path)) == EXPECTED
    with pytest.raises(InputError, match=r"'NER', 'POS'.*sheet="):
        read_matrix(path)
    assert cells(read_matrix(path, sheet="pos"))["en>de"] == 133
    with pytest.raises(InputError, match="Unknown sheet"):
        read_matrix(path, sheet="DEP")


def test_an_opendocument_workbook(tmp_path, cells):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    rows = ["".join(map(cell.format, line.split(","))) for line in LONG.splitlines()]
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(tmp_path / "scores.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="A">{table}</table:table>')
    assert cells(read_matrix(tmp_path / "scores.ods")) == EXPECTED


def test_the_file_is_named_with_its_hash(read):
    (source,) = read(LONG).sources
    assert (source.name, source.sha256) == ("scores.csv", hashlib.sha256(LONG.encode()).hexdigest())


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("source,target,f1\n", "no rows of data"),
        (LONG.split("\n", 1)[1], "Add a header"),
        ("a,b\n1,2\n", "no table of languages"),
        (gzip.compress(LONG.encode(), mtime=0), "Unpack it"),
        (b"PK\x03\x04 cut off", "workbook"),
        (b"PAR1 cut off", "Parquet"),
        ('{"source": "en"}\n{"source": ', "line 2 is not JSON"),
        (LONG.replace("66.5", "66,5"), "line 2 has more cells"),
        (LONG.replace("f1", "f1,").replace("66.5", "66,5"), "line 2 has more cells"),
        (LONG.replace("f1", "f1,note").replace("66.5", '66.5,"odd'), "line 2 has a quotation mark"),
        (LONG.replace("de,en", ",en"), "line 4 has nothing under 'source'"),
        ("train/test,en,de,fr\nen,1,2\nde,3,4\nfr,5,6\n", "fewer cells"),
        ("train/test en de fr\nen 1 2 3\nde 4 5\nfr 6 7 8\n", "line 3 has fewer cells"),
        (WIDE + "\n" + WIDE, "2 tables: 1 at line 1; 2 at line 6"),
        (WIDE + "\n,sw,ja,ko\nen,1,2,3\n", "2 tables"),
        (WIDE + "en,1,2,3\n", "'en' heads lines 2, 5"),
        (WIDE.replace(",fr\n", ",de\n"), "'de' more than once"),
    ],
)
def test_broken_files_get_a_message(content, message, read):
    with pytest.raises(InputError, match=message):
        read(content)


def test_a_missing_file_or_a_folder(tmp_path):
    for path, fault in ((tmp_path / "absent.csv", "cannot be read"), (tmp_path, "holds no results")):
        with pytest.raises(InputError, match=fault):
            read_matrix(path)


def test_limits(read, tmp_path):
    labels = [f"x{i}" for i in range(2001)]
    with pytest.raises(InputError, match="2,001 targets; the limit is 2,000"):
        read("source,target,f1\n" + "".join(f"en,{label},1\n" for label in labels))
    with pytest.raises(InputError, match="2,001 targets; the limit is 2,000"):
        read(f"train/test,{','.join(labels)}\nen{',1' * 2001}\n")
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(200_000_001)
    with pytest.raises(InputError, match="200 MB"):
        read_matrix(tmp_path / "large.csv")
