"""X as the library's rows: arrays, sparse matrices and frames."""

from collections import Counter
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.utils import check_array

from . import _core
from ._messages import warn
from ._names import cells_of, kind_of, names_of, spelled_numbers

# The `schema` of a model file.
Schema = dict[str, Any]


def reads_literally(schema: Schema) -> bool:
    """Whether the model keeps the reading rules of formats 1 and 2, whose pickles lack the key."""
    return bool(schema["layout"].get("literal", True))


def column_names(X: Any) -> list[str] | None:
    """The names of a frame's columns, if they are all text."""
    return spelled_names(X) if all(isinstance(name, str) for name in getattr(X, "columns", [])) else None


def spelled_names(X: Any) -> list[str] | None:
    """The names of a frame's columns as a file's header has them, if they are text or numbers."""
    if not hasattr(X, "columns") or not all(isinstance(name, str | Integral | float) for name in X.columns):
        return None
    names = names_of(list(X.columns))
    if len(set(names)) < len(names):
        raise ValueError(f"two columns are named {Counter(names).most_common(1)[0][0]!r}; rename one")
    return names


def is_declared(column: Any) -> bool:
    """Whether its type says that it holds categories."""
    return str(getattr(column, "dtype", "")).startswith(("category", "Categorical", "Enum"))


def _column_types(X: Any) -> list[Any]:
    return list(X.dtypes) if hasattr(X, "columns") and hasattr(X, "dtypes") else []


def read_training_rows(X: Any, threads: int | None) -> tuple[_core.Rows, Schema]:
    """The rows, and the part of a schema by which later rows are read alike."""
    names = spelled_names(X)
    worded = {j for j, dtype in enumerate(_column_types(X)) if kind_of(dtype) in ("O", "b", "U", "M")}
    numbers = _numbers(X, worded)
    is_double = isinstance(numbers, np.ndarray) and numbers.dtype == np.float64
    origins = _core.find_origins(numbers) if is_double else []
    rows = _rows(numbers, origins if any(origins) else [], threads)

    width = numbers.shape[1] + len(worded)
    if names is None and not worded and not any(origins):
        return rows, {"inputs": width}
    layout: Schema = {"columns": names or [str(j + 1) for j in range(width)], "numbered": names is None}
    remaining = iter(origins)
    columns = [
        {"name": name, "origin": 0 if j in worded else next(remaining, 0)}
        for j, name in enumerate(layout["columns"])
    ]
    schema: Schema = {"inputs": width, "columns": columns}
    if worded:
        rows, schema = _encode(X, rows, columns, worded, None)
    return rows, {"inputs": schema["inputs"], "columns": schema["columns"], "layout": layout}


class RowReader:
    """Reads new rows as the training rows were read: a frame's columns by name, and others by position."""

    def __init__(self, schema: Schema, owner: str) -> None:
        self.schema = schema
        self.owner = owner
        columns = schema["columns"]
        self.width = len(columns) or schema["inputs"]
        named = columns and not schema["layout"]["numbered"]
        self.names = [column["name"] for column in columns] if named else None
        self.worded = {j for j, column in enumerate(columns) if "categories" in column or "date" in column}
        origins = [column.get("origin", 0) for j, column in enumerate(columns) if j not in self.worded]
        self.origins = origins if any(origins) else []

    def read(self, X: Any, threads: int | None) -> _core.Rows:
        X = self._named_columns(X)
        if sparse.issparse(X) and (self.worded or self.origins):
            X = X.toarray()
        if not self.worded:
            return _rows(self._check_width(self._numbers(X)), self.origins, threads)
        if not hasattr(X, "columns"):
            X = check_array(np.asarray(X, dtype=object), dtype=None, ensure_all_finite=False)
        numbers = _rows(self._numbers(self._check_width(X)), self.origins, threads)
        return _encode(X, numbers, self.schema["columns"], self.worded, self.schema)[0]

    def _named_columns(self, X: Any) -> Any:
        if self.names is None or (given := spelled_names(X)) is None or given == self.names:
            return X
        places = {name: j for j, name in enumerate(given)}
        if not (absent := sorted(set(self.names).difference(places))):
            return _take(X, [places[name] for name in self.names])
        # 0, 1, 2, ... are the names that pandas gives to an array's columns, which have none.
        unnamed = [str(j) for j in range(self.width)]
        if given == unnamed or (self.names == unnamed and len(absent) == self.width):
            return X
        raise ValueError(f"X lacks {len(absent)} of the model's input columns: {', '.join(absent[:10])}")

    def _numbers(self, X: Any) -> Any:
        """With NaN for the numbers that marked a missing value in the training file."""
        numbers = _numbers(X, self.worded)
        layout = self.schema["layout"]
        marks = [mark for mark in spelled_numbers(layout["missing"]) if mark or layout["format"] != "libsvm"]
        if not marks or reads_literally(self.schema):
            return numbers
        numbers = numbers.astype(np.result_type(numbers.dtype, np.float32))
        values = numbers.data if sparse.issparse(numbers) else numbers
        values[np.isin(values, np.array(marks, dtype=values.dtype))] = np.nan
        return numbers

    def _check_width(self, X: Any) -> Any:
        if X.shape[1] != self.width:
            raise ValueError(
                f"X has {X.shape[1]} features, but {self.owner} is expecting {self.width} features as input."
            )
        return X


