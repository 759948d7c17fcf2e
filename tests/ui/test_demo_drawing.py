"""Panels drawn on a canvas, without a running app."""

from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from flashnn.demos import registry
from flashnn.demos.frame import (
    Bars,
    Diagram,
    Frame,
    Heatmap,
    Line,
    Plot,
    Points,
    Rule,
    Shade,
    Table,
    Worked,
)
from flashnn.demos.playback import Playback
from flashnn.demos.presets import set_up
from flashnn.ui.themes import DARK
from flashnn.ui.widgets.demo.layout import Layout
from flashnn.ui.widgets.demo.palette import Palette
from flashnn.ui.widgets.demo.stage import draw_frame


def palette(no_color=False):
    variables = DARK.to_color_system().generate()
    return Palette(
        SimpleNamespace(theme_variables=variables, no_color=no_color, current_theme=DARK)
    )


COLORED = palette()


def drawn(frame, width=60, height=16, colors=COLORED):
    """The lines of all of a frame's views."""
    lines, view, views = [], 0, 1
    while view < views:
        with np.errstate(all="ignore"):
            canvas, views = draw_frame(frame, Layout(), colors, width, height, view)
        lines += [strip.text for strip in canvas.strips()]
        view += 1
    assert {cell_len(line) for line in lines} == {width}
    return lines


def alone(panel):
    return Frame([[panel]], {})


@pytest.mark.parametrize("name", registry.listings())
def test_every_lesson_opens_small_and_large(name):
    for lesson in registry.load(name).lessons:
        setup = set_up(name, [f"lesson={lesson}"])
        frame = Playback(setup, setup.lesson.start).frame
        for size in [(78, 15), (118, 30)]:
            text = "\n".join(drawn(frame, *size))
            assert [p.title for p in frame.panels if p.title[:8] not in text] == []


@pytest.mark.parametrize(("log", "ends", "at"), [(False, (0, 4), 2), (True, (1e-4, 100), 0.01)])
def test_a_point_stands_level_with_its_tick(log, ends, at):
    point = Points("", 2, at, marker="X")
    plot = Plot("t", [point], "x", "y", x_range=(0, 10), y_range=ends, log_y=log)
    lines = drawn(alone(plot))
    [line] = [line for line in lines if "X" in line]
    assert float(line.split("┤")[0]) == at
    assert lines[-1][line.index("X")] == "2"


def test_powers_of_ten_share_one_notation():
    plot = Plot("t", [], "x", "y", y_range=(1e-6, 1), log_y=True)
    labels = [line.split("┤")[0].strip() for line in drawn(alone(plot), 60, 11) if "┤" in line]
    assert labels == ["1", "1e-3", "1e-6"]


def test_a_curve_that_blows_up_says_so():
    curves = [Line("a", range(3), [1, 1e200, np.inf]), Line("b", range(3), [1, 1e200, np.nan])]
    text = "".join(drawn(alone(Plot("t", curves, "x", "y", log_y=True))))
    assert "a → ∞" in text
    assert "b → NaN" in text


def test_a_heat_map_prints_its_numbers_and_brackets_its_window():
    heatmap = Heatmap("t", np.array([[1, -2], [0.5, 4]]), numbers=True, window=(1, 0, 1, 1))
    rows = [line.split() for line in drawn(alone(heatmap), 20, 4)]
    assert rows[1:] == [["1", "−2"], ["[", ".5]", "4"], ["−4", "4"]]


def test_without_colour_negative_cells_have_a_sign():
    heatmap = Heatmap("t", np.array([[1.0, -1.0]]))
    assert drawn(alone(heatmap), 20, 3, palette(no_color=True))[1].rstrip() == "  --"


def test_bars_are_in_proportion():
    lines = drawn(alone(Bars("t", ["a", "b", "c"], [4, 2, 0])), 48)
    assert [line.count("▆") for line in lines[1:4]] == [40, 20, 0]


def test_text_is_never_lost_and_never_acts():
    lines = [f"line {i} m̂ 漢\x1b[2J" for i in range(40)]
    text = "\n".join(drawn(alone(Worked("t", lines))))
    assert all(f"line {i} m̂ 漢" in text for i in range(40))
    assert "\x1b" not in text


@given(
    st.lists(st.floats(), min_size=4, max_size=4),
    st.booleans(),
    st.integers(1, 90),
    st.integers(1, 30),
)
def test_any_numbers_are_drawn_at_any_size(numbers, log, width, height):
    square, limits = np.reshape(numbers, (2, 2)), tuple(numbers[:2])
    series = [Line("l", numbers, numbers[::-1]), Points("p", *numbers[2:]), Rule("r", *limits)]
    panels = [
        Plot("t", series, "x", "y", log_x=log, log_y=log),
        Plot("t", series, "x", "y", x_range=limits, y_range=limits, shade=Shade("s", square)),
        Plot("t", [Line("empty", [], [])], "x", "y", log_y=log),
        Heatmap("t", square, numbers=log, window=(0, 0, 1, 2), row_labels="ab", column_labels="ab"),
        Heatmap("t", np.tile(square, (20, 20)), limits=limits, window=(3, 3, 5, 5)),
        Bars("t", "abcd", numbers, log=log),
        Diagram("t", [["a", "b"], ["●", "●"]], weights=[square]),
    ]
    assert len(drawn(Frame([panels], {}), width, max(height, 6 * (width < 30)))) >= height


def test_wide_letters_in_a_label_keep_the_bars_in_line():
    lines = drawn(Frame([[Bars("t", ["日本語/漢字", "longer than that"], [1, 1])]], {}))
    rows = [line.partition("▆")[0] for line in lines if "▆" in line]
    assert [row.strip() for row in rows] == ["日本語/漢字", "longer than that"]
    assert cell_len(rows[0]) == cell_len(rows[1])


def test_wide_letters_keep_a_tables_columns_in_line():
    lines = Table("t", ("topic", "n"), [("日本語", 1), ("abc", 2)]).lines()
    assert lines == ["topic   n", "日本語  1", "abc     2"]
