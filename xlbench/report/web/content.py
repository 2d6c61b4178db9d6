"""What a page shows, whether it comes from a local run or from entries."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from ...core.interfaces import Protocol
from ...core.matrix import MatrixInfo
from ...scoring.table import Record
from ..bibtex import Citation

Key = tuple[str, str]  # a matrix and a protocol


@dataclass(frozen=True)
class About:
    """A method, matrix or suite, for the reader."""

    description: str = ""
    citation: str = ""
    facts: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Contest:
    """Methods that ran on the same folds, and so may be ranked together."""

    records: Sequence[Record]
    scores: pd.DataFrame
    suite: str | None
    methods: Mapping[str, About]
    matrices: Mapping[str, About]  # the suite's too
    protocols: Mapping[str, str]  # descriptions
    seconds: Mapping[Record, float]  # of CPU
    languages: Mapping[str, Mapping[str, str]]  # names, by matrix and the keys of its tallies
    citations: Sequence[Citation]
    developed_on: Mapping[tuple[str, str], str] = field(default_factory=dict)  # a suite, by method and matrix
    group_sizes: Mapping[Key, Mapping[str, Sequence[int]]] = field(default_factory=dict)
    heatmaps: Mapping[Key, Mapping[str, Any]] = field(default_factory=dict)


def matrix_about(info: MatrixInfo, **more: object) -> About:
    measures = [info.metric] + ["lower is better"] * (not info.higher_is_better)
    measures += ["scored in logs"] * (info.transform == "log")
    return About(
        info.description,
        info.citation,
        facts(model=info.model, measures=measures, **more, licence=info.license),
    )


def described(protocol: Protocol) -> str:
    """With the value of each `setting` that its description names."""
    chosen = protocol.get_params()
    return re.sub(r"`([^`]*)`", lambda name: str(chosen.get(name[1], name[1])), protocol.description)


def settings(
    predictor: str, features: Sequence[str], params: Mapping[str, Any], options: Mapping[str, Any]
) -> dict[str, str]:
    chosen = {name: value for name, value in params.items() if value is not None}
    return facts(predictor=predictor, features=features, parameters=chosen, options=options)


def facts(**given: object) -> dict[str, str]:
    """As text, without the empty ones."""
    return {name: _text(value) for name, value in given.items() if value}


def _text(value: object) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{name} = {each}" for name, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
