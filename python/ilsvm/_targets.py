"""y, sample weights, tasks, groups and times, as the library takes them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils import check_array, check_consistent_length, column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from . import _core
from ._inputs import Schema, column_names, reads_literally
from ._messages import warn
from ._names import cells_of, names_of, number_values, values_of


@dataclass
class Answers:
    values: NDArray[np.float64]  # a column for each target; NaN where a row has no answer
    schema: Schema
    labels: NDArray[Any] | None = None  # what each number in `values` stands for
    flat: bool = False  # whether predictions are one-dimensional


def class_answers(y: Any) -> Answers:
    """Classes from a vector, or labels from a matrix of 0 and 1."""
    given = y.toarray() if sparse.issparse(y) else np.asarray(y)
    if given.ndim == 2 and given.shape[1] > 1:
        values = check_array(given, dtype=np.float64, ensure_all_finite="allow-nan", input_name="y")
        labels = np.array([0, 1], dtype=given.dtype if given.dtype.kind in "fiub" else int)
        return Answers(values, {"problem": "multilabel", "targets": _target_names(y)}, labels)
    if given.ndim != 1:
        given = column_or_1d(given, warn=True)
    classes, places = number_values(y if isinstance(y, list) and np.ndim(y) == 1 else given)
    check_classification_targets(classes.repeat(2))  # repeated, or it would warn that every row is a class
    schema = {"problem": "multiclass", "targets": _target_names(y), "classes": names_of(classes)}
    return Answers(np.where(places < 0, np.nan, places)[:, np.newaxis], schema, classes, flat=True)


def with_shared_classes(answers: Answers, named: list[str], labels: dict[str, Any]) -> Answers:
    """Adds the classes that only shares name. `labels` has the user's values, for those not from a file."""
    if answers.labels is None or not answers.flat or len(named) < 2:
        return answers
    names, warnings = _core.added_classes(named, answers.schema["classes"])
    known = answers.labels.tolist()
    added = [labels[name] for name in names] if set(names) <= set(labels) else values_of(names).tolist()
    if any(isinstance(label, str) for label in known) and not set(names) <= set(labels):
        added = names
    # Words are no classes beside numbers, and the fit will say so.
    if not added or len({isinstance(label, str) for label in known + added}) > 1:
        return answers
    warn(warnings)
    classes, places = number_values(np.array(known + added, dtype=object))
    values = answers.values.copy()
    values[~np.isnan(values)] = places[values[~np.isnan(values)].astype(np.intp)]
    return Answers(values, {**answers.schema, "classes": names_of(classes)}, classes, flat=True)


def later_answers(y: Any, rows: int, schema: Schema) -> NDArray[np.float64]:
    """y in the model's numbering, with NaN for a class that it lacks."""
    if y is None or schema["problem"] == "unsupervised":
        return np.full((rows, len(schema["targets"])), np.nan)
    if schema["problem"] != "multiclass":
        return (regression_answers if schema["problem"] == "regression" else class_answers)(y).values
    places = np.array(
        _core.match_words(names_of(column_or_1d(y)), schema["classes"], reads_literally(schema))
    )
    return np.where(places < 0, np.nan, places)[:, np.newaxis]


def regression_answers(y: Any) -> Answers:
    values = check_array(y, dtype=np.float64, ensure_2d=False, ensure_all_finite="allow-nan", input_name="y")
    schema = {"problem": "regression", "targets": _target_names(y)}
    return Answers(values.reshape(len(values), -1), schema, flat=values.ndim == 1)


def accuracy_of_known(y: Any, predicted: NDArray[Any], sample_weight: Any) -> float:
    """Over the rows that have an answer. With labels, a row is right if all its known ones are."""
    answers = class_answers(y)
    assert answers.labels is not None
    known = ~np.isnan(answers.values)
    rows, weights = _known_rows(known.any(axis=1), predicted, sample_weight)
    if answers.flat:
        truth = answers.labels[answers.values[rows, 0].astype(np.intp)]
    else:
        truth = np.where(known, answers.values, predicted)[rows]
    return float(accuracy_score(truth, predicted[rows], sample_weight=weights))


def r2_of_known(y: Any, predicted: NDArray[np.float64], sample_weight: Any) -> float:
    """The mean over the targets, each on the rows that have an answer for it."""
    scores = []
    for truth, guess in zip(
        regression_answers(y).values.T, predicted.reshape(len(predicted), -1).T, strict=True
    ):
        rows, weights = _known_rows(~np.isnan(truth), guess, sample_weight)
        scores.append(r2_score(truth[rows], guess[rows], sample_weight=weights))
    return float(np.mean(scores))


def _known_rows(known: Any, predicted: NDArray[Any], sample_weight: Any) -> tuple[Any, Any]:
    check_consistent_length(known, predicted, sample_weight)
    if not known.any():
        raise ValueError("y has no answer to score against")
    return known, None if sample_weight is None else np.asarray(sample_weight)[known]


def row_weights(sample_weight: Any) -> list[float]:
    if sample_weight is None:
        return []
    weights = check_array(sample_weight, dtype=np.float64, ensure_2d=False, input_name="sample_weight")
    if weights.ndim != 1:
        raise ValueError("sample_weight must have one dimension")
    return list(weights.tolist())


def with_splits(data: _core.Dataset, groups: Any, times: Any) -> _core.Dataset:
    """The data with what every split inside a fit must respect."""
    if groups is None and times is None:
        return data
    for name, values in (("groups", groups), ("times", times)):
        if values is not None and np.ndim(values) != 1:
            raise ValueError(f"{name} must be a vector with an entry for each row")
    return _core.with_splits(
        data, *(None if values is None else cells_of(values) for values in (groups, times))
    )


def training_tasks(task: Any) -> tuple[list[int], Schema]:
    if task is None:
        return [], {}
    tasks, places = number_values(_task_vector(task))
    return list(places.tolist()), {"tasks": names_of(tasks), "task_column": _name(task) or "task"}


def new_tasks(X: Any, task: Any, schema: Schema) -> list[int]:
    """Each row's place among the model's tasks, from `task` or else from the frame's task column."""
    if not schema["tasks"]:
        if task is not None:
            raise ValueError("task is given, but the model was fitted without tasks")
        return []
    if task is None:
        if schema["task_column"] not in (column_names(X) or []):
            raise ValueError(
                f"the model has tasks: pass task, or a frame with the column {schema['task_column']!r}. "
                "In a pipeline or a search, set task_column"
            )
        task = X[schema["task_column"]]
    places = _core.match_words(names_of(_task_vector(task)), schema["tasks"], reads_literally(schema))
    if unseen := places.count(-1):
        warn([f"{unseen} of the rows have no task seen in training, and get what all tasks have in common"])
    return places


def _task_vector(task: Any) -> Any:
    if np.ndim(task) != 1 or len(task) == 0:
        raise ValueError("task must be a vector with an entry for each row")
    return task


def _name(series: Any) -> str:
    name = getattr(series, "name", None)
    return name if isinstance(name, str) else ""


def _target_names(y: Any) -> list[str]:
    return column_names(y) or ([_name(y)] if _name(y) else [])
