"""Times ilsvm beside its peers, and prints a Markdown table. docs/results.md describes the cases.

Needs `scripts/build bench_fit bench_peak`, GNU time, and `pip install . -r benchmarks/requirements.txt`.
"""

import argparse
import tempfile
from pathlib import Path

import accuracy_cases
import machine_cases
import scale_cases
from measure import Result, Row

CASES = {
    case.__name__.replace("_", "-"): case
    for case in (
        accuracy_cases.fashion,
        accuracy_cases.best_accuracy,
        accuracy_cases.mean_field,
        accuracy_cases.small,
        accuracy_cases.multi_label,
        accuracy_cases.school,
        scale_cases.linear_svm,
        scale_cases.sparse,
        scale_cases.shapes,
        scale_cases.tall,
        scale_cases.tall_table,
        scale_cases.reading,
        machine_cases.interfaces,
        machine_cases.threads,
        machine_cases.peak,
        accuracy_cases.kernel_svm,
    )
}
SLOW = {"kernel-svm"}


def cells(result: Result | None) -> list[str]:
    if result is None:
        return [""] * 3
    quality = "" if result.quality is None else f"{result.quality:.4f}"
    return [quality, f"{result.seconds:.3g}", f"{result.peak_mb:.0f}"]


def line(row: Row) -> str:
    ratio = f"{row.peer.seconds / row.ours.seconds:.3g}x" if row.peer else ""
    return "| " + " | ".join([row.work, *cells(row.ours), row.peer_name, *cells(row.peer), ratio]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "cases", nargs="*", help=f"of {', '.join(CASES)}; by default all but {', '.join(SLOW)}"
    )
    names = parser.parse_args().cases or [name for name in CASES if name not in SLOW]
    if unknown := set(names) - set(CASES):
        parser.error(f"unknown case: {', '.join(sorted(unknown))}")
    print("| work | quality | s | MB | peer | quality | s | MB | speed-up |\n" + "| --- " * 9 + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name in names:
            for row in CASES[name](Path(scratch)):
                print(line(row), flush=True)


if __name__ == "__main__":
    main()
