"""Columns that only count the rows, which a fit leaves out as `ilsvm train` does."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from . import _core
from ._inputs import Schema, column_names
from ._messages import warn


def without_counters(data: _core.Dataset, X: Any, kept: Sequence[str | int] | None) -> _core.Dataset:
    """`kept` lists columns of X by name, or by position from 0."""
    if isinstance(kept, str):
        raise TypeError(f"keep_columns must be a list, not {kept!r}")
    names = []
    if kept is not None:
        known = column_names(X) or [str(j + 1) for j in range(np.shape(X)[1])]
        for column in kept:
            by_position = isinstance(column, int | np.integer) and -len(known) <= column < len(known)
            if not by_position and column not in known:
                raise ValueError(f"keep_columns lists {column!r}, but X has no such column")
            names.append(str(column) if isinstance(column, str) else known[column])
    data, warnings = _core.without_counters(data, names)
    warn(warnings)
    return data


def given_width(schema: Schema) -> int:
    """How many columns X had in a fit made in Python, with those that were left out. Otherwise 0."""
    return 0 if schema["layout"]["format"] else len(schema["layout"]["columns"])


def used_columns(X: Any, schema: Schema) -> Any:
    """Takes the columns that the fit left out from an X whose columns match by position."""
    width = given_width(schema)
    if width <= len(schema["columns"]) or (column_names(X) and not schema["layout"]["numbered"]):
        return X
    if not hasattr(X, "shape"):
        X = np.asarray(X)
    if len(X.shape) != 2 or X.shape[1] != width:
        if schema["layout"]["numbered"] and len(X.shape) == 2:
            raise ValueError(f"X has {X.shape[1]} features, but the fit had {width} features as input.")
        return X
    used = {column["name"] for column in schema["columns"]}
    places = [j for j, name in enumerate(schema["layout"]["columns"]) if name in used]
    return (X.tocsr() if sparse.issparse(X) else getattr(X, "iloc", X))[:, places]
