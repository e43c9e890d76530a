"""What each interface costs, and how well the machine is used. Each case yields rows of the table."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import BUILD, ROOT, Result, Row, cpp_fit, in_turns, peer, run_process, timing, train

EXPERIMENTS = ROOT / "experiments"
LARGE_FITS = ("amortized.yaml", "mean-field.yaml", "best-accuracy.yaml")
INTERFACES = ("command line", "C++", "Python")
LEARNERS = (
    ("ilsvm", "amortized"),
    ("ilsvm", "mean-field"),
    ("ibp-svm", "amortized"),
    ("ibp-svm", "mean-field"),
    ("mt-ilsvm", "auto"),
    ("mt-ibp-svm", "auto"),
    ("svm", "auto"),
)


def through_each_interface(data: str, model: str, method: str, rival: str) -> list[Result]:
    """A result for each of INTERFACES, and then the peer's."""
    settings = (f"data.name={data}", f"model.type={model}", f"inference.method={method}")
    return in_turns(
        partial(train, *settings, metric="f1_micro"),
        partial(cpp_fit, *settings),
        partial(peer, "ilsvm-python", data, model, method),
        partial(peer, rival, data),
    )


def interfaces(_: Path) -> Iterator[Row]:
    *ours, rival = through_each_interface("fashion-mnist", "ilsvm", "amortized", "network")
    for name, result in zip(INTERFACES, ours, strict=True):
        yield Row(f"Fashion-MNIST, defaults, {name}", result, "network", rival)
    for name, result in zip(INTERFACES[1:], ours[1:], strict=True):
        yield Row(
            f"predicting 10,000 rows, {name}", timing(result, "predict"), "network", timing(rival, "predict")
        )
    yield Row("predicting one row, Python", timing(ours[-1], "one_row"), "network", timing(rival, "one_row"))
    for model, method in LEARNERS:
        *ours, rival = through_each_interface("scene", model, method, "default-rbf")
        for name, result in zip(INTERFACES, ours, strict=True):
            yield Row(f"Scene, {model}, {method}, {name}", result, "an RBF SVM for each label", rival)


def threads(_: Path) -> Iterator[Row]:
    for name in LARGE_FITS:
        one, two = in_turns(*(partial(train, EXPERIMENTS / name, f"threads={count}") for count in (1, 2)))
        yield Row(f"{name}, two threads", two, "one thread", one)


def peak(_: Path) -> Iterator[Row]:
    """Only the arithmetic of matrix products counts, over the whole time of an iteration."""
    most = float(run_process(BUILD / "bench_peak").details["output"])
    for name in LARGE_FITS:
        result = timing(cpp_fit(EXPERIMENTS / name), "iteration")
        rate = result.details["iteration_gflop"] / result.seconds
        yield Row(f"an iteration of {name}: {rate:.0f} GFLOP/s, {rate / most:.0%} of {most:.0f}", result)
