"""Live NumPy demos: knobs in, frames out."""

Value = bool | int | float | str  # of a knob; here, so that drawing a chart needs no pydantic
