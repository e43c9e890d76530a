import numpy as np
import pytest

import ilsvm
from test_threads import run

QUICK = {"members": 1, "truncation": 16, "C": 1, "beta": 0.01}


def own_score(batch):
    return batch.scores[:, batch.column]


def own_score_gradient(batch):
    return np.tile(np.eye(batch.scores.shape[1])[batch.column], (len(batch.scores), 1))


@pytest.mark.parametrize("settings", [{"model_type": "svm", "C": 1}, QUICK])
def test_a_copy_of_a_built_in_statistic_gives_its_model(clouds, settings):
    X = clouds[0]
    Y = X[:, :2] + X[:, 2:4]
    ilsvm.register_statistic("own-score", own_score, own_score_gradient, per_column=True, linear=True)

    def fitted(of):
        level = {"of": of, "at_most": {"y0": 1, "y1": 0.5}}
        return ilsvm.ILSVMRegressor(**settings, constraints={"level": level}).fit(X, Y)

    own, built_in = fitted("own-score"), fitted("score")
    np.testing.assert_allclose(own.predict(X).mean(axis=0), [1, 0.5], atol=0.01)
    np.testing.assert_allclose(own.predict(X), built_in.predict(X), atol=0.01)


def test_statistics_read_pairs_and_features(clouds):
    X = clouds[0]
    apart = lambda batch: batch.scores - batch.paired_scores  # noqa: E731
    ilsvm.register_statistic(
        "apart", lambda b: apart(b) ** 2, lambda b: (2 * apart(b), -2 * apart(b)), pairs=True
    )
    ilsvm.register_statistic(
        "on",
        lambda b: b.features.sum(axis=1),
        lambda b: np.ones_like(b.features),
        scores=False,
        features=True,
    )
    pairs = np.arange(40).reshape(-1, 2)
    constraints = {"near": {"of": "apart", "pairs": pairs, "at_most": 1}, "few": {"of": "on", "at_most": 3}}
    model = ilsvm.ILSVMRegressor(**QUICK, constraints=constraints).fit(X, X[:, 0])
    assert np.mean(np.diff(model.predict(X)[pairs]) ** 2) == pytest.approx(1, abs=0.05)
    assert model.constraints_["few"].value == pytest.approx(model.transform(X).sum(axis=1).mean(), rel=1e-4)
    assert model.constraints_["few"].met


def broken(batch):
    raise ZeroDivisionError("mine")


@pytest.mark.parametrize(
    ("value", "gradient", "kind", "message"),
    [
        (own_score, broken, ZeroDivisionError, "mine"),
        (lambda b: b.scores.mean(), own_score_gradient, ilsvm.InputError, "value of .* must have the shape"),
        (lambda b: None, own_score_gradient, ilsvm.InputError, "must be an array of numbers, not None"),
        (own_score, lambda b: b.scores[1:], ilsvm.InputError, "gradient in scores .* must have the shape"),
        (own_score, lambda b: (b.scores, b.scores), ilsvm.InputError, "but gave 2"),
        (lambda b: own_score(b) * np.nan, own_score_gradient, ilsvm.InputError, "holds NaN"),
    ],
)
def test_a_faulty_statistic_ends_the_fit_and_can_be_defined_again(clouds, value, gradient, kind, message):
    X = clouds[0]
    model = ilsvm.ILSVMRegressor(**QUICK, n_jobs=3, constraints={"c": {"of": "draft", "at_most": 0}})
    ilsvm.register_statistic("draft", value, gradient)
    with pytest.raises(kind, match=message):
        model.fit(X, X[:, 0])
    ilsvm.register_statistic("draft", own_score, own_score_gradient)
    assert model.fit(X, X[:, 0]).constraints_["c"].met


def test_built_in_names_are_taken():
    with pytest.raises(ilsvm.InputError, match="already registered"):
        ilsvm.register_statistic("share", own_score, own_score_gradient)


def test_threads_change_nothing_and_ctrl_c_ends_the_fit():
    printed = run("""
        import pickle, signal, threading
        callers = set()
        def value(batch):
            callers.add(threading.get_ident())
            return np.tanh(batch.scores[:, 1])
        ilsvm.register_statistic("tanh", value, lambda b: (1 - np.tanh(b.scores) ** 2) * [0, 1])
        def model(**more):
            more["constraints"] = {"c": {"of": "tanh", "at_most": -0.2}}
            return ilsvm.ILSVMClassifier(members=3, truncation=16, C=1, beta=0.01, **more)
        fits = [model(n_jobs=jobs, max_iter=20).fit(X[:400], y[:400]) for jobs in (1, 4)]
        print(np.array_equal(*(fit.decision_function(X) for fit in fits)), len(callers) > 1)
        pickle.dump(fits[0], open("model.pickle", "wb"))

        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            model(n_jobs=4, max_iter=10**6, tol=0).fit(X, y)
        except KeyboardInterrupt:
            print("ended")
    """)
    assert printed == ["True", "True", "ended"]
    assert run("""
        import pickle
        print(pickle.load(open("model.pickle", "rb")).score(X, y) > 0.8)
    """) == ["True"]
