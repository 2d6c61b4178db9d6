"""mplm-sim, asjp and corpus-size, against sums done by hand and cells read off the upstream files."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import xlbench
from xlbench_builtin.features import Asjp, CorpusSize, MplmSim, asjp
from xlbench_builtin.features.tagged import find_tags

LISTS = """     2     3  1700
(I4,20X,10A1)
   1                    I
  11                    one
  12                    two

SWAHILI_PATE{NC.BANTOID|Niger-Congo}
 1   -2.10   41.00           0         swh
1 I\tmiye //
11 one\tmoya //
12 two\tmbili //
SWAHILI{NC.BANTOID|Niger-Congo}
 1   -6.50   39.00      772642   swa   swh
1 I\t%mi mi, nyie // a loan, say
4 this\thuyu //
11 one\tXXX //
12 two\tmb~ili //
PROTO{NC.BANTOID|Niger-Congo}
 1   -6.50   39.00          -2
1 I\tmi //
"""


def languages(labels):
    return xlbench.resolve_all(labels.split())


@pytest.fixture(scope="class")
def short_lists():
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(asjp, "FEWEST_CONCEPTS", 2)
        yield


def edit_distance(one, other):
    row = range(len(other) + 1)
    for i, letter in enumerate(one, 1):
        above, row = row, [i]
        for j, theirs in enumerate(other):
            row.append(min(above[j] + (letter != theirs), above[j + 1] + 1, row[j] + 1))
    return row[-1] / max(len(one), len(other))


@pytest.mark.usefixtures("short_lists")
class TestShortWordLists:
    def test_a_language_takes_the_first_words_of_its_standard_list(self):
        lists = asjp.read_lists(LISTS, {"swh", "eng"})
        assert list(lists) == ["swh"]
        assert asjp.standard("swh", lists["swh"]) == ("SWAHILI", ["mimi", "", "mb~ili"])

    def test_ldnd_by_hand(self):
        table = asjp.ldnd([["hant", "fiS", "ai"], ["hEnd", "fiS", ""], ["kw~a", 'ndy$i"', ""], ["", "", "a"]])
        assert table[0, 1] == table[1, 0] == pytest.approx((2 / 4 + 0) / (1 + 1))
        # kw~a has two sounds, and one is in hant; i" is not i.
        assert table[0, 2] == pytest.approx((3 / 4 + 1) / (1 + 1))
        assert np.isnan(table[3]).all()

    @given(st.lists(st.text("abc", min_size=1, max_size=5), min_size=8, max_size=8, unique=True))
    def test_ldnd_is_its_definition(self, words):
        one, other = words[:4], words[4:]
        same = np.mean([edit_distance(*pair) for pair in zip(one, other, strict=True)])
        crossed = np.mean([edit_distance(one[i], other[j]) for i, j in itertools.permutations(range(4), 2)])
        assert asjp.ldnd([one, other])[0, 1] == pytest.approx(same / crossed, rel=1e-5)


@pytest.mark.mirror
def test_asjp_finds_relatives_across_scripts_and_lends_no_words():
    found = Asjp().compute(languages("hin urd eng nld cmn lzh"))
    distance = found.pairs["ldnd"]
    assert max(distance[0, 1], distance[2, 3]) < 0.7 and distance[2, 4] == pytest.approx(1, abs=0.05)
    assert found.coverage().tolist() == [1, 1, 1, 1, 1, 0]


def test_a_tag_is_found_by_any_code_of_the_language_in_its_script():
    tags = ["cmn_Hani", "kor_Hang", "fil_Latn", "pus_Arab", "srp_Cyrl", "nob_Latn", "quz_Latn"]
    assert find_tags(languages("zh-TW ko tl pbt sr no qu sr-Latn nn quy"), tags) == [*tags, None, None, None]


@pytest.mark.mirror
def test_mplm_sim_keeps_its_tables_apart():
    found = MplmSim().compute(languages("en de ace"))
    assert {name: table[0, 1] for name, table in found.pairs.items()} == pytest.approx(
        {"xlmr_flores": 0.9796975, "glot500_flores": 0.9684974, "glot500_bible": 0.9691128}
    )
    assert [np.isnan(table[2, 0]) for table in found.pairs.values()] == [True, False, False]


@pytest.mark.mirror
def test_corpus_sizes_and_pretraining():
    found = CorpusSize().compute(languages("sw sr-Latn yo akk en ru"))
    expected = [3311669706, 2235393671, np.nan, 6400108560340, 6400108560340]
    assert list(np.exp(found.languages["log_bytes"].drop(2))) == pytest.approx(expected, nan_ok=True)
    assert "lower bound" in found.notes[0]
    seen = found.languages[["in_mbert", "in_xlmr", "in_mt5", "in_bloom"]]
    assert seen.loc[[2, 3, 4, 5]].to_numpy().tolist() == [[1, 0, 1, 1], [0] * 4, [1] * 4, [1, 1, 1, 0]]
