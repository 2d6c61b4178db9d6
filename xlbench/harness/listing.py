"""`xlbench list`: what is registered."""

from collections.abc import Callable
from typing import Any, Unpack

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..catalog.names import Catalog
from ..core.features import OWN_COLUMNS
from .session import Harness, Setup, harness_for

Rows = list[dict[str, Any]]


def list_registered(kind: str, *, harness: Harness | None = None, **setup: Unpack[Setup]) -> pd.DataFrame:
    """List the registered matrices, features, methods, protocols, suites or plugins."""
    if kind not in KINDS:
        raise unknown_name("kind", kind, KINDS)
    table = pd.DataFrame(KINDS[kind](harness_for(harness, setup).catalog))
    return table.astype({"repeats": "Int64"}) if "repeats" in table else table


def _matrices(catalog: Catalog) -> Rows:
    rows = []
    for name, source in sorted(catalog.matrices.items()):
        try:
            info = getattr(source, "info", None)
            about = {
                fact: getattr(info, fact, None) for fact in ("task", "model", "metric", "license", "citation")
            }
            suites = [suite.name for suite in catalog.suites.values() if name in suite.matrices]
            place = {"name": name, "suite": ", ".join(suites), "study": getattr(info, "study", "") or name}
            rows.append({**place, **about, "description": source.description})
        except InputError as error:
            rows.append({"name": name, "description": str(error)})
    return rows


def _features(catalog: Catalog) -> Rows:
    rows = [
        {"name": name, "options": ", ".join(provider.get_params()), "description": provider.description}
        for name, provider in sorted(catalog.providers.items())
    ]
    own = "The matrix's own columns, as its reading options or its TOML name them."
    return [*rows, {"name": OWN_COLUMNS, "options": "", "description": own}]


def _methods(catalog: Catalog) -> Rows:
    return [
        {
            "name": name,
            "kind": "control" if method.control else "ranker" if method.ranks_only else "regressor",
        }
        | {"default": method.default, "features": ", ".join(method.features)}
        | {"description": method.description, "citation": method.citation}
        for name, method in catalog.methods.items()
    ]


def _protocols(catalog: Catalog) -> Rows:
    return [
        {"name": name, "default": name in catalog.defaults.protocols}
        | {"views": ", ".join(protocol.views), "description": protocol.description}
        for name, protocol in catalog.protocols.items()
    ]


def _suites(catalog: Catalog) -> Rows:
    return [
        {"name": name, "matrices": ", ".join(suite.matrices), "protocols": ", ".join(suite.protocols)}
        | {"repeats": suite.repeats, "description": suite.description}
        for name, suite in catalog.suites.items()
    ]


def _plugins(catalog: Catalog) -> Rows:
    return [
        {"name": plugin.name, "package": plugin.package, "version": plugin.version}
        | {"status": "broken" if plugin.errors else "ok"}
        | {"provides": ", ".join(f"{len(items)} {kind}" for kind, items in plugin.provides.items() if items)}
        | {"error": " ".join(plugin.errors) or None}
        for plugin in catalog.plugins
    ]


KINDS: dict[str, Callable[[Catalog], Rows]] = {
    "matrices": _matrices,
    "features": _features,
    "methods": _methods,
    "protocols": _protocols,
    "suites": _suites,
    "plugins": _plugins,
}
