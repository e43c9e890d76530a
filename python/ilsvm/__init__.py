"""Regularised Bayesian inference and infinite latent SVMs, as scikit-learn estimators."""

from . import _core
from ._core import InfeasibleError, InputError
from ._datasets import list_datasets, load_dataset
from ._estimators import (
    ILSVMClassifier,
    ILSVMRegressor,
    IndianBuffetFeatures,
    MultiTaskILSVMClassifier,
    MultiTaskILSVMRegressor,
)
from ._finite import Constraint, FinitePosterior, solve_posterior
from ._losses import register_loss
from ._runs import Run, load_model, train
from ._statistics import Batch, register_statistic

__version__ = _core.version

__all__ = [
    "Batch",
    "Constraint",
    "FinitePosterior",
    "ILSVMClassifier",
    "ILSVMRegressor",
    "IndianBuffetFeatures",
    "InfeasibleError",
    "InputError",
    "MultiTaskILSVMClassifier",
    "MultiTaskILSVMRegressor",
    "Run",
    "list_datasets",
    "load_dataset",
    "load_model",
    "register_loss",
    "register_statistic",
    "solve_posterior",
    "train",
]
