import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from sklearn.model_selection import GroupKFold, cross_validate

import ilsvm

MOMENTS = pd.Series(pd.date_range("2021-01-01", periods=900, freq="11h"))
WEEKEND = (MOMENTS.dt.day_of_week >= 5).to_numpy()


def linear():
    return ilsvm.ILSVMClassifier(model_type="svm", C=1)


@pytest.mark.parametrize(
    "frame",
    [
        pd.DataFrame({"when": MOMENTS.astype("datetime64[s]")}),
        pd.DataFrame({"when": MOMENTS.dt.tz_localize("UTC").dt.tz_convert("Asia/Kolkata")}),
        pd.DataFrame({"when": MOMENTS.astype(object)}),
        pd.DataFrame({"when": MOMENTS.dt.strftime("%m/%d/%y %I:%M %p")}),
        pl.DataFrame({"when": MOMENTS.to_numpy()}),
        pl.DataFrame({"when": MOMENTS.to_numpy()}).select(pl.all().dt.convert_time_zone("Asia/Kolkata")),
    ],
)
def test_every_type_of_moment_gives_the_same_model(frame):
    plain = pd.DataFrame({"when": MOMENTS})
    model = pickle.loads(pickle.dumps(linear().fit(plain, WEEKEND)))
    assert model.score(plain, WEEKEND) > 0.95
    expected = model.decision_function(plain)
    np.testing.assert_array_equal(model.decision_function(frame), expected)
    np.testing.assert_array_equal(linear().fit(frame, WEEKEND).decision_function(frame), expected)


def test_dates_and_times_of_day_may_be_objects_with_gaps():
    moments = MOMENTS.mask(MOMENTS.index % 50 == 0)
    days = pd.DataFrame({"day": moments.dt.date, "time": moments.dt.time})
    model = linear().fit(days, WEEKEND)
    assert model.score(days, WEEKEND) > 0.95
    other = pl.DataFrame({"when": moments.to_numpy()}).select(
        day=pl.col("when").dt.date(), time=pl.col("when").dt.time()
    )
    np.testing.assert_array_equal(model.decision_function(other), model.decision_function(days))


def test_a_date_that_counts_through_sorted_rows_is_left_out():
    X = pd.DataFrame({"when": MOMENTS, "a": np.random.default_rng(0).normal(size=900)})
    y = np.arange(900) < 450
    with pytest.warns(UserWarning, match="sorted by their target.*'when'"):
        assert linear().fit(X, y).score(X, y) < 0.6


def subjects():
    generator = np.random.default_rng(0)
    groups = np.arange(1200) % 150
    X = generator.normal(size=(150, 8))[groups] + 0.02 * generator.normal(size=(1200, 8))
    return X, generator.integers(2, size=150)[groups], groups


@pytest.mark.filterwarnings("ignore:.*far outside")
@pytest.mark.parametrize("keyword", ["groups", "times"])
def test_probabilities_are_not_fooled_by_repeated_subjects(keyword):
    X, y, groups = subjects()
    new = np.random.default_rng(1).normal(size=(300, 8))

    def confidence(**given):
        return (
            ilsvm.ILSVMClassifier(probability=True).fit(X, y, **given).predict_proba(new).max(axis=1).mean()
        )

    assert confidence() > 0.75
    assert confidence(**{keyword: groups}) < 0.68


@pytest.mark.filterwarnings("ignore:.*far outside")
def test_groups_and_times_are_routed_and_checked():
    X, y, groups = subjects()
    with sklearn.config_context(enable_metadata_routing=True):
        model = linear().set_fit_request(groups=True, times=True)
        times = pd.Series(pd.date_range("2021-01-01", periods=len(y)))
        cross_validate(
            model, X, y, cv=GroupKFold(2), params={"groups": groups, "times": times}, error_score="raise"
        )
    for given, message in [
        ({"groups": groups[1:]}, "groups must have an entry for each row"),
        ({"groups": np.ones(len(y))}, "same group"),
        ({"groups": np.where(groups == 2, None, groups)}, "row 3: this row has no group"),
        ({"times": times.mask(groups == 1)}, "row 2: this row has no time"),
        ({"times": ["soon"] * len(y)}, "dates or numbers"),
    ]:
        with pytest.raises(ValueError, match=message):
            linear().fit(X, y, **given)


def test_thousands_of_categories_are_learned():
    generator = np.random.default_rng(0)
    codes = generator.integers(3000, size=30000)
    X = pd.DataFrame({"code": [f"c{code}" for code in codes]}).mask(generator.random((30000, 1)) < 0.1)
    assert linear().fit(X[:25000], codes[:25000] % 2).score(X[25000:], codes[25000:] % 2) > 0.9
