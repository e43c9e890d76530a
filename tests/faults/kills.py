#!/usr/bin/env python3
"""Kills training and sweeps at random moments, and checks that no finished result is lost or corrupt.

Each job is started again until it ends, and must then have the models of an undisturbed one.
"""

import argparse
import hashlib
import json
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RESULT_FILES = [
    "config.yaml",
    "model.ilsvm",
    "predictions.csv",
    "trace.csv",
    "metrics.json",
]
SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT]
DATA = [
    f"data.train={ROOT / 'tests/fixtures/trees.csv'}",
    "data.target=kind",
    "data.ignore=[age, flowers, fruit]",
    "inference.iterations=20",
]
RESUMABLE = ["train", *DATA, "--resume", "--checkpoint-every", "0"]
TRAININGS = [
    RESUMABLE,
    [*RESUMABLE, "inference.method=mean-field", "inference.tolerance=0"],
    [*RESUMABLE, "model.type=mt-ilsvm", "inference.tolerance=0"],
    [*RESUMABLE, "model.type=svm", "select.grid={model.C: [0.1, 1, 10]}"],
]
SWEEPS = [["sweep", "sweep.yaml", *DATA]]
SWEEP_CONFIG = "sweep: {grid: {model.type: [ilsvm, mt-ilsvm, ibp-svm, svm]}, seeds: 2}\n"

Digests = dict[str, dict[str, str]]


def require(condition: bool, failure: str) -> None:
    if not condition:
        raise SystemExit(f"failed: {failure}")


def finished_runs(folder: Path) -> Digests:
    """The checksum of each file of each run that claims to be finished. A missing file raises."""
    runs = {}
    for marker in folder.rglob("metrics.json"):
        run = marker.parent.relative_to(folder)
        if not any(part.startswith(".") for part in run.parts):
            json.loads(marker.read_text())
            contents = {name: (marker.parent / name).read_bytes() for name in RESULT_FILES}
            runs[str(run)] = {name: hashlib.sha256(data).hexdigest() for name, data in contents.items()}
    return runs


def check(found: Digests, earlier: Digests, reference: Digests) -> None:
    for run, files in earlier.items():
        require(found.get(run) == files, f"the finished run {run} was lost or changed")
    for run, files in found.items():
        for name in set(RESULT_FILES) - {"metrics.json"}:
            require(
                files[name] == reference[run][name],
                f"{run}/{name} differs from an undisturbed run's",
            )


class Job:
    """One command, with the results and the duration of an undisturbed run of it."""

    def __init__(self, command: list[str], scratch: Path) -> None:
        self.command = command
        self.scratch = scratch
        folder = self.new_folder()
        start = time.monotonic()
        require(self.start(folder).wait() == 0, f"{command} does not run")
        self.seconds = time.monotonic() - start
        self.reference = finished_runs(folder)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def start(self, folder: Path) -> "subprocess.Popen[bytes]":
        command = [*self.command, "--out", str(folder)]
        return subprocess.Popen(
            command,
            cwd=self.scratch,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )

    def kill_until_done(self, rng: random.Random) -> list[str]:
        """Returns the signals that ended an attempt."""
        folder = self.new_folder()
        earlier: Digests = {}
        kills = []
        while True:
            process = self.start(folder)
            chosen = rng.choice(SIGNALS)
            try:
                require(
                    process.wait(rng.triangular(0, 1.2 * self.seconds, 0)) == 0,
                    f"{self.command} failed to go on",
                )
            except subprocess.TimeoutExpired:
                process.send_signal(chosen)
                require(
                    process.wait(60) in (0, 1, -chosen),
                    f"{chosen.name} gave status {process.returncode}",
                )
            found = finished_runs(folder)
            check(found, earlier, self.reference)
            earlier = found
            if process.returncode == 0:
                require(
                    found.keys() == self.reference.keys(),
                    "some runs are missing at the end",
                )
                return kills
            kills.append(chosen.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/ilsvm")
    parser.add_argument("--kills", type=int, default=100, help="of training, and as many of a sweep")
    parser.add_argument("--only", choices=["train", "sweep"])
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rng = random.Random(arguments.seed)
    for name, commands in [("train", TRAININGS), ("sweep", SWEEPS)]:
        if arguments.only not in (None, name):
            continue
        with tempfile.TemporaryDirectory() as scratch:
            Path(scratch, "sweep.yaml").write_text(SWEEP_CONFIG)
            jobs = [Job([str(arguments.program.resolve()), *command], Path(scratch)) for command in commands]
            kills: Counter[str] = Counter()
            rounds = 0
            while kills.total() < arguments.kills:
                kills.update(jobs[rounds % len(jobs)].kill_until_done(rng))
                rounds += 1
        print(f"{name}: {kills.total()} kills {dict(kills)} in {rounds} jobs; nothing was lost or corrupt")


if __name__ == "__main__":
    main()
