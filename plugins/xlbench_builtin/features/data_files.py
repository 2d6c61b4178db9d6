"""Data files, and how results name them."""

import hashlib
from importlib.metadata import PackageNotFoundError, distribution
from pathlib import Path

from xlbench import DataSource, Unavailable


def file_source(name: str, release: str, path: Path) -> DataSource:
    with path.open("rb") as file:
        return DataSource(name, release, hashlib.file_digest(file, "sha256").hexdigest())


def installed_file(package: str, relative: str) -> tuple[Path, DataSource]:
    """A data file of a package that must not be imported: lang2vec fails to, and urielplus writes files."""
    try:
        installed = distribution(package)
    except PackageNotFoundError:
        raise Unavailable(f"needs the package {package}. Run `pip install {package}`.") from None
    path = Path(str(installed.locate_file(f"{package}/{relative}")))
    if not path.is_file():
        raise Unavailable(f"{package} {installed.version} has no {relative}. Install xlbench again.")
    return path, file_source(f"{package} {path.name}", installed.version, path)
