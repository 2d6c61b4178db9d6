"""Loading plugins. A broken one is recorded and takes down nothing else."""

import contextlib
import hashlib
import importlib.metadata
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import click
import pluggy

from ..base.errors import InputError, describe_with_place, unknown_name
from ..base.options import option
from ..base.reads import watching
from ..core.interfaces import FeatureProvider, Hooks, MatrixSource, Predictor, Protocol

KINDS: dict[str, type] = {
    "matrices": MatrixSource,
    "features": FeatureProvider,
    "predictors": Predictor,
    "protocols": Protocol,
    "commands": click.Command,
}
HOOKS = [f"xlbench_{kind}" for kind in KINDS]


@dataclass(eq=False)
class Plugin:
    name: str
    package: str | None  # the installed distribution; None for a file
    version: str | None
    path: Path | None = None
    provides: dict[str, dict[str, Any]] = field(default_factory=lambda: {kind: {} for kind in KINDS})
    errors: list[str] = field(default_factory=list)


def load_plugins(files: Sequence[str | Path] = (), kinds: Sequence[str] = tuple(KINDS)) -> list[Plugin]:
    """Installed plugins, then `files`, asked for `kinds`. The first to register a name keeps it."""
    plugins: list[Plugin] = []
    installed = [
        (entry, entry.dist) for entry in importlib.metadata.entry_points(group="xlbench") if entry.dist
    ]
    described = [(entry, dist.metadata) for entry, dist in installed]
    for entry, about in sorted(described, key=lambda d: (d[1]["Name"] != "xlbench", d[0].name)):
        with contextlib.nullcontext() if about["Name"] == "xlbench" else watching():
            _register(Plugin(entry.name, about["Name"], about["Version"]), entry.load, kinds, plugins)
    for path in dict.fromkeys(Path(file).expanduser().resolve() for file in files):
        if not path.is_file():
            raise InputError(f"{option('plugins', [str(path)])}: no such file.")
        run = partial(_run_file, path, path.read_bytes())  # unwatched, or other plugins would depend on it
        with watching():
            _register(Plugin(path.name, None, None, path), run, kinds, plugins)
    return plugins


def _register(
    plugin: Plugin, load: Callable[[], object], kinds: Sequence[str], plugins: list[Plugin]
) -> None:
    manager = pluggy.PluginManager("xlbench")
    manager.add_hookspecs(Hooks)
    plugins.append(plugin)
    with _recording(plugin):
        module = load()
        manager.register(module)
        for name in dir(module):
            marked = manager.parse_hookimpl_opts(module, name)
            if marked is not None and (marked.get("specname") or name) not in HOOKS:
                plugin.errors.append(str(unknown_name("hook", name, HOOKS)))
            elif marked is None and name in HOOKS:
                plugin.errors.append(f"{name} lacks the decorator @xlbench.hookimpl.")
        if not (plugin.errors or manager.get_hookcallers(module)):
            plugin.errors.append(f"It implements no hook. The hooks are {', '.join(HOOKS)}.")
    for kind in kinds:
        with _recording(plugin):
            for offered in getattr(manager.hook, f"xlbench_{kind}")():
                for component in offered if isinstance(offered, Iterable) else [offered]:
                    with _recording(plugin):
                        _add(plugin, kind, component, plugins)


def _add(plugin: Plugin, kind: str, offered: Any, plugins: list[Plugin]) -> None:
    component = offered() if isinstance(offered, type) else offered
    title = type(component).__name__
    if not isinstance(component, KINDS[kind]):
        raise InputError(f"xlbench_{kind} returned {title}, which is not a {KINDS[kind].__name__}.")
    name = getattr(component, "name", None)
    if not (name and isinstance(name, str)):
        raise InputError(f"{title} needs a `name`.")
    for other in plugins:
        if name in other.provides[kind]:
            raise InputError(f"The name {name!r} is taken by the plugin {other.name}. Rename {title}.")
    plugin.provides[kind][name] = component


@contextlib.contextmanager
def _recording(plugin: Plugin) -> Iterator[None]:
    try:
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except (Exception, SystemExit) as error:
        plugin.errors.append(describe_with_place(error))


def _run_file(path: Path, source: bytes) -> ModuleType:
    """The file and the neighbours that it imports go to workers by value, so clusters need no copy."""
    import cloudpickle

    module = ModuleType(f"xlbench_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    _search_next_in(path.parent)
    while _neighbours:  # they may have been edited since, or have namesakes beside this file
        sys.modules.pop(_neighbours.pop(), None)
    before = set(sys.modules)
    try:
        # Compiled from the text, as bytecode can miss an edit made within the same second.
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    finally:
        _neighbours.extend(name for name in set(sys.modules) - before if _lies_in(name, path.parent))
    for name in [module.__name__, *_neighbours]:
        cloudpickle.register_pickle_by_value(sys.modules[name])
    return module


_neighbours: list[str] = []
_folders: list[str] = []


def _search_next_in(folder: Path) -> None:
    """After the installed packages, which a stray file must not shadow, and before other plugins' folders."""
    usual = [entry for entry in sys.path if entry not in _folders]
    if str(folder) not in usual:
        _folders[:] = dict.fromkeys([str(folder), *_folders])
    sys.path[:] = [*usual, *_folders]


def _lies_in(name: str, folder: Path) -> bool:
    top = name.split(".")[0]
    file = Path(getattr(sys.modules[name], "__file__", None) or "")
    return top != "xlbench" and (file == folder / f"{top}.py" or file.is_relative_to(folder / top))
