"""What every built-in demo promises."""

import inspect
import json

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from flashnn.demos import registry
from flashnn.demos.knobs import knobs_of
from flashnn.demos.presets import failed_claims, set_up
from flashnn.demos.report import as_json, as_text

every_demo = pytest.mark.parametrize("name", registry.listings())


def allowed_values(knob):
    stops = st.sampled_from(knob.stops)
    if not knob.is_slider:
        return stops
    low, high = knob.stops[0], knob.stops[-1]
    between = st.integers(low, high) if knob.kind == "int" else st.floats(low, high)
    return st.sampled_from([low, high]) | between


def assert_runs(setup):
    frames = list(setup.frames())
    assert 1 <= len(frames) <= 300
    assert all(frame.rows and all(frame.rows) for frame in frames)
    assert frames[-1].claims


@every_demo
def test_lessons_hold_whatever_the_seed(name):
    for lesson in registry.load(name).lessons:
        setup = set_up(name, [f"lesson={lesson}"])
        assert len(setup.claims(setup.final_frame())) == len(setup.lesson.claims) > 0
        seeded = "seed" in dict(setup.knobs)
        for variant in [setup.changed({"seed": s}) for s in range(3)] if seeded else [setup]:
            assert failed_claims(variant) == [], f"lesson={lesson} {variant.knobs}"


@every_demo
@pytest.mark.parametrize("end", [0, -1])
def test_all_knobs_at_one_end(name, end):
    setup = set_up(name)
    knobs = knobs_of(type(setup.knobs))
    assert_runs(setup.changed({key: knob.stops[end] for key, knob in knobs.items()}))


@every_demo
@settings(max_examples=8, phases=[Phase.generate])
@given(data=st.data())
def test_any_allowed_values_work(name, data):
    setup = set_up(name)
    knobs = knobs_of(type(setup.knobs))
    values = data.draw(st.fixed_dictionaries({k: allowed_values(v) for k, v in knobs.items()}))
    assert_runs(setup.changed(values))


@every_demo
def test_reports_are_repeatable_and_the_code_can_be_shown(name):
    setup = set_up(name)
    report = as_json(setup)
    assert report["values"]
    assert json.dumps(report, allow_nan=False) == json.dumps(as_json(setup))
    assert report["claims"][0]["text"] in as_text(setup)
    assert setup.demo.code
    assert all(inspect.getsource(part) for part in setup.demo.code)
    assert all(knob.about for knob in knobs_of(type(setup.knobs)).values())
