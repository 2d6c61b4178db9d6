"""NumPy archives of vectors or distances, as a table."""

import io
import zipfile
from typing import Any

import numpy as np
import pandas as pd

from ..base.arrays import Floats
from ..base.errors import InputError
from .files import File
from .lexicon import Lexicon

_FORMS = (
    "Save one vector under each language's code, or an array of codes and a 2-D array with a row for each."
)


def is_npz(file: File) -> bool:
    try:
        return file.content.startswith(b"PK") and all(
            name.endswith(".npy") for name in file.archive().namelist()
        )
    except zipfile.BadZipFile:
        raise InputError("it is a damaged zip file. Save it again.") from None


def npz_frame(file: File, lexicon: Lexicon) -> pd.DataFrame:
    """A row for each language. Pair values have the languages as columns too, and their name as corner."""
    try:
        with np.load(io.BytesIO(file.content), allow_pickle=False) as archive:
            arrays: dict[str, Any] = dict(archive)
        texts = [a.astype(str).tolist() for a in arrays.values() if a.dtype.kind in "US" and a.ndim == 1]
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"it cannot be read ({error}). Save labels as np.array(labels, dtype=str)."
        ) from None
    numbers = {name: array.astype(float) for name, array in arrays.items() if array.dtype.kind in "biuf"}
    return _labelled(texts, numbers, lexicon) if texts else _one_for_each(numbers)


def _one_for_each(vectors: dict[str, Floats]) -> pd.DataFrame:
    shapes = {vector.squeeze().shape for vector in vectors.values()}
    if len(shapes) != 1 or len(*shapes) > 1:
        raise InputError(f"its arrays are not vectors of one length. {_FORMS}")
    return pd.DataFrame(map(np.ravel, vectors.values()), pd.Index(list(vectors), name="language"))


def _labelled(texts: list[list[str]], numbers: dict[str, Floats], lexicon: Lexicon) -> pd.DataFrame:
    labels = max(texts, key=lambda text: sum(map(bool, map(lexicon.find, text[:50]))) / (len(text[:50]) or 1))
    fitting = {
        name: array.reshape(len(labels), -1)
        for name, array in numbers.items()
        if array.shape[:1] == (len(labels),) and array.size and set(array.shape[2:]) <= {1}
    }
    if len(fitting) != 1:
        raise InputError(
            f"{len(fitting)} of its arrays have a row for each of its {len(labels)} labels. {_FORMS}"
        )
    ((name, array),) = fitting.items()
    square = array.shape[1] == len(labels)
    if square and (name.lower().startswith(("dist", "sim")) or np.allclose(array, array.T, equal_nan=True)):
        return pd.DataFrame(array, pd.Index(labels, name=name), labels)
    columns = None if square else next((text for text in texts if len(text) == array.shape[1]), None)
    return pd.DataFrame(array, pd.Index(labels, name="language"), columns)
