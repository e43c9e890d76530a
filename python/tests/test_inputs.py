import tracemalloc

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import ilsvm
from ilsvm._inputs import read_training_rows


def linear():
    return ilsvm.ILSVMClassifier(model_type="svm", C=1)


def read_only(X):
    X.flags.writeable = False
    return X


def within_records(X):
    records = np.zeros(len(X), dtype=[("flag", "u1"), ("x", "f4", X.shape[1])])
    records["x"] = X
    return records["x"]


LAYOUTS = {
    "double": lambda X: X.astype(np.float64),
    "by columns": np.asfortranarray,
    "every other column": lambda X: X.repeat(2, axis=1)[:, ::2],
    "every other row": lambda X: X.repeat(2, axis=0)[::2],
    "backwards": lambda X: X[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": lambda X: X.astype(">f4"),
    "read-only": read_only,
    "unaligned": within_records,
    "lists": lambda X: X.tolist(),
    "frame": pd.DataFrame,
    "nullable frame": lambda X: pd.DataFrame(X).astype("Float64"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_does_not_change_the_model(clouds, layout):
    X, y = clouds
    other = LAYOUTS[layout](X.copy())
    expected = linear().fit(X, y).decision_function(X)
    np.testing.assert_array_equal(linear().fit(other, y).decision_function(other), expected)


@pytest.mark.parametrize("layout", ["read-only", "every other row"])
def test_single_precision_rows_are_not_copied(layout):
    X = LAYOUTS[layout](np.ones((1000, 500), dtype=np.float32))
    tracemalloc.start()
    rows, _ = read_training_rows(X, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 10
    X.flags.writeable = True
    X[3, 4] = 7
    assert rows.to_array()[3, 4] == 7


def test_sparse_rows_may_be_unsorted_and_repeated_and_stay_so(clouds):
    X, y = clouds
    model = ilsvm.ILSVMClassifier().fit(sparse.csc_array(X), y)
    halves = np.hstack([X, X])[:, ::-1].ravel() / 2
    columns = np.tile(np.arange(6)[::-1], 2 * len(X))
    untidy = sparse.csr_matrix((halves, columns, np.arange(0, halves.size + 1, 12)))
    np.testing.assert_allclose(model.decision_function(untidy), model.decision_function(X), atol=1e-3)
    assert untidy.nnz == 2 * X.size
    assert model.score(X, y) > 0.95


def test_nan_and_masks_mark_missing_inputs(clouds):
    X, y = clouds
    model = linear().fit(X, y)
    at_mean, missing = X.copy(), X.copy()
    at_mean[:, 2], missing[:, 2] = X[:, 2].mean(), np.nan
    expected = model.decision_function(at_mean)
    for given in (missing, np.ma.array(X, mask=np.isnan(missing))):
        np.testing.assert_allclose(model.decision_function(given), expected, atol=1e-5)


@pytest.mark.parametrize("bad", [np.inf, -np.inf, 1e300])
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
@pytest.mark.filterwarnings("ignore:overflow")
def test_infinities_are_refused_with_their_row(clouds, bad, form):
    X, y = clouds
    model = ilsvm.ILSVMClassifier().fit(X, y)
    X = X.astype(np.float64)
    X[7, 1] = bad
    with pytest.raises(ValueError, match=r"X\[7\] holds infinity"):
        model.predict(form(X))


def test_small_differences_between_large_numbers_survive():
    offsets = np.arange(1000) // 500 * 9  # the column is constant at first
    X = (10**12 + offsets)[:, np.newaxis]
    assert linear().fit(X, offsets > 4).score(X, offsets > 4) == 1


def test_a_frame_may_hold_words_and_is_matched_by_name(survey):
    X, y = survey.drop(columns="reply"), survey.reply
    model = linear().fit(X, y)
    assert model.score(X, y) > 0.98
    assert list(model.feature_names_in_) == list(X.columns)
    expected = model.decision_function(X)
    np.testing.assert_array_equal(model.decision_function(survey[survey.columns[::-1]]), expected)
    np.testing.assert_array_equal(model.decision_function(X.to_numpy()), expected)
    with pytest.raises(ValueError, match="lacks 1 of the model's input columns: stamp"):
        model.predict(X.drop(columns="stamp"))
    with pytest.warns(UserWarning, match="'region' with an unseen category"):
        model.predict(X.assign(region="west"))


def test_numbers_of_the_category_type_are_categories():
    X = pd.DataFrame({"code": pd.Categorical(np.arange(60) % 3)})
    middle = X.code == 1
    assert linear().fit(X, middle).score(X.astype(float), middle) == 1


def test_a_column_of_identifiers_is_left_out(survey):
    X = survey.drop(columns="reply").assign(person=[f"p{i}" for i in survey.index])
    with pytest.warns(UserWarning, match="left out.*'person'"):
        model = linear().fit(X, survey.reply)
    assert model.score(X, survey.reply) > 0.98


def test_durations_are_refused(survey):
    with pytest.raises(ValueError, match="durations"):
        linear().fit(survey.assign(wait=pd.to_timedelta(survey.index, unit="D")), survey.reply)


def test_repeated_column_names_are_refused(clouds):
    X, y = clouds
    with pytest.raises(ValueError, match="two columns are named 'a'"):
        linear().fit(pd.DataFrame(X, columns=list("abcdea")), y)
