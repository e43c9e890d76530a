import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn
from scipy import sparse
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import ilsvm

QUICK = {"members": 1, "truncation": 16, "C": 1, "beta": 0.01}
PARITY = {"of": "share", "class": "high", "by": "sex", "gap_at_most": 0.02}


@pytest.fixture
def people():
    """Men work longer, and hours decide the pay."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"sex": random.choice(["f", "m"], 400), "age": random.uniform(18, 70, 400)})
    frame["hours"] = random.normal(38, 5, 400) + 5 * (frame.sex == "m")
    frame["wage"] = frame.hours + frame.age / 5 + random.normal(0, 1, 400)
    frame["pay"] = np.where(frame.wage > 50, "high", "low")
    return frame


def linear(**constraints):
    return ilsvm.ILSVMRegressor(model_type="svm", C=1, constraints=constraints)


def gap(answers, groups):
    return np.ptp(pd.Series(answers).groupby(np.asarray(groups)).mean())


def test_parity_holds_in_a_column_that_is_no_input(people):
    X, y = people[["age", "hours"]], people.pay
    free = ilsvm.ILSVMClassifier(**QUICK).fit(X, y)
    fair = ilsvm.ILSVMClassifier(**QUICK, constraints={"parity": PARITY}).fit(X, y, side=people[["sex"]])
    outcome = fair.constraints_["parity"]
    assert outcome.value == pytest.approx(gap(fair.predict(X) == "high", people.sex))
    assert outcome.met
    assert outcome.value <= 0.02
    assert outcome.dual < 0
    assert outcome.cells["group"] == ["f", "m"]

    audit = free.measure_constraints(X, side=people.sex, constraints={"parity": PARITY})["parity"]
    assert audit.value == pytest.approx(gap(free.predict(X) == "high", people.sex))
    assert (audit.met, free.constraints_) == (False, {})
    with pytest.warns(UserWarning, match="'parity' has no value"):
        assert fair.measure_constraints(X)["parity"].met is None

    fair.save("fair.ilsvm")
    assert pickle.loads(pickle.dumps(fair)).constraints_["parity"].dual == outcome.dual
    loaded = ilsvm.load_model("fair.ilsvm")
    assert loaded.constraints == {"parity": PARITY}
    assert loaded.measure_constraints(people)["parity"].value == outcome.value


def test_columns_go_by_name_or_by_position(people):
    X = people[["age", "hours"]].assign(male=people.sex == "m").astype(np.float32)
    young = float(str(X.age.sort_values().to_numpy()[99]))

    def outcomes(data, age, hours, male):
        level = {"of": "score", "by": male, "where": {age: {"at_most": young}}, "equals": {0: 40, 1: 41}}
        slope = {"of": "slope", "input": hours, "at_most": 0.5}
        return linear(level=level, slope=slope).fit(data, people.wage).constraints_

    for found in (
        outcomes(X, "age", "hours", "male"),
        outcomes(X, 0, 1, 2),
        outcomes(X.to_numpy(), 0, np.int64(1), -1),
        outcomes(sparse.csr_matrix(X.to_numpy()), 0, 1, 2),
        outcomes(pl.DataFrame({name: X[name].to_numpy() for name in X}), "age", 1, "male"),
    ):
        assert found["level"].rows == 100
        np.testing.assert_allclose(found["level"].cells["value"], [40, 41], atol=0.01)
        assert found["slope"].value == pytest.approx(0.5, abs=0.01)


def test_bounds_come_from_dicts_series_frames_and_files(people):
    means = pd.Series({"f": 50.0, "m": 47.0}, name="mean").rename_axis("sex")
    means.to_csv("means.csv")
    polars = pl.DataFrame({"sex": ["f", "m"], "mean": [50, 47]})
    for bound in (means.to_dict(), means, means.to_frame(), means.reset_index(), polars, "means.csv"):
        model = linear(level={"of": "score", "by": "sex", "equals": bound})
        found = sklearn.clone(model).fit(people[["sex", "age", "hours"]], people.wage).constraints_["level"]
        np.testing.assert_allclose(found.cells["value"], means, atol=0.01)


@pytest.mark.parametrize("labels", [("high", "low"), (7, 3), (True, False)])
def test_shares_alone_train_a_classifier_in_the_users_labels(people, labels):
    X, y = people[["age", "hours"]], np.where(people.pay == "high", *labels)
    noisy = people.wage + np.random.default_rng(1).normal(0, 4, len(X))
    bags = (noisy.rank() // 20).rename("bag")
    shares = pd.crosstab(bags, y, normalize="index")
    shares.to_csv("shares.csv")
    answers = []
    for bound, given in ((shares, None), (shares.stack(), [None] * len(X)), ("shares.csv", None)):
        constraint = {"of": "share", "by": "bag", "equals": bound, "loss": "squared"}
        model = ilsvm.ILSVMClassifier(**QUICK, constraints={"bags": constraint}).fit(X, given, side=bags)
        assert model.classes_.tolist() == sorted(labels)
        assert model.score(X, y) > 0.85
        answers.append(model.predict(X).tolist())
    assert answers[0] == answers[1] == answers[2]


def test_shares_add_a_class_to_those_of_y(clouds):
    X, y = clouds
    shares = {"of": "share", "equals": dict.fromkeys(y.tolist(), 1 / 3)}
    model = ilsvm.ILSVMClassifier(**QUICK, constraints={"thirds": shares})
    with pytest.warns(UserWarning, match="only shares name: 'ash'"):
        model.fit(X, np.where(y == "ash", None, y))
    assert model.classes_.tolist() == ["ash", "beech", "cedar"]
    assert model.score(X[y != "ash"], y[y != "ash"]) > 0.9


def test_pairs_are_positions_from_0(people):
    X, y = people[["age", "hours"]], people.pay
    near = np.argsort(abs(people.wage - 50).to_numpy())[:60]
    pairs = near.reshape(-1, 2)
    model = ilsvm.ILSVMClassifier(
        **QUICK, constraints={"t": {"of": "agreement", "pairs": pairs, "at_least": 0.9}}
    )
    answers = model.fit(X, y).predict(X)
    assert model.constraints_["t"].value == pytest.approx(
        np.mean(answers[pairs[:, 0]] == answers[pairs[:, 1]])
    )
    assert model.constraints_["t"].rows == 30
    assert model.constraints_["t"].met
    model.save("twins.ilsvm")
    np.testing.assert_array_equal(ilsvm.load_model("twins.ilsvm").constraints["t"]["pairs"], pairs)


def test_features_without_answers_take_a_bound(clouds):
    X, y = clouds
    few = {"of": "features", "where": {"tree": "ash"}, "at_most": 0.5}
    model = ilsvm.IndianBuffetFeatures(truncation=8, constraints={"few": few}).fit(X, side={"tree": y})
    assert model.constraints_["few"].rows == 40


def test_parts_are_parameters_and_the_given_dict_stays_as_it_is():
    given = {"p": {"of": "share", "class_": 1, "where": {"num__age": {"at_least": 18}, 2: "x"}}}
    model = ilsvm.ILSVMClassifier(constraints=given)
    assert model.get_params()["constraints__p__of"] == "share"
    assert model.set_params(**model.get_params()).constraints is given
    model.set_params(
        constraints__p__class=0, constraints__p__where__num__age__at_most=25, constraints__p__where__2="y"
    )
    where = {"num__age": {"at_least": 18, "at_most": 25}, 2: "y"}
    assert model.constraints == {"p": {"of": "share", "class_": 0, "where": where}}
    assert given["p"]["where"] == {"num__age": {"at_least": 18}, 2: "x"}


@pytest.mark.parametrize("routing", [False, True])
def test_a_search_varies_a_bound_and_splits_side_with_the_rows(people, routing):
    with sklearn.config_context(enable_metadata_routing=routing):
        model = linear(parity={"of": "score", "by": "sex", "gap_at_most": 1})
        pipeline = make_pipeline(StandardScaler(), model.set_fit_request(side=True) if routing else model)
        grid = [
            {"ilsvmregressor__constraints__parity__gap_at_most": [0.5, 3]},
            {"ilsvmregressor__constraints__parity": [None]},
        ]
        side = {"side" if routing else "ilsvmregressor__side": people.sex}
        search = GridSearchCV(pipeline, grid, cv=2, error_score="raise")
        search.fit(people[["age", "hours"]], people.wage, **side)
    assert search.cv_results_["rank_test_score"].tolist() == [3, 2, 1]


def test_the_program_fits_the_same_model(people, program):
    people.drop(columns="pay").to_csv("people.csv", index=False)
    program(
        *("train", "data.train=people.csv", "data.target=wage", "data.ignore=sex", "data.test=none"),
        *(
            "model.type=svm",
            "model.C=1",
            "constraints.g={of: score, by: sex, gap_at_most: 1}",
            "--out",
            "run",
        ),
    )
    X = people[["age", "hours"]]
    model = linear(g={"of": "score", "by": "sex", "gap_at_most": 1}).fit(X, people.wage, side=people.sex)
    np.testing.assert_allclose(ilsvm.load_model("run").predict(X), model.predict(X), rtol=1e-5)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ({"gap_atmost": 1}, "did you mean 'gap_at_most'"),
        ({"by": "race"}, "no column 'race'"),
        ({"by": 5}, "those of X are 0 to 1"),
        ({"by": np.zeros(400)}, "side="),
        ({"class": "middle"}, "no class 'middle'"),
        ({"pairs": [[0, 400]]}, "rows of X are 0 to 399"),
        ({"where": "f"}, "must be a dict"),
        ({"at_most": pd.Series([0.5, 0.6], index=["f", "f"])}, "two bounds for 'f'"),
    ],
)
def test_a_wrong_constraint_is_refused(people, parts, message):
    model = ilsvm.ILSVMClassifier(constraints={"p": PARITY | parts})
    with pytest.raises((ValueError, TypeError), match=message):
        model.fit(people[["age", "hours"]], people.pay, side=people.sex)


def test_side_and_y_must_be_there(people):
    model = ilsvm.ILSVMClassifier(constraints={"p": PARITY})
    with pytest.raises(ValueError, match="an entry for each row"):
        model.fit(people[["age"]], people.pay, side=people.sex[:5])
    with pytest.raises(ValueError, match="requires y"):
        model.fit(people[["age"]], side=people.sex)
