"""The benchmarks' data: the catalogue's sets, scikit-learn's small real ones, and seeded synthetic ones."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn import datasets
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import normalize

Problem = tuple[Any, Any]  # inputs and targets


def save(problem: Problem, path: Path, train_size: float = 0.6) -> Path:
    """Writes a stratified training and test part as one .npz file, which ilsvm and the peers both read."""
    x, y = problem
    x_train, x_test, y_train, y_test = train_test_split(
        x.astype("f4", copy=False), y, train_size=train_size, stratify=y, random_state=0
    )
    np.savez(path, x_train=x_train, y_train=y_train, x_test=x_test, y_test=y_test)
    return path


def gaussian_classes(rows: int, inputs: int, classes: int, spread: float, seed: int = 0) -> Problem:
    rng = np.random.default_rng(seed)
    y = np.arange(rows) % classes
    x = rng.standard_normal((rows, inputs), "f4")
    x += spread * rng.standard_normal((classes, inputs), "f4")[y]
    return x, y


def clustered_classes(rows: int, inputs: int, classes: int) -> Problem:
    """Each class is a mixture of three Gaussians, so no linear boundary is good."""
    x, cluster = gaussian_classes(rows, inputs, 3 * classes, 2.5 / inputs**0.5)
    return x, cluster % classes


def spirals(rows: int, arms: int) -> Problem:
    rng = np.random.default_rng(0)
    y = np.arange(rows) % arms
    radius = np.sqrt(rng.uniform(0.05, 1, rows))
    angle = 2.5 * np.pi * radius + 2 * np.pi * y / arms
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)] + rng.normal(0, 0.04, (rows, 2)), y


def sparse_words(rows: int, inputs: int, stored: int) -> Problem:
    """Rows of unit length with Zipf-like word frequencies, and two classes from a noisy linear rule."""
    rng = np.random.default_rng(0)
    columns = (inputs * rng.random(rows * stored) ** 3).astype(np.int32)
    starts = np.arange(rows + 1, dtype=np.int32) * stored
    x = sparse.csr_matrix((np.full(rows * stored, stored**-0.5), columns, starts), (rows, inputs))
    x.sum_duplicates()
    score = x @ rng.standard_normal(inputs) + 0.2 * rng.standard_normal(rows)
    return x, (score > np.median(score)).astype(int)


def sparse_topics(rows: int, inputs: int, stored: int, classes: int) -> Problem:
    """Documents of unit length, in which one word in sixteen comes from the class's own vocabulary."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    common = (inputs ** rng.random((rows, stored))).astype(np.int32) - 1
    vocabularies = np.array([rng.permutation(inputs) for _ in range(classes)], np.int32)
    own = vocabularies[y[:, None], (inputs / 5 * rng.random((rows, stored)) ** 2).astype(int)]
    columns = np.where(rng.random((rows, stored)) < 1 / 16, own, common).ravel()
    starts = np.arange(rows + 1, dtype=np.int32) * stored
    x = sparse.csr_matrix((np.ones(rows * stored), columns, starts), (rows, inputs))
    x.sum_duplicates()
    return normalize(x.log1p()), y


def small_problems() -> Iterator[tuple[str, Problem, float]]:
    """Names, data and training sizes. Synthetic sets keep many test rows, to steady the comparison."""
    yield "iris", datasets.load_iris(return_X_y=True), 0.6
    yield "wine", datasets.load_wine(return_X_y=True), 0.6
    yield "breast cancer", datasets.load_breast_cancer(return_X_y=True), 0.6
    yield "digits", datasets.load_digits(return_X_y=True), 0.6
    yield "moons", datasets.make_moons(2100, noise=0.2, random_state=0), 100
    yield "circles", datasets.make_circles(2300, noise=0.15, factor=0.5, random_state=0), 300
    yield "three spirals", spirals(2900, 3), 900
    shells = datasets.make_gaussian_quantiles(n_samples=3500, n_features=6, n_classes=4, random_state=0)
    yield "nested shells", shells, 1500
    yield "wide", gaussian_classes(1100, 5000, 2, 0.06), 100
    redundant = datasets.make_classification(1200, 1000, n_informative=10, n_redundant=50, random_state=0)
    yield "wide and redundant", redundant, 200
    yield "40 overlapping classes", gaussian_classes(6000, 30, 40, 0.35), 3000
    noisy = datasets.make_classification(5000, 40, n_informative=15, n_classes=15, flip_y=0.3, random_state=0)
    yield "15 classes, 30 % label noise", noisy, 3000
    rare = datasets.make_classification(4000, 20, n_informative=6, weights=[0.92], random_state=0)
    yield "imbalanced", rare, 1000
    yield "mixtures", clustered_classes(4000, 100, 5), 2000


def mixed_table(rows: int) -> pd.DataFrame:
    """24 numbers, some skewed or with gaps, and 6 categories. The class follows thresholds and products."""
    random = np.random.default_rng(0)
    x = random.normal(size=(rows, 24)).astype(np.float32)
    score = (
        2 * ((x[:, 0] > 0.5) & (x[:, 1] < 0)) + x[:, 2] * x[:, 3] + np.sin(3 * x[:, 4]) + x[:, 5:12].mean(1)
    )
    x[:, ::4] = np.exp(x[:, ::4])
    x[:, 1::8][random.random((rows, 3)) < 0.1] = np.nan
    table = pd.DataFrame(x).add_prefix("x")
    for levels in (2, 3, 5, 8, 12, 40):
        codes = random.integers(levels, size=rows)
        score += 0.4 * random.normal(size=levels)[codes]
        table[f"c{levels}"] = pd.Categorical.from_codes(codes, [f"level{i}" for i in range(levels)])
    return table.assign(target=np.where(score + 0.5 * random.logistic(size=rows) > 0.5, "yes", "no"))
