"""Importances and the names of the inputs."""

import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError
from sklearn.feature_selection import SelectFromModel

import ilsvm


def planted(rows=600):
    """The target follows `size` and, half as much, `colour`."""
    random = np.random.default_rng(0)
    colour = random.choice(["red", "green", "blue"], rows)
    X = pd.DataFrame({"noise": random.normal(size=rows), "colour": colour, "size": random.normal(size=rows)})
    return X, 2 * X["size"] + 2.5 * (colour == "red")


@pytest.mark.parametrize("model_type", ["ilsvm", "svm"])
def test_importances_follow_the_columns(model_type):
    X, y = planted()
    model = ilsvm.ILSVMRegressor(model_type=model_type).fit(X, y)
    assert model.feature_importances_ == pytest.approx([0, 1 / 3, 2 / 3], abs=0.06)
    assert model.feature_importances_.sum() == pytest.approx(1)


def test_columns_that_are_no_inputs_keep_their_places():
    X, y = planted()
    X.insert(0, "id", np.arange(len(X)))
    with pytest.warns(UserWarning, match="id"):
        model = ilsvm.ILSVMRegressor(model_type="svm", task_column="colour").fit(X, y)
    assert model.feature_importances_ == pytest.approx([0, 0, 1 / 3, 2 / 3], abs=0.06)
    with pytest.warns(UserWarning, match="column"):
        model = ilsvm.ILSVMRegressor(model_type="svm").fit(X[["id", "size", "noise"]].to_numpy(), y)
    assert model.feature_importances_ == pytest.approx([0, 1, 0], abs=0.1)


def test_a_pickle_has_the_importances_and_not_the_rows():
    X = np.random.default_rng(0).normal(size=(4000, 20)).astype(np.float32)
    model = ilsvm.ILSVMClassifier(model_type="svm").fit(X, X[:, 3] > 0)
    expected = model.column_importances(X)
    X[:] = 0  # the fit borrowed these rows, and must not need them now
    stored = pickle.dumps(model)
    assert len(stored) < X.nbytes / 10
    assert pickle.loads(stored).feature_importances_.tolist() == expected.tolist()
    assert expected.argmax() == 3


def test_a_model_file_measures_given_rows(tmp_path):
    X, y = planted()
    model = ilsvm.ILSVMRegressor(model_type="svm")
    with pytest.raises(NotFittedError):
        _ = model.feature_importances_
    model.fit(X, y).save(tmp_path / "model.ilsvm")
    loaded = ilsvm.load_model(tmp_path / "model.ilsvm")
    with pytest.raises(AttributeError, match="column_importances"):
        _ = loaded.feature_importances_
    assert loaded.column_importances(X[X.columns[::-1]]).tolist() == model.feature_importances_.tolist()
    assert {"colour=red", "size"} < set(loaded.preprocessed_names_)
    assert len(loaded.preprocessed_names_) == loaded.posterior_.weights.shape[1]


def test_scikit_learn_selects_the_telling_columns_among_many_sparse_ones():
    random = np.random.default_rng(0)
    telling = random.random((2000, 3)) < 0.2
    noise = sparse.random(2000, 50_000, density=4e-4, random_state=random)
    X = sparse.hstack([noise, sparse.csr_matrix(telling.astype(float))], format="csr")
    model = ilsvm.ILSVMClassifier(model_type="svm").fit(X, telling.any(axis=1))
    chosen = SelectFromModel(model, prefit=True, max_features=3).get_support(indices=True)
    assert chosen.tolist() == [50_000, 50_001, 50_002]
