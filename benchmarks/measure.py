"""Runs ilsvm and its peers, each in a process of its own, and collects what they report."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("ILSVM_BUILD", ROOT / "build"))
PROGRAM = BUILD / "ilsvm"


@dataclass
class Result:
    seconds: float
    peak_mb: float
    quality: float | None = None
    details: dict[str, Any] = field(default_factory=dict)


@dataclass
class Row:
    """One line of the table."""

    work: str
    ours: Result
    peer_name: str = ""
    peer: Result | None = None


def mean_of(results: list[Result]) -> Result:
    qualities = [result.quality for result in results if result.quality is not None]
    return Result(
        fmean(result.seconds for result in results),
        max(result.peak_mb for result in results),
        fmean(qualities) if qualities else None,
    )


def timing(result: Result, detail: str) -> Result:
    """The time of one part of a run."""
    return Result(result.details[detail], result.peak_mb, None, result.details)


def in_turns(*contenders: Callable[[], Result], rounds: int = 3) -> list[Result]:
    """Each one's median run. They take turns, so that a change in the machine's speed touches them alike."""
    runs = [[contender() for contender in contenders] for _ in range(rounds)]
    return [sorted(own, key=lambda run: run.seconds)[rounds // 2] for own in zip(*runs, strict=True)]


def run_process(*command: object, keep_output: bool = True) -> Result:
    """The whole process's time and peak memory, with its standard output among the details."""
    with tempfile.NamedTemporaryFile("r") as peak:
        start = time.perf_counter()
        # A child of this process would start with this process's own peak, so GNU time stands between.
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", "-o", peak.name, *map(str, command)],
            stdout=subprocess.PIPE if keep_output else subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            check=False,
        )
        seconds = time.perf_counter() - start
        if done.returncode != 0:
            raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr}")
        return Result(seconds, int(peak.read()) / 1024, details={"output": done.stdout})


def train(*arguments: object, metric: str = "accuracy", out: Path | None = None) -> Result:
    """`ilsvm train`: the fit's time and the test metric, with metrics.json as the details."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = out or Path(scratch) / "run"
        process = run_process(PROGRAM, "train", *arguments, "report.enabled=false", "--out", folder)
        metrics = json.loads((folder / "metrics.json").read_text())
    return Result(metrics["seconds"]["fit"], process.peak_mb, metrics.get("test", {}).get(metric), metrics)


def peer(name: str, *arguments: object) -> Result:
    """A contender of peers.py."""
    return reported_by(sys.executable, ROOT / "benchmarks" / "peers.py", name, *arguments)


def cpp_fit(*arguments: object) -> Result:
    """A fit through the C++ interface, with the time and arithmetic of one iteration among the details."""
    return reported_by(BUILD / "bench_fit", *arguments)


def reported_by(*command: object) -> Result:
    process = run_process(*command)
    report = json.loads(process.details["output"])
    return Result(report["fit"], process.peak_mb, report.get("quality"), report)
