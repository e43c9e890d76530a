"""Constraints on real data, beside their peers. docs/results.md gives the method."""

import argparse
import os
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lightgbm
import numpy as np
import pandas as pd
from fairlearn import reductions
from sklearn import model_selection

import ilsvm

Record = dict[str, Any]


def timed_fit(estimator: Any, *data: Any, **more: Any) -> float:
    start = time.perf_counter()
    estimator.fit(*data, **more)
    return time.perf_counter() - start


def parity(folder: Path, threads: int) -> Iterator[Record]:
    """Adult: the shares of the sexes that are given a high income may differ by 0.01."""
    bound = 0.01
    inputs = pd.read_csv(folder / "adult.csv.gz")
    high = (inputs.pop("target") == "high").to_numpy()
    male = (inputs["sex"] == "Male").to_numpy()
    indicators = pd.get_dummies(inputs).to_numpy("f4")

    def record(learner: str, seconds: float, answers: Any, train: Any, test: Any) -> Record:
        gaps = {
            f"{name} gap": abs(answers[rows][male[rows]].mean() - answers[rows][~male[rows]].mean())
            for name, rows in (("train", train), ("test", test))
        }
        return {"learner": learner, "accuracy": np.mean((answers == high)[test]), **gaps, "s": seconds}

    for train, test in model_selection.StratifiedKFold(4, shuffle=True, random_state=0).split(inputs, ~high):
        for learner, gap in ("ilsvm, free", None), ("ilsvm, slack", 0.3), ("ilsvm", bound):
            constraints = {"parity": {"of": "share", "by": "sex", "gap_at_most": gap}} if gap else None
            model = ilsvm.ILSVMClassifier(n_jobs=threads, constraints=constraints)
            seconds = timed_fit(model, inputs.iloc[train], high[train])
            yield record(learner, seconds, model.predict(inputs), train, test)
        # fairlearn bounds each group's distance from the overall share, which the smaller group sets.
        peer = reductions.ExponentiatedGradient(
            lightgbm.LGBMClassifier(n_jobs=threads, verbose=-1),
            reductions.DemographicParity(difference_bound=bound * male[train].mean()),
        )
        seconds = timed_fit(peer, indicators[train], high[train].astype(int), sensitive_features=male[train])
        yield record("fairlearn", seconds, peer.predict(indicators, random_state=0), train, test)


def shares(_folder: Path, threads: int) -> Iterator[Record]:
    """Fashion-MNIST: 100 labels or none, and the shares of the classes in groups of the other rows."""
    data = ilsvm.load_dataset("fashion-mnist")
    inputs, truth = data.X_train[:59_748], data.y_train[:59_748].astype(float)
    place = np.arange(len(truth)) - 100
    for labels, size in (100, None), (100, 32), (100, 256), (0, 32):
        group = pd.Series(np.where(place < 0, np.nan, place // (size or 1)), name="group")
        known = {
            "of": "share",
            "by": "group",
            "equals": pd.crosstab(group, truth, normalize="index") if size else None,
        }
        model = ilsvm.ILSVMClassifier(n_jobs=threads, constraints={"groups": known} if size else None)
        seconds = timed_fit(model, inputs, np.where(place < 0, truth, np.nan) if labels else None, side=group)
        accuracy = np.mean(model.predict(data.X_test).astype(float) == data.y_test.astype(float))
        learner = f"{labels} labels, " + (f"groups of {size}" if size else "no groups")
        yield {"learner": learner, "accuracy": accuracy, "s": seconds}


def slopes(folder: Path, threads: int) -> Iterator[Record]:
    """Concrete, 60 training rows: strength rises with cement, slag and age, and falls with water."""
    inputs = pd.read_csv(folder / "concrete.csv.gz").astype(float)
    strength = inputs.pop("target")
    y = ((strength - strength.mean()) / strength.std()).to_numpy()
    signs = {"cement": 1, "blast_furnace_slag": 1, "age": 1, "water": -1}
    known = {
        name: {"of": "slope", "input": name, "at_least" if sign > 0 else "at_most": 0}
        for name, sign in signs.items()
    }
    learners = {
        "ilsvm, free": ilsvm.ILSVMRegressor(n_jobs=threads),
        "ilsvm, cement alone": ilsvm.ILSVMRegressor(n_jobs=threads, constraints={"cement": known["cement"]}),
        "ilsvm": ilsvm.ILSVMRegressor(n_jobs=threads, constraints=known),
        "monotone LightGBM": lightgbm.LGBMRegressor(
            n_jobs=threads,
            verbose=-1,
            min_child_samples=3,
            monotone_constraints=[signs.get(name, 0) for name in inputs],
        ),
    }
    for seed in range(5):
        train, test = np.split(np.random.default_rng(seed).permutation(len(y)), [60])
        new = inputs.iloc[test]
        steps = 0.3 * inputs.iloc[train].std()
        moved = [new.assign(**{name: new[name] + sign * steps[name]}) for name, sign in signs.items()]
        for learner, model in learners.items():
            seconds = timed_fit(model, inputs.iloc[train], y[train])
            answers = model.predict(new)
            wrong = np.mean([model.predict(rows) < answers - 1e-3 for rows in moved])
            error = np.sqrt(np.mean((answers - y[test]) ** 2))
            yield {"learner": learner, "error": error, "wrong slopes": wrong, "s": seconds}


CASES = {"parity": parity, "shares": shares, "slopes": slopes}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"of {', '.join(CASES)}; by default all")
    parser.add_argument("--tables", type=Path, help="the folder of the tables; by default $ILSVM_DATA/tables")
    parser.add_argument("--threads", type=int, default=1)
    arguments = parser.parse_args()
    if unknown := set(arguments.cases) - set(CASES):
        parser.error(f"there is no case {unknown.pop()}")
    folder = arguments.tables or Path(os.environ.get("ILSVM_DATA", ".")) / "tables"
    warnings.simplefilter("ignore")
    for name in arguments.cases or CASES:
        records = pd.DataFrame(CASES[name](folder, arguments.threads))
        print(CASES[name].__doc__, records.groupby("learner", sort=False).mean().round(4), sep="\n")


if __name__ == "__main__":
    main()
