"""Timing whole processes as a user starts them, in a terminal or without one."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple, Self

import pexpect
import pyte

FLASHNN = [str(Path(sys.executable).with_name("flashnn"))]


class Row(NamedTuple):
    """One line of the report. A target is the highest ratio allowed."""

    work: str
    value: float
    baseline_name: str = ""
    baseline: float | None = None
    target: float | None = None
    unit: str = "s"

    def __str__(self) -> str:
        if not self.baseline:
            return f"| {self.work} | {self._amount(self.value)} | | | |"
        ratio = self.value / self.baseline
        verdict = (
            self.target and f"≤ {self.target:g}× {'met' if ratio <= self.target else 'MISSED'}"
        )
        against = f"{self.baseline_name}: {self._amount(self.baseline)}"
        cells = (self.work, self._amount(self.value), against, f"{ratio:.2f}×", verdict or "")
        return f"| {' | '.join(cells)} |"

    def _amount(self, value: float) -> str:
        if self.unit != "s":
            return f"{value:.0f} {self.unit}"
        return f"{value:.2f} s" if value >= 1 else f"{value * 1000:.{int(value < 0.1)}f} ms"


class Cost(NamedTuple):
    seconds: float
    mebibytes: float


def environment(home: Path) -> dict[str, str]:
    chosen = {"FLASHNN_HOME": str(home), "TERM": "xterm-256color", "COLORTERM": "truecolor"}
    unwanted = ("PYTHONDONTWRITEBYTECODE", "OPENBLAS_NUM_THREADS", "TEXTUAL_FPS")
    return {name: value for name, value in os.environ.items() if name not in unwanted} | chosen


def run(command: Sequence[object], home: Path) -> Cost:
    """A whole process with no terminal."""
    # A child's peak memory starts at its parent's, so a small process does the starting.
    starter = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=-3, stdin=-3);"
        "print(time.perf_counter() - start, resource.getrusage(-1).ru_maxrss / 1024)"
    )
    whole = [sys.executable, "-S", "-c", starter, *map(str, command)]
    return Cost(*map(float, subprocess.check_output(whole, env=environment(home)).split()))


class Terminal:
    """A program in a pseudo-terminal, with the screen that its output draws."""

    def __init__(self, command: Sequence[object], home: Path, size: tuple[int, int] = (120, 40)):
        self.screen = pyte.Screen(*size)
        self._stream = pyte.ByteStream(self.screen)
        program, *arguments = map(str, command)
        self._since = time.perf_counter()
        self.child = pexpect.spawn(program, arguments, env=environment(home), dimensions=size[::-1])
        self.child.delaybeforesend = self.child.delayafterread = None

    @property
    def text(self) -> str:
        return "\n".join(self.screen.display)

    def press(self, keys: str) -> Self:
        self._since = time.perf_counter()
        self.child.send(keys)
        return self

    def wait_for(self, wanted: str | Callable[[str], bool], timeout: float = 60) -> float:
        """Seconds from the start or the last key until the output that showed this arrived."""
        shows = (lambda text: wanted in text) if isinstance(wanted, str) else wanted
        while True:
            # Output is stamped as it comes, and drawn only in a pause: drawing is slow.
            for arrived, chunk in self._burst(timeout):
                self._stream.feed(chunk)
                if shows(self.text):
                    self._stream.feed(b"".join(later for _, later in self._chunks))
                    return arrived - self._since

    def _burst(self, timeout: float):
        chunks = []
        try:
            while len(chunks) < 2000:
                chunk = self.child.read_nonblocking(1 << 16, 0.1 if chunks else timeout)
                chunks.append((time.perf_counter(), chunk))
        except pexpect.TIMEOUT, pexpect.EOF:
            if not chunks:
                raise TimeoutError(f"The screen stayed at:\n{self.text}") from None
        self._chunks = iter(chunks)
        return self._chunks

    def peak_mebibytes(self) -> float:
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) / 1024

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.child.kill(9)
        self.child.wait()
        self.child.close()


def launch(command: Sequence[object], home: Path, wanted: str) -> float:
    with Terminal(command, home) as terminal:
        return terminal.wait_for(wanted)


def medians(*trials: Callable[[], float], rounds: int = 31) -> list[float]:
    """The trials take turns, so that a busy moment hits them alike. A first round warms up."""
    times = [[trial() for trial in trials] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*times, strict=True)]
