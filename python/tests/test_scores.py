"""Test scores mean what they say, and runs keep the user's files."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.metrics import average_precision_score, roc_auc_score

import ilsvm


@pytest.mark.parametrize("kind", ["two classes", "four classes", "labels"])
def test_the_metrics_of_ranking_are_scikit_learns(program, kind):
    random = np.random.default_rng(0)
    X = random.integers(4, size=(300, 4))  # few values, so that scores tie
    noisy = X + 2 * random.normal(size=X.shape)
    frame = pd.DataFrame(X, columns=list("abcd")).assign(w=random.integers(1, 5, size=300))
    if kind == "labels":
        truth = (noisy > 2).astype(int)
        frame[["y0", "y1", "y2", "y3"]] = truth
    else:
        classes = 2 if kind == "two classes" else 4
        frame["y"] = noisy[:, :classes].argmax(axis=1)
        truth = np.eye(classes)[frame.y]
    frame.to_csv("data.csv", index=False)
    keys = ["data.train=data.csv", "data.target=y*", "data.weight=w", "data.test=none", "model.type=svm"]
    program("train", *keys, "--out", "run")
    table = pd.read_csv(io.StringIO(program("predict", "run", "data.csv", "--scores")))
    scores = table.filter(like="score_").to_numpy()
    trained = json.loads(Path("run/metrics.json").read_text())
    evaluated = json.loads(program("evaluate", "run", "data.csv"))
    (details,) = trained["details"].values()
    for name, metric in [("roc_auc", roc_auc_score), ("average_precision", average_precision_score)]:
        each = metric(truth, scores, average=None, sample_weight=frame.w)
        assert [row[name] for row in details] == pytest.approx(each)
        assert trained["train"][name] == pytest.approx(each[1] if kind == "two classes" else each.mean())
        plain = metric(truth, scores, average=None)
        assert evaluated[name] == pytest.approx(plain[1] if kind == "two classes" else plain.mean())


@pytest.mark.parametrize("form", [pd.DataFrame, np.asarray, sparse.csr_array])
def test_a_column_that_counts_through_sorted_rows_is_left_out(form):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"a": random.normal(size=200), "ticket": 1000 + 2 * np.arange(200)})
    X, y = form(frame), np.arange(200) // 100
    with pytest.warns(UserWarning, match="left out as counting.*keep_columns"):
        model = ilsvm.ILSVMClassifier(model_type="svm").fit(X, y)
    assert model.n_features_in_ == 2
    assert model.score(X, y) < 0.65
    model.save("model.ilsvm")
    for again in (ilsvm.load_model("model.ilsvm"), pickle.loads(pickle.dumps(model))):
        np.testing.assert_array_equal(again.predict(form(frame.assign(ticket=1))), model.predict(X))
    assert ilsvm.ILSVMClassifier(model_type="svm", keep_columns=[1]).fit(X, y).score(X, y) > 0.95
    with pytest.raises(ValueError, match="no such column"):
        ilsvm.ILSVMClassifier(keep_columns=["tickets"]).fit(X, y)


def test_train_never_replaces_its_config(survey):
    survey.to_csv("survey.csv", index=False)
    ilsvm.train({"data.train": "survey.csv", "data.target": "reply", "model.type": "svm"}, out="run")
    config = Path("run/config.yaml").read_text()
    with pytest.raises(ilsvm.InputError, match="one of the inputs"):
        ilsvm.train("run/config.yaml", {"seed": 1}, out="run", overwrite=True)
    assert Path("run/config.yaml").read_text() == config
