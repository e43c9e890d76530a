import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.metrics import r2_score

import ilsvm


def linear(**settings):
    return ilsvm.ILSVMClassifier(model_type="svm", C=1, **settings)


@pytest.mark.parametrize("names", [range(6), [2019, 7, 3, 0, 2020, 1], ["a", 1, "c", 3, 4.5, 5]])
def test_numbers_as_column_names_are_matched_by_name(clouds, names):
    X, y = clouds
    frame = pd.DataFrame(X, columns=names)
    model = linear().fit(frame, y)
    expected = model.decision_function(X)
    np.testing.assert_array_equal(model.decision_function(frame.iloc[:, ::-1]), expected)
    np.testing.assert_array_equal(model.decision_function(pd.DataFrame(X)), expected)
    assert not hasattr(model, "feature_names_in_")
    with pytest.raises(ValueError, match="lacks 1 of the model's input columns"):
        model.predict(frame.rename(columns={3: 99}))


def mixed_columns():
    generator = np.random.default_rng(0)
    return {
        "size": generator.normal(size=90).tolist(),
        "colour": generator.choice(["red", "blue", None], 90).tolist(),
        "wet": (generator.random(90) < 0.5).tolist(),
        "code": ["1", "2", "3"] * 30,
    }


@pytest.mark.parametrize("category", [pl.Categorical, pl.Enum(["1", "2", "3"])])
def test_a_polars_frame_reads_as_a_pandas_frame(category):
    frame = pd.DataFrame(mixed_columns()).astype({"code": "category"})
    other = pl.DataFrame(mixed_columns(), schema_overrides={"code": category})
    y = np.where(frame.code == "2", "middle", "end")
    expected = linear().fit(frame, y).decision_function(frame)
    model = linear().fit(other, pl.Series(y))
    assert model.score(other, pl.Series(y)) == 1
    np.testing.assert_array_equal(model.decision_function(other[other.columns[::-1]]), expected)
    with pytest.raises(ValueError, match="durations"):
        linear().fit(other.with_columns(wait=pl.duration(days=1)), y)


def test_booleans_may_come_back_as_numbers_and_recoded_values_are_refused():
    frame = pd.DataFrame(mixed_columns())
    model = linear().fit(frame, frame.wet)
    assert model.score(frame.astype({"wet": int}), frame.wet) == 1
    with pytest.raises(ValueError, match="another spelling"):
        model.predict(frame.assign(colour=frame.colour.map({"red": 0, "blue": 1})))
    tasks = np.arange(90) % 3
    model = ilsvm.MultiTaskILSVMClassifier().fit(frame, frame.wet, task=tasks)
    with pytest.raises(ValueError, match="counted from another number"):
        model.predict(frame, task=tasks + 1)


def test_a_model_from_a_file_keeps_its_mark_of_a_missing_value(clouds, tmp_path):
    X, y = clouds
    frame = pd.DataFrame(X, columns=list("abcdef"))
    frame.assign(y=y).to_csv(tmp_path / "data.csv", index=False)
    config = {"data.train": tmp_path / "data.csv", "data.target": "y", "data.missing": [-999]}
    model = ilsvm.train(config, {"model.type": "svm"}, out=tmp_path / "run").estimator
    marked = frame.assign(a=-999)
    expected = model.decision_function(frame.assign(a=np.nan))
    np.testing.assert_array_equal(model.decision_function(marked), expected)
    assert (marked.a == -999).all()


def test_score_leaves_out_missing_answers(clouds):
    X = clouds[0]
    signs = (X[:, :2] > X[:, :2].mean(axis=0)).astype(float)
    weights = np.arange(len(X)) % 5 + 1.0
    for y in (signs[:, 0], signs, np.where(signs[:, 0], "up", "down").astype(object)):
        model = linear().fit(X, y)
        gaps = y[::-1].copy()
        gaps[:20] = np.nan
        right = (model.predict(X) == gaps).reshape(len(X), -1).all(axis=1)
        assert model.score(X, gaps, weights) == pytest.approx(np.average(right[20:], weights=weights[20:]))

    regressor = ilsvm.ILSVMRegressor(model_type="svm").fit(X[:, 2:], X[:, :2])
    predicted, gaps = regressor.predict(X[:, 2:]), X[:, :2].astype(float)
    gaps[:20, 0] = np.nan
    expected = (r2_score(gaps[20:, 0], predicted[20:, 0]) + r2_score(gaps[:, 1], predicted[:, 1])) / 2
    assert regressor.score(X[:, 2:], gaps) == pytest.approx(expected)


def test_class_weights_name_classes_by_equal_values(clouds):
    X = clouds[0]
    y = np.arange(len(X)) % 4 == 0
    expected = linear(class_weight={False: 1, True: 3}).fit(X, y).decision_function(X)
    assert not np.allclose(linear().fit(X, y).decision_function(X), expected)
    for weights, labels in (({0: 1, 1: 3}, y), ({False: 1, True: 3}, y.astype(int))):
        model = linear(class_weight=weights).fit(X, labels)
        np.testing.assert_array_equal(model.decision_function(X), expected)


def test_minus_one_is_a_class_and_nan_is_no_label(clouds):
    X = clouds[0]
    y = np.arange(len(X)) % 3 - 1
    assert list(linear().fit(X, y).classes_) == [-1, 0, 1]
    assert list(linear().fit(X, np.where(y == -1, np.nan, y)).classes_) == [0, 1]
