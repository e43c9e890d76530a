"""Times the Python package beside the program, on Fashion-MNIST with the defaults.

Needs build/ilsvm, GNU time, and `pip install .`.
"""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles
from typing import Any

import numpy as np

import ilsvm
from measure import train

ROUNDS = 3


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compare_fits(data: Any, scratch: Path) -> ilsvm.ILSVMClassifier:
    """The contenders take turns, so that a change in the machine's speed touches them alike."""
    model = ilsvm.ILSVMClassifier()
    inputs = {"Python, float32": data.X_train, "Python, float64": data.X_train.astype(np.float64)}
    times: dict[str, list[float]] = {name: [] for name in ("program", *inputs)}
    for number in range(ROUNDS):
        run = scratch / str(number)
        times["program"].append(train("data.name=fashion-mnist", out=run).seconds)
        expected = ilsvm.load_model(run).decision_function(data.X_test)
        for name, X in inputs.items():
            times[name].append(seconds(model.fit, X, data.y_train))
            np.testing.assert_array_equal(model.decision_function(data.X_test), expected)
    for name, own in times.items():
        ratio = median(own) / median(times["program"])
        print(f"fit, {name}: {', '.join(f'{one:.2f}' for one in own)} s; median {ratio:.3f} of the program's")
    return model


def time_single_rows(model: ilsvm.ILSVMClassifier, X: Any) -> None:
    for dtype in ("float32", "float64", "uint8"):
        times = [1e6 * seconds(model.predict, row) for row in X.astype(dtype)[:, np.newaxis]]
        slow = quantiles(times, n=100)[-1]
        print(f"one row, {dtype}: median {median(times):.0f} microseconds, 99th percentile {slow:.0f}")


def main() -> None:
    data = ilsvm.load_dataset("fashion-mnist")
    with tempfile.TemporaryDirectory() as scratch:
        model = compare_fits(data, Path(scratch))
    time_single_rows(model, data.X_test)


if __name__ == "__main__":
    main()
