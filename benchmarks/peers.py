"""What a user would run instead, and ilsvm's own Python interface. Usage: peers.py NAME DATA [ARGUMENT...]

DATA is a catalogue name, an .npz file of problems.save, or a LIBSVM file beside its NAME.test.svm.
Prints JSON. The fit's time includes preprocessing, and leaves out imports and loading.
"""

import json
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from timeit import repeat
from typing import Any

import numpy as np
from sklearn.datasets import load_svmlight_file, load_svmlight_files
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import GridSearchCV
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC, LinearSVC

Predictor = Callable[[Any], Any]
REPORT: dict[str, float] = {}


def with_one_scale(fit: Callable[[Any, Any], Predictor]) -> Callable[[Any, Any], Predictor]:
    """For pixels: centres them and scales them to mean variance 1. This step is not timed."""
    fit.__dict__["one_scale"] = True
    return fit


@with_one_scale
def network(x: Any, y: Any) -> Predictor:
    """512 rectified units on up to 256 principal axes, for 10 epochs."""
    import torch

    torch.manual_seed(0)
    inputs, classes = torch.from_numpy(x), torch.from_numpy(y.astype(int))
    values, vectors = torch.linalg.eigh(inputs.T @ inputs / len(x))
    projection = vectors[:, -256:] * values[-256:].mean().rsqrt()
    inputs = inputs @ projection
    layers = torch.nn.Sequential(
        torch.nn.Linear(inputs.shape[1], 512), torch.nn.ReLU(), torch.nn.Linear(512, int(y.max()) + 1)
    )
    loss = torch.nn.CrossEntropyLoss(label_smoothing=0.1)
    epochs, batches = 10, len(x) // 256
    adam = torch.optim.AdamW(layers.parameters(), fused=True)
    rates = torch.optim.lr_scheduler.OneCycleLR(adam, max_lr=5e-3, epochs=epochs, steps_per_epoch=batches)
    for _ in range(epochs):
        for batch in torch.randperm(len(x))[: 256 * batches].view(batches, 256):
            adam.zero_grad()
            loss(layers(inputs[batch]), classes[batch]).backward()
            adam.step()
            rates.step()
    layers.requires_grad_(False)
    return lambda rows: layers(torch.from_numpy(rows) @ projection).argmax(1).numpy()


@with_one_scale
def linear(x: Any, y: Any) -> Predictor:
    return LinearSVC(C=0.001, multi_class="crammer_singer", tol=0.1).fit(x, y).predict


@with_one_scale
def rbf(x: Any, y: Any) -> Predictor:
    return SVC(C=10, cache_size=4000).fit(x, y).predict


@with_one_scale
def rbf_pca(x: Any, y: Any) -> Predictor:
    axes = np.linalg.eigh(x.T @ x)[1][:, -128:]
    predict = rbf(x @ axes, y)
    return lambda rows: predict(rows @ axes)


def default_rbf(x: Any, y: Any) -> Predictor:
    machine = OneVsRestClassifier(SVC()) if y.ndim == 2 else SVC()
    return make_pipeline(StandardScaler(), machine).fit(x, y).predict


def tuned_rbf(x: Any, y: Any) -> Predictor:
    """Nine settings on five folds: about the search that ilsvm's defaults include."""
    grid = {"C": [0.3, 3, 30], "gamma": np.array([0.25, 1, 4]) / x.shape[1]}
    return make_pipeline(StandardScaler(), GridSearchCV(SVC(), grid)).fit(x, y).predict


def linear_at(x: Any, y: Any, cost: str, loss: str) -> Predictor:
    return LinearSVC(C=float(cost), loss=loss, dual=True, tol=0.1).fit(x, y).predict


def linear_for_each_label(x: Any, y: Any, cost: str) -> Predictor:
    return OneVsRestClassifier(LinearSVC(C=float(cost))).fit(x, y).predict


def hinge(x: Any, y: Any, *numbers: str) -> Predictor:
    """LIBLINEAR at its own default tolerance, on the problem that model.type=svm solves."""
    cost, bias_feature = map(float, numbers)
    form = "crammer_singer" if len(np.unique(y)) > 2 else "ovr"
    machine = LinearSVC(C=cost, loss="hinge", multi_class=form, intercept_scaling=bias_feature, tol=0.1)
    start = time.perf_counter()
    machine.fit(x, y)
    REPORT["fit"] = time.perf_counter() - start
    scores = machine.decision_function(x)
    if scores.ndim == 1:
        scores = np.c_[-scores, scores] / 2
    wrong = machine.classes_ != y[:, None]
    losses = (scores + wrong).max(1) - scores[~wrong]
    weights = np.r_[machine.coef_.ravel(), machine.intercept_ / bias_feature]
    REPORT["objective"] = float(weights @ weights / 2 + cost * losses.sum())
    return machine.predict


def ilsvm_python(x: Any, y: Any, model_type: str = "ilsvm", method: str = "auto") -> Predictor:
    import ilsvm

    kind = ilsvm.MultiTaskILSVMClassifier if model_type.startswith("mt-") else ilsvm.ILSVMClassifier
    return kind(model_type=model_type, method=method).fit(x, y).predict


def load(name: str) -> tuple[Any, Any, Any, Any]:
    if name.endswith(".npz"):
        arrays = np.load(name)
        return arrays["x_train"], arrays["y_train"], arrays["x_test"], arrays["y_test"]
    if name.endswith(".svm"):
        x, y, x_test, y_test = load_svmlight_files([name, Path(name).with_suffix(".test.svm")])
        for part in (x, x_test):  # LIBLINEAR takes 32-bit indices
            part.indices, part.indptr = part.indices.astype("i4"), part.indptr.astype("i4")
        return x, y, x_test, y_test
    from ilsvm import load_dataset

    data = load_dataset(name)
    return data.X_train, data.y_train, data.X_test, data.y_test


def time_reading(path: str) -> None:
    import pandas as pd

    start = time.perf_counter()
    load_svmlight_file(path) if path.endswith(".svm") else pd.read_csv(path)
    REPORT["fit"] = time.perf_counter() - start


def time_learning(name: str, data: str, arguments: list[str]) -> None:
    fit = globals()[name.replace("-", "_")]
    x, y, x_test, y_test = load(data)
    if hasattr(fit, "one_scale"):
        centre, scale = x.mean(0), np.sqrt(x.var(0).mean())
        x, x_test = (x - centre) / scale, (x_test - centre) / scale
    if fit is network:
        import torch

        torch.optim.AdamW([torch.zeros(1, requires_grad=True)])  # its first use imports much more
    start = time.perf_counter()
    predict = fit(x, y, *arguments)
    fitted = time.perf_counter()
    answers = predict(x_test)
    REPORT["predict"] = time.perf_counter() - fitted
    if REPORT["predict"] < 1:
        REPORT["predict"] = median(repeat(lambda: predict(x_test), number=1, repeat=3))
    REPORT["one_row"] = median(repeat(lambda: predict(x_test[:1]), number=1, repeat=50))
    REPORT.setdefault("fit", fitted - start)
    multi_label = y.ndim == 2
    REPORT["quality"] = (
        f1_score(y_test, answers, average="micro") if multi_label else accuracy_score(y_test, answers)
    )


if __name__ == "__main__":
    if sys.argv[1] == "read":
        time_reading(sys.argv[2])
    else:
        time_learning(sys.argv[1], sys.argv[2], sys.argv[3:])
    print(json.dumps(REPORT))
