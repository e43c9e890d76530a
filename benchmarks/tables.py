"""Untuned ilsvm, LightGBM and CatBoost on real tables, one thread each. docs/results.md gives the method.

A table is a CSV file, perhaps gzipped, whose column `target` holds the answer: words for classes, numbers for
amounts.
"""

import argparse
import os
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import catboost
import lightgbm
import numpy as np
import pandas as pd
from sklearn import metrics, model_selection

import ilsvm

LEARNERS = ("ilsvm", "lightgbm", "catboost")
# Added to the measures of classes before they are divided, so that a few rows of an easy table decide little.
FLOOR = 0.01


def prepare(learner: str, inputs: pd.DataFrame, amounts: bool) -> tuple[Any, pd.DataFrame]:
    """The estimator, and the inputs in the form that it takes."""
    if learner == "ilsvm":
        return (ilsvm.ILSVMRegressor if amounts else ilsvm.ILSVMClassifier)(n_jobs=1), inputs
    if learner == "lightgbm":
        return (lightgbm.LGBMRegressor if amounts else lightgbm.LGBMClassifier)(n_jobs=1, verbose=-1), inputs
    # Indicators are far quicker than CatBoost's own treatment of categories.
    categories = list(inputs.select_dtypes("category"))
    estimator = (catboost.CatBoostRegressor if amounts else catboost.CatBoostClassifier)(
        cat_features=categories, one_hot_max_size=255, thread_count=1, verbose=0, allow_writing_files=False
    )
    words = {name: inputs[name].astype(object).fillna("missing").astype(str) for name in categories}
    return estimator, inputs.assign(**words)


def measures(estimator: Any, inputs: pd.DataFrame, truth: Any, amounts: bool) -> dict[str, float]:
    answers = np.ravel(estimator.predict(inputs))
    if amounts:
        return {"error": metrics.root_mean_squared_error(truth, answers)}
    chances = estimator.predict_proba(inputs)
    found = {"error": np.mean(answers != truth)}
    if chances.shape[1] == 2:
        found["1 - AUC"] = 1 - metrics.roc_auc_score(truth, chances[:, 1])
    else:
        found["log loss"] = metrics.log_loss(truth, chances.clip(1e-6), labels=estimator.classes_)
    return {name: float(value) + FLOOR for name, value in found.items()}


def fits(path: Path) -> Iterator[dict[str, Any]]:
    """A record for each fold and learner. The learners take turns, so that the machine treats them alike."""
    inputs = pd.read_csv(path, keep_default_na=False, na_values=[""])
    if "target" not in inputs:
        return
    target = inputs.pop("target")
    inputs = inputs.astype(dict.fromkeys(inputs.select_dtypes(exclude="number"), "category"))
    amounts = pd.api.types.is_numeric_dtype(target)
    y = target.to_numpy(float) if amounts else pd.factorize(target, sort=True)[0]
    splitter = model_selection.KFold if amounts else model_selection.StratifiedKFold
    folds = list(splitter(4, shuffle=True, random_state=0).split(inputs, y))
    for kept, held_out in folds if len(y) < 3000 else folds[:1]:
        for learner in LEARNERS:
            estimator, x = prepare(learner, inputs, amounts)
            rows = x.iloc[kept]
            start = time.process_time()
            estimator.fit(rows, y[kept])
            seconds = time.process_time() - start
            found = measures(estimator, x.iloc[held_out], y[held_out], amounts)
            yield {"learner": learner, "table": path.name.split(".")[0], "time": seconds, **found}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="by default $ILSVM_DATA/tables")
    folder = parser.parse_args().folder or Path(os.environ.get("ILSVM_DATA", ".")) / "tables"
    warnings.simplefilter("ignore")
    records = [record for path in sorted(folder.glob("*.csv*")) for record in fits(path)]
    if not records:
        parser.error(f"{folder} has no table with a column 'target'")
    means = pd.DataFrame(records).groupby(["learner", "table"]).mean()
    ratios = means.drop(index="catboost").div(means.loc["catboost"], level="table")
    print("Each figure over CatBoost's", ratios.round(2).to_string(na_rep=""), sep="\n")
    summary = ratios.map(np.log).groupby("learner").mean().map(np.exp)
    summary["worst error"] = ratios["error"].groupby("learner").max()
    print("\nGeometric means", summary.round(3).to_string(), sep="\n")


if __name__ == "__main__":
    main()
