"""The demos of the backprop, optimizers and batches topics, against independent results."""

import numpy as np
import pytest

from flashnn.demos.backprop.vanishing_gradient import clipped, forward_and_back
from flashnn.demos.batches import _receiver, minibatch
from flashnn.demos.nn.network import finite_differences, mlp
from flashnn.demos.optimizers._race import SURFACES
from flashnn.demos.optimizers.descent import LANDSCAPES
from flashnn.demos.presets import failed_claims, parse


def values(spec):
    return parse(spec).final_frame().values


@pytest.mark.parametrize("name", LANDSCAPES)
def test_landscape_slopes(name):
    loss, slope = LANDSCAPES[name]
    w = np.linspace(-3, 3, 13)
    assert slope(w) == pytest.approx(finite_differences(lambda: loss(w).sum(), w), abs=1e-6)


@pytest.mark.parametrize("name", SURFACES)
def test_surface_gradients(name):
    loss, gradient = SURFACES[name]
    for w in np.random.default_rng(0).normal(0, 2, (5, 2)):
        measured = finite_differences(lambda w=w: loss(w), w)
        assert gradient(w) == pytest.approx(measured, abs=1e-6)


@pytest.mark.parametrize("skip", [False, True])
@pytest.mark.parametrize("activation", ["sigmoid", "tanh", "relu"])
def test_deep_gradients(activation, skip):
    rng = np.random.default_rng(1)
    layers = mlp([4] * 4, activation, rng, output=activation).layers
    x, target = rng.normal(size=(2, 5, 4))
    for layer in layers:
        measured = finite_differences(
            lambda: forward_and_back(layers, x, target, skip), layer.weights
        )
        forward_and_back(layers, x, target, skip)
        assert layer.weight_gradient == pytest.approx(measured, abs=1e-6)


def test_minibatch_gradient():
    x, y = np.random.default_rng(0).normal(size=(2, 9))
    w = np.array([0.7])
    measured = finite_differences(lambda: minibatch.mean_loss(w, x, y).item(), w)
    assert minibatch.example_gradients(w, x, y).mean() == pytest.approx(measured.item())


def test_clipping_only_shortens():
    assert clipped(np.array([3.0, 4.0]), 1) == pytest.approx([0.6, 0.8])
    assert clipped(np.array([0.3, 0.4]), 1) == pytest.approx([0.3, 0.4])


def test_descent_in_the_bowl_is_geometric():
    assert values("descent rate=0.9 start=2")["w"] == pytest.approx(2 * (-0.8) ** np.arange(31))


def test_adam_on_a_constant_slope():
    seen = values("adam surface=ramp")
    assert seen["m"] == pytest.approx([3, 0.03])
    assert seen["v"] == pytest.approx([9, 0.0009])
    assert seen["step"] == pytest.approx([-0.1, -0.1])


@pytest.mark.parametrize(("batch", "updates"), [(1, 240), (20, 12), (70, 4), (240, 1)])
def test_an_epoch_uses_each_example_once(batch, updates):
    seen = values(f"epochs batch={batch}")
    assert seen["updates"] == updates
    assert set(seen["uses"]) == {1}


def test_error_chances_match_a_simulated_channel():
    sent, received = _receiver.transmit(200_000, 0.8, np.random.default_rng(0))
    counted = [np.mean((sent < 0) & (received > 0.3)), np.mean((sent > 0) & (received < 0.3))]
    assert _receiver.error_chances(0.3, 0.8) == pytest.approx(counted, rel=0.05)
    assert _receiver.error_chances(0, _receiver.channel_noise(1e-4)).sum() == pytest.approx(1e-4)


def test_nine_in_ten_batches_hold_no_error():
    share = values("symbol-errors ser=1e-4 batch=1000")["share_without_error"]
    assert share == pytest.approx(np.exp(-0.1), abs=0.02)


@pytest.mark.parametrize(
    "spec",
    [
        "vanishing-gradient depth=2",
        "vanishing-gradient lesson=relu scale=0.5",
        "vanishing-gradient lesson=skip skip=off",
        "vanishing-gradient lesson=clip clip=off",
        "initialisation lesson=xavier activation=relu",
        "symmetry start=random",
        "descent rate=1.1",
        "descent lesson=diverge surface=bowl rate=0.1",
        "descent lesson=local start=-2",
        "momentum beta=0",
        "adam surface=plateau",
        "adam lesson=noisy noise=0",
        "adam lesson=mean beta1=0",
        "minibatch batch=20",
        "minibatch rate=0.03",
        "minibatch lesson=stuck batch=2",
        "minibatch lesson=guide start=0",
        "minibatch lesson=decay decay=off",
        "epochs lesson=full batch=20",
        "symbol-errors batch=100000",
        "symbol-errors lesson=rule batch=10000",
        "symbol-errors lesson=grow ser=0.1",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert failed_claims(parse(spec))


def test_swapping_the_cost_changes_only_its_own_factor():
    quadratic, linear = (values(f"cost-split cost={c} x=2") for c in ("quadratic", "linear"))
    assert quadratic["model_factor"] == linear["model_factor"]
    assert quadratic["cost_factor"] != linear["cost_factor"]
    for seen in (quadratic, linear):
        assert seen["cost_factor"] * seen["model_factor"] == pytest.approx(seen["measured"])
