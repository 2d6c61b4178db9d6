"""A method is a board row: a predictor with its settings, the features it reads, and its citation."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..errors import InputError, unknown_name
from ..interfaces import Predictor, clone
from ..tomlfiles import Strict, read_toml


@dataclass(frozen=True, eq=False)
class Method:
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
        features = self.predictor.features
        return (features,) if isinstance(features, str) else tuple(features)

    @property
    def ranks_only(self) -> bool:
        return self.predictor.ranks_only

    def with_params(self, **params: Any) -> "Method":
        return replace(self, predictor=clone(self.predictor, **params))

    def with_features(self, features: list[str]) -> "Method":
        predictor = clone(self.predictor)
        predictor.features = tuple(features)
        return replace(self, predictor=predictor)


class MethodFile(Strict):
    name: str | None = None
    predictor: str
    description: str | None = None
    citation: str | None = None
    features: list[str] | None = None
    params: dict[str, Any] = {}  # noqa: RUF012 (pydantic copies defaults)
    options: dict[str, dict[str, Any]] = {}  # noqa: RUF012
    default: bool = True
    control: bool = False


def read_method(path: Path, predictors: Mapping[str, Predictor]) -> Method:
    spec = read_toml(path, MethodFile)
    try:
        if spec.predictor not in predictors:
            raise unknown_name("predictor", spec.predictor, predictors)
        base = Method.of(predictors[spec.predictor]).with_params(**spec.params)
    except InputError as error:
        raise InputError(f"{path}: {error}") from error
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
