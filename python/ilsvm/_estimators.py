"""The five estimators."""

import inspect
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin, RegressorMixin
from sklearn.utils.metaestimators import available_if

from . import _core
from ._base import Auto, Estimator, SupervisedEstimator
from ._names import values_of
from ._settings import describe_parameters, setting, to_options
from ._targets import Answers, accuracy_of_known, class_answers, r2_of_known, regression_answers

Class = TypeVar("Class", bound=type)
AnyClassifier = TypeVar("AnyClassifier", bound="ILSVMClassifier")
AnyRegressor = TypeVar("AnyRegressor", bound="ILSVMRegressor")


def _documented(kind: Class) -> Class:
    kind.__doc__ = f"{inspect.cleandoc(kind.__doc__ or '')}\n\n{describe_parameters(kind)}"
    if hasattr(kind, "task_column"):
        kind.__doc__ += "\ntask_column : text\n    The column of the frame X that names each row's task."
        kind.__doc__ += "\nkeep_columns : list\n    Columns to use though they count the rows."
    return kind


def _has_probabilities(classifier: "ILSVMClassifier") -> bool:
    """Before a fit, `auto` counts as true for the model and method whose fit would make it so."""
    options = classifier._model.options() if hasattr(classifier, "_model") else to_options(classifier)
    wanted = options.get("model.probabilities")
    amortized = options.get("model.type") == "ilsvm" and options.get("inference.method") != "mean-field"
    if classifier.probability or wanted is True or (wanted is not False and amortized):
        return True
    raise AttributeError("predict_proba needs a fit with probability=True")


@_documented
@dataclass(kw_only=True, repr=False, eq=False)
class ILSVMClassifier(ClassifierMixin, SupervisedEstimator):
    """An infinite latent SVM for classes or a matrix of labels. None leaves a parameter at its default."""

    multiclass: str | None = setting("model.multiclass")
    class_weight: dict[Any, float] | str | None = setting("model.class_weights")
    thresholds: str | None = setting("model.thresholds")
    probability: bool | None = setting("model.probabilities")

    def fit(
        self: AnyClassifier,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        task: Any = None,
        groups: Any = None,
        times: Any = None,
        side: Any = None,
    ) -> AnyClassifier:
        """y has a class for each row, or 0 or 1 for each row and label. None and NaN mark missing answers.

        The splits that tune and calibrate keep each of `groups` whole, and hold out the latest `times`.
        `side` has columns for constraints that are no inputs. With the classes' shares, y may be None.
        """
        self._fit(X, None if y is None else class_answers(y), sample_weight, task, groups, times, side)
        return self

    def predict(self, X: Any, task: Any = None) -> NDArray[Any]:
        """The class of each row, or 0 or 1 for each row and label."""
        numbers = self._fitted.predict(*self._arguments(X, task)).astype(np.intp)
        return self._labels[numbers if self._multilabel else numbers[:, 0]]

    def decision_function(self, X: Any, task: Any = None) -> NDArray[np.float64]:
        """A column of scores for each of `classes_`. With two classes, a vector of the second's."""
        scores = self._fitted.scores(*self._arguments(X, task))[:, self._order]
        return scores[:, 1] if len(self.classes_) == 2 and not self._multilabel else scores

    @available_if(_has_probabilities)  # type: ignore[untyped-decorator]
    def predict_proba(self, X: Any, task: Any = None) -> NDArray[np.float64]:
        """A column of calibrated probabilities for each of `classes_`."""
        return self._fitted.probabilities(*self._arguments(X, task))[:, self._order]

    def score(self, X: Any, y: Any, sample_weight: Any = None, task: Any = None) -> float:
        """The share of rows that are answered rightly. With labels, a row counts only if all are right."""
        return accuracy_of_known(y, self.predict(X, task), sample_weight)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_label = True
        return tags

    def _no_answers(self, rows: int, options: _core.Options) -> Answers:
        if len(_core.constraint_needs(options)[1]) < 2:
            return super()._no_answers(rows, options)
        return class_answers(np.full(rows, np.nan))

    def _adopt(self, model: _core.Model, answers: Answers | None) -> None:
        super()._adopt(model, answers)
        self._multilabel = self._schema["problem"] == "multilabel"
        if answers is not None and answers.labels is not None:
            self._labels = answers.labels
        else:
            self._labels = np.array([0, 1]) if self._multilabel else values_of(self._schema["classes"])
        # scikit-learn expects sorted classes, and a file may declare them in any order.
        classes = np.arange(len(self._schema["targets"])) if self._multilabel else self._labels
        self._order = np.argsort(classes)
        self.classes_ = classes[self._order]


@_documented
@dataclass(kw_only=True, repr=False, eq=False)
class ILSVMRegressor(RegressorMixin, SupervisedEstimator):
    """An infinite latent SVM for one or more amounts. None leaves a parameter at its default."""

    epsilon: float | Auto = setting("model.epsilon")

    def fit(
        self: AnyRegressor,
        X: Any,
        y: Any,
        sample_weight: Any = None,
        task: Any = None,
        groups: Any = None,
        times: Any = None,
        side: Any = None,
    ) -> AnyRegressor:
        """y is a vector, or has a column for each target. NaN marks a missing answer.

        The splits that tune and calibrate keep each of `groups` whole, and hold out the latest `times`.
        `side` has columns for constraints that are no inputs.
        """
        self._fit(X, None if y is None else regression_answers(y), sample_weight, task, groups, times, side)
        return self

    def predict(self, X: Any, task: Any = None) -> NDArray[np.float64]:
        """The amounts, shaped as y was."""
        amounts = self._fitted.predict(*self._arguments(X, task))
        return amounts[:, 0] if self._flat else amounts

    def score(self, X: Any, y: Any, sample_weight: Any = None, task: Any = None) -> float:
        """The coefficient of determination."""
        return r2_of_known(y, self.predict(X, task), sample_weight)

    def _adopt(self, model: _core.Model, answers: Answers | None) -> None:
        super()._adopt(model, answers)
        self._flat = answers.flat if answers else len(self._schema["targets"]) == 1


@_documented
@dataclass(kw_only=True, repr=False, eq=False)
class MultiTaskILSVMClassifier(ILSVMClassifier):
    """MT-iLSVM: labels, or the tasks that rows belong to, share one latent projection of the inputs."""

    model_type: str | None = setting("model.type", "mt-ilsvm")


@_documented
@dataclass(kw_only=True, repr=False, eq=False)
class MultiTaskILSVMRegressor(ILSVMRegressor):
    """MT-iLSVM: targets, or the tasks that rows belong to, share one latent projection of the inputs."""

    model_type: str | None = setting("model.type", "mt-ilsvm")


@_documented
@dataclass(kw_only=True, repr=False, eq=False)
class IndianBuffetFeatures(Estimator):
    """Latent features under an Indian buffet prior, learned without answers."""

    def fit(self, X: Any, y: Any = None, side: Any = None) -> "IndianBuffetFeatures":
        """y is ignored. `side` has columns for constraints that are no inputs."""
        self._fit(X, None, side=side)
        return self
