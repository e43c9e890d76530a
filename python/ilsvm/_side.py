"""The columns that constraints name: those of `side`, which are no inputs, and those of X."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any

import numpy as np
from scipy import sparse

from . import _core
from ._inputs import is_declared, spelled_names
from ._messages import warn
from ._names import cells_of, name_of


class ColumnSource:
    def __init__(self, X: Any, side: Any) -> None:
        self._X = X
        self._side = _side_columns(side)

    @property
    def rows(self) -> int:
        return int(np.shape(self._X)[0])

    def name_of(self, column: Any, key: str) -> str:
        """The library's name for a column of X or `side`, given by name or by its position in X."""
        if isinstance(column, str):
            return column
        if not isinstance(column, Integral) or isinstance(column, bool):
            raise TypeError(
                f"{key} takes the name or position of a column, not {column!r:.80}; "
                "give fit the values as side={name: values}"
            )
        names = self._names()
        if column in list(getattr(self._X, "columns", [])):
            return name_of(column)
        if not -len(names) <= int(column) < len(names):
            raise ValueError(f"{key} names column {column}, but those of X are 0 to {len(names) - 1}")
        return names[int(column)]

    def attach(self, data: _core.Dataset, options: _core.Options) -> _core.Dataset:
        """The library looks for any other name among the targets, the tasks and the inputs."""
        wanted = _core.constraint_needs(options)[0]
        if not wanted:
            return data
        places = {name: j for j, name in enumerate(self._names())}
        found = {name: self._column(places[name]) for name in wanted if name in places}
        folded = {name.casefold() for name in wanted}
        found |= {name: values for name, values in self._side.items() if name.casefold() in folded}
        data, warnings = _core.with_side(
            data, [(name, cells_of(_as_typed(values)), is_declared(values)) for name, values in found.items()]
        )
        warn(warnings)
        return data

    def _names(self) -> list[str]:
        return spelled_names(self._X) or [str(j + 1) for j in range(np.shape(self._X)[1])]

    def _column(self, place: int) -> Any:
        X = self._X
        if sparse.issparse(X):
            return X.tocsr()[:, [place]].toarray().ravel()
        return getattr(X, "iloc", X if hasattr(X, "shape") else np.asarray(X, dtype=object))[:, place]


def _side_columns(side: Any) -> dict[str, Any]:
    if side is None:
        return {}
    if hasattr(side, "columns"):
        side = {name: side[name] for name in side.columns}
    elif not isinstance(side, Mapping):
        side = {getattr(side, "name", None) or "side": side}
    if any(np.ndim(values) != 1 for values in side.values()):
        raise ValueError("side must be a frame, a dict of vectors or one vector, with an entry for each row")
    return {name_of(name): values for name, values in side.items()}


def _as_typed(values: Any) -> Any:
    """0.1 in single precision is 0.1, and not 0.10000000149."""
    if str(getattr(values, "dtype", "")).lower() != "float32":
        return values
    return np.asarray(values, dtype=np.float32).astype(str).astype(np.float64)
