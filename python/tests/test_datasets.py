from pathlib import Path

import pytest
from scipy import sparse

import ilsvm


def load(name, **arguments):
    try:
        return ilsvm.load_dataset(name, **arguments)
    except ilsvm.InputError as error:
        if "ILSVM_OFFLINE" not in str(error):
            raise
        pytest.skip(f"{name} is not on this machine")


def test_the_whole_catalogue_is_listed():
    entries = (Path(__file__).parents[2] / "datasets").glob("*.yaml")
    assert set(ilsvm.list_datasets()) == {entry.stem for entry in entries}
    with pytest.raises(ilsvm.InputError, match="yeast"):
        ilsvm.load_dataset("yeest")


def test_labels_come_as_a_matrix():
    data = load("yeast")
    assert (data.X_train.shape, data.y_test.shape) == ((1500, 103), (917, 14))
    assert (len(data.feature_names), len(data.target_names), data.task_train) == (103, 14, None)


def test_sparse_sets_stay_sparse():
    data = load("medical")
    assert sparse.issparse(data.X_train)
    assert data.X_train.indices.dtype == "int32"


def test_a_published_split_is_the_one_that_a_run_uses():
    data = load("school", split=2)
    run = ilsvm.train({"data": {"name": "school", "split": 2}, "model": {"type": "svm", "C": 0.01}})
    errors = run.estimator.predict(data.X_test, task=data.task_test) - data.y_test
    assert len(set(data.task_train)) == 139
    assert (errors**2).mean() ** 0.5 == pytest.approx(run.metrics["test"]["rmse"])
