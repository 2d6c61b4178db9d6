import pandas as pd
import pytest

PLUGIN = '''
import numpy as np
import pandas as pd

import xlbench


class Means(xlbench.Predictor):
    """A source's mean, plus `shift`, give or take `reach`: every number can be worked out by hand."""

    name = "means"

    def __init__(self, shift=0.0, reach=1.0):
        self.shift, self.reach = shift, reach

    def fit(self, pairs, scores):
        self.mean_ = scores.mean()
        self.by_source_ = {s: scores[pairs.source == s].mean() for s in np.unique(pairs.source)}
        return self

    def predict(self, pairs):
        return np.array([self.by_source_.get(s, self.mean_) for s in pairs.source]) + self.shift

    def predict_interval(self, pairs, level):
        return self.predict(pairs) - self.reach, self.predict(pairs) + self.reach


class Ranker(Means):
    name = "ranker"
    ranks_only = True


class Explained(Means):
    name = "explained"

    def explain(self, pairs):
        label = np.array([language.label for language in pairs.languages])[pairs.source]
        lifts = {"script": 9.0 * np.isin(label, ["rus", "hin"]), "same climate": 9.0 * (label == "fin")}
        return pd.DataFrame({"mean": 50.0, "source": -9.0 * (label == "fra"), **lifts})


class Nosy(Means):
    """Refuses an own column of pairs that it could not use, and trusts `size` blindly where it is known."""

    name = "nosy"
    features = ("matrix",)

    def predict(self, pairs):
        own = pairs.features["matrix"]
        if "hint" in own.pairs:
            return own.pairs["hint"][pairs.source, pairs.target]
        known = own.languages["size"].notna().to_numpy()[pairs.target]
        return np.where(known, 1, -1) * super().predict(pairs)


@xlbench.hookimpl
def xlbench_predictors():
    return [Means, Ranker, Explained, Nosy]
'''


@pytest.fixture(scope="session")
def plugin(tmp_path_factory):
    path = tmp_path_factory.mktemp("plugin") / "by_hand.py"
    path.write_text(PLUGIN)
    return path


@pytest.fixture
def advise(cli, plugin):
    """A command with one of the plugin's methods, as JSON."""

    def run(*arguments, method="means", format="json"):
        return cli(*arguments, "--plugin", plugin, "-m", method, "--format", format)

    return run


@pytest.fixture
def scores(small_matrix):
    return pd.read_csv(small_matrix)


@pytest.fixture
def save(tmp_path):
    def write(frame, name="scores.csv"):
        frame.to_csv(tmp_path / name, index=False)
        return tmp_path / name

    return write
