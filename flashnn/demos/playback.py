"""A run that is being watched. Frames are computed one at a time, when they are asked for."""

from collections.abc import Iterator
from contextlib import contextmanager

from flashnn.demos.demo import Setup
from flashnn.demos.frame import Frame
from flashnn.errors import FlashnnError


class Playback:
    def __init__(self, setup: Setup, position: int = 0) -> None:
        self.setup = setup
        self._source: Iterator[Frame] | None = None
        with self._explained():
            result = setup.start()
            if isinstance(result, Frame):
                self.frames = [result]
            elif setup.demo.stepped:
                self.frames = list(result)
            else:
                self.frames, self._source = [next(result)], result
        self.position = min(position, len(self.frames) - 1)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except FlashnnError:
            self._source = None
            raise
        except Exception as error:  # a demo from another package must not end the session
            self._source = None
            raise FlashnnError(
                f"The demo {self.setup.name} stopped on {error!r}. Try other knobs."
            ) from error

    @property
    def frame(self) -> Frame:
        return self.frames[self.position]

    @property
    def is_still(self) -> bool:
        return self._source is None and len(self.frames) == 1

    @property
    def at_end(self) -> bool:
        return self._source is None and self.position == len(self.frames) - 1

    @property
    def is_judged(self) -> bool:
        """Whether the frame's claims are verdicts. In the middle of training they are not."""
        return self.setup.demo.stepped or self.at_end

    def forward(self) -> None:
        if self._source is not None and self.position == len(self.frames) - 1:
            with self._explained():
                frame = next(self._source, None)
            if frame is None:
                self._source = None
            else:
                self.frames.append(frame)
        self.position = min(self.position + 1, len(self.frames) - 1)

    def back(self) -> None:
        self.position = max(self.position - 1, 0)
