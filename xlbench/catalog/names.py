"""Looking things up by name, across plugins and registry folders."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar

from ..base.errors import InputError, unknown_name
from ..base.notes import warn
from ..base.options import as_list
from ..base.tomlfiles import read_toml
from ..core.interfaces import FeatureProvider, MatrixSource, Predictor, Protocol
from .methods import Method, read_method
from .plugins import Plugin, load_plugins
from .suites import Defaults, Suite, read_suite

Named = TypeVar("Named")
Paths = str | Path | Sequence[str | Path]
_ROOT = Path(__file__).parents[2]
# In a wheel, or in a checkout.
SHIPPED = _ROOT / "xlbench_registry" if (_ROOT / "xlbench_registry").is_dir() else _ROOT / "registry"


class Catalog:
    def __init__(self, plugins: Paths = (), registry: Paths = ()) -> None:
        self.plugins = load_plugins(as_list(plugins))
        from_environment = filter(None, os.environ.get("XLBENCH_REGISTRY", "").split(os.pathsep))
        folders: list[Any] = [SHIPPED, *from_environment, *as_list(registry)]
        self.folders = list(dict.fromkeys(Path(folder).expanduser() for folder in folders))
        for folder in self.folders:
            if not folder.is_dir():
                raise InputError(f"The registry {folder} is not a folder.")
        for plugin in self.plugins:
            for error in plugin.errors:
                warn(f"Plugin {plugin.name}: {error}")

    def _provided(self, kind: str) -> dict[str, Any]:
        return {name: item for plugin in self.plugins for name, item in plugin.provides[kind].items()}

    def _add_files(self, kind: str, known: dict[str, Any], read: Callable[[Path], Any]) -> dict[str, Any]:
        """A folder holds matrices/, methods/ and suites/; TOML files at its top are matrices."""
        for folder in self.folders:
            paths = sorted((folder / kind).glob("*.toml"))
            if kind == "matrices" and folder != SHIPPED:
                paths += sorted(path for path in folder.glob("*.toml") if path.name != "pyproject.toml")
            for path in paths:
                try:
                    item = read(path)
                    if item.name in known:
                        raise InputError(f"{path}: the name {item.name!r} is taken. Give it another.")
                    known[item.name] = item
                except InputError as error:
                    warn(f"Left out: {error}")
        return known

    @cached_property
    def defaults(self) -> Defaults:
        return read_toml(SHIPPED / "defaults.toml", Defaults)

    @cached_property
    def matrices(self) -> dict[str, MatrixSource]:
        from ..reading import TomlMatrix

        return self._add_files("matrices", self._provided("matrices"), TomlMatrix)

    @cached_property
    def providers(self) -> dict[str, FeatureProvider]:
        return self._provided("features")

    @cached_property
    def predictors(self) -> dict[str, Predictor]:
        return self._provided("predictors")

    @cached_property
    def protocols(self) -> dict[str, Protocol]:
        return self._provided("protocols")

    @cached_property
    def methods(self) -> dict[str, Method]:
        own = {name: Method.of(predictor) for name, predictor in self.predictors.items()}
        return dict(sorted(self._add_files("methods", own, self._read_method).items()))

    def _read_method(self, path: Path) -> Method:
        return read_method(
            path,
            self.predictors,
            self.providers,
            lambda name: self.protocol(name or self.defaults.tuning_protocol),
        )

    @cached_property
    def suites(self) -> dict[str, Suite]:
        return self._add_files("suites", {}, read_suite)

    def method(self, name: str) -> Method:
        """By name, or from a TOML file."""
        if name.lower().endswith(".toml"):
            return self._read_method(Path(name).expanduser())
        return find("method", name, self.methods, "methods")

    def suite(self, name: str) -> Suite:
        """By name, or from a TOML file."""
        if name.lower().endswith(".toml"):
            return read_suite(Path(name).expanduser())
        return find("suite", name, self.suites, "suites")

    def protocol(self, name: str) -> Protocol:
        if name not in self.protocols:
            for protocol in self.protocols.values():
                if variant := protocol.variant(name.lower()):
                    return variant
        return find("protocol", name, self.protocols, "protocols")

    def plugin_of(self, component: object) -> Plugin | None:
        """The plugin that registered the class of `component`."""
        for plugin in self.plugins:
            if any(
                type(item) is type(component) for items in plugin.provides.values() for item in items.values()
            ):
                return plugin
        return None


def find(kind: str, name: str, known: Mapping[str, Named], listing: str) -> Named:
    for spelling in (name, name.strip().lower()):
        if spelling in known:
            return known[spelling]
    raise unknown_name(kind, name, known, listing)
