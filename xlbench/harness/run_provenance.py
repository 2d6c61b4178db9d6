"""What a run's scores rest on, as JSON."""

import importlib.metadata
import platform
from collections.abc import Container, Sequence
from dataclasses import asdict
from typing import Any

from ..base.provenance import public
from ..base.sourcecode import source_hash
from .feature_store import ProviderOptions, options_of
from .outcomes import Outcome

LIBRARIES = ("xlbench", "numpy", "scipy", "pandas", "scikit-learn", "numba", "lightgbm", "tokenizers")


def library_versions() -> dict[str, str]:
    return {"python": platform.python_version()} | {
        name: importlib.metadata.version(name) for name in LIBRARIES
    }


def about_matrices(outcomes: Sequence[Outcome]) -> dict[str, Any]:
    matrices: dict[str, Any] = {}
    for matrix, split in dict.fromkeys((outcome.matrix, outcome.split) for outcome in outcomes):
        if matrix.name not in matrices:
            about = {"sha256": matrix.digest, "pairs": len(matrix), **asdict(matrix.info)}
            matrices[matrix.name] = about | {"data": list(map(asdict, matrix.sources)), "protocols": {}}
        matrices[matrix.name]["protocols"][split.protocol.name] = {
            "params": public(split.protocol.get_params()),
            "folds": len(split.folds),
            "skipped": split.skipped,
        }
    return matrices


def about_methods(
    outcomes: Sequence[Outcome], settings: ProviderOptions, not_rerun: Container[str]
) -> dict[str, Any]:
    """`settings` are the user's, for providers."""
    methods = {}
    for name, method in {outcome.method.name: outcome.method for outcome in outcomes}.items():
        own = [outcome for outcome in outcomes if outcome.method.name == name]
        options = {provider: options_of(provider, method.options, settings) for provider in method.providers}
        methods[name] = {
            "predictor": method.predictor.name,
            "params": public(method.predictor.get_params()),
            "features": method.features,
            "options": public({provider: given for provider, given in options.items() if given}),
            "code_sha256": source_hash(type(method.base_predictor)),
            "citation": method.citation,
            "rerun": name not in not_rerun,
            "data": list(map(asdict, dict.fromkeys(source for each in own for source in each.sources))),
            "cpu_seconds": round(sum(each.seconds for each in own), 3),
        }
    return methods
