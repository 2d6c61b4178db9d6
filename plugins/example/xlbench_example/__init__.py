"""A predictor for xlbench. Edit `fit` and `predict`, then run `xlbench check example`."""

from __future__ import annotations

import xlbench


class ExamplePredictor(xlbench.Predictor):
    """Source and target effects, plus a ridge on script, lineage and distance."""

    name = "example"
    citation = ""
    # `xlbench list features` shows the providers. "provider:column" takes part of one.
    features = ("metadata:script_differs", "metadata:lineage_distance", "metadata:geo_km")

    def __init__(self, alpha: float = 10.0) -> None:
        self.alpha = alpha  # only keep settings here: each fold fits a fresh copy

    def fit(self, pairs: xlbench.Pairs, scores: xlbench.Floats) -> ExamplePredictor:
        # Imported here, because every xlbench command loads this module.
        from sklearn.impute import SimpleImputer
        from sklearn.linear_model import Ridge
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        self.effects_ = xlbench.TwoWayMeans().fit(pairs, scores)
        self.ridge_ = make_pipeline(SimpleImputer(), StandardScaler(), Ridge(self.alpha))
        self.ridge_.fit(pairs.frame, scores - self.effects_.predict(pairs))
        return self

    def predict(self, pairs: xlbench.Pairs) -> xlbench.Floats:
        return self.effects_.predict(pairs) + self.ridge_.predict(pairs.frame)


@xlbench.hookimpl
def xlbench_predictors() -> list[type[xlbench.Predictor]]:
    return [ExamplePredictor]
