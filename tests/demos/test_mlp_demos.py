"""The hidden-layers, folding and approximation demos."""

import numpy as np
import pytest

from flashnn.demos.mlp import folding
from flashnn.demos.mlp.approximation import INSIDE, construct
from flashnn.demos.presets import check_preset, parse


@pytest.mark.parametrize("depth", range(1, 7))
def test_pieces_double_with_depth_but_only_add_with_width(depth):
    found = parse(f"folding depth={depth}").final_frame().values
    assert found == {"deep": 2**depth, "shallow": min(2**depth, 2 * depth)}


def test_one_layer_draws_the_same_zigzag_given_enough_neurons():
    target = folding.deep(folding.XS, 4)
    assert folding.shallow(target, 16) == pytest.approx(target)


@pytest.mark.parametrize("activation", ["tanh", "sigmoid", "relu"])
def test_a_constructed_network_also_fits_between_its_samples(activation):
    network = construct(40, activation, np.sin(np.pi * INSIDE))
    x = np.random.default_rng(0).uniform(-1, 1, (500, 1))
    assert network.forward(x) == pytest.approx(np.sin(np.pi * x), abs=0.02)


@pytest.mark.parametrize(
    "spec",
    [
        "hidden-layers depth=0",
        "hidden-layers activation=linear",
        "hidden-layers lesson=collapse activation=tanh",
        "hidden-layers lesson=lines width=1",
        "hidden-layers lesson=easy data=xor",
        "folding depth=1",
        "approximation neurons=1",
        "approximation activation=linear",
        "approximation lesson=many target=wave",
        "approximation lesson=jump target=wave",
        "approximation lesson=training target=wave",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert "does not hold" in check_preset(spec)[0]


@pytest.mark.parametrize("neurons", [7, 30, 50])
def test_no_network_comes_closer_than_half_the_jump(neurons):
    frame = parse(f"approximation lesson=jump neurons={neurons}").final_frame()
    assert frame.values["worst_error"] > 1 - 1e-6
