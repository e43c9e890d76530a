import numpy as np
import pytest
from scipy.optimize import brentq

import ilsvm
from test_threads import run

COPIES = {
    "hinge": (lambda r: np.maximum(r, 0), lambda r: r > 0),
    "squared-hinge": (lambda r: np.maximum(r, 0) ** 2, lambda r: 2 * np.maximum(r, 0)),
    # As people write it, so that it overflows.
    "logistic": (lambda r: np.log(1 + np.exp(r - 1)), lambda r: np.exp(r - 1) / (1 + np.exp(r - 1))),
    "squared": (np.square, lambda r: 2 * r),
    "epsilon-insensitive": (lambda r: np.maximum(abs(r) - 0.1, 0), lambda r: np.sign(r) * (abs(r) > 0.1)),
}
HEADS = np.array([0.2, 0.5, 0.8])
LOG_LIKELIHOOD = 7 * np.log(HEADS) + 3 * np.log(1 - HEADS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", COPIES)
def test_a_copy_of_a_built_in_loss_gives_its_solutions(clouds, name):
    X, y = clouds
    two_sided = name in ("squared", "epsilon-insensitive")
    ilsvm.register_loss("copy", *COPIES[name], kind="regression" if two_sided else "margin")
    tube = {"epsilon": 0.1} if name == "epsilon-insensitive" else {}

    def finite(loss):
        soft = ilsvm.Constraint(HEADS, equals=0.4, loss=loss, C=30, **tube)
        return ilsvm.solve_posterior(LOG_LIKELIHOOD, constraints=[soft])

    np.testing.assert_allclose(finite("copy").posterior, finite(name).posterior, atol=1e-5)
    assert finite("copy").objective == pytest.approx(finite(name).objective, rel=1e-5)

    def scores(loss):
        settings = {"model_type": "svm", "C": 0.1, "tol": 1e-6, "loss": loss}
        if two_sided:
            return ilsvm.ILSVMRegressor(**settings, **tube).fit(X[:, 1:], X[:, 0]).predict(X[:, 1:])
        return ilsvm.ILSVMClassifier(**settings).fit(X[:, 1:3], y == "ash").decision_function(X[:, 1:3])

    np.testing.assert_allclose(scores("copy"), scores(name), atol=5e-3)


def test_a_new_loss_meets_its_condition_of_optimality():
    ilsvm.register_loss("exponential", np.exp, np.exp)
    soft = ilsvm.Constraint(HEADS, at_most=0.3, loss="exponential", C=4)

    def mean(dual):
        weights = np.exp(LOG_LIKELIHOOD - dual * HEADS)
        return weights @ HEADS / weights.sum()

    dual = brentq(lambda w: w - 4 * np.exp(mean(w) - 0.3), 0, 100)
    found = ilsvm.solve_posterior(LOG_LIKELIHOOD, constraints=[soft])
    assert found.expectations[0] == pytest.approx(mean(dual), rel=1e-6)


@pytest.mark.parametrize(
    ("value", "derivative", "message"),
    [
        (lambda r: 1 / (1 + np.exp(-r)), lambda r: 0.25 / np.cosh(r / 2) ** 2, "is not convex"),
        (COPIES["squared-hinge"][0], lambda r: np.maximum(r, 0), "does not agree with its derivative"),
        (lambda r: np.maximum(r, 0) - 1, lambda r: r > 0, "is negative"),
        (np.square, lambda r: 2 * r, "needs kind='regression'"),
        (np.sqrt, np.sqrt, "NaN or infinite at -"),
        (lambda r: np.maximum(r, 0).sum(), lambda r: r > 0, "must give a value for each"),
    ],
)
def test_a_faulty_loss_is_refused(value, derivative, message):
    with pytest.raises(ilsvm.InputError, match=message):
        ilsvm.register_loss("faulty", value, derivative)


@pytest.mark.parametrize("method", ["amortized", "mean-field"])
def test_a_model_predicts_where_its_loss_is_unknown(clouds, method):
    X, y = clouds
    ilsvm.register_loss("cubic", lambda r: np.maximum(r, 0) ** 3, lambda r: 3 * np.maximum(r, 0) ** 2)
    model = ilsvm.ILSVMClassifier(method=method, loss="cubic", members=1, truncation=8, C=1).fit(X, y)
    assert model.score(X, y) > 0.9
    model.save("cubic.ilsvm")
    np.save("rows.npy", X[:3])
    assert run("print(*ilsvm.load_model('cubic.ilsvm').predict(np.load('rows.npy')))") == list(y[:3])
