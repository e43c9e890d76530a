"""Accuracy and time on real and small data. Each case takes a scratch folder and yields rows of the table."""

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

import problems
from measure import PROGRAM, ROOT, Result, Row, in_turns, mean_of, peer, run_process, train

FASHION = "data.name=fashion-mnist"


def fashion(_: Path) -> Iterator[Row]:
    runs, rivals = [], []
    for seed in range(3):
        runs.append(train(FASHION, f"seed={seed}"))
        rivals.append(peer("network", "fashion-mnist"))
    rival = mean_of(rivals)
    yield Row("Fashion-MNIST, defaults, 3 seeds", mean_of(runs), "network", rival)
    quick = in_turns(
        lambda: train(ROOT / "experiments" / "quick.yaml"), lambda: peer("linear", "fashion-mnist")
    )
    yield Row("experiments/quick.yaml", quick[0], "linear", quick[1])


def best_accuracy(_: Path) -> Iterator[Row]:
    runs = [train(ROOT / "experiments" / "best-accuracy.yaml", f"seed={seed}") for seed in range(3)]
    yield Row("experiments/best-accuracy.yaml, 3 seeds", mean_of(runs))


def kernel_svm(_: Path) -> Iterator[Row]:
    ours = train(FASHION)
    for name in ("rbf-pca", "rbf"):
        yield Row("Fashion-MNIST, defaults", ours, name, peer(name, "fashion-mnist"))


def mean_field(_: Path) -> Iterator[Row]:
    yield Row(
        "mean field, 200 features, defaults",
        train(FASHION, "inference.method=mean-field", "model.truncation=200"),
    )
    ours = train(ROOT / "experiments" / "mean-field.yaml")
    work = f"experiments/mean-field.yaml, objective {ours.details['objective']['total']:,.0f}"
    if "ILSVM_PROTOTYPES" not in os.environ:
        yield Row(work, ours)
        return
    process = run_process(sys.executable, Path(os.environ["ILSVM_PROTOTYPES"]) / "mean_field.py", 60000, 200)
    figures = {name: float(value) for name, value in re.findall(r"(\w+) ([\d.]+)", process.details["output"])}
    rival = Result(figures["fit"], process.peak_mb, figures["accuracy"])
    yield Row(work, ours, f"NumPy prototype, objective {figures['objective']:,.0f}", rival)


def small(scratch: Path) -> Iterator[Row]:
    rows, tuned = [], []
    for name, problem, train_size in problems.small_problems():
        path = problems.save(problem, scratch / "small.npz", train_size)
        ours = train(f"data.train={path}", "data.problem=multiclass")
        size = f"{ours.details['rows']['train']:,} x {problem[0].shape[1]:,}"
        rows.append(Row(f"{name}, {size}", ours, "default RBF SVM", peer("default-rbf", path)))
        tuned.append(peer("tuned-rbf", path))
        yield rows[-1]
    rivals = mean_of([row.peer for row in rows if row.peer])
    ours = mean_of([row.ours for row in rows])
    yield Row("mean of the small sets", ours, "default RBF SVM", rivals)
    yield Row("mean of the small sets", ours, "tuned RBF SVM", mean_of(tuned))


def multi_label(_: Path) -> Iterator[Row]:
    for name in ("yeast", "scene", "emotions", "medical", "bibtex"):
        if name in ("yeast", "scene"):
            rival_name = "an RBF SVM for each label"
            rival = mean_of([peer("default-rbf", name) for _ in range(5)])
        else:  # choosing its C by the test rows favours the peer
            trials = [peer("linear-for-each-label", name, cost) for cost in (0.03, 0.1, 1, 10)]
            rival_name, rival = "LIBLINEAR at its best C", max(trials, key=lambda trial: trial.quality or 0)
        for model in ("ilsvm", "mt-ilsvm"):
            settings = (f"data.name={name}", f"model.type={model}")
            runs = [train(*settings, f"seed={seed}", metric="f1_micro") for seed in range(5)]
            yield Row(f"{name}, {model}, micro-F1, 5 seeds", mean_of(runs), rival_name, rival)


def school(scratch: Path) -> Iterator[Row]:
    config = scratch / "school.yaml"
    config.write_text("data: {name: school}\nmodel: {type: mt-ilsvm}\nsweep: {splits: 10}\n")
    process = run_process(PROGRAM, "sweep", config, "--out", scratch / "school")
    header, values = (
        line.split(",") for line in (scratch / "school" / "summary.csv").read_text().splitlines()
    )
    process.quality = float(values[header.index("test.explained_variance.mean")])
    yield Row("School, mt-ilsvm, ten splits, whole process", process)
