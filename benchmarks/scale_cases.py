"""Time and memory on large synthetic data. Each case takes a scratch folder and yields rows of the table."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file

import problems
from measure import PROGRAM, Result, Row, cpp_fit, in_turns, peer, run_process, timing, train

AS_GIVEN = ("preprocess.scale=none", "preprocess.centre=false")


def sparse_files(scratch: Path, name: str = "words") -> tuple[Path, tuple[str, str]]:
    path = scratch / f"{name}.svm"
    test = path.with_suffix(".test.svm")
    if not path.exists():
        shape = (110_000, 100_000, 100)
        x, y = problems.sparse_words(*shape) if name == "words" else problems.sparse_topics(*shape, classes=5)
        dump_svmlight_file(x[:100_000], y[:100_000], str(path))
        dump_svmlight_file(x[100_000:], y[100_000:], str(test))
    return path, (f"data.train={path}", f"data.test={test}")


def race_liblinear(work: str, path: Path, data: tuple[str, ...], cost: float) -> Row:
    """Our time is that of the loosest tolerance that reaches LIBLINEAR's objective."""
    rival: Result | None = None
    for tolerance in (0.1, 0.03, 0.01, 3e-3, 1e-3, 1e-4, 1e-5):
        settings = (f"model.C={cost}", f"inference.tolerance={tolerance}", "model.multiclass=crammer-singer")
        ours = train(*data, *AS_GIVEN, "model.type=svm", *settings)
        rival = (
            rival or in_turns(partial(peer, "hinge", path, cost, ours.details["learned"]["bias_feature"]))[0]
        )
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
    for name in ("words", "topics"):
        path, data = sparse_files(scratch, name)
        for model, loss in (("ilsvm", "squared-hinge"), ("ilsvm", "hinge"), ("mt-ilsvm", "hinge")):
            ours = train(*data, f"model.type={model}", f"model.loss={loss}")
            rival = peer("linear-at", path, 1, loss.replace("-", "_"))
            yield Row(f"{name}, 100,000 x 100,000, {model}, {loss}", ours, "LIBLINEAR, C = 1", rival)


def shapes(scratch: Path) -> Iterator[Row]:
    for make, rows, rival in (
        (partial(problems.spirals, 510_000, 3), 500_000, "network"),
        (partial(problems.clustered_classes, 110_000, 200, 5), 100_000, "network"),
        (partial(problems.clustered_classes, 25_000, 2000, 10), 20_000, "network"),
        (partial(problems.gaussian_classes, 4000, 20_000, 4, 0.025), 2000, "linear"),
        (partial(problems.gaussian_classes, 60_000, 256, 100, 0.25), 50_000, "network"),
        (partial(problems.gaussian_classes, 60_000, 256, 1000, 0.3), 50_000, "network"),
    ):
        x, y = make()
        path = problems.save((x, y), scratch / "shape.npz", rows)
        ours = train(f"data.train={path}", "data.problem=multiclass")
        yield Row(f"{rows:,} x {x.shape[1]:,}, {y.max() + 1:,} classes", ours, rival, peer(rival, path))


def tall(scratch: Path) -> Iterator[Row]:
    epochs = []
    for rows in (100_000, 1_000_000):
        path = problems.save(problems.clustered_classes(rows + 10_000, 200, 5), scratch / "tall.npz", rows)
        ours, alone = train(f"data.train={path}"), train(f"data.train={path}", "threads=1")
        work = f"{rows:,} x 200 ({rows * 800 / 2**20:.0f} MB), {ours.details['iterations']} epochs"
        yield Row(work, ours, "one thread", alone)
        fixed = ("model.truncation=768", "inference.iterations=8", "amortized.batch=512")
        epochs.append(timing(cpp_fit(f"data.train={path}", *fixed), "iteration"))
    yield Row("an epoch of 100,000 rows, 768 features", epochs[0], "one of 1,000,000 rows", epochs[1])


def tall_table(scratch: Path) -> Iterator[Row]:
    path = scratch / "table.csv"
    problems.mixed_table(1_250_000).to_csv(path, index=False, float_format="%.5g")
    yield Row("a table of 1,000,000 x 30", train(f"data.train={path}", "data.target=target"))


def loading(*settings: str) -> Result:
    ours = train(*settings)
    return Result(ours.details["seconds"]["load"], ours.peak_mb)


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
        settings = (f"data.train={path}", *target, "data.train_share=0.01")
        train(*settings, out=model)
        ours, rival = in_turns(partial(loading, *settings), partial(peer, "read", path))
        yield Row(f"reading 500 MB of {block.suffix}", ours, name, rival)
        tenth = block.with_stem("tenth")
        tenth.write_bytes(head + text * (50_000_000 // len(text)))
        for command in ("predict", "transform"):
            whole, part = (
                run_process(PROGRAM, command, model, file, keep_output=False) for file in (path, tenth)
            )
            yield Row(f"{command} on that file, whole process", whole, "on a tenth of it", part)
        path.unlink()