def _take(X: Any, places: int | list[int]) -> Any:
    return getattr(X, "iloc", X)[:, places]


def _numbers(X: Any, worded: set[int]) -> Any:
    """The columns that hold no words, in the narrower of float32 and float64 that keeps their values."""
    if worded:
        if len(worded) == X.shape[1]:
            return np.empty((X.shape[0], 0), dtype=np.float32)
        X = _take(X, [j for j in range(X.shape[1]) if j not in worded])
    # check_array takes longer than predicting a row does, and would leave such an array as it is.
    if not (type(X) is np.ndarray and X.ndim == 2 and X.size > 0 and X.dtype.kind in "fiub"):
        _refuse_dates(X)
        if isinstance(X, np.ma.MaskedArray):
            X = np.where(np.ma.getmaskarray(X), np.nan, X.data)
        X = check_array(X, accept_sparse="csr", ensure_all_finite=False, input_name="X")
    if sparse.issparse(X):
        return X
    return X.astype(np.float32 if np.can_cast(X.dtype, np.float32) else np.float64, copy=not X.flags.aligned)


def _refuse_dates(X: Any) -> None:
    if any(kind_of(dtype) in ("m", "M") for dtype in _column_types(X) or [getattr(X, "dtype", None)]):
        raise ValueError(
            "X holds durations, or dates that are not a frame's column of dates in training; "
            "turn them into numbers"
        )


def _rows(numbers: Any, origins: list[float], threads: int | None) -> _core.Rows:
    if isinstance(numbers, np.ndarray):
        return _core.dense_rows(_single_precision(numbers, origins, threads), threads)
    if not numbers.has_canonical_format:
        numbers = numbers.copy()
        numbers.sum_duplicates()
    return _core.sparse_rows(numbers.data, numbers.indices, numbers.indptr, numbers.shape[1], threads)


def _single_precision(array: NDArray[Any], origins: list[float], threads: int | None) -> NDArray[np.float32]:
    """The array less the origins, with each row in one piece. It is copied only if it has to be."""
    rows_are_whole = (
        array.strides[1] == array.itemsize and array.strides[0] >= array.shape[1] * array.itemsize
    )
    if array.dtype == np.float32 and rows_are_whole and not origins:
        return array
    copy = np.empty(array.shape, dtype=np.float32)
    _core.convert_rows(array, origins, copy, threads)
    return copy


def _encode(
    X: Any, numbers: _core.Rows, columns: list[dict[str, Any]], worded: set[int], schema: Schema | None
) -> tuple[_core.Rows, Schema]:
    """Joins the numbers with the inputs of the words and dates. Without a schema, the words decide one."""
    described = []
    for j, column in enumerate(columns):
        cells = _take(X, j) if j in worded else None
        words = None if cells is None else cells_of(cells)
        described.append((column["name"], column.get("origin", 0), words, is_declared(cells)))
    rows, schema, warnings = _core.encode_frame(numbers, described, schema)
    warn(warnings)
    return rows, schema
