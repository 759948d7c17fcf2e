"""A demo, its lessons, and one setting of its knobs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any

import numpy as np

from flashnn.demos import Value
from flashnn.demos.frame import Claim, Frame
from flashnn.demos.knobs import Knobs, read_knobs
from flashnn.system.errors import FlashnnError

NO_CLAIM = "None of this lesson's claims applies to these knobs."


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

    def changed(self, changes: Mapping[str, Value]) -> Setup:
        return replace(self, knobs=read_knobs(type(self.knobs), {**dict(self.knobs), **changes}))

    def _computed[T](self, compute: Callable[..., T], *arguments: object) -> T:
        try:
            with np.errstate(all="ignore"):  # overflow and NaN are results here
                return compute(*arguments)
        except FlashnnError:
            raise
        except Exception as error:  # a demo from another package can fail in any way
            message = f"The demo {self.name} stopped on {error!r}. Try other knobs."
            raise FlashnnError(message) from error

    def start(self) -> Frame | Iterator[Frame]:
        result = self._computed(self.demo.run, self.knobs)
        if isinstance(result, Frame):
            return result
        first = self._computed(next, result)
        return chain([first], iter(lambda: self._computed(next, result, None), None))

    def frames(self) -> Iterator[Frame]:
        result = self.start()
        return iter([result]) if isinstance(result, Frame) else result

    def final_frame(self) -> Frame:
        *_, last = self.frames()
        return last

    def claims(self, frame: Frame) -> list[Claim]:
        """The lesson's claims. A frame leaves out those that do not apply, or not yet."""
        return [frame.claims[key] for key in self.lesson.claims if key in frame.claims]
