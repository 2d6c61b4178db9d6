"""What to check: from a name, a file or a package folder to methods, providers, protocols and matrices."""

import contextlib
import sys
import tempfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from ..base.errors import InputError, unknown_name
from ..base.tomlfiles import raw_toml
from ..catalog.methods import Method
from ..catalog.names import Catalog
from ..catalog.plugins import Plugin
from ..core.interfaces import Component, FeatureProvider, MatrixSource, Predictor, Protocol, clone
from ..reading import TomlMatrix

Checkable = Method | Component | Plugin


@dataclass(frozen=True, eq=False)
class Subject:
    kind: str  # plugin, method, features, protocol or matrix
    name: str
    item: Checkable


def subject_of(item: object) -> Subject:
    item = item() if isinstance(item, type) else item
    item = Method.of(item) if isinstance(item, Predictor) else item
    kinds = {Method: "method", FeatureProvider: "features", Protocol: "protocol", MatrixSource: "matrix"}
    for base, kind in (kinds | {Plugin: "plugin"}).items():
        if isinstance(item, Checkable) and isinstance(item, base):
            return Subject(kind, item.name or type(item).__name__, item)
    raise InputError(f"{type(item).__name__} is not a predictor, feature provider, protocol or matrix.")


def everything(catalog: Catalog) -> list[Subject]:
    named = (catalog.methods, catalog.providers, catalog.protocols, catalog.matrices)
    return [subject_of(item) for item in (*catalog.plugins, *(i for known in named for i in known.values()))]


def subjects_of_plugin(plugin: Plugin, catalog: Catalog) -> list[Subject]:
    methods = [m for m in catalog.methods.values() if catalog.plugin_of(m.base_predictor) is plugin]
    others = [
        item for kind in ("features", "protocols", "matrices") for item in plugin.provides[kind].values()
    ]
    return [subject_of(item) for item in (plugin, *methods, *others)]


def subjects_of_methods(methods: Sequence[Method], catalog: Catalog) -> list[Subject]:
    """The methods, and the providers that they take from other packages than xlbench."""
    providers = {}
    for method in methods:
        for name in method.providers:
            plugin = catalog.plugin_of(catalog.providers.get(name))
            if plugin and plugin.package != "xlbench":
                providers[name] = clone(catalog.providers[name], **method.options.get(name, {}))
    return [subject_of(item) for item in (*methods, *providers.values())]


def subjects_named(name: str, catalog: Catalog) -> list[Subject]:
    if name.lower().endswith(".toml"):
        is_method = "predictor" in raw_toml(Path(name))
        return (
            subjects_of_methods([catalog.method(name)], catalog)
            if is_method
            else [subject_of(TomlMatrix(name))]
        )
    wanted = name.strip().lower()
    plugins = [p for p in catalog.plugins if wanted in (p.name.lower(), (p.package or p.name).lower())]
    if plugins:
        return [subject for plugin in plugins for subject in subjects_of_plugin(plugin, catalog)]
    known = everything(catalog)
    if found := [subject for subject in known if subject.name.lower() == wanted]:
        return found
    raise unknown_name("plugin, method or provider", name, {subject.name for subject in known}, "plugins")


@contextlib.contextmanager
def as_if_installed(folder: Path) -> Iterator[str]:
    """Put a package folder ahead of any installed copy, as `pip install -e` would. Gives its name."""
    match raw_toml(folder / "pyproject.toml"):
        case {"project": {"name": str(name), "entry-points": {"xlbench": dict(points)}}}:
            tops = {str(target).replace(":", ".").split(".")[0] for target in points.values()}
        case _:
            raise InputError(f"{folder / 'pyproject.toml'} has no [project.entry-points.xlbench].")
    if name == "xlbench":
        yield name
        return

    def forget() -> dict[str, object]:
        return {key: sys.modules.pop(key) for key in list(sys.modules) if key.split(".")[0] in tops}

    with tempfile.TemporaryDirectory() as scratch:
        record = Path(scratch, f"{name.replace('-', '_')}-0.dist-info")
        record.mkdir()
        (record / "METADATA").write_text(f"Name: {name}\nVersion: 0\n", encoding="utf-8")
        lines = ["[xlbench]", *(f"{key} = {target}" for key, target in points.items())]
        (record / "entry_points.txt").write_text("\n".join(lines), encoding="utf-8")
        path, installed = sys.path[:], forget()
        sys.path[:0] = [scratch, str(folder.resolve() / "src"), str(folder.resolve())]
        try:
            yield name
        finally:
            sys.path[:] = path
            forget()
            sys.modules.update(installed)  # type: ignore[arg-type]
