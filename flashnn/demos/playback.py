"""A run that is being watched. Frames are computed one at a time, when they are asked for."""

from collections.abc import Iterator

from flashnn.demos.demo import Setup
from flashnn.demos.frame import Frame


class Playback:
    def __init__(self, setup: Setup, position: int = 0) -> None:
        self.setup = setup
        self._source: Iterator[Frame] | None = None
        result = setup.start()
        if isinstance(result, Frame):
            self.frames = [result]
        elif setup.demo.stepped:
            self.frames = list(result)
        else:
            self.frames, self._source = [next(result)], result
        self.position = min(position, len(self.frames) - 1)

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
            source, self._source = self._source, None  # a run that raises is over
            if frame := next(source, None):
                self.frames.append(frame)
                self._source = source
        self.position = min(self.position + 1, len(self.frames) - 1)

    def back(self) -> None:
        self.position = max(self.position - 1, 0)
