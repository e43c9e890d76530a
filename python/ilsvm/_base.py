"""What the estimators share."""

from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.exceptions import NotFittedError
from sklearn.utils import Bunch

from . import _core
from ._constraints import ConstraintSettings, is_nested_parameter, nested_parameters, with_parameter
from ._counters import given_width, used_columns, without_counters
from ._importances import ColumnChanges, aligned_shares
from ._inputs import RowReader, Schema, column_names, read_training_rows
from ._messages import warn
from ._settings import setting, thread_limit, to_options, to_parameters
from ._side import ColumnSource
from ._targets import (
    Answers,
    later_answers,
    new_tasks,
    row_weights,
    training_tasks,
    with_shared_classes,
    with_splits,
)

Auto = Literal["auto"] | None
AnyEstimator = TypeVar("AnyEstimator", bound="Estimator")


@dataclass(kw_only=True, repr=False, eq=False)
class Estimator(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    model_type: str | None = setting("model.type")
    method: str | None = setting("inference.method")
    prior: str | None = setting("model.prior")
    likelihood: str | None = setting("model.likelihood")
    alpha: float | Auto = setting("model.alpha")
    truncation: int | Auto = setting("model.truncation")
    scale: str | None = setting("preprocess.scale")
    axes: int | str | None = setting("preprocess.axes")
    max_iter: int | Auto = setting("inference.iterations")
    tol: float | Auto = setting("inference.tolerance")
    random_state: int | np.random.RandomState | None = setting("seed")
    n_jobs: int | None = setting("threads")
    constraints: dict[str, Any] | None = setting("constraints")
    options: dict[str, Any] | None = None

    def transform(self, X: Any) -> NDArray[np.float32]:
        """The latent features of each row."""
        return self._fitted.transform(self._read(X), thread_limit(self.n_jobs))

    def column_importances(self, X: Any, task: Any = None) -> NDArray[np.float64]:
        """As `feature_importances_`, measured on these rows. It also serves a model from a file."""
        sample = _core.Sample.of_rows(self._fitted, self._read(X), new_tasks(X, task, self._schema))
        changes = _core.column_changes(self._fitted, sample, thread_limit(self.n_jobs))
        return aligned_shares(changes, self, self._schema)

    def measure_constraints(
        self,
        X: Any,
        y: Any = None,
        *,
        sample_weight: Any = None,
        task: Any = None,
        side: Any = None,
        constraints: dict[str, Any] | None = None,
    ) -> dict[str, Bunch]:
        """As `constraints_`, without the duals, on these rows. All count, whatever `rows` says.

        `constraints` are measured in place of the model's own, whose pairs name none of these rows.
        """
        model, rows = self._fitted, self._read(X)
        columns = ColumnSource(X, side)
        given = constraints is not None
        options = model.options()
        if given:
            options = _core.Options([{"constraints": ConstraintSettings(constraints, columns).tree}])
        options = _core.with_files_read(options, rows.rows if given else None)
        answers = later_answers(y, rows.rows, self._schema)
        tasks = new_tasks(X, task, self._schema)
        data = _core.Dataset(rows, self._schema, answers, row_weights(sample_weight), tasks)
        found = _core.measure_constraints(
            model, columns.attach(data, options), options, given, thread_limit(self.n_jobs)
        )
        warn(
            f"constraint {name!r} has no value: it matches none of these rows, or needs y or a column of side"
            for name, value in found.items()
            if value["met"] is None
        )
        return {name: Bunch(**value) for name, value in found.items()}

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With `deep`, also constraints__NAME and constraints__NAME__PART."""
        return super().get_params(deep) | (nested_parameters(self.constraints) if deep else {})

    def set_params(self: AnyEstimator, **params: Any) -> AnyEstimator:
        """Also takes the parts of constraints, such as constraints__parity__gap_at_most."""
        nested = {name: params.pop(name) for name in sorted(params) if is_nested_parameter(name)}
        super().set_params(**params)
        for name, value in nested.items():
            self.constraints = with_parameter(self.constraints, name, value)
        return self

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a model file, for `ilsvm.load_model` and for the `ilsvm` program."""
        self._fitted.save(path)

    @property
    def posterior_(self) -> Bunch:
        """stick_a, stick_b, usage and loadings for each feature; the classifier's weights; and `learned`."""
        return Bunch(**self._fitted.posterior())

    @property
    def components_(self) -> NDArray[np.float32]:
        """A row for each latent feature: its direction, in the units of the inputs."""
        return self._fitted.input_loadings()

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of how far the answers move when columns are shuffled among training rows."""
        if not hasattr(self, "_changes"):
            _ = self._fitted
            raise AttributeError("a stored model has no training rows; call column_importances(X)")
        return aligned_shares(self._changes.get(), self, self._schema)

    @property
    def preprocessed_names_(self) -> NDArray[np.object_]:
        """A name for each preprocessed input: the columns of the loadings, and of a linear SVM's weights."""
        return np.array(self._fitted.preprocessed_names(), dtype=object)

    @property
    def options_(self) -> dict[str, Any]:
        """Every config key of the fit, with the values that were derived for `auto`."""
        return self._fitted.options().values()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        tags.input_tags.allow_nan = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags

    @property
    def _fitted(self) -> _core.Model:
        if not hasattr(self, "_model"):
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet; call fit first.")
        return self._model

    @property
    def _n_features_out(self) -> int:
        posterior = self.posterior_
        is_linear = self._fitted.options().get("model.type") == "svm"
        return int(posterior.weights.shape[1] if is_linear else len(posterior.usage))

    @classmethod
    def _from_model(cls: type[AnyEstimator], model: _core.Model) -> AnyEstimator:
        estimator = cls(**to_parameters(cls, model.options()))
        estimator._adopt(model, None)
        return estimator

    def _read(self, X: Any) -> _core.Rows:
        return self._reader.read(used_columns(X, self._schema), thread_limit(self.n_jobs))

    def _fit(
        self,
        X: Any,
        answers: Answers | None,
        sample_weight: Any = None,
        task: Any = None,
        groups: Any = None,
        times: Any = None,
        side: Any = None,
    ) -> None:
        """Changes nothing in the estimator unless the fit succeeds."""
        whole, columns = X, ColumnSource(X, side)
        X, task = self._split_off_task(whole, task)
        constraints = ConstraintSettings(self.constraints, columns)
        options = to_options(self, answers.labels if answers and answers.flat else None, constraints.tree)
        rows, inputs = read_training_rows(X, options.threads)
        options = _core.with_files_read(options, rows.rows)
        answers = answers or self._no_answers(rows.rows, options)
        answers = with_shared_classes(answers, _core.constraint_needs(options)[1], constraints.labels)
        tasks, task_names = training_tasks(task)
        schema = {**inputs, **answers.schema, **task_names}
        data = _core.Dataset(rows, schema, answers.values, row_weights(sample_weight), tasks)
        data = columns.attach(self._screen(with_splits(data, groups, times), X), options)
        result = _core.fit(data, options)
        self._adopt(result["model"], answers)
        self._changes = ColumnChanges(self._model, _core.Sample.of_data(self._model, data), options.threads)
        if (names := column_names(whole)) is None:  # for scikit-learn, only text names a feature
            self._note_features(None, self._reader.width)
        elif answers.schema:
            self._note_features(names, len(names))
        self.constraints_ = {name: Bunch(**outcome) for name, outcome in result["constraints"].items()}
        self.trace_: dict[str, NDArray[Any]] = result["trace"]
        self.n_iter_: int = len(self.trace_["iteration"])
        self.n_active_features_: int = result["active_features"]
        self.termination_: str = result["termination"]
        warn(result["warnings"])

    def _split_off_task(self, X: Any, task: Any) -> tuple[Any, Any]:
        return X, task

    def _no_answers(self, rows: int, options: _core.Options) -> Answers:
        """What stands for a y of None."""
        return Answers(np.empty((rows, 0)), {})

    def _screen(self, data: _core.Dataset, X: Any) -> _core.Dataset:
        """The data without any columns that a fit must not see."""
        return data

    def _adopt(self, model: _core.Model, answers: Answers | None) -> None:
        """`answers` is None for a model from a file."""
        self._model = model
        self._schema: Schema = model.schema()
        self._reader = RowReader(self._schema, type(self).__name__)
        self._note_features(self._reader.names, self._reader.width)

    def _note_features(self, names: list[str] | None, count: int) -> None:
        self.n_features_in_ = count if names else max(count, given_width(self._schema))
        if names is not None:
            self.feature_names_in_ = np.array(names, dtype=object)
        elif hasattr(self, "feature_names_in_"):
            del self.feature_names_in_


@dataclass(kw_only=True, repr=False, eq=False)
class SupervisedEstimator(Estimator):
    C: float | Auto = setting("model.C")
    beta: float | Auto = setting("model.beta")
    loss: str | None = setting("model.loss")
    members: int | Auto = setting("model.members")
    task_column: str | None = None
    keep_columns: list[str | int] | None = None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        return tags

    def _no_answers(self, rows: int, options: _core.Options) -> Answers:
        raise ValueError(f"{type(self).__name__} requires y to be passed, but the target y is None.")

    def _split_off_task(self, X: Any, task: Any) -> tuple[Any, Any]:
        if self.task_column is None:
            return X, task
        if task is not None:
            raise ValueError("give task or task_column, not both")
        names = column_names(X)
        if names is None or self.task_column not in names:
            raise ValueError(f"task_column is {self.task_column!r}, but X is no frame with that column")
        return X[[name for name in names if name != self.task_column]], X[self.task_column]

    def _screen(self, data: _core.Dataset, X: Any) -> _core.Dataset:
        return without_counters(data, X, self.keep_columns)

    def _arguments(self, X: Any, task: Any) -> tuple[_core.Rows, list[int], int | None]:
        """What the model's methods take."""
        return self._read(X), new_tasks(X, task, self._schema), thread_limit(self.n_jobs)
