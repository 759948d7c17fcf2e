import math

import numpy as np
import pytest

from flashnn.demos.presets import failed_claims, parse
from flashnn.demos.transformers._attention import attend, projections
from flashnn.demos.transformers.heads import multi_head
from flashnn.demos.transformers.positions import sinusoids


def values(spec):
    return parse(spec).final_frame().values


def test_one_look_up_worked_by_hand():
    found = values("soft-lookup q1=1 q2=2")
    powers = [math.exp(score / math.sqrt(2)) for score in (1, 4, 0, -5)]
    assert list(found["scores"]) == [1, 4, 0, -5]
    assert found["output"] == pytest.approx(np.dot(powers, [10, 20, 30, 40]) / sum(powers))


def test_unscaled_scores_spread_by_the_root_of_d():
    assert values("attention tokens=12 d=100 scale=off")["spread"] == pytest.approx(10, rel=0.2)


def test_a_causal_map_is_a_lower_triangle_with_rows_that_sum_to_one():
    weights = values("attention mask=causal")["weights"]
    np.testing.assert_array_equal(weights > 0, np.tri(6, dtype=bool))
    np.testing.assert_allclose(weights.sum(axis=1), 1)


def test_a_head_is_attention_with_its_own_columns():
    rng = np.random.default_rng(0)
    x, matrices = rng.normal(size=(3, 8)), projections(8, rng)
    output, _ = multi_head(x, matrices, np.eye(8), 2)
    np.testing.assert_allclose(output[:, 4:], attend(*(x @ w[:, 4:] for w in matrices))[0])


def test_sinusoids_worked_by_hand():
    expected = [math.sin(3), math.cos(3), math.sin(0.03), math.cos(0.03)]
    np.testing.assert_allclose(sinusoids(4, 4, 10000)[3], expected)


@pytest.mark.parametrize(
    "spec",
    [
        "soft-lookup q1=0 q2=0",
        "soft-lookup lesson=equal q1=1",
        "attention mask=causal",
        "attention lesson=scaled scale=off",
        "attention lesson=unscaled scale=on",
        "attention lesson=cost cross=on",
        "attention lesson=mask mask=none",
        "attention lesson=mask mask=zero",
        "heads heads=1",
        "positions encode=off",
        "positions lesson=blind encode=on",
        "positions lesson=waves base=1",
        "transformer-block norm=off",
        "transformer-block lesson=alone attention=on",
    ],
)
def test_a_knob_breaks_the_claim(spec):
    assert failed_claims(parse(spec))
