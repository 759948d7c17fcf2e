"""A demo's inputs: a pydantic model whose fields also say how to turn them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, get_args

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from flashnn.demos import Value
from flashnn.system.errors import UsageError, did_you_mean

LOG_STOPS = (1, 1.5, 2, 3, 5, 7)  # in each decade
MAX_TEXT = 300


class Knobs(BaseModel):
    """Subclass it, with a `slider`, `choice`, `text` or `seed` for each field."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def slider(
    default: float, low: float, high: float, about: str, *, step: float = 1, log: bool = False
) -> Any:
    """For an `int` or `float` field. Keys move it by `step`, or along 1, 1.5, 2, 3, 5, 7, 10."""
    turning: dict[str, Any] = {"low": low, "high": high, "step": step, "log": log}
    return Field(default, ge=low, le=high, description=about, json_schema_extra=turning)


def choice(default: Value, about: str) -> Any:
    """For a `bool` field, or a `Literal` of words or whole numbers."""
    return Field(default, description=about)


def text(default: str, about: str, examples: Sequence[str]) -> Any:
    """For a `str` field that a validator checks. Keys go through the examples."""
    return Field(default, description=about, examples=list(examples), max_length=MAX_TEXT)


def seed() -> Any:
    """For the field `seed: int`, the source of all of a demo's randomness."""
    return slider(0, 0, 9999, "Chooses the random numbers")


def show(value: Value) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return f"{value:g}" if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Knob:
    """One field, as the screen and the command line see it."""

    name: str
    kind: Literal["int", "float", "choice", "text"]
    about: str
    stops: tuple[Any, ...]  # the values that keys and the mouse reach, in order

    @property
    def is_slider(self) -> bool:
        return self.kind in ("int", "float")

    @property
    def allowed(self) -> str:
        if self.is_slider:
            noun = "a whole number" if self.kind == "int" else "a number"
            return f"{noun} from {show(self.stops[0])} to {show(self.stops[-1])}"
        listed = ", ".join(map(show, self.stops))
        return f"one of {listed}" if self.kind == "choice" else f"text such as {listed}"

    def turned(self, value: Any, by: int) -> Any:
        """The value `by` stops further on. Sliders halt at their ends and choices go round."""
        if not self.is_slider:
            index = self.stops.index(value) + by if value in self.stops else 0
            return self.stops[index % len(self.stops)]
        if by > 0:
            ahead = [stop for stop in self.stops if stop > value]
        else:
            ahead = [stop for stop in reversed(self.stops) if stop < value]
        return ahead[: abs(by)][-1] if ahead else value


def _stops(low: float, high: float, step: float, log: bool) -> list[float]:
    if log:
        decades = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
        inner = [stop * 10.0**decade for decade in decades for stop in LOG_STOPS]
    else:
        inner = [n * step for n in range(math.ceil(low / step), math.floor(high / step) + 1)]
    tidy = (float(f"{stop:.12g}") for stop in inner)
    return [low, *(stop for stop in tidy if low < stop < high), high]


@cache
def knobs_of(model: type[Knobs]) -> Mapping[str, Knob]:
    found = {}
    for name, field in model.model_fields.items():
        about, turning = field.description or "", field.json_schema_extra
        if isinstance(turning, dict):
            cast = int if field.annotation is int else float
            limits: dict[str, Any] = turning
            stops = tuple(sorted({cast(stop) for stop in _stops(**limits)}))
            found[name] = Knob(name, "int" if cast is int else "float", about, stops)
        elif field.examples:
            found[name] = Knob(name, "text", about, tuple(field.examples))
        else:
            found[name] = Knob(name, "choice", about, get_args(field.annotation) or (False, True))
    return found


def read_knobs[K: Knobs](model: type[K], given: Mapping[str, Value]) -> K:
    """Typed or preset values as a model. A refusal names the knob and what it allows."""
    knobs = knobs_of(model)
    values: dict[str, Value] = {}
    for key, value in given.items():
        name = key.replace("-", "_")
        if name not in knobs:
            hint = did_you_mean(name, [*knobs, "lesson"])
            raise UsageError(f"There is no knob {key!r}.{hint} The knobs are {', '.join(knobs)}.")
        options = knobs[name].stops if knobs[name].kind == "choice" else ()
        values[name] = {show(o).casefold(): o for o in options}.get(show(value).casefold(), value)
    try:
        return model.model_validate(values)
    except ValidationError as error:
        problem = error.errors()[0]
        reason = problem["msg"].removeprefix("Value error, ")
        if not problem["loc"]:
            raise UsageError(reason) from None
        knob = knobs[str(problem["loc"][0])]
        if knob.kind == "text":
            raise UsageError(f"{knob.name}: {reason.rstrip('.')}.") from None
        typed = show(problem["input"])[:40]
        raise UsageError(f"{knob.name} must be {knob.allowed}, not {typed!r}.") from None
