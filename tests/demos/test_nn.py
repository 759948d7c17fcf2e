import math

import numpy as np
import pytest

from flashnn.demos.nn import data, images, losses
from flashnn.demos.nn.activations import ACTIVATIONS, softmax
from flashnn.demos.nn.network import finite_differences, mlp
from flashnn.demos.nn.optimizers import Adam, GradientDescent, Momentum

LOSSES = [losses.squared_error, losses.binary_cross_entropy, losses.cross_entropy]


def test_finite_differences_find_a_known_gradient_and_restore_the_parameter():
    w = np.array([1.0, -2.0])
    assert finite_differences(lambda: w[0] ** 3 + 5 * w[1], w) == pytest.approx([3, 5])
    assert w.tolist() == [1, -2]


@pytest.mark.parametrize("activation", ACTIVATIONS)
@pytest.mark.parametrize("loss", LOSSES)
def test_gradients_match_finite_differences(activation, loss):
    rng = np.random.default_rng(1)
    network = mlp([3, 6, 5, 2], activation, rng)
    for layer in network.layers:
        layer.bias += 0.1  # off ReLU's corner
    x, target = rng.normal(size=(4, 3)), np.eye(2)[[0, 1, 1, 0]]
    _, gradients = network.loss_and_gradients(x, target, loss)
    for parameter, gradient in zip(network.parameters, gradients, strict=True):
        measured = finite_differences(lambda: loss(network.forward(x), target)[0], parameter)
        assert gradient == pytest.approx(measured, abs=1e-7)


def test_losses_at_known_points():
    assert losses.squared_error(np.array([[3.0], [1.0]]), np.ones((2, 1)))[0] == 1
    assert losses.binary_cross_entropy(np.zeros((1, 1)), np.ones((1, 1)))[0] == math.log(2)
    assert losses.cross_entropy(np.zeros((1, 4)), np.eye(4)[:1])[0] == pytest.approx(math.log(4))
    assert softmax(np.array([1000, 1000 + math.log(3)])) == pytest.approx([0.25, 0.75])


def test_adams_first_step_is_the_step_size_whatever_the_gradient():
    w = np.zeros(2)
    Adam([w], 0.1).step([np.array([1e-3, -1e3])])
    assert w == pytest.approx([-0.1, 0.1], rel=1e-4)


def test_momentum_adds_up_gradients():
    w = np.zeros(1)
    optimizer = Momentum([w], 0.1, beta=0.5)
    for _ in range(3):
        optimizer.step([np.ones(1)])
    assert w == pytest.approx([-0.1 * (1 + 1.5 + 1.75)])


@pytest.mark.parametrize(("kind", "rate"), [(GradientDescent, 1), (Momentum, 0.2), (Adam, 0.05)])
def test_each_optimizer_learns_xor(kind, rate):
    rng = np.random.default_rng(0)
    (x, labels), network = data.xor(80, rng), mlp([2, 8, 1], "tanh", rng)
    optimizer = kind(network.parameters, rate)
    for _ in range(300):
        optimizer.step(network.loss_and_gradients(x, labels, losses.binary_cross_entropy)[1])
    assert np.mean((network.forward(x) > 0) == labels) > 0.97


@pytest.mark.parametrize("stride", [1, 2, 3])
@pytest.mark.parametrize("padding", [0, 1, 2])
def test_convolve_agrees_with_plain_loops(stride, padding):
    rng = np.random.default_rng(0)
    image, kernel = rng.normal(size=(8, 8)), rng.normal(size=(3, 3))

    def pixel(i, j):
        return image[i, j] if 0 <= i < 8 and 0 <= j < 8 else 0

    starts = range(-padding, 8 + padding - 2, stride)
    expected = [
        [sum(pixel(i + a, j + b) * kernel[a, b] for a, b in np.ndindex(3, 3)) for j in starts]
        for i in starts
    ]
    assert images.convolve(image, kernel, stride, padding) == pytest.approx(np.array(expected))
    assert images.output_size(8, 3, stride, padding) == len(starts)


def test_the_digits_differ():
    assert len({images.digit(d, 9).tobytes() for d in range(10)}) == 10
