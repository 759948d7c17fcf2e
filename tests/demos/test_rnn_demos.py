import numpy as np
import pytest

from flashnn.demos.nn.network import finite_differences
from flashnn.demos.presets import failed_claims, parse
from flashnn.demos.rnn.gates import gru_step, lstm_step
from flashnn.demos.rnn.hidden_state import states
from flashnn.demos.rnn.hopfield import energy, store
from flashnn.demos.rnn.unrolled import through_time


def test_a_linear_loop_echoes_a_pulse_geometrically():
    np.testing.assert_allclose(states(np.array([1.0, 0, 0]), 0.5, "linear"), [1, 0.5, 0.25])


@pytest.mark.parametrize("activation", ["tanh", "linear"])
def test_gradients_through_time_match_finite_differences(activation):
    x, w = np.random.default_rng(0).normal(size=7), np.array([0.9])
    by_input, shares = through_time(x, w[0], activation)

    def last():
        return states(x, w[0], activation)[-1]

    np.testing.assert_allclose(by_input, finite_differences(last, x), atol=1e-8)
    np.testing.assert_allclose(shares.sum(), finite_differences(last, w), atol=1e-8)


def test_gated_steps_worked_by_hand():
    assert lstm_step(2, 0.8, f=0.5, i=0.25, o=0.5) == pytest.approx((1.2, 0.4168), abs=1e-4)
    assert gru_step(1, 0.5, z=0.25, r=0.5) == pytest.approx((0.9404, 0.7616), abs=1e-4)


def test_one_stored_pattern_has_the_lowest_energy():
    pattern = np.array([1.0, -1, -1, 1])
    weights = store(pattern[None])
    others = [energy(weights, 2.0 * np.array(bits) - 1) for bits in np.ndindex(2, 2, 2, 2)]
    assert energy(weights, pattern) == min(others) == -1.5


@pytest.mark.parametrize(
    "spec",
    [
        "hidden-state w=0",
        "hidden-state lesson=order w=0",
        "hidden-state lesson=dynamics w=0.7",
        "hidden-state lesson=iir w=0",
        "unrolled lesson=vanishing w=1 activation=linear",
        "unrolled lesson=exploding w=1",
        "gates forget=0.5",
        "gates lesson=forget forget=1",
        "gates lesson=write input=0",
        "gates lesson=hide output=0.5",
        "gates lesson=update update=0",
        "gates lesson=reset reset=0.5",
        "hopfield damage=0.8",
        "hopfield stored=60",
        "hopfield lesson=boltzmann temperature=0",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert failed_claims(parse(spec))


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_claims_speak_only_of_the_cell_on_screen(cell):
    texts = [claim.text for claim in parse(f"gates cell={cell}").final_frame().claims.values()]
    assert texts
    assert not any({"lstm": "GRU", "gru": "LSTM"}[cell] in text for text in texts)
