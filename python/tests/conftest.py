import subprocess

import numpy as np
import pandas as pd
import pytest


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs `ilsvm`, and returns what it prints."""

    def run(*arguments):
        done = subprocess.run(["ilsvm", *arguments], capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


@pytest.fixture
def clouds():
    """Three classes that lie well apart, named by words."""
    classes = np.arange(120) % 3
    X = np.random.default_rng(0).normal(size=(120, 6)) + 3 * np.eye(3)[classes].repeat(2, axis=1)
    return X.astype(np.float32), np.array(["ash", "beech", "cedar"])[classes]


@pytest.fixture
def survey():
    """A table as people keep them. `reply` needs both `region` and the last digits of `stamp`."""
    random = np.random.default_rng(1)
    late = random.integers(2, size=200)
    region = random.choice(["north", "south", "Île"], size=200)
    frame = pd.DataFrame(
        {
            "age": np.where(random.random(200) < 0.1, np.nan, random.integers(20, 80, size=200)),
            "region": region,
            "stamp": 1e12 + 8 * late + random.integers(3, size=200),
            "member": random.random(200) < 0.5,
            "reply": np.where(region == "north", "never", np.where(late, "late", "early")),
        }
    )
    frame.loc[5, "region"] = None
    return frame


@pytest.fixture
def schools():
    """Tasks whose marks depend on the inputs in opposite ways."""
    random = np.random.default_rng(2)
    frame = pd.DataFrame(random.normal(size=(240, 4)), columns=list("abcd"))
    frame["school"] = np.array(["east", "west"])[np.arange(240) % 2]
    frame["mark"] = np.where(frame.school == "east", 1, -1) * (frame.a + frame.b)
    return frame
