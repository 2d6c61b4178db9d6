"""A scikit-learn regressor or Pipeline as a predictor."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Self

from ..base.errors import InputError
from ..core.interfaces import Predictor
from .control import TwoWayMeans

if TYPE_CHECKING:
    import pandas as pd

    from ..base.arrays import Floats
    from ..core.pairs import Pairs


def is_estimator(given: object) -> bool:
    kind = given if isinstance(given, type) else type(given)
    return not issubclass(kind, Predictor) and all(hasattr(kind, n) for n in ("fit", "predict", "get_params"))


class Estimator(Predictor):
    """A scikit-learn regressor or Pipeline on `pairs.frame`, fitted afresh in each fold.

    features: providers or their columns. By default some that need no download.
    effects: add the columns `effect@source` and `effect@target`, which the control learns from the fold's
        training scores. By default only if no features are named.
    """

    default = False

    def __init__(
        self,
        model: Any,
        features: str | Sequence[str] | None = None,
        effects: bool | None = None,
        random_state: int | None = None,
    ) -> None:
        from sklearn.base import clone, is_classifier

        model = model() if isinstance(model, type) else model
        if not is_estimator(model) or (hasattr(model, "__sklearn_tags__") and is_classifier(model)):
            raise InputError(f"{type(model).__name__} is not a regressor, and scores are numbers.")
        self.model = clone(model)  # whatever it was fitted on stays behind
        self.features = features  # type: ignore[assignment]  # the harness replaces None
        self.effects = features is None if effects is None else effects
        self.random_state = random_state
        while hasattr(model, "steps"):
            model = model.steps[-1][1]
        self.name = type(model).__name__

    @property
    def description(self) -> str:
        return f"The scikit-learn estimator {self.name}."

    def fingerprint(self) -> object:
        """A pickle has only the names of the user's own steps and functions. This adds their code."""
        return [part if callable(part) else type(part) for part in _parts(self.model)]

    def fit(self, pairs: Pairs, scores: Floats) -> Self:
        from sklearn.base import clone

        self.control_ = TwoWayMeans().fit(pairs, scores) if self.effects else None
        self.model_ = _seeded(clone(self.model), self.random_state)
        frame = self._frame(pairs)
        if not len(frame.columns):
            raise InputError("A scikit-learn regressor needs features. Name some in `features`.")
        self.means_ = None if _takes_gaps(self.model_) else frame.mean().fillna(0)
        self.model_.fit(self._input(frame), scores)
        return self

    def predict(self, pairs: Pairs) -> Floats:
        predicted: Floats = self.model_.predict(self._input(self._frame(pairs)))
        return predicted[:, 0] if predicted.shape == (len(pairs), 1) else predicted

    def _frame(self, pairs: Pairs) -> pd.DataFrame:
        frame = pairs.frame.astype(float)
        if control := self.control_:
            effects = {"source": control.source_[pairs.source], "target": control.target_[pairs.target]}
            frame = frame.assign(**{f"effect@{end}": values for end, values in effects.items()})
        return frame

    def _input(self, frame: pd.DataFrame) -> Any:
        filled = frame if self.means_ is None else frame.mask(frame.isna(), self.means_, axis=1)
        # A transformer may choose columns by name. LightGBM refuses names with a colon.
        named = any(hasattr(part, "fit_transform") for part in _parts(self.model_)[1:])
        return filled if named else filled.to_numpy()


def _seeded(model: Any, seed: int | None) -> Any:
    """Gives `seed` to the model, and to each step and splitter in it, unless it has one."""
    for part in _parts(model):
        if getattr(part, "random_state", 0) is None:
            part.random_state = seed
    return model


def _parts(model: Any) -> list[Any]:
    return [model, *model.get_params(deep=True).values()]


def _takes_gaps(model: Any) -> bool:
    if any(hasattr(part, "missing_values") for part in _parts(model)):  # an imputer
        return True
    return hasattr(model, "__sklearn_tags__") and bool(model.__sklearn_tags__().input_tags.allow_nan)
