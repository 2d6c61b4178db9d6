"""The designs and ridges of Harmsen et al. 2026, from our providers and scikit-learn's ridge."""

import numpy as np
import pytest
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import xlbench
from xlbench_builtin.features import Grambank, Uriel, Wals


@pytest.fixture(scope="module")
def atlas():
    return xlbench.load_matrix("atlas-24-harmsen")


@pytest.fixture(scope="module")
def typology(atlas):
    return {provider.name: provider.compute(atlas.languages) for provider in (Grambank(), Wals())}


def paper_pearson(model, tables, atlas):
    """Leave one language out, keeping each pair's prediction from the fold of its later Glottocode."""
    predicted = np.empty(len(atlas.scores))
    columns = np.column_stack([table[atlas.source, atlas.target] for table in tables]).astype(float)
    for held_out in np.argsort([language.glottocode for language in atlas.languages]):
        test = (atlas.source == held_out) | (atlas.target == held_out)
        predicted[test] = model.fit(columns[~test], atlas.scores[~test]).predict(columns[test])
    return np.corrcoef(predicted, atlas.scores)[0, 1]


@pytest.mark.mirror
@pytest.mark.parametrize(("providers", "width"), [(["grambank", "wals"], 2145), (["grambank"], 945)])
def test_design_width(atlas, typology, providers, width):
    features = {name: typology[name].select([""]) for name in providers}
    assert xlbench.Pairs(atlas.languages, atlas.source, atlas.target, features).design.shape == (552, width)


@pytest.mark.mirror
def test_similarity_and_glm_ridges(atlas, typology):
    union = {name: features.select([""]) for name, features in typology.items()}
    similarity = xlbench.Profiles.encode(union, 24).similarity()
    scripts = np.array([language.script for language in atlas.languages])
    grambank = typology["grambank"].pairs
    glm = [similarity, scripts[:, None] != scripts, grambank["lineage_distance"], grambank["geo_km"]]
    assert paper_pearson(Ridge(), [similarity], atlas) == pytest.approx(0.03695, abs=1e-5)
    assert paper_pearson(Ridge(), glm, atlas) == pytest.approx(0.162143, abs=1e-5)


def test_uriel_ridges(atlas):
    uriel = Uriel().compute(atlas.languages)
    model = make_pipeline(StandardScaler(), Ridge())
    assert paper_pearson(model, [uriel.pairs["cosine"]], atlas) == pytest.approx(0.148154, abs=1e-5)
    assert paper_pearson(model, uriel.select([""]).pairs.values(), atlas) == pytest.approx(0.094861, abs=1e-4)
