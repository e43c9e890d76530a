"""The manual's shell examples, configs and links. test_documentation.py runs its Python examples."""

import json
import re
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ilsvm import _core

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCED = re.compile(r"^```(\w*)\n(.*?)^```", flags=re.MULTILINE | re.DOTALL)


def blocks(page, language):
    return [text for kind, text in FENCED.findall(page.read_text()) if kind == language]


def prose(page):
    return FENCED.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def plants(rows, seed):
    random = np.random.default_rng(seed)
    kind = random.integers(3, size=rows)
    return pd.DataFrame(
        {
            "id": np.arange(rows) + 1,
            "height": random.normal(5 + 2 * kind, 0.3).round(1),
            "width": np.where(random.random(rows) < 0.1, np.nan, random.normal(3, 0.5, rows).round(1)),
            "soil": random.choice(["clay", "sand"], size=rows),
            "species": np.array(["ash", "beech", "cedar"])[kind],
        }
    )


def test_the_first_run_works_as_written():
    page = ROOT / "docs/first-run.md"
    new = plants(30, seed=1)
    plants(150, seed=0).to_csv("plants.csv", index=False)
    new.drop(columns="species").to_csv("new.csv", index=False)
    (config,) = blocks(page, "yaml")
    Path("plants.yaml").write_text(config)

    subprocess.run(["bash", "-euc", "".join(blocks(page, "sh"))], check=True)

    assert (pd.read_csv("answers.csv").species == new.species).mean() > 0.9
    assert len(pd.read_csv("features.csv")) == len(new)
    probabilities = pd.read_csv("probabilities.csv").filter(like="probability_")
    np.testing.assert_allclose(probabilities.sum(axis=1), 1, atol=1e-3)
    assert "model.C" in json.loads(Path("runs/tuned/metrics.json").read_text())["selection"]["chosen"]
    assert Path("runs/plants/report.html").exists()
    assert Path("sweeps/models/report.html").exists()


# The YAML of regbayes.md describes problems for `ilsvm posterior`, which examples/examples.cmake runs.
@pytest.mark.parametrize(
    "text",
    [
        pytest.param(text, id=page.name)
        for page in PAGES
        if page.name != "regbayes.md"
        for text in blocks(page, "yaml")
    ],
)
def test_a_pages_config_is_accepted(text):
    Path("config.yaml").write_text(text)
    _core.Config("config.yaml", [])


@pytest.mark.parametrize("file", sorted(ROOT.glob("experiments/**/*.yaml")), ids=lambda file: file.name)
def test_an_experiment_is_accepted(file):
    _core.Config(file, [])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_relative_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists()
        if anchor:
            assert anchor in anchors(target)
