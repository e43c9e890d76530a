import sys

import joblib
import numpy as np
import pytest
import sklearn
from distributed import Client, LocalCluster
from sklearn.datasets import make_circles
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import ilsvm

SMALL = {"truncation": 16, "n_jobs": 1}
# With all of these given, the amortized method needs no trial fits to choose its defaults.
DECIDED = {
    "model": {"C": 10, "beta": 0.01, "append_inputs": False, "multiclass": "weston-watkins"},
    "amortized": {"rate": 1, "jitter": 0.1, "expected_loss": False, "self_training": 0, "final_svm": False},
}
ESTIMATORS = [
    ilsvm.ILSVMClassifier(**SMALL, max_iter=100, options=DECIDED),
    ilsvm.ILSVMClassifier(model_type="svm", C=1, n_jobs=1, probability=True),
    ilsvm.ILSVMRegressor(**SMALL, max_iter=100, options=DECIDED),
    ilsvm.MultiTaskILSVMClassifier(**SMALL, C=1),
    ilsvm.MultiTaskILSVMRegressor(**SMALL, C=1),
    ilsvm.IndianBuffetFeatures(**SMALL, max_iter=20),
]


def expected_failures(estimator):
    not_repeats = "a weight multiplies the loss alone; a repeated row also enters the scaling and likelihood"
    failures = {
        f"check_sample_weight_equivalence_on_{kind}_data": not_repeats for kind in ("dense", "sparse")
    }
    failures["check_methods_sample_order_invariance"] = (
        "it asks for equal bits, and some processors' matrix products round the last rows differently"
    )
    if getattr(estimator, "probability", False):
        failures["check_classifiers_train"] = failures["check_classifier_multioutput"] = (
            "calibration gives each class an offset, so near a boundary the likeliest class need not be the "
            "predicted one, as with SVC"
        )
    return failures


@pytest.mark.filterwarnings("ignore::UserWarning", "ignore:invalid value encountered in cast")
@parametrize_with_checks(ESTIMATORS, expected_failed_checks=expected_failures)
def test_conventions(estimator, check):
    check(estimator)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS, ids=lambda one: type(one).__name__)
def test_the_order_of_rows_changes_only_the_rounding(estimator, clouds):
    X, y = clouds
    fitted = sklearn.clone(estimator).fit(X, np.unique(y, return_inverse=True)[1])
    np.testing.assert_allclose(fitted.transform(X[:20][::-1])[::-1], fitted.transform(X[:20]), atol=1e-4)


def test_far_rows_are_counted_in_a_warning():
    X = np.random.default_rng(0).uniform(0, 10, (100, 1))
    line = ilsvm.ILSVMRegressor(model_type="svm").fit(X, 3 * X[:, 0])
    with pytest.warns(UserWarning, match="2 rows lie far outside.*row 2"):
        np.testing.assert_allclose(line.predict([[5], [50], [100]]), [15, 150, 300], rtol=0.01)


def search_on_circles(**settings):
    pipeline = make_pipeline(StandardScaler(), ilsvm.ILSVMClassifier(truncation=16))
    grid = {"ilsvmclassifier__model_type": ["svm", "ilsvm"]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise", **settings)
    return search.fit(*make_circles(200, noise=0.05, factor=0.4, random_state=0))


def test_a_search_over_a_pipeline_prefers_latent_features():
    found = search_on_circles()
    assert found.best_params_ == {"ilsvmclassifier__model_type": "ilsvm"}
    assert found.best_score_ > 0.95


def test_a_search_gives_the_same_scores_on_a_dask_cluster():
    loopback = {
        "host": "127.0.0.1",
        "dashboard_address": None,
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **loopback) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        remote = search_on_circles(n_jobs=2)
        assert any(client.run(lambda: "ilsvm._core" in sys.modules).values())
    local = search_on_circles()
    np.testing.assert_array_equal(remote.cv_results_["mean_test_score"], local.cv_results_["mean_test_score"])


def test_latent_features_feed_a_later_step_under_their_names(clouds):
    X, y = clouds
    features = ilsvm.IndianBuffetFeatures(truncation=8).set_output(transform="pandas")
    pipeline = make_pipeline(features, ilsvm.ILSVMClassifier(model_type="svm")).fit(X, y)
    names = [f"indianbuffetfeatures{k}" for k in range(len(features.components_))]
    assert list(pipeline[-1].feature_names_in_) == names
    assert pipeline.score(X, y) > 0.9


def test_tasks_follow_their_rows_through_cross_validation(schools):
    X, y = schools.drop(columns="mark"), schools.mark
    by_column = cross_val_score(ilsvm.MultiTaskILSVMRegressor(task_column="school"), X, y, cv=2)
    with sklearn.config_context(enable_metadata_routing=True):
        model = ilsvm.MultiTaskILSVMRegressor().set_fit_request(task=True).set_score_request(task=True)
        routed = cross_val_score(model, X.drop(columns="school"), y, cv=2, params={"task": X.school})
    assert by_column.min() > 0.8
    np.testing.assert_array_equal(routed, by_column)
