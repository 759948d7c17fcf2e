import math
import shlex

import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.demos.knobs import knobs_of
from flashnn.demos.presets import check_preset, parse, set_up
from flashnn.demos.report import as_json
from flashnn.system.errors import UsageError


@pytest.mark.parametrize(
    ("spec", "value", "slope"),
    [
        ('y="tanh(a·x)" a=2:0.1..5', 0, 2),
        ('y="-x^2 + 2^3^2" x=3', 503, -6),
        ('y="x² − 1" x=2', 3, 4),
        ("y=-log(x) x=0..2", 0, -1),
        ('y="max(0, b*x)" b=3 x=1', 3, 3),
        ("y=sin(pi*x)/e", 0, math.pi / math.e),
        ("y=7", 7, 0),
    ],
)
def test_values_and_slopes(spec, value, slope):
    [curve] = as_json(parse(f"plot {spec}"))["values"]["curves"]
    assert (curve["value"], curve["slope"]) == pytest.approx((value, slope), abs=1e-6)


@pytest.mark.parametrize("formula", ["relu(x)", "abs(x)", "step(x)", "sign(x)"])
def test_a_corner_or_a_jump_has_no_slope(formula):
    assert as_json(parse(f"plot y={formula} x=0"))["values"]["curves"][0]["slope"] is None


@pytest.mark.parametrize("formula", ["x^2", "1e6+x", "exp(9*x)", "1-tanh(9*x)", "1e6*sin(9*x)"])
def test_a_smooth_curve_has_a_slope_everywhere(formula):
    _, slopes = parse(f"plot y={formula} derivative=on").final_frame().panels
    assert all(map(math.isfinite, slopes.series[1].y))


def test_no_line_crosses_a_pole():
    [plot] = parse("plot y=tan(x) x=-2..2").final_frame().panels
    heights = plot.series[1].y
    assert not any(heights[1:] < heights[:-1])


def test_each_name_gets_a_slider_with_its_range():
    knobs = knobs_of(type(parse('plot y="a*x + b; b" a=0.1..5').knobs))
    assert knobs["a"].allowed == "a number from 0.1 to 5"
    assert knobs["b"].allowed == "a number from -5 to 5"


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("open(x)", "no function 'open'"),
        ("x.real", "not allowed"),
        ("x[0]", "not allowed"),
        ("(lambda: 1)()", "not allowed"),
        ("'a' * 9", "not allowed"),
        ("_x", "not allowed"),
        ("tanh", "not allowed"),
        ("exp(x, out=x)", "not allowed"),
        ("exp(x, x)", "takes one value"),
        ("tahn(x)", "Did you mean"),
        ("2x", "cannot be read"),
        ("~" * 298 + "x", "formula"),
        ("x+" * 200 + "x", "300 characters"),
        ("a+b+c+d+f+g+h", "at most 6"),
        ("y + x", "cannot use the name 'y'"),
        ("copy * x", "cannot use the name 'copy'"),
        ("9^9^9^9", "does not hold"),
    ],
    ids=lambda value: value[:20],
)
def test_what_is_not_a_plain_formula_is_refused(formula, message):
    [problem] = check_preset(f"plot y={shlex.quote(formula)}")
    assert message in problem


@pytest.mark.parametrize("span", ["5..1", "1..1", "9:0..5", "0..inf", "nan", "one", "1..2..3"])
def test_a_bad_range_is_explained(span):
    assert "a=0.1..5" in check_preset(f"plot y=a*x a={span}")[0]


def test_an_edited_formula_keeps_to_the_sliders_that_exist():
    with pytest.raises(UsageError, match="'b' has no slider"):
        parse("plot").changed({"y": "b*x"}).final_frame()


formulas = st.recursive(
    st.sampled_from(["x", "a", "0", "1e308", "1e-320", "-2"]),
    lambda inner: (
        st.builds("({}{}{})".format, inner, st.sampled_from("+-*/^"), inner)
        | st.builds("{}({})".format, st.sampled_from(["log", "exp", "tan", "erf", "step"]), inner)
    ),
    max_leaves=6,
)


@given(formulas)
def test_any_formula_gives_a_frame(formula):
    assert len(set_up("plot", [f"y={formula}", "derivative=on"]).final_frame().panels) == 2
