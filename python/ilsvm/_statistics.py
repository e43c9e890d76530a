"""Statistics that are defined by functions on a batch's arrays."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core

Array = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Batch:
    """What the model says of some rows. Arrays that the statistic does not read have no columns."""

    scores: Array  # a column for each class, label or target; in a regression, the predictions
    paired_scores: Array  # those of the other row of each pair
    features: Array  # the chance that each latent feature is on
    answers: Array  # y, with a class as its place in `classes_`, and NaN where it is unknown
    temperature: float  # a count is wanted as it is at 0, and otherwise smoothed over this much score
    column: int | None  # that of `scores` which is meant, if just one is


def register_statistic(
    name: str,
    value: Callable[[Batch], ArrayLike],
    gradient: Callable[[Batch], Any],
    *,
    scores: bool = True,
    features: bool = False,
    pairs: bool = False,
    per_column: bool = False,
    linear: bool = False,
    counts: bool = False,
    least: float = -np.inf,
    most: float = np.inf,
) -> None:
    """Makes a statistic available to a constraint's `of`, in place of an earlier one of that name.

    `value(batch)` gives a number for each row, whose mean the constraint bounds. `gradient(batch)` gives
    each row's derivatives, shaped like the array that the statistic reads. If it reads several, that is a
    tuple, in the order scores, paired_scores, features.

    `scores`, `features` and `pairs` say what it reads. With `per_column`, it has a value for each class,
    label or target, and is called for each `batch.column`. `linear` lets `svm` and mean field take it.
    `counts` says that its values are 0 and 1 at temperature 0. They lie between `least` and `most`.
    """
    if not (callable(value) and callable(gradient)):
        raise TypeError("value and gradient must be functions of a batch")
    if not (scores or features) or (pairs and not scores):
        raise ValueError("a statistic reads the scores or the features, and one of pairs reads the scores")
    traits = (scores, features, pairs, per_column, linear, counts, float(least), float(most))
    _core.define_statistic(name, Definition(name, value, gradient, *traits))


@dataclass(frozen=True, eq=False)
class Definition:
    """What the extension calls, from any thread."""

    name: str
    value: Callable[[Batch], ArrayLike]
    gradient: Callable[[Batch], Any]
    scores: bool
    features: bool
    pairs: bool
    per_column: bool
    linear: bool
    counts: bool
    least: float
    most: float

    def values(self, arrays: tuple[Any, ...], columns: list[int]) -> Array:
        found = [
            self._checked(self.value(batch), (self._rows(batch),), "value", batch)
            for batch in self._batches(arrays, columns)
        ]
        return np.stack(found, axis=1)

    def gradients(self, arrays: tuple[Any, ...], columns: list[int], weights: Array) -> dict[str, Array]:
        """Of the weighted sum of the values, in each array that is read."""
        totals: dict[str, Array] = {}
        for batch, weight in zip(self._batches(arrays, columns), weights.T, strict=True):
            result = self.gradient(batch)
            parts = result if isinstance(result, tuple) else (result,)
            if len(parts) != len(self._read):
                raise _core.InputError(
                    f"the gradient of the statistic {self.name!r} must give an array for each of "
                    f"{', '.join(self._read)}, but gave {len(parts)}"
                )
            for name, part in zip(self._read, parts, strict=True):
                slopes = self._checked(part, getattr(batch, name).shape, f"gradient in {name}", batch)
                totals[name] = totals.get(name, 0) + weight[:, np.newaxis] * slopes
        return {name: np.ascontiguousarray(total) for name, total in totals.items()}

    @property
    def _read(self) -> list[str]:
        reads = {"scores": self.scores, "paired_scores": self.pairs, "features": self.features}
        return [name for name, read in reads.items() if read]

    def _rows(self, batch: Batch) -> int:
        return len(getattr(batch, self._read[0]))

    def _batches(self, arrays: tuple[Any, ...], columns: list[int]) -> Iterator[Batch]:
        scores, paired_scores, features, answers, temperature = arrays
        for array in (scores, paired_scores, features, answers):
            array.flags.writeable = False  # every column's call sees the same ones
        for column in columns if self.per_column or len(columns) == 1 else [None]:
            yield Batch(scores, paired_scores, features, answers, temperature, column)

    def _checked(self, result: Any, shape: tuple[int, ...], what: str, batch: Batch) -> Array:
        subject = f"the {what} of the statistic {self.name!r}"
        array = np.asarray(result)
        if array.dtype.kind not in "fiub":
            raise _core.InputError(f"{subject} must be an array of numbers, not {result!r:.80}")
        if array.shape not in (shape, (*shape, 1)):
            raise _core.InputError(f"{subject} must have the shape {shape}, not {array.shape}")
        # A trial that has diverged is the library's to judge.
        if not np.isfinite(array).all() and np.isfinite(batch.scores).all():
            hint = "; batch.answers is NaN in rows without an answer" if np.isnan(batch.answers).any() else ""
            raise _core.InputError(f"{subject} holds NaN or infinity{hint}")
        return array.reshape(shape).astype(np.float64, copy=False)
