import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.special import softmax

import ilsvm

HEADS = np.array([0.2, 0.5, 0.8])
LOG_PRIOR = np.log([0.25, 0.5, 0.25])
LOG_LIKELIHOOD = 7 * np.log(HEADS) + 3 * np.log(1 - HEADS)


def solve(*constraints, **arguments):
    return ilsvm.solve_posterior(LOG_LIKELIHOOD, log_prior=LOG_PRIOR, constraints=constraints, **arguments)


def tilted(dual):
    return softmax(LOG_PRIOR + LOG_LIKELIHOOD + dual * HEADS)


def test_a_hard_constraint_tilts_the_bayes_posterior():
    result = solve(ilsvm.Constraint(HEADS, at_most=0.55))
    dual = brentq(lambda dual: tilted(dual) @ HEADS - 0.55, -50, 0)
    assert result.converged
    np.testing.assert_allclose(result.bayes, tilted(0))
    np.testing.assert_allclose(result.posterior, tilted(dual), atol=1e-7)
    np.testing.assert_allclose([*result.duals, *result.expectations], [dual, 0.55], rtol=1e-6)


def test_a_hinge_caps_the_dual():
    result = solve(ilsvm.Constraint(HEADS, at_most=0.55, loss="hinge", C=2))
    np.testing.assert_allclose(result.posterior, tilted(-2), atol=1e-7)
    assert result.regulariser == pytest.approx(2 * (tilted(-2) @ HEADS - 0.55))


def test_models_can_be_ruled_out():
    assert solve(allowed=HEADS < 0.8).posterior[2] == 0
    assert list(ilsvm.solve_posterior([-np.inf, 0]).posterior) == [0, 1]


def test_faults_are_named():
    with pytest.raises(ilsvm.InfeasibleError, match="certain"):
        solve(ilsvm.Constraint(HEADS, at_least=0.9, name="certain"))
    with pytest.raises(ilsvm.InputError, match="exactly one of"):
        solve(ilsvm.Constraint(HEADS))
    with pytest.raises(ilsvm.InputError, match="3"):
        solve(ilsvm.Constraint([1, 2], equals=1.5))
    with pytest.raises(ValueError, match="True or False"):
        solve(allowed=[0, 1, 2])
