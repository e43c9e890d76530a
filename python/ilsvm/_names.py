"""The library knows classes, tasks and categories by name. These turn Python's values into names and back."""

from contextlib import suppress
from typing import Any

import numpy as np
from numpy.typing import NDArray

_MISSING = frozenset({"None", "nan", "<NA>", "NaT"})


def name_of(value: object) -> str:
    """The value as a cell of a CSV file: empty if it is missing, and alike for 1 and 1.0."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    spelling = str(value)
    return "" if spelling in _MISSING else spelling


def names_of(values: Any) -> list[str]:
    return [name_of(value) for value in np.asarray(values, dtype=object).tolist()]


def kind_of(dtype: Any) -> str:
    """NumPy's letter for the type of a column, also for those of polars."""
    if not hasattr(dtype, "is_temporal"):
        return str(getattr(dtype, "kind", ""))
    temporal = {"Date": "M", "Datetime": "M", "Duration": "m"}
    return temporal.get(str(dtype.base_type()), "f" if dtype.is_numeric() else "O")


def cells_of(values: Any) -> list[str]:
    """names_of(), with a column of moments as ISO dates in UTC."""
    if kind_of(getattr(values, "dtype", None)) != "M" or hasattr(values.dtype, "pyarrow_dtype"):
        return names_of(values)
    spelled = np.datetime_as_string(np.asarray(values, dtype="datetime64[us]")).tolist()
    return ["" if text == "NaT" else text for text in spelled]


def spelled_numbers(names: list[str]) -> list[float]:
    """Those of the names that spell finite numbers."""
    numbers = []
    for name in names:
        with suppress(ValueError):
            numbers.append(float(name))
    return [number for number in numbers if np.isfinite(number)]


def values_of(names: list[str]) -> NDArray[Any]:
    """Numbers or booleans where all the names spell distinct ones, as pandas would read them, else text."""
    text = np.array(names, dtype=str)
    if sorted(np.char.lower(text)) == ["false", "true"]:
        return np.array([name.lower() == "true" for name in names])
    for dtype in (np.int64, np.float64):
        try:
            numbers = text.astype(dtype)
        except (ValueError, OverflowError):
            continue
        if np.isfinite(numbers).all() and len(np.unique(numbers)) == len(names):
            return numbers
    return text


def number_values(values: Any) -> tuple[NDArray[Any], NDArray[np.intp]]:
    """The sorted distinct values, and the place of each value among them: -1 for a missing one."""
    array = np.asarray(values)
    # NumPy would spell the NaN in a list of words as one more word.
    present = np.array([name != "" for name in names_of(values)], dtype=bool)
    known = array[present]
    if known.dtype == object and not any(isinstance(value, str) for value in known):
        known = np.array(known.tolist())
    places = np.full(len(array), -1)
    distinct, places[present] = np.unique(known, return_inverse=True)
    return distinct, places
