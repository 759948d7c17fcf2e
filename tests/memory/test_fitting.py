import numpy as np
import pytest

from benchmarks.learners import Log, simulate, true_parameters
from flashnn.memory import histories
from flashnn.memory.dual import Dual
from flashnn.memory.fitting import Loss, fit
from flashnn.memory.histories import batches
from flashnn.memory.parameters import DEFAULT_PARAMETERS, LOWER_BOUNDS, UPPER_BOUNDS

pytestmark = pytest.mark.filterwarnings("error")


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_matches_finite_differences(seed):
    log = simulate(true_parameters(seed), 1500, seed, days=90)
    laid_out, weights = batches(*log), np.random.default_rng(seed).random(1500)
    w = true_parameters(seed + 10, spread=0.15)  # clear of the bounds, where the loss has corners
    gradient, _ = Loss.of(w, laid_out, weights).derivatives()
    differences = [
        (Loss.of(w + h, laid_out, weights).total - Loss.of(w - h, laid_out, weights).total) / 2e-7
        for h in 1e-7 * np.eye(21)
    ]
    assert np.count_nonzero(gradient) >= 20
    assert gradient == pytest.approx(differences, rel=1e-4, abs=1e-5)


def test_an_operation_with_no_known_derivative_is_refused():
    with pytest.raises(TypeError):
        np.sin(Dual.variable("x", 1.0))


@pytest.mark.parametrize("batch_answers", [5, 300, 16_000])
def test_the_loss_is_that_of_a_plain_walk_however_the_log_is_batched(monkeypatch, batch_answers):
    monkeypatch.setattr(histories, "BATCH_ANSWERS", batch_answers)
    w = true_parameters(1)
    log = simulate(w, 1500, seed=1, days=90)
    reviews = np.count_nonzero(log.walk(w)[0])
    total = Loss.of(w, batches(*log), np.ones(1500)).total
    assert total / reviews == pytest.approx(log.log_loss(w))


@pytest.mark.parametrize("seed", [1, 2])
def test_a_long_log_closes_most_of_the_gap_to_the_true_parameters(seed):
    truth = true_parameters(seed, spread=0.5)
    fitted = fit(*simulate(truth, 20_000, seed))
    unseen = simulate(truth, 20_000, seed + 100)
    best = unseen.log_loss(truth)
    assert unseen.log_loss(fitted) - best < (unseen.log_loss(DEFAULT_PARAMETERS) - best) / 2


def test_the_start_of_the_search_hardly_matters():
    log = simulate(true_parameters(3), 3000, seed=3, days=120)
    near, far = fit(*log), fit(*log, start=true_parameters(4, spread=1.0))
    assert log.log_loss(far) == pytest.approx(log.log_loss(near), abs=2e-3)


@pytest.mark.parametrize("rating", [1, 2, 3, 4])
@pytest.mark.parametrize("gap", [1, 3000])
def test_one_rating_throughout_gives_ordered_parameters_within_bounds(rating, gap):
    log = Log(np.arange(2000) % 400, np.arange(2000) // 400 * gap, np.full(2000, rating))
    w = np.array(fit(*log))
    assert np.all((w >= LOWER_BOUNDS) & (w <= UPPER_BOUNDS))
    assert np.all(np.diff(w[:4]) >= 0)
    assert log.log_loss(w) < log.log_loss(DEFAULT_PARAMETERS)


def test_with_no_reviews_the_fit_is_the_defaults():
    nothing = np.array([], int)
    assert fit(nothing, nothing, nothing, start=true_parameters(0)) == DEFAULT_PARAMETERS
