"""The resolver against the tables of codes that were published with the matrices."""

import os
from pathlib import Path

import pandas as pd
import pytest

from xlbench import resolve_all

pytestmark = pytest.mark.mirror


def published(pattern):
    path = next(Path(os.environ["XLBENCH_MIRROR"], "raw.githubusercontent.com").glob(pattern))
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def keys(labels):
    return [language.key for language in resolve_all(labels)]


def test_the_codes_and_names_of_xpos_agree():
    table = published("wietsedv/xpos/*/results/udpos-langs.csv")
    assert keys(table.language_id) == keys(table.language.replace("Karo", "arr"))


def test_the_glottocodes_and_iso_codes_of_taxi1500_agree():
    table = published("Swithord/langrank/*/data/taxi1500.csv")
    sources = table.drop_duplicates("transfer_lang")
    assert keys(sources.transfer_lang) == keys(sources.transfer_language)
    targets = table.task_lang.unique().tolist()
    assert [language.glottocode for language in resolve_all(targets)] == targets


def test_a_treebank_is_a_variety_of_its_language():
    table = published("abteen/nn-rank/*/pos/outputs/*/*/test/*.csv")
    treebanks = [label for label in {*table.train_file, *table.eval_file} if "nynorsk" not in label]
    assert keys(treebanks) == keys(label.split("_")[0] for label in treebanks)
