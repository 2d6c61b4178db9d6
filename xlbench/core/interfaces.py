"""What plugins implement, and their hooks. It imports nothing heavy, so registering stays quick."""

from __future__ import annotations

import copy
import functools
import inspect
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, get_args

import pluggy

from ..base.errors import InputError, unknown_name
from ..base.sourcecode import files_named

if TYPE_CHECKING:
    import numpy as np

    from ..base.arrays import Floats, Ints, Mask
    from ..languages import Language
    from .evidence import Evidence, OtherMatrix
    from .features import Features
    from .matrix import Matrix
    from .pairs import Pairs

Want = Literal["study", "side-matrix", "other-studies"]
Use = Literal["own-columns", "model", "other-studies", "side-matrix"]  # beyond public facts and text
WANTS: tuple[str, ...] = get_args(Want)
USES: tuple[str, ...] = get_args(Use)


class Component(ABC):  # noqa: B024
    """Anything that a plugin registers. As in scikit-learn, constructors only keep their settings."""

    name: str = ""
    _defined_at = 0  # lets the cache tell that a source file is newer than the class in memory

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        cls._defined_at = time.time_ns()

    @property
    def description(self) -> str:
        return (type(self).__doc__ or "").strip().split("\n")[0]

    def fingerprint(self) -> object:
        """Whatever results depend on besides code, settings and files, such as an environment variable."""
        return None

    def content_key(self) -> object:
        """What the cache knows it by."""
        return [type(self), vars(self), self.fingerprint(), files_named(vars(self).values())]

    def get_params(self, deep: bool = False) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _settings(type(self).__init__) if hasattr(self, name)}

    def set_params(self, **params: Any) -> Self:
        known = self.get_params()
        for name, value in params.items():
            if name not in known:
                raise unknown_name(f"parameter of {self.name}", name, known)
            setattr(self, name, value)
        return self


@functools.cache
def _settings(constructor: Callable[..., None]) -> list[str]:
    _, *parameters = inspect.signature(constructor).parameters.values()
    return [p.name for p in parameters if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]


AnyComponent = TypeVar("AnyComponent", bound=Component)


def clone(component: AnyComponent, **params: Any) -> AnyComponent:
    """A fresh copy of an unfitted component, with `params` changed."""
    return copy.deepcopy(component).set_params(**params)


class MatrixSource(Component):
    """A plugin's transfer matrix, loaded when it is needed."""

    @abstractmethod
    def load(self) -> Matrix: ...

    def fetch(self) -> None:
        """Download what `load` needs, for later use without a network."""


class FeatureProvider(Component):
    """Facts about languages or pairs. It never sees scores."""

    uses: Sequence[str] = ()  # ("model",) if its tables come from a pretrained model
    citation = ""  # of its data

    @abstractmethod
    def compute(self, languages: Sequence[Language]) -> Features:
        """Tables in the order of `languages`. Raise `Unavailable` if the data cannot be had."""

    def fetch(self) -> None:
        """Download what `compute` may need, for later use without a network."""


class Predictor(Component):
    """Predicts scores from features.

    A `random_state` setting that is None receives the fold's seed. Add `predict_interval(pairs, level)`,
    returning (low, high), to be scored on intervals too.
    """

    features: Sequence[str] = ()  # "provider", or "provider:pattern" for some of its columns
    optional: Sequence[str] = ()  # the providers that it does without if their data cannot be had
    wants: Sequence[str] = ()  # what `pairs.evidence` is to hold: any of WANTS
    uses: Sequence[str] = ()  # any of USES that it brings along, which its features and wants do not show
    needs_scores = True  # False if it can be fitted on no pairs, as under `new-study`
    ranks_only = False  # predictions order a target's sources but are not scores
    default = True  # runs when no method is named
    control = False  # uses no features; boards set it apart
    portable = False  # keeps nothing by a language's position, so it may predict another matrix's pairs
    citation = ""

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        for name in ("fit", "predict", "predict_interval", "explain"):
            method = inspect.getattr_static(cls, name, None)
            if inspect.isfunction(method) and not {"__isabstractmethod__", "guarded"} & vars(method).keys():
                setattr(cls, name, _guarded(method, fits=name == "fit"))

    @abstractmethod
    def fit(self, pairs: Pairs, scores: Floats) -> Self: ...

    @abstractmethod
    def predict(self, pairs: Pairs) -> Floats: ...

    def fitted_on(self, evidence: Evidence) -> Sequence[OtherMatrix]:
        """Those of `evidence.others` whose pairs are to come with this predictor's features."""
        return ()

    def scaled_down(self) -> Self:
        """A quicker copy, as with fewer trees or epochs, for all of `check`'s fits but the first."""
        return self


def _guarded(method: Callable[..., Any], fits: bool) -> Callable[..., Any]:
    """Pairs are positions among languages, so they mean nothing to a predictor fitted on other languages."""

    @functools.wraps(method)
    def guarded(self: Predictor, *arguments: Any, **options: Any) -> Any:
        languages = getattr(next(iter((*arguments, *options.values())), None), "languages", None)
        if fits:
            vars(self).pop("_fitted_languages", None)
            fitted = method(self, *arguments, **options)
            vars(self)["_fitted_languages"] = languages
            return fitted
        known = vars(self).get("_fitted_languages")
        if known and languages and not self.portable and known is not languages and known != languages:
            raise InputError(
                f"{self.name or type(self).__name__} was fitted on another matrix's languages. Make the "
                "pairs to predict from those it was fitted on, with pairs.between(source, target)."
            )
        return method(self, *arguments, **options)

    vars(guarded)["guarded"] = True
    return guarded


@dataclass(frozen=True, eq=False)
class Fold:
    """Training and test pairs, as masks or positions.

    `held_out` gives the languages that the fold is about, as positions in `pairs.languages`. By default
    they are those that occur in test pairs and in no training pair.
    """

    name: str
    train: Mask | Ints
    test: Mask | Ints
    held_out: Ints | None = None


class Protocol(Component):
    """A way to split pairs into folds."""

    views: Sequence[str] = ("all", "new-source", "new-target", "both-new")
    ranking_metrics = True  # regret, ndcg@3 and spearman
    trains = True  # False if its folds have no training pairs
    macro_metrics = False  # macro-pearson and macro-skill, over folds

    @abstractmethod
    def folds(self, pairs: Pairs, rng: np.random.Generator) -> Iterable[Fold]: ...

    def variant(self, name: str) -> Self | None:
        """The member of this protocol's family called `name`, such as `leave-7`, if there is one."""
        return None


hookspec = pluggy.HookspecMarker("xlbench")
hookimpl = pluggy.HookimplMarker("xlbench")


class Hooks:
    """Each returns a list of classes or instances."""

    @hookspec
    def xlbench_matrices(self) -> Iterable[object] | None:
        """`MatrixSource`s."""

    @hookspec
    def xlbench_features(self) -> Iterable[object] | None:
        """`FeatureProvider`s."""

    @hookspec
    def xlbench_predictors(self) -> Iterable[object] | None:
        """`Predictor`s."""

    @hookspec
    def xlbench_protocols(self) -> Iterable[object] | None:
        """`Protocol`s."""

    @hookspec
    def xlbench_commands(self) -> Iterable[object] | None:
        """`click.Command`s, which become `xlbench NAME`."""
