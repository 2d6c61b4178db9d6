"""NumPy archives of vectors or distances, as a table."""

import io
import zipfile
from typing import Any

import numpy as np
import pandas as pd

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
    except (ValueError, EOFError, zipfile.BadZipFile) as error:
        raise InputError(
            f"it cannot be read ({error}). Save labels as np.array(labels, dtype=str)."
        ) from None
    texts = [
        [str(text) for text in a.astype(str)] for a in arrays.values() if a.dtype.kind in "US" and a.ndim == 1
    ]
    numbers = {name: array.astype(float) for name, array in arrays.items() if array.dtype.kind in "biuf"}
    if not texts:
        if len({array.size for array in numbers.values()}) != 1 or any(
            a.squeeze().ndim > 1 for a in numbers.values()
        ):
            raise InputError(f"its arrays are not vectors of one length. {_FORMS}")
        return pd.DataFrame(
            [array.ravel() for array in numbers.values()], pd.Index(list(numbers), name="language")
        )
    labels = max(
        texts,
        key=lambda text: sum(lexicon.find(label) is not None for label in text[:50]) / (len(text[:50]) or 1),
    )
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
    columns = next(
        (text for text in texts if text is not labels and len(text) == array.shape[1] and not square), None
    )
    return pd.DataFrame(array, pd.Index(labels, name="language"), columns)
