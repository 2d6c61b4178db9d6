"""Writing new files, never over old ones."""

import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import pandas as pd

from ..base.errors import InputError, unknown_name
from ..base.options import option
from ..catalog.names import Catalog
from ..reading import draft_matrix_toml

TEMPLATES = Path(__file__).parent / "templates"
KINDS = ("predictor", "features")
_OWN_PACKAGES = ("builtin", "paper", "registry", "matrix")


def new_plugin(kind: str, name: str, out: str | Path | None = None) -> pd.DataFrame:
    """Write an installable package, with a test, into the folder `out` (by default `name`). A row a file."""
    if kind not in KINDS:
        raise unknown_name("kind of plugin", kind, KINDS)
    name = re.sub(r"[\s_]+", "-", name.strip().lower())
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", name) or len(name) > 40:
        raise InputError(
            f"{name!r} cannot name a plugin. Use up to 40 letters, digits and hyphens, as in my-method. "
            f"{option('out')} chooses the folder."
        )
    folder = Path(out or name).expanduser()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} exists. Nothing was written. Choose another name or {option('out')}.")
    catalog = Catalog()
    if name in (*_OWN_PACKAGES, *catalog.methods, *catalog.providers, *(p.name for p in catalog.plugins)):
        raise InputError(
            f"The name {name!r} is taken by an installed method, provider or plugin. Choose another."
        )
    module = f"xlbench_{name.replace('-', '_')}"
    values = {"name": name, "module": module, "Name": name.title().replace("-", "")}
    templates = {
        "pyproject.toml": "pyproject",
        "README.md": "readme",
        f"{module}/__init__.py": kind,
        f"tests/test_{module}.py": "test",
    }
    texts = {
        file: (TEMPLATES / f"{each}.txt").read_text(encoding="utf-8") for file, each in templates.items()
    }
    return _create({folder / file: Template(text).substitute(values) for file, text in texts.items()})


def new_matrix(
    file: str | Path, out: str | Path | None = None, reading: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Draft the TOML that registers `file`: beside it, or at `out`, a TOML file or a folder."""
    path = Path(file).expanduser()
    toml = path.parent if out is None else Path(out).expanduser()
    if toml.suffix.lower() != ".toml":
        toml = toml / f"{path.stem}.toml"
    return _create({toml: draft_matrix_toml(path, folder=toml.parent, **(reading or {}))})


def _create(files: Mapping[Path, str]) -> pd.DataFrame:
    for path, text in files.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with path.open("x", encoding="utf-8", newline="\n") as file:
                file.write(text)
        except OSError as error:
            raise InputError(
                f"Cannot create {path}: {error.strerror}. Choose another {option('out')}."
            ) from error
    return pd.DataFrame({"file": [str(path) for path in files]})
