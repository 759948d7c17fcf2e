"""The neuron, robustness and prediction demos, against arithmetic done another way."""

import numpy as np
import pytest

from flashnn.demos.basics._models import Svm
from flashnn.demos.basics.robustness import rounded
from flashnn.demos.nn.data import circles, wave
from flashnn.demos.presets import check_preset, parse


def values(spec):
    return parse(spec).final_frame().values


def test_a_neuron_sums_and_activates():
    found = values("neuron w1=2 w2=-1 bias=0.5 x1=1 x2=2 activation=sigmoid")
    assert (found["z"], found["output"]) == pytest.approx((0.5, 0.622459), abs=1e-6)


@pytest.mark.parametrize("activation", ["step", "sigmoid", "tanh", "relu"])
def test_a_neurons_gradient_matches_finite_differences(activation):
    spec = f"neuron activation={activation} x1=2 x2=-0.5 bias=-1"
    measured = [
        (values(f"{spec} {w}=1.0001")["output"] - values(f"{spec} {w}=0.9999")["output"]) / 2e-4
        for w in ("w1", "w2")
    ]
    assert values(spec)["gradient"] == pytest.approx(measured, abs=1e-6)


@pytest.mark.parametrize("bits", [1, 3, 6])
def test_rounding_leaves_as_many_values_as_the_bits_can_name(bits):
    weights = np.linspace(-1, 2, 1000)
    coarse = rounded(weights, bits)
    assert len(np.unique(coarse)) == 2**bits
    assert np.abs(coarse - weights).max() <= 1.5 / (2**bits - 1) + 1e-12


def converged(x, y, classify):
    svm = Svm(x, y, classify)
    for _ in range(500):
        svm.learn()
    return svm


def test_support_vectors_lie_on_the_margin_and_the_rest_beyond_it():
    x, labels = circles(30, np.random.default_rng(0))
    svm = converged(x, 2 * labels - 1, classify=True)
    margins = (svm.predict(x) * (2 * labels - 1))[:, 0]
    assert margins[svm.weights != 0] == pytest.approx(1, abs=0.01)
    assert margins[svm.weights == 0].min() > 0.99


def test_in_regression_only_examples_at_or_past_the_tolerance_support():
    x, y = wave(20, np.random.default_rng(0))
    svm = converged(x, y, classify=False)
    errors = np.abs(svm.predict(x) - y)[:, 0]
    assert errors[svm.weights == 0].max() < 0.16
    assert errors[svm.weights != 0].min() > 0.14


@pytest.mark.parametrize(
    "spec",
    [
        "neuron lesson=fires x1=0",
        "neuron lesson=inhibit w2=1",
        "neuron lesson=bias bias=0",
        "neuron lesson=logic task=xor",
        "neuron lesson=xor task=or",
        "neuron lesson=learn task=learn-xor",
        "neuron lesson=step activation=tanh",
        "neuron lesson=signs x2=-0.3",
        "robustness removed=90",
        "robustness bits=1",
        "robustness lesson=distributed width=2",
        "prediction lesson=classification examples=4",
        "prediction left=mlp right=rule",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert "does not hold" in check_preset(spec)[0]
