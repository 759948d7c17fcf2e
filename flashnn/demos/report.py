"""A demo's result without a screen: as plain text, and as JSON values."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from pydantic_core import to_jsonable_python

from flashnn.demos.demo import NO_CLAIM, Setup
from flashnn.demos.frame import Bars, Heatmap, Line, Panel, Plot, Rule, Table, Worked, number
from flashnn.demos.knobs import knobs_of, show

MAX_SPOKEN_CELLS = 64
MAX_SPOKEN_STEPS = 20


def _plot_lines(plot: Plot) -> list[str]:
    lines = [f"A plot of {plot.y_label} against {plot.x_label}."]
    for series in plot.series:
        if isinstance(series, Rule) or not series.label or not series.x.size:
            continue
        start = int(np.isnan(series.y).argmin())  # a curve may begin with a gap
        first, last = (f"({number(series.x[i])}, {number(series.y[i])})" for i in (start, -1))
        if series.x.size == 1:
            lines.append(f"{series.label}: at {first}")
        elif isinstance(series, Line):
            lines.append(f"{series.label}: from {first} to {last}")
        else:
            lines.append(f"{series.label}: {series.x.size} points")
    return lines


def _heatmap_lines(heatmap: Heatmap) -> list[str]:
    values = heatmap.values
    if np.isnan(values).all():
        return ["NaN"]
    if values.size <= MAX_SPOKEN_CELLS:
        labels = [f"{label}: " for label in heatmap.row_labels] or [""] * len(values)
        rows = [" ".join("·" if np.isnan(v) else number(v) for v in row) for row in values]
        columns = ["Columns: " + " ".join(heatmap.column_labels)] if heatmap.column_labels else []
        return columns + [label + row for label, row in zip(labels, rows, strict=True)]
    low, high = np.fmin.reduce(values, axis=None), np.fmax.reduce(values, axis=None)
    return [f"{len(values)} by {values.shape[1]} values from {number(low)} to {number(high)}."]


def _panel_lines(panel: Panel) -> list[str]:
    match panel:
        case Plot():
            return _plot_lines(panel)
        case Heatmap():
            return _heatmap_lines(panel)
        case Bars():
            texts = panel.texts or [number(value) for value in panel.values]
            return [f"{label}: {text}" for label, text in zip(panel.labels, texts, strict=True)]
        case Worked():
            return [line for line in panel.lines if line]
        case Table():
            return panel.lines()
    return [f"A network with layers of {', '.join(str(len(n)) for n in panel.layers)} nodes."]


def as_text(setup: Setup) -> str:
    """The last frame. A short stepped demo has the arithmetic of its earlier steps too."""
    *earlier, last = setup.frames()
    panels = last.panels
    if setup.demo.stepped and len(earlier) < MAX_SPOKEN_STEPS:
        steps = [p for frame in earlier for p in frame.panels if isinstance(p, Worked)]
        panels = [*steps, *panels]
    knobs = ", ".join(f"{name}={show(value)}" for name, value in setup.knobs)
    blocks = [f"{setup.demo.title}\n{setup.demo.summary}\nKnobs: {knobs}"]
    blocks += dict.fromkeys("\n  ".join([p.title, *_panel_lines(p)]) for p in panels)
    verdicts = (
        f"{'Holds' if claim.holds else 'Does not hold'}: {claim.text}"
        for claim in setup.claims(last)
    )
    return "\n\n".join([*blocks, "\n".join(verdicts) or NO_CLAIM])


def _plain(values: Mapping[str, Any]) -> Any:
    """Arrays become lists. JSON has no NaN or infinity, so they become null."""
    return to_jsonable_python(values, inf_nan_mode="null", fallback=lambda array: array.tolist())


def as_json(setup: Setup) -> dict[str, Any]:
    frame = setup.final_frame()
    return {
        "name": setup.name,
        "lesson": setup.lesson_name,
        "knobs": dict(setup.knobs),
        "values": _plain(frame.values),
        "claims": [{"text": c.text, "holds": bool(c.holds)} for c in setup.claims(frame)],
    }


def as_entry(setup: Setup) -> dict[str, Any]:
    """What a list of demos says about one."""
    knobs = {
        name: {"default": getattr(setup.knobs, name), "about": knob.about, "allowed": knob.allowed}
        for name, knob in knobs_of(type(setup.knobs)).items()
    }
    return {
        "name": setup.name,
        "title": setup.demo.title,
        "summary": setup.demo.summary,
        "knobs": knobs,
        "lessons": {name: lesson.look for name, lesson in setup.demo.lessons.items()},
    }
