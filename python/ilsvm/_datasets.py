"""The catalogue's data sets as arrays."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.utils import Bunch

from . import _core
from ._inputs import Schema
from ._messages import warn
from ._names import values_of


def list_datasets() -> dict[str, str]:
    """The name and a summary of each data set."""
    return _core.catalogue()


def load_dataset(name: str, *, split: int | None = None, seed: int | None = None) -> Bunch:
    """The rows that `ilsvm train data.name=NAME` uses, downloaded if they are not on this machine.

    `split` picks one of several published splits; `seed` decides the test rows of a set that has none.
    The result has X_train, y_train and task_train, the same for _test, and feature_names, target_names and
    credit. The tasks are None unless rows belong to tasks.
    """
    keys = {"data.name": name, "data.split": split, "seed": seed}
    config = _core.Config(None, [{key: value for key, value in keys.items() if value is not None}])
    loaded = _core.load_dataset(config)
    warn(loaded["warnings"])
    schema = loaded["schema"]
    data = Bunch(feature_names=_input_names(schema), target_names=schema["targets"], credit=loaded["credit"])
    for part in ("train", "test"):
        rows, answers, tasks = loaded[part]
        data[f"X_{part}"] = rows.to_array()
        data[f"y_{part}"] = _to_y(answers, schema)
        data[f"task_{part}"] = values_of(schema["tasks"])[tasks] if schema["tasks"] else None
    return data


def _input_names(schema: Schema) -> list[str]:
    names = []
    for column in schema["columns"]:
        indicators = [f"{column['name']}={category}" for category in column.get("categories", [])]
        names += indicators or [column["name"]]
    return names


def _to_y(answers: NDArray[Any], schema: Schema) -> NDArray[Any]:
    if schema["problem"] == "multiclass":
        return np.take(values_of(schema["classes"]), answers[:, 0].astype(np.intp))
    if schema["problem"] == "multilabel":
        return answers.astype(int)
    return answers[:, 0] if answers.shape[1] == 1 else answers
