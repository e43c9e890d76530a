import pickle

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning

import ilsvm


@pytest.mark.parametrize("labels", [["b", "a", "c"], [30, -1, 7], [2.0, 1.0, 0.0], [True, False, False]])
def test_classes_keep_their_type_and_order_through_a_pickle(clouds, labels):
    X, _ = clouds
    y = np.resize(labels, len(X))
    model = pickle.loads(pickle.dumps(ilsvm.ILSVMClassifier(probability=True).fit(X, y)))
    assert list(model.classes_) == sorted(set(labels))
    assert model.predict(X).dtype == y.dtype
    assert np.mean(model.classes_[model.predict_proba(X).argmax(axis=1)] == y) > 0.95


def test_probabilities_come_with_the_default_model_and_agree_with_its_answers(clouds):
    model = ilsvm.ILSVMClassifier().fit(*clouds)
    likeliest = model.classes_[model.predict_proba(clouds[0]).argmax(axis=1)]
    np.testing.assert_array_equal(likeliest, model.predict(clouds[0]))
    for parameters in ({}, {"probability": False}, {"model_type": "svm"}, {"method": "mean-field"}):
        model = ilsvm.ILSVMClassifier(**parameters)
        assert hasattr(model, "predict_proba") == (not parameters)
        assert hasattr(model.fit(*clouds), "predict_proba") == (not parameters)
    assert hasattr(ilsvm.ILSVMClassifier(options={"model": {"probabilities": True}}), "predict_proba")


@pytest.mark.parametrize("missing", [None, np.nan, pd.NA])
def test_rows_may_lack_a_class(clouds, missing):
    X, y = clouds
    model = ilsvm.ILSVMClassifier().fit(X, [*y[:60].tolist(), *[missing] * 60])
    assert list(model.classes_) == ["ash", "beech", "cedar"]
    assert model.score(X[60:], y[60:]) > 0.9


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, pd.DataFrame])
def test_a_matrix_gives_labels(clouds, form):
    X, y = clouds
    labels = np.column_stack([y == "ash", y != "cedar"]).astype(int)
    model = ilsvm.MultiTaskILSVMClassifier().fit(X, form(labels))
    assert model.score(X, labels) > 0.9
    np.testing.assert_array_equal(model.decision_function(X) > 0, model.predict(X))


def test_weights_settle_a_disagreement(clouds):
    X = np.vstack([clouds[0]] * 2)
    y = np.repeat([0.0, 1.0], 120)
    for heavy in (0, 1):
        by_row = ilsvm.ILSVMClassifier().fit(X, y, sample_weight=np.where(y == heavy, 1, 0.1))
        by_class = ilsvm.ILSVMClassifier(class_weight={1 - heavy: 0.1}).fit(X, y)
        assert np.all(by_row.predict(X) == heavy)
        assert np.all(by_class.predict(X) == heavy)


def test_a_model_with_tasks_needs_them(schools):
    X = schools[list("abcd")]
    model = ilsvm.MultiTaskILSVMRegressor().fit(X, schools.mark, task=schools.school)
    assert model.score(X, schools.mark, task=schools.school.tolist()) > 0.9
    with pytest.raises(ValueError, match="the model has tasks"):
        model.predict(X)
    with pytest.raises(ValueError, match="one task for each row"):
        model.predict(X, task=["east"])
    with pytest.warns(UserWarning, match="no task seen in training"):
        common = model.predict(X, task=["north"] * len(X))
    assert common.std() < 0.5 * schools.mark.std()


@pytest.mark.parametrize("method", ["amortized", "mean-field"])
def test_the_posterior_and_the_trace_describe_the_fit(clouds, method):
    X, y = clouds
    model = ilsvm.ILSVMClassifier(method=method).fit(X, y)
    features = model.transform(X).shape[1]
    posterior, trace = model.posterior_, model.trace_
    assert 0 < model.n_active_features_ <= features == len(posterior.usage) == len(posterior.stick_a)
    assert model.components_.shape == (features, X.shape[1])
    assert len(model.get_feature_names_out()) == features
    terms = trace["kl"] + trace["likelihood"] + trace["weights"] + trace["margin"]
    np.testing.assert_allclose(trace["objective"], terms)
    assert list(trace["iteration"]) == list(range(1, model.n_iter_ + 1))
    assert model.options_["inference.method"] == method


@pytest.mark.parametrize("model_type", ["svm", "ilsvm", "mt-ilsvm"])
def test_an_unfinished_fit_warns(clouds, model_type):
    model = ilsvm.ILSVMClassifier(model_type=model_type, method="mean-field", max_iter=1, tol=1e-12)
    with pytest.warns(ConvergenceWarning) as caught:
        model.fit(*clouds)
    assert model.termination_ == "iteration_limit"
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"C": -1}, "model.C takes auto, or a number > 0, not '-1'"),
        ({"C": np.nan}, "model.C takes .* not 'nan'"),
        ({"random_state": np.random.default_rng(0)}, "seed takes a whole number"),
        ({"truncation": 2.5}, "a whole number"),
        ({"method": "meanfield"}, "mean-field"),
        ({"options": {"amortized.rat": 1}}, "amortized.rate"),
        ({"options": {"data.name": "yeast"}}, "no setting of a fit"),
        ({"C": 1, "options": {"model": {"C": 2}}}, "model.C is set twice"),
    ],
)
def test_the_library_checks_the_parameters(clouds, parameters, message):
    with pytest.raises(ilsvm.InputError, match=message):
        ilsvm.ILSVMClassifier(**parameters).fit(*clouds)


def test_numpy_numbers_serve_as_parameters(clouds):
    model = ilsvm.ILSVMClassifier(C=np.float32(0.5), truncation=np.int64(5), n_jobs=-2).fit(*clouds)
    assert (model.options_["model.C"], model.options_["model.truncation"]) == (0.5, 5)


def test_a_failed_fit_keeps_the_earlier_model(clouds):
    X, y = clouds
    model = ilsvm.ILSVMClassifier().fit(X, y)
    with pytest.raises(ValueError, match="must each cover"):
        model.fit(X[:, :2], [1, 2])
    assert model.score(X, y) > 0.95
