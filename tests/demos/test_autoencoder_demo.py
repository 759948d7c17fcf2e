import numpy as np
import pytest

from flashnn.demos.autoencoders.autoencoder import DIGITS
from flashnn.demos.presets import failed_claims, parse


@pytest.mark.parametrize("width", [2, 5, 7])
def test_training_reaches_the_error_of_principal_components(width):
    singular = np.linalg.svd(DIGITS - DIGITS.mean(axis=0), compute_uv=False)
    best = np.sum(singular[width:] ** 2) / DIGITS.size
    error = parse(f"autoencoder width={width}").final_frame().values["error"]
    assert best <= error + 1e-12 < 1.1 * best


@pytest.mark.parametrize(
    "knobs",
    [
        "width=2",
        "lesson=narrow width=8",
        "lesson=wide width=9",
        "lesson=denoise width=35 target=input",
        "lesson=anomaly width=35 noise=0.6",
    ],
)
def test_a_knob_breaks_the_claim(knobs):
    assert failed_claims(parse(f"autoencoder {knobs}"))
