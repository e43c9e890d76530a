"""Time and memory on large synthetic data. Each case takes a scratch folder and yields rows of the table."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file

import problems
from measure import PROGRAM, ROOT, Result, Row, peer, run_process, train

AS_GIVEN = ("preprocess.scale=none", "preprocess.centre=false")


def sparse_files(scratch: Path) -> tuple[Path, tuple[str, str]]:
    path = scratch / "words.svm"
    test = path.with_suffix(".test.svm")
    if not path.exists():
        x, y = problems.sparse_words(110_000, 100_000, 100)
        dump_svmlight_file(x[:100_000], y[:100_000], str(path))
        dump_svmlight_file(x[100_000:], y[100_000:], str(test))
    return path, (f"data.train={path}", f"data.test={test}")


def race_liblinear(work: str, path: Path, data: tuple[str, ...], cost: float) -> Row:
    """Our time is that of the loosest tolerance that reaches LIBLINEAR's objective."""
    rival: Result | None = None
    for tolerance in (0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4, 1e-5):
        settings = (f"model.C={cost}", f"inference.tolerance={tolerance}", "model.multiclass=crammer-singer")
        ours = train(*data, *AS_GIVEN, "model.type=svm", *settings)
        rival = rival or peer("hinge", path, cost, ours.details["learned"]["bias_feature"])
        if ours.details["objective"]["total"] <= rival.details["objective"]:
            return Row(work, ours, "LIBLINEAR", rival)
    return Row(f"{work} (its objective was not reached)", ours, "LIBLINEAR", rival)


def linear_svm(scratch: Path) -> Iterator[Row]:
    for classes in (2, 10):
        path = problems.save(
            problems.gaussian_classes(110_000, 200, classes, 0.15), scratch / "dense.npz", 100_000
        )
        yield race_liblinear(f"svm, 100,000 x 200, {classes} classes", path, (f"data.train={path}",), 0.01)
    yield race_liblinear("svm, sparse 100,000 x 100,000", *sparse_files(scratch), 1)


def sparse(scratch: Path) -> Iterator[Row]:
    path, data = sparse_files(scratch)
    rival = peer("hinge", path, 1, 1)
    for model in ("ilsvm", "mt-ilsvm"):
        yield Row(
            f"sparse 100,000 x 100,000, {model}",
            train(*data, f"model.type={model}"),
            "LIBLINEAR, C = 1",
            rival,
        )


def tall(scratch: Path) -> Iterator[Row]:
    for rows in (100_000, 1_000_000):
        path = problems.save(problems.clustered_classes(rows + 10_000, 200, 5), scratch / "tall.npz", rows)
        ours = train(f"data.train={path}")
        yield Row(f"{rows:,} x 200 ({rows * 800 / 2**20:.0f} MB), {ours.details['iterations']} epochs", ours)


def threads(_: Path) -> Iterator[Row]:
    for name in ("amortized", "mean-field"):
        one, two = (train(ROOT / "experiments" / f"{name}.yaml", f"threads={count}") for count in (1, 2))
        yield Row(f"experiments/{name}.yaml, two threads", two, "one thread", one)


def reading(scratch: Path) -> Iterator[Row]:
    x, y = problems.gaussian_classes(5000, 100, 3, 0.3)
    csv, libsvm = scratch / "block.csv", scratch / "block.svm"
    np.savetxt(csv, np.c_[x, y], ["%.6f"] * 100 + ["%d"], ",")
    dump_svmlight_file(x.astype(float).round(6) * (np.abs(x) > 1), y, str(libsvm))
    header = ",".join([f"x{d}" for d in range(100)] + ["y"]).encode() + b"\n"
    for block, head, target, name in (
        (csv, header, ["data.target=y"], "pandas"),
        (libsvm, b"", [], "scikit-learn"),
    ):
        path, text = block.with_stem("large"), block.read_bytes()
        path.write_bytes(head + text * (500_000_000 // len(text)))
        model = scratch / f"model{block.suffix}"
        ours = train(f"data.train={path}", *target, "data.train_share=0.01", out=model)
        ours = replace(ours, seconds=ours.details["seconds"]["load"], quality=None)
        yield Row(f"reading 500 MB of {block.suffix}", ours, name, peer("read", path))
        yield Row(
            "predicting that file, whole process",
            run_process(PROGRAM, "predict", model, path, keep_output=False),
        )
        path.unlink()
