"""Which columns a model relies on, in the order of X's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core


@dataclass(eq=False)
class ColumnChanges:
    """Measured when first asked for, so that a fit pays only for copying a sample of its rows."""

    model: _core.Model
    source: _core.Sample | NDArray[np.float64]  # the result takes the sample's place
    threads: int | None

    def get(self) -> NDArray[np.float64]:
        """For each of the model's columns, and then for the task if it has tasks."""
        source = self.source
        if isinstance(source, _core.Sample):
            source = self.source = _core.column_changes(self.model, source, self.threads)
        return source

    def __getstate__(self) -> dict[str, Any]:
        """A pickle holds the result, and never the rows."""
        return {**self.__dict__, "source": self.get()}


def aligned_shares(
    changes: NDArray[np.float64], estimator: Any, schema: dict[str, Any]
) -> NDArray[np.float64]:
    """A share for each column of the estimator's X. One that the fit left out has 0."""
    used = [column["name"] for column in schema["columns"]]
    named = hasattr(estimator, "feature_names_in_")
    if named or 0 < len(used) < estimator.n_features_in_:
        change_of = dict(zip(used, changes, strict=False))
        if named and schema["tasks"]:
            change_of.setdefault(schema["task_column"], changes[-1])
        given = estimator.feature_names_in_ if named else schema["layout"]["columns"]
        changes = np.array([change_of.get(name, 0.0) for name in given])
    changes = changes[: estimator.n_features_in_]
    return np.asarray(changes / (changes.sum() or 1))
