"""The softmax, cost-functions, overfitting and regularisation demos."""

import numpy as np
import pytest

from flashnn.demos.activations.softmax import squared_error_gradient
from flashnn.demos.loss import cost_functions as costs
from flashnn.demos.loss._noisy_wave import Fit, dropout_mask, noisy_wave
from flashnn.demos.loss.overfitting import should_stop
from flashnn.demos.nn.activations import softmax
from flashnn.demos.nn.network import finite_differences
from flashnn.demos.presets import check_preset


def test_squared_error_through_softmax_matches_finite_differences():
    z, y = np.array([-2.0, 1, 0.5]), np.array([1.0, 0, 0])
    measured = finite_differences(lambda: np.sum((softmax(z) - y) ** 2) / 2, z)
    assert squared_error_gradient(softmax(z), y) == pytest.approx(measured, abs=1e-8)


@pytest.mark.parametrize("rate", [0, 0.5])
def test_gradients_under_dropout_match_finite_differences(rate):
    rng = np.random.default_rng(0)
    x, y = noisy_wave(7, 0.3, rng)
    fit, mask = Fit(4, 0), dropout_mask((7, 4), rate, rng)
    fit.train(x, y, 5)
    for parameter, gradient in zip(fit.parameters, fit.gradients(x, y, mask), strict=True):
        measured = finite_differences(
            lambda: np.mean((fit.predict(x, mask) - y) ** 2) / 2, parameter
        )
        assert gradient == pytest.approx(measured, abs=1e-7)


def test_the_cheapest_quadratic_line_is_the_least_squares_line():
    y = costs.X + np.random.default_rng(0).normal(0, 0.3, costs.X.size)
    exact = costs.X @ y / (costs.X @ costs.X)
    assert costs.best_slope(costs.quadratic, y) == pytest.approx(exact, abs=0.001)


@pytest.mark.parametrize("noise", ["gaussian", "laplace"])
def test_densities_integrate_to_one(noise):
    errors = np.arange(-5, 5, 0.001)
    assert costs.density(errors, noise).sum() * 0.001 == pytest.approx(1, abs=1e-4)


def test_the_linear_cost_is_the_likelihood_of_laplace_noise():
    assert check_preset("cost-functions lesson=likelihood cost=linear noise=laplace") == []


@pytest.mark.parametrize(
    ("rule", "training", "validation", "stops"),
    [
        ("plateau", [4, 3, 2, 1], [1, 2, 3, 4], False),
        ("plateau", [4, 1, 1, 1, 1], [5, 4, 3, 2, 1], True),
        ("validation", [4, 3, 2, 1], [2, 1, 2, 3], False),
        ("validation", [5, 4, 3, 2, 1], [2, 1, 2, 3, 2], True),
        ("epochs", [1, 1, 1, 1], [1, 2, 3, 4], False),
    ],
)
def test_stopping_rules(rule, training, validation, stops):
    assert should_stop(rule, training, validation) == stops


@pytest.mark.parametrize(
    "spec",
    [
        "softmax lesson=uniform a=1",
        "softmax lesson=confident a=1",
        "cost-functions cost=capped",
        "cost-functions lesson=quadratic cost=linear",
        "cost-functions lesson=capped error=0.5",
        "cost-functions lesson=tolerant error=1",
        "cost-functions lesson=likelihood noise=laplace",
        "overfitting examples=200",
        "overfitting lesson=underfit width=10",
        "overfitting lesson=early-stopping stop=epochs",
        "regularisation decay=0",
        "regularisation decay=0.2",
        "regularisation lesson=masks dropout=0",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert "does not hold" in check_preset(spec)[0]
