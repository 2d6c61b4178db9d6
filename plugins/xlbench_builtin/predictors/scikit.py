"""Any scikit-learn regressor as a predictor, so that a TOML file is enough to make it a method."""

import copy
import importlib.util
import pkgutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self

from xlbench import Floats, InputError, Pairs, Predictor

FEW_ESTIMATORS = 5


class ScikitLearn(Predictor):
    """A scikit-learn regressor on `pairs.frame`. An unknown value counts as the training mean.

    estimator: its import path.
    params: its arguments. Its `random_state` is the fold's seed unless given here.
    standardize: standardise the columns and the scores first, as kernels and penalties expect.
    """

    name = "sklearn"
    default = False
    features = ("metadata:script_differs", "metadata:lineage_distance", "metadata:geo_km")

    def __init__(
        self,
        estimator: str = "sklearn.linear_model.Ridge",
        params: Mapping[str, Any] | None = None,
        standardize: bool = True,
        random_state: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.params = params
        self.standardize = standardize
        self.random_state = random_state

    def fingerprint(self) -> object:
        """An estimator of the user's own is plugin code. Importing a library's would only cost time."""
        try:
            spec = importlib.util.find_spec(self.estimator.replace(":", ".").split(".")[0])
            installed = spec and "site-packages" in Path(spec.origin or "").parts
            return None if installed else pkgutil.resolve_name(self.estimator)
        except (ImportError, AttributeError, ValueError):  # `fit` says what is wrong
            return None

    def scaled_down(self) -> Self:
        if (self._estimator().get_params().get("n_estimators") or 0) <= FEW_ESTIMATORS:
            return self
        small = copy.copy(self)
        small.params = {**(self.params or {}), "n_estimators": FEW_ESTIMATORS}
        return small

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        from sklearn.compose import TransformedTargetRegressor
        from sklearn.impute import SimpleImputer
        from sklearn.pipeline import make_pipeline
        from sklearn.preprocessing import StandardScaler

        if not len(pairs.frame.columns):
            raise InputError("A scikit-learn regressor needs features. Name some in the method's `features`.")
        model = self._estimator()
        if self.standardize:
            model = TransformedTargetRegressor(
                make_pipeline(StandardScaler(), model), transformer=StandardScaler()
            )
        if pairs.numeric:
            model = make_pipeline(SimpleImputer(keep_empty_features=True), model)
        self.model_ = model.fit(pairs.frame.to_numpy(), scores)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        predicted: Floats = self.model_.predict(pairs.frame.to_numpy())
        return predicted

    def _estimator(self) -> Any:
        try:
            kind = pkgutil.resolve_name(self.estimator)
        except (ImportError, AttributeError, ValueError) as error:
            raise InputError(f"Cannot import the estimator {self.estimator}: {error}.") from error
        if not (
            isinstance(kind, type) and all(hasattr(kind, name) for name in ("fit", "predict", "get_params"))
        ):
            raise InputError(f"{self.estimator} is not a scikit-learn regressor.")
        model = kind(**(self.params or {}))
        if model.get_params().get("random_state", 0) is None:
            model.set_params(random_state=self.random_state)
        return model
