"""Losses from functions on arrays. Solvers ask for one residual at a time, so they get a table."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[np.float64]
Function = Callable[[Array], ArrayLike]

_ACCURACY = 1e-6  # of the derivative, relative to its size
_MOST_POINTS = 1_000_000
_TEST_POINT = 0.382  # off the middle, where a symmetric bend would look straight
_POWERS = np.geomspace(2.0**-20, 2.0**30, 201)


def register_loss(
    name: str, value: Function, derivative: Function, *, kind: Literal["margin", "regression"] = "margin"
) -> None:
    """Makes a loss available to estimators and constraints, in place of an earlier one of that name.

    Both functions map an array of residuals to an array of that shape. The loss must be convex and never
    negative. At a corner, `derivative` may give any subgradient. A "margin" loss never falls, and serves
    classes, labels and inequalities. A "regression" loss is two-sided.

    The functions are called now, and never during a fit.
    """
    if kind not in ("margin", "regression"):
        raise ValueError(f"kind is 'margin' or 'regression', not {kind!r}")
    loss = _Functions(name, value, derivative)
    with np.errstate(all="ignore"):
        residuals, slopes = _refined(loss, *_finite_range(loss))
        values = loss.values(residuals)
    if kind == "margin" and slopes[0] < 0:
        raise loss.error(f"falls at {residuals[0]:.3g}, so it needs kind='regression'")
    lowest = int(np.lexsort((abs(residuals), abs(slopes)))[0])
    _check_values(loss, residuals, slopes, values, lowest)
    least = max(float(values[lowest]), 0)
    _core.define_loss(name, kind == "regression", residuals.tolist(), slopes.tolist(), lowest, least)


@dataclass(frozen=True)
class _Functions:
    name: str
    value: Function
    derivative: Function

    def error(self, problem: str) -> ValueError:
        return _core.InputError(f"the loss {self.name!r} {problem}")

    def values(self, residuals: Array) -> Array:
        return self._call(self.value, "value", residuals)

    def slopes(self, residuals: Array) -> Array:
        return self._call(self.derivative, "derivative", residuals)

    def _call(self, function: Function, what: str, residuals: Array) -> Array:
        result = np.asarray(function(residuals.copy()), dtype=np.float64)
        if result.shape != residuals.shape:
            raise self.error(f"must give a {what} for each of {len(residuals)} residuals, not {result.shape}")
        return result


def _finite_range(loss: _Functions) -> tuple[Array, Array]:
    """Points around 0, as far out as neither function overflows."""
    residuals = np.concatenate([-_POWERS[::-1], [0], _POWERS])
    slopes = loss.slopes(residuals)
    bad = ~(np.isfinite(loss.values(residuals)) & np.isfinite(slopes))
    if (near := residuals[bad & (abs(residuals) <= 8)]).size:
        raise loss.error(f"or its derivative is NaN or infinite at {near[abs(near).argmin()]:.3g}")
    bad |= (abs(slopes) > 1e15 * _typical_slope(residuals, slopes)) & (abs(residuals) > 8)
    kept = (residuals > residuals[bad & (residuals < 0)].max(initial=-np.inf)) & (
        residuals < residuals[bad & (residuals > 0)].min(initial=np.inf)
    )
    return residuals[kept], slopes[kept]


def _typical_slope(residuals: Array, slopes: Array) -> float:
    return float(abs(slopes[abs(residuals) <= 1]).max()) or 1


def _refined(loss: _Functions, residuals: Array, slopes: Array) -> tuple[Array, Array]:
    """Splits each piece until the derivative is straight along it, or it is as narrow as a corner."""
    floor = 0.01 * _typical_slope(residuals, slopes)
    unsure = np.arange(len(residuals) - 1)
    while unsure.size:
        _check_convex(loss, residuals, slopes, floor)
        left, width = residuals[unsure], np.diff(residuals)[unsure]
        inner = left + _TEST_POINT * width
        found = loss.slopes(inner)
        if not np.isfinite(found).all():
            raise loss.error(f"has no finite derivative at {inner[~np.isfinite(found)][0]:.3g}")
        straight = slopes[unsure] + _TEST_POINT * np.diff(slopes)[unsure]
        bent = (abs(found - straight) > _ACCURACY * (abs(found) + floor)) & (width > 1e-12 * (1 + abs(left)))
        split = unsure[bent]
        residuals = np.insert(residuals, split + 1, inner[bent])
        slopes = np.insert(slopes, split + 1, found[bent])
        unsure = ((split + np.arange(len(split)))[:, np.newaxis] + [0, 1]).ravel()
        if len(residuals) > _MOST_POINTS:
            raise loss.error("has too rough a derivative to tabulate; compute it in double precision")
    return residuals, np.maximum.accumulate(slopes)


def _check_convex(loss: _Functions, residuals: Array, slopes: Array, floor: float) -> None:
    falls = np.maximum.accumulate(slopes) - slopes > _ACCURACY * (abs(slopes) + floor)
    if falls.any():
        where = residuals[falls][abs(residuals[falls]).argmin()]
        raise loss.error(f"is not convex: its derivative at {where:.3g} is less than at a lower residual")


def _check_values(loss: _Functions, residuals: Array, slopes: Array, values: Array, lowest: int) -> None:
    """The values must be the derivative's integral, and never negative."""
    areas = np.diff(residuals) * (slopes[1:] + slopes[:-1]) / 2
    rises = np.concatenate([-np.cumsum(areas[:lowest][::-1])[::-1], [0], np.cumsum(areas[lowest:])])
    slack = 1e-4 * (abs(values) + _typical_slope(residuals, slopes))
    for wrong, problem in (
        (values < -slack, "is negative"),
        (~(abs(values[lowest] + rises - values) <= slack), "does not agree with its derivative"),
    ):
        if wrong.any():
            raise loss.error(f"{problem} at {residuals[wrong][abs(residuals[wrong]).argmin()]:.3g}")
