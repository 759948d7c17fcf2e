import numpy as np
import pytest

from flashnn.demos.cnn._small_cnn import SmallCNN, examples
from flashnn.demos.cnn.channels import layer
from flashnn.demos.cnn.conv_matrix import as_matrix
from flashnn.demos.nn.network import finite_differences
from flashnn.demos.presets import check_preset, failed_claims, parse


def values(spec):
    return parse(spec).final_frame().values


@pytest.mark.parametrize(
    ("spec", "key", "expected"),
    [
        ("pooling", "pooled", [[7, 8], [6, 9]]),
        ("pooling mode=average", "pooled", [[4, 2], [3, 4]]),
        ("pooling window=3", "pooled", [[9]]),
        ("weight-sharing size=10 bias=off", "dense", 6400),
        ("weight-sharing channels=3 filters=16", "conv", 448),
        ("stride-padding size=28 kernel=5", "output", 24),
        ("stride-padding size=8 stride=2 padding=1", "output", 4),
        ("stride-padding size=2 kernel=5 layers=3", "output", 0),
        ("stride-padding layers=2", "receptive_field", 5),
        ("stride-padding size=32 layers=3 stride=2", "receptive_field", 15),
        ("equivariance lesson=series by=-2", "delay", -2),
        ("channels filters=8", "shape", (8, 9, 9)),
    ],
)
def test_values_worked_by_hand(spec, key, expected):
    np.testing.assert_allclose(values(spec)[key], expected)


@pytest.mark.parametrize(
    "spec",
    [
        "pooling window=1",
        "pooling lesson=max mode=average",
        "pooling lesson=small-shift shift=2",
        "pooling lesson=large-shift shift=1",
        "equivariance move=rotate",
        "equivariance move=mirror",
        "equivariance by=6",
        "equivariance lesson=rotate kernel=blur",
        "weight-sharing lesson=small size=7",
        "weight-sharing lesson=memory size=7 kernel=7",
        "conv-matrix shared=off",
        "conv-matrix lesson=sharing kernel=8",
        "conv-matrix lesson=linear between=relu",
        "stride-padding lesson=padding padding=0",
        "stride-padding lesson=stride stride=1",
        "stride-padding lesson=field layers=1",
        "channels lesson=one-by-one kernel=3",
        "convnet lesson=kernels rate=0.0001",
        "convnet lesson=grid scramble=off",
        "pretraining pretrain=0",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert failed_claims(parse(spec))


@pytest.mark.parametrize("grid", ["1,2/3,4", "1,2,3,4/5", "cat", "/".join(["1,2,3,nan"] * 4)])
def test_a_bad_map_is_refused_with_an_example(grid):
    (message,) = check_preset(f"pooling map={grid}")
    assert "1,7,0,8/" in message


def test_the_matrix_is_numpys_correlation():
    x, kernel = np.arange(8.0) ** 2, np.array([1.0, -2, 4])
    matrix = as_matrix(np.tile(kernel, (6, 1)), 8)
    np.testing.assert_allclose(matrix @ x, np.correlate(x, kernel))


def test_a_one_by_one_convolution_is_a_dense_layer_at_each_pixel():
    rng = np.random.default_rng(0)
    image, weights = rng.normal(size=(3, 5, 5)), rng.normal(size=(2, 3))
    expected = np.einsum("fc,cij->fij", weights, image)
    np.testing.assert_allclose(layer(image, weights[:, :, None, None]), expected)


def test_cnn_gradients_match_finite_differences():
    rng = np.random.default_rng(0)
    net, batch = SmallCNN(3, rng), examples(range(10), 4, rng)
    _, gradients = net.loss_and_gradients(*batch)
    for parameter, gradient in zip(net.parameters, gradients, strict=True):
        measured = finite_differences(lambda: net.loss_and_gradients(*batch)[0], parameter)
        np.testing.assert_allclose(gradient, measured, atol=1e-7)
