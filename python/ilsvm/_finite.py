"""RegBayes solved exactly over a finite set of models."""

import warnings
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.exceptions import ConvergenceWarning

from . import _core


@dataclass(frozen=True, eq=False)
class Constraint:
    """A condition on the expectation of `values`, which has a number for each model.

    Give one of `equals`, `at_least` and `at_most`. With a `loss` the constraint is soft: falling short by r
    costs C loss(r).
    """

    values: ArrayLike
    _: KW_ONLY
    equals: float | None = None
    at_least: float | None = None
    at_most: float | None = None
    loss: str | None = None
    C: float | None = None
    epsilon: float | None = None
    name: str | None = None


@dataclass(frozen=True, eq=False)
class FinitePosterior:
    """The post-data distribution beside the Bayes posterior, and the terms of the objective."""

    # For each model.
    posterior: NDArray[np.float64]
    bayes: NDArray[np.float64]
    # For each constraint.
    duals: NDArray[np.float64]
    expectations: NDArray[np.float64]
    bayes_expectations: NDArray[np.float64]
    costs: NDArray[np.float64]

    objective: float
    kl: float
    data_fit: float
    regulariser: float
    log_evidence: float
    duality_gap: float
    violation: float
    iterations: int
    converged: bool


def solve_posterior(
    log_likelihood: ArrayLike,
    *,
    log_prior: ArrayLike | None = None,
    allowed: ArrayLike | None = None,
    constraints: Sequence[Constraint] = (),
) -> FinitePosterior:
    """Minimises KL(q || prior) - E_q[log likelihood] plus the soft constraints' costs, under the hard ones.

    Each array has an entry for each model. The prior is uniform unless given, and `allowed` is True for the
    models that q may use. Raises InfeasibleError if the hard constraints conflict.
    """
    mask = [] if allowed is None else _vector(allowed, "allowed")
    if not set(mask) <= {0, 1}:
        raise ValueError("allowed must be True or False for each model")
    found = _core.solve_posterior(
        _vector(log_likelihood, "log_likelihood"),
        [] if log_prior is None else _vector(log_prior, "log_prior"),
        [bool(flag) for flag in mask],
        [_to_core(constraint) for constraint in constraints],
    )
    result = FinitePosterior(**found)
    if not result.converged:
        message = f"the solver stopped at a duality gap of {result.duality_gap:.1e}; loosen the constraints"
        warnings.warn(message, ConvergenceWarning, stacklevel=2)
    return result


def _vector(values: Any, name: str) -> list[float]:
    array = np.asarray(values, dtype=np.float64)
    if array.ndim != 1 or array.size == 0:
        raise ValueError(f"{name} must be a vector with an entry for each model")
    return list(array.tolist())


def _to_core(constraint: Constraint) -> _core.Constraint:
    settings = {name: value for name, value in vars(constraint).items() if value is not None}
    return _core.Constraint(_vector(settings.pop("values"), "a constraint's values"), settings)
