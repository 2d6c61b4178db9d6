"""Describing a method for an entry, without anything private."""

import importlib.metadata
import json
from typing import Literal
from urllib.parse import urlsplit

import pydantic

from ..base.errors import InputError
from ..base.provenance import public
from ..base.sourcecode import source_hash
from ..base.tomlfiles import faults_in
from ..catalog.methods import Method
from ..catalog.names import Catalog, find
from ..core.features import OWN_COLUMNS
from ..core.interfaces import Component
from .format import StatedCode, StatedMethod


def state_method(method: Method, catalog: Catalog) -> StatedMethod:
    try:
        return _state(method, catalog)
    except pydantic.ValidationError as error:
        raise InputError(f"{method.name} cannot have an entry. {faults_in(error)[0]}") from error


def _state(method: Method, catalog: Catalog) -> StatedMethod:
    names = [name for name in method.providers if name != OWN_COLUMNS]
    providers = [find("feature provider", name, catalog.providers, "features") for name in names]
    predictor = method.base_predictor
    return StatedMethod(
        name=method.name,
        description=method.description[:2000],
        citation=method.citation[:2000],
        control=bool(method.control),
        ranks_only=bool(method.ranks_only),
        predictor=predictor.name or method.name,
        params=public(method.predictor.get_params()),
        features=list(method.features),
        options=public(method.options),
        code=[
            _code("predictor", predictor, catalog),
            *(_code("features", p, catalog) for p in providers),
        ],
    )


def _code(kind: Literal["predictor", "features"], component: Component, catalog: Catalog) -> StatedCode:
    plugin = catalog.plugin_of(component)
    package, version = (plugin.package, plugin.version) if plugin else (None, None)
    stated = {"kind": kind, "name": component.name or type(component).__name__, "package": package}
    return StatedCode.model_validate(
        stated | {"version": version, "sha256": source_hash(type(component))} | _origin(package)
    )


def _origin(package: str | None) -> dict[str, str]:
    """From the installer's record (PEP 610), which a package from an index does not have."""
    if package in (None, "xlbench"):
        return {"origin": package or "file"}
    record = importlib.metadata.distribution(str(package)).read_text("direct_url.json")
    if not record:
        return {"origin": "index"}
    direct = json.loads(record)
    address, vcs = urlsplit(direct["url"]), direct.get("vcs_info", {})
    if vcs.get("vcs") != "git" or address.scheme != "https" or address.port:
        return {"origin": "folder"}
    inside = f"#subdirectory={direct['subdirectory']}" if "subdirectory" in direct else ""
    return {
        "origin": "git",
        "url": f"git+https://{address.hostname}{address.path}@{vcs['commit_id']}{inside}",
    }
