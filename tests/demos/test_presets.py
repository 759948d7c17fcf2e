import math
import re
import sys
from pathlib import Path

import numpy as np
import pytest

from flashnn.demos import registry
from flashnn.demos.frame import number
from flashnn.demos.knobs import knobs_of
from flashnn.demos.playback import Playback
from flashnn.demos.presets import check_preset, describe, parse, suggest
from flashnn.demos.report import as_json

MANUAL = (Path(__file__).parents[2] / "docs" / "demos.md").read_text("utf-8")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("slop", "Did you mean 'slope'"),
        ("conv-filter strid=2", "Did you mean 'stride'"),
        ("slope lesson=flater", "Did you mean 'flatter'"),
        ("slope x=9", "x must be a number from -5 to 5, not '9'"),
        ("slope x=nan", "from -5 to 5"),
        ("conv-filter stride=1.5", "a whole number from 1 to 3"),
        ("backprop activation=sine", "one of tanh, sigmoid, relu"),
        ("conv-filter kernel=1,2,3", "nine numbers"),
        ("slope x", "KNOB=VALUE"),
        ("slope x='1", "no closing quotation"),
        ("", "No demo is named"),
        ("slope " + "x=1 " * 600, "2,000 characters"),
        ("slope x=3", "does not hold: tanh is steeper"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_preset_is_explained(spec, message):
    [problem] = check_preset(spec)
    assert message in problem


def test_tanh_is_steeper_up_to_where_the_slopes_cross():
    crossing = math.acosh(1 + math.sqrt(3))  # solves sech²x = sech²(x/2) / 4
    assert round(crossing, 2) == 1.66
    for x, steeper in [(crossing - 1e-6, True), (crossing + 1e-6, False), (-3, False)]:
        assert (check_preset(f"slope x={x}") == []) is steeper
        assert (check_preset(f"slope lesson=flatter x={x}") == []) is not steeper


def test_backprop_agrees_with_a_step_done_by_hand():
    values = as_json(parse("backprop init=equal x1=1 x2=2 target=1 rate=0.5"))["values"]
    h = math.tanh(0.3 + 0.6 + 0.3)
    delta = 0.6 * h + 0.3 - 1
    hidden = delta * 0.3 * (1 - h * h)
    gradient = [hidden, 2 * hidden, hidden, 2 * hidden, hidden, hidden, delta * h, delta * h, delta]
    assert values["gradient"] == pytest.approx(gradient)
    assert values["new_weights"] == pytest.approx(0.3 - 0.5 * np.array(gradient))


def test_the_text_of_a_stepped_demo_has_every_step_and_the_verdicts():
    text = describe("backprop rate=10")
    assert text.index("Forward: hidden neuron 1") < text.index("the chain rule")
    assert "Does not hold: The step lowers the loss" in text


def test_keys_move_a_knob_along_its_stops():
    knobs = knobs_of(type(parse("backprop").knobs))
    assert [knobs["rate"].turned(0.1, by) for by in (-1, 1, 6, 99)] == [0.07, 0.15, 1, 10]
    assert [knobs["x1"].turned(x, 1) for x in (0.2, 0.25, 2)] == [0.3, 0.3, 2]
    assert knobs["activation"].turned("relu", 1) == "tanh"


def test_numbers_are_short():
    values = [-0.0, 0.25, 1234.5, 1e-7, 2.5e20, math.inf, math.nan]
    assert list(map(number, values)) == ["0", "0.25", "1230", "1e-7", "2.5e20", "∞", "NaN"]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Why does the sigmoid saturate?", "slope"),
        ("What does a kernel compute on each patch of an image?", "conv-filter"),
        ("How does the chain rule give the gradients in the backward pass?", "backprop"),
    ],
)
def test_a_cards_words_find_its_demo(text, name):
    assert name in suggest(text, 3)


def test_unrelated_words_find_nothing():
    assert suggest("Wombats of Tasmania") == []


def test_the_manuals_presets_hold():
    specs = re.findall(r"<!-- demo: (.*) -->", MANUAL)
    assert specs
    assert [problem for spec in specs for problem in check_preset(spec)] == []


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The manual's demo as a package, beside one that is broken."""
    [source] = re.findall(r"```python\n(.*?)```", MANUAL, re.S)
    (tmp_path / "bowl_demo.py").write_text(source, "utf-8")
    (tmp_path / "bowl-1.dist-info").mkdir()
    (tmp_path / "bowl-1.dist-info" / "METADATA").write_text("Name: bowl\nVersion: 1\n")
    (tmp_path / "bowl-1.dist-info" / "entry_points.txt").write_text(
        "[flashnn.demos]\nbowl = bowl_demo:DEMO\nbroken = absent:DEMO\nslope = bowl_demo:DEMO\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    registry.listings.cache_clear()
    yield
    registry.listings.cache_clear()
    sys.modules.pop("bowl_demo", None)


def test_a_package_adds_a_demo(installed):
    assert check_preset("bowl") == check_preset("bowl lesson=diverge") == []
    assert "does not hold" in check_preset("bowl rate=2")[0]
    demos, [problem] = registry.load_all()
    assert "'broken'" in problem
    assert demos["slope"] is not demos["bowl"]


def test_a_run_is_computed_as_it_is_watched_and_judged_at_its_end(installed):
    playback = Playback(parse("bowl"))
    assert len(playback.frames) == 1
    while not playback.is_judged:
        playback.forward()
    assert playback.frame.status == "step 30 of 30"
    playback.back()
    assert playback.frame.panels[0].series[0].y.size == 30
    assert not playback.is_judged


def claim_texts(spec):
    return [claim["text"] for claim in as_json(parse(spec))["claims"]]


def test_claims_are_only_about_curves_that_are_drawn():
    [claim] = claim_texts("slope lesson=derivative curves=tanh")
    assert claim.startswith("1 − tanh²")
    assert "sigmoid" not in claim_texts("slope lesson=relu curves=relu")[0]
    assert claim_texts("slope lesson=steeper curves=relu") == []
    [problem] = check_preset("slope lesson=steeper curves=relu")
    assert "applies to these knobs" in problem
    assert describe("slope lesson=steeper curves=relu").endswith(problem)


def test_runs_that_start_in_the_deep_valley_have_not_escaped():
    assert claim_texts("minibatch start=1.3")[0].endswith(": 0 of 20")


def test_a_pooling_claim_is_about_the_marked_window():
    setup = parse("pooling lesson=average")
    [claim] = setup.claims(list(setup.frames())[setup.lesson.start])
    assert claim.text.endswith("8 in, 2 out")


@pytest.mark.parametrize("name", ["autoencoder", "conv-matrix", "gates", "stride-padding"])
def test_a_blank_is_not_described_as_nan(name):
    assert "NaN" not in describe(name)
