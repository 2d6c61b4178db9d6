import hashlib
import subprocess
import sys

import pytest

from xlbench import InputError, TomlMatrix, Unavailable, read_matrix
from xlbench.reading import draft_matrix_toml

DATA = "a,b,model,ppl,size\nen,de,x,1,5\nen,mine,x,2,5\nde,en,x,3,7\nde,mine,x,4,7\nen,de,y,9,5\n"
HASH = hashlib.sha256(DATA.encode()).hexdigest()
COLUMNS = 'source = "a"\ntarget = "b"\nscore = "ppl"\nwhere = { model = "x" }\n'
FIX = 'labels = { mine = "fra" }\n'


@pytest.fixture
def entry(write):
    write(DATA)
    return lambda text: TomlMatrix(write("version = 1\n" + text, "mine.toml"))


def test_an_entry_describes_itself_without_its_data(entry, no_mirror):
    source = entry(
        f'url = "https://example.org/m.csv"\nsha256 = "{HASH}"\ndescription = "Ours"\ntask = "ner"\n{COLUMNS}'
    )
    assert (source.name, source.description, source.info.task) == ("mine", "Ours", "ner")
    assert (source.info.higher_is_better, source.info.transform) == (False, "log")
    for action in (source.load, source.fetch):
        with pytest.raises(Unavailable, match="XLBENCH_OFFLINE"):
            action()


def test_a_pinned_url_is_read_from_the_mirror(entry, write, tmp_path, monkeypatch, cells):
    (tmp_path / "example.org").mkdir()
    write(DATA, "example.org/m.csv")
    monkeypatch.setenv("XLBENCH_MIRROR", str(tmp_path))
    matrix = entry(f'url = "https://example.org/m.csv"\nsha256 = "{HASH}"\n{COLUMNS}{FIX}').load()
    assert cells(matrix) == {"en>de": 1, "en>mine": 2, "de>en": 3, "de>mine": 4}
    assert [(source.release, source.sha256) for source in matrix.sources] == [
        ("https://example.org/m.csv", HASH)
    ]


def test_identities_subset_and_fallbacks(entry):
    matrix = entry(
        f'file = "scores.csv"\nname = "other"\n{COLUMNS}languages = ["en", "mine"]\nfallbacks = false\n'
        'features = ["size"]\n[labels]\nmine = { code = "srp", script = "Latn", wikipedia_articles = 12 }\n'
    ).load()
    mine = matrix.languages[matrix.labels.index("mine")]
    assert (mine.iso639_3, mine.script, mine.wikipedia_articles, mine.fallbacks) == ("srp", "Latn", 12, False)
    assert matrix.notes[0].startswith("other: 1 pair of 2 languages")
    assert matrix.features.languages["size"][matrix.labels.index("en")] == 5


def test_a_second_table_gives_codes_and_features(entry, write):
    write("name,iso,n\nmine,fra,30\nen,,10\nunused,xxq9,1\n", "languages.csv")
    table = '[[tables]]\nfile = "languages.csv"\nlabel = "name"\ncode = "iso"\nfeatures = { tokens = "n" }\n'
    matrix = entry(f'file = "scores.csv"\n{COLUMNS}{table}').load()
    assert matrix.languages[matrix.labels.index("mine")].name == "French"
    assert matrix.features.languages["tokens"].set_axis(matrix.labels).dropna().to_dict() == {
        "mine": 30,
        "en": 10,
    }


def test_each_data_set_of_a_language_weighs_the_same(entry, write, cells):
    write("source,target,f1\nen_a,de_a,1\nen_a,de_a,3\nen_b,de_a,6\nen_a,en_b,9\n", "banks.csv")
    assert cells(entry('file = "banks.csv"\nlabel_pattern = "^(..)_"\n').load()) == {"en>de": 4}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('file = "scores.csv"\nlicence = "MIT"', "Did you mean license"),
        ('file = "scores.csv"\nrows = "sources"', "rows"),
        ('file = "scores.csv"\nfeatures = "size"', "features"),
        ('file = "scores.csv"\nlabel_pattern = "[a-z]+"', "group"),
        ('file = "scores.csv"\n[labels]\nen = { scrip = "Latn" }', "scrip"),
        ('url = "https://example.org/m.csv"', "sha256"),
        ('task = "ner"', "`file` or `url`"),
        ("file = scores.csv", "not valid TOML"),
    ],
)
def test_invalid_entries(text, message, entry):
    with pytest.raises(InputError, match=message):
        entry(text)


def test_a_newer_version(write):
    with pytest.raises(InputError, match="Upgrade xlbench"):
        TomlMatrix(write('version = 2\nfile = "scores.csv"\nnovelty = true\n', "mine.toml"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f'sha256 = "{"0" * 64}"\n{COLUMNS}{FIX}', "has changed"),
        (f'languages = ["en", "dee"]\n{COLUMNS}{FIX}', "Did you mean de"),
        ("", 'Add `source = "COL"`'),
    ],
)
def test_entries_that_do_not_fit_their_data(text, message, entry):
    with pytest.raises(InputError, match=message):
        entry(f'file = "scores.csv"\n{text}').load()


@pytest.mark.parametrize(
    ("data", "options"),
    [
        (DATA, {"source": "a", "where": {"model": "x"}, "label": {"mine": "fra"}, "feature": ["size"]}),
        ("test\\train (ppl),en,de\nen,,1\nde,2,\n", {"name": 'a "quoted" name'}),
        ("source,de_wiki,fi_wiki\nen,1,2\n", {}),
        ("source,target,rank\nen,de,1\nfr,de,2\n", {}),
        ("source,target,loss\nen,de,1\n", {"lower_is_better": False}),
        ("source,target,ppl\nen,de,-1\n", {"transform": "none"}),
    ],
)
@pytest.mark.parametrize("relative", [False, True])
def test_a_draft_loads_to_the_same_matrix(data, options, relative, write, tmp_path):
    path, folder = write(data, "résumé 1.csv"), tmp_path / "registry"
    folder.mkdir()
    draft = draft_matrix_toml(path, folder=folder if relative else None, **options)
    assert ('"../résumé 1.csv"' in draft) == relative
    source = TomlMatrix(write(draft, "registry/draft.toml"))
    loaded, expected = source.load(), read_matrix(path, **options)
    assert loaded.to_frame().equals(expected.to_frame())
    assert (loaded.digest, loaded.features.digest) == (expected.digest, expected.features.digest)
    assert loaded.info == source.info == expected.info


def test_making_an_entry_imports_no_data_library(write):
    path = write('version = 1\nfile = "scores.csv"\n', "mine.toml")
    code = (
        "import sys, xlbench; xlbench.TomlMatrix(sys.argv[1]); print({'numpy', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code, path], text=True).strip() == "set()"


@pytest.mark.parametrize("endings", [("wiki",), ("wiki", "news"), ("ner", "pos")])
def test_varieties_stay_whole_unless_the_entry_unwraps_them(endings, entry, write):
    labels = [f"{code}_{ending}" for code in ("sv", "ru", "tr") for ending in endings]
    write("\n".join([",".join(["source", *labels]), *(x + ",1" * len(labels) for x in labels)]), "all.csv")
    whole = entry('file = "all.csv"').load()
    assert (sorted(whole.labels), len(whole)) == (sorted(labels), len(labels) * (len(labels) - 1))
    part = entry(f'file = "all.csv"\nunwrap = true\nwhere = {{ task = "{endings[0]}" }}').load()
    assert (sorted(part.labels), len(part)) == (["ru", "sv", "tr"], 6)
