"""A method is a board row: a predictor with its settings, the features it reads, and its citation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..base.errors import InputError, unknown_name
from ..base.options import as_list
from ..base.tomlfiles import Strict, read_toml
from ..base.wording import about
from ..core.interfaces import FeatureProvider, Predictor, Protocol, Want, clone


@dataclass(frozen=True, eq=False)
class Method:
    """A row of the board: a predictor with its settings, features and citation."""

    name: str
    predictor: Predictor
    description: str = ""
    citation: str = ""
    default: bool = True
    control: bool = False
    options: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # settings of its providers
    path: Path | None = None  # its TOML file

    @classmethod
    def of(cls, predictor: Predictor) -> "Method":
        name = predictor.name or type(predictor).__name__
        return cls(
            name, predictor, predictor.description, predictor.citation, predictor.default, predictor.control
        )

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(as_list(self.predictor.features))

    @property
    def providers(self) -> list[str]:
        return list(patterns_by_provider(self.features))

    @property
    def ranks_only(self) -> bool:
        return self.predictor.ranks_only

    def applies_under(self, protocol: Protocol) -> bool:
        return protocol.trains or not self.predictor.needs_scores

    @property
    def base_predictor(self) -> Predictor:
        """The one that does the predicting: for a tuned method, the one inside."""
        from ..scoring.tuning import Tuned

        return self.predictor.predictor if type(self.predictor) is Tuned else self.predictor

    def with_params(self, **params: Any) -> "Method":
        return replace(self, predictor=clone(self.predictor, **params))

    def with_features(self, features: list[str]) -> "Method":
        predictor = clone(self.predictor)
        predictor.features = tuple(features)
        return replace(self, predictor=predictor)

    def features_besides(self, provider: str) -> list[str]:
        return [feature for feature in self.features if feature.partition(":")[0] != provider]

    def with_tuning(
        self,
        grid: Mapping[str, Sequence[Any]] | Sequence[Mapping[str, Any]],
        protocol: Protocol,
        metric: str | None = None,
    ) -> "Method":
        """Choosing its settings from `grid` inside each fold, by `metric` under `protocol`."""
        from ..scoring.tuning import Tuned

        return replace(self, predictor=Tuned(self.predictor, grid, [protocol], metric).checked())


def patterns_by_provider(features: Sequence[str]) -> dict[str, list[str]]:
    """From "provider" and "provider:pattern". The pattern "" stands for a provider's usual columns."""
    patterns: dict[str, list[str]] = {}
    for feature in features:
        provider, _, pattern = feature.partition(":")
        patterns.setdefault(provider, []).append(pattern)
    return patterns


class MethodFile(Strict):
    name: str | None = None
    predictor: str
    description: str | None = None
    citation: str | None = None
    features: list[str] | None = None
    wants: list[Want] | None = None
    ranks_only: bool | None = None
    params: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    options: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    tune: dict[str, list[Any] | dict[str, list[Any]]] | None = None
    tune_protocol: str | None = None
    tune_metric: str | None = None
    default: bool = True
    control: bool = False

    def grid(self) -> dict[str, list[Any]]:
        """`[tune]`, with dotted names for its inner tables. TOML has no null, so "none" stands for None."""
        flat: dict[str, list[Any]] = {}
        for name, entry in (self.tune or {}).items():
            flat |= (
                {f"{name}.{key}": v for key, v in entry.items()} if isinstance(entry, dict) else {name: entry}
            )
        return {name: [None if v == "none" else v for v in values] for name, values in flat.items()}


def read_method(
    path: Path,
    predictors: Mapping[str, Predictor],
    providers: Mapping[str, FeatureProvider],
    tuning_protocol: Callable[[str | None], Protocol],
) -> Method:
    spec = read_toml(path, MethodFile)
    with about(str(path)):
        if spec.predictor not in predictors:
            raise unknown_name("predictor", spec.predictor, predictors)
        base = Method.of(predictors[spec.predictor]).with_params(**spec.params)
        if spec.ranks_only is not None:
            base.predictor.ranks_only = spec.ranks_only
        if spec.wants is not None:
            base.predictor.wants = tuple(spec.wants)
        for name, options in spec.options.items():
            if name not in providers:
                raise unknown_name("feature provider", name, providers, "features")
            clone(providers[name], **options)  # refuses an unknown option
        if spec.tune is not None:
            base = base.with_tuning(spec.grid(), tuning_protocol(spec.tune_protocol), spec.tune_metric)
        elif spec.tune_protocol or spec.tune_metric:
            raise InputError("tune_protocol and tune_metric need a [tune] table of settings to try.")
    return replace(
        base if spec.features is None else base.with_features(spec.features),
        name=spec.name or path.stem,
        description=base.description if spec.description is None else spec.description,
        citation=base.citation if spec.citation is None else spec.citation,
        default=spec.default,
        control=spec.control,
        options=spec.options,
        path=path,
    )
