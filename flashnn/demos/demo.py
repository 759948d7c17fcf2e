"""A demo, its lessons, and one setting of its knobs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from flashnn.demos.frame import Claim, Frame
from flashnn.demos.knobs import Knobs, Value, read_knobs


@dataclass(frozen=True)
class Lesson:
    """One point that a demo can make: the claims to show, and knobs with which they hold."""

    look: str  # what to look at, unless the card says it
    claims: Sequence[str]  # keys of Frame.claims
    knobs: Mapping[str, Value] = field(default_factory=dict)
    start: int = 0  # the frame at which a stepped demo opens


@dataclass(frozen=True, kw_only=True)
class Demo:
    title: str
    summary: str
    knobs: type[Knobs]
    run: Callable[[Any], Frame | Iterator[Frame]]
    lessons: Mapping[str, Lesson]  # the first is the default
    code: Sequence[Callable[..., Any]]  # the functions or classes that "show the code" prints
    keywords: str = ""  # more words by which a card finds this demo
    # A stepped demo waits for a key and keeps its place when a knob moves. Others play at once.
    stepped: bool = False
    pace: float = 15  # frames a second while playing
    # For knobs that depend on the preset: its values → the model, and the values that remain.
    configure: Callable[[dict[str, Value]], tuple[type[Knobs], dict[str, Value]]] | None = None


@dataclass(frozen=True)
class Setup:
    """A demo ready to run."""

    name: str
    demo: Demo
    lesson_name: str
    knobs: Knobs

    @property
    def lesson(self) -> Lesson:
        return self.demo.lessons[self.lesson_name]

    def changed(self, changes: Mapping[str, Value]) -> "Setup":
        return replace(self, knobs=read_knobs(type(self.knobs), {**dict(self.knobs), **changes}))

    def start(self) -> Frame | Iterator[Frame]:
        """Overflow and NaN are results here, so NumPy is told not to warn of them."""
        with np.errstate(all="ignore"):
            result = self.demo.run(self.knobs)
        if isinstance(result, Frame):
            return result
        return iter(np.errstate(all="ignore")(lambda: next(result, None)), None)

    def frames(self) -> Iterator[Frame]:
        result = self.start()
        return iter([result]) if isinstance(result, Frame) else result

    def final_frame(self) -> Frame:
        *_, last = self.frames()
        return last

    def claims(self, frame: Frame) -> list[Claim]:
        """The lesson's claims. Frames before the last may leave some out."""
        return [frame.claims[key] for key in self.lesson.claims if key in frame.claims]
