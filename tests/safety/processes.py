"""flashnn in real processes, and the mishaps that can be arranged for one.

They are forked from a server that has done the imports, so a test can afford hundreds.
"""

import ctypes
import json
import multiprocessing
import os
import resource
import signal
import sqlite3
import sys
import threading
import time
from functools import partial
from typing import NamedTuple

NOW = 1_800_014_400  # noon on 15 January 2027, UTC
DAY = 86_400
PATIENCE_SECONDS = 120

_CONTEXT = multiprocessing.get_context("forkserver")
_PRELOADED = """
    cli.plain_quiz cli.plain_stats cli.import_ cli.restore cli.quiz cli.study demos.knobs
    practice.optimizing authoring.editing transfer.importing.history practice.grading.grade
    formats.anki.reader formats.tables.delimited store.migrate store.schema memory.scheduler"""
_CONTEXT.set_forkserver_preload(
    [
        *(__name__, "pytest", "chardet", "yaml", "sqlalchemy.dialects.sqlite"),
        *(f"flashnn.{name}" for name in _PRELOADED.split()),
    ]
)
_FILE_EVENTS = {"os.rename", "os.remove", "os.rmdir", "os.chmod"}


class Ended(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out)

    def says(self, *phrases):
        """It failed with a message that holds each phrase, and with no traceback."""
        is_message = self.status in (1, 2) and "Traceback" not in self.err
        return is_message and all(str(phrase) in self.err for phrase in phrases)


class Process:
    """Runs a command line, or a function, after calling each of `setup`."""

    def __init__(self, home, *command, setup=(), now=NOW, zone="UTC"):
        (stdin, self._in), (self._out, stdout), (self._err, stderr) = (
            _CONTEXT.Pipe(duplex=False) for _ in range(3)
        )
        variables = {"FLASHNN_HOME": str(home), "TZ": zone}
        arguments = (command, setup, now, variables, (stdin, stdout, stderr))
        self._process = _CONTEXT.Process(target=_main, args=arguments, daemon=True)
        self._process.start()
        for end in (stdin, stdout, stderr):
            end.close()
        self._read = b""

    @property
    def is_running(self):
        return self._process.is_alive()

    def type(self, text):
        try:
            os.write(self._in.fileno(), text.encode())
        except BrokenPipeError:
            assert self._out.poll(PATIENCE_SECONDS)
        return self

    def wait_for(self, text, times=1):
        while self._read.count(text.encode()) < times:
            assert self._read_more(), self.end()
        return self

    def end(self):
        self._in.close()
        while self._read_more():
            pass
        with open(self._err.fileno(), closefd=False) as errors:
            err = errors.read()
        self._process.join()
        return Ended(self._process.exitcode, self._read.decode(), err)

    def _read_more(self):
        if not self._out.poll(PATIENCE_SECONDS):
            self._process.kill()
            raise TimeoutError(self._read)
        self._read += (more := os.read(self._out.fileno(), 1 << 16))
        return more


def flashnn(home, *command, typed="", **options):
    return Process(home, *command, **options).type(typed).end()


def _main(command, setup, now, variables, pipes):
    from flashnn.cli import main

    for number, pipe in enumerate(pipes):
        os.dup2(pipe.fileno(), number)
    sys.stdin, sys.stdout, sys.stderr = (os.fdopen(n, mode) for n, mode in enumerate("rww"))
    os.environ.update(variables)
    time.tzset()
    time.time = lambda: now
    for prepare in setup:
        prepare()
    if callable(command[0]):
        sys.exit(command[0](*command[1:]))
    sys.argv = ["flashnn", *map(str, command)]
    main()


def at_each_write(call):
    """Before each change to a file, and before each run of like statements, with its name."""
    connect, last = sqlite3.connect, ""

    def on_statement(statement):
        nonlocal last
        start = statement.strip()[:20]
        if start != last and not start.startswith(("SELECT", "PRAGMA", "--")):
            last = start
            call(start)

    def traced(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_trace_callback(on_statement)
        return db

    def on_event(event, args):
        writes = event == "open" and args[2] & (os.O_WRONLY | os.O_RDWR)
        if (writes or event in _FILE_EVENTS) and "__pycache__" not in str(args[0]):
            call(str(args[event == "os.rename"]))

    sqlite3.connect = traced
    sys.addaudithook(on_event)


def list_writes():
    """A line on standard error for each."""
    at_each_write(lambda name: os.write(2, f"{name!r}\n".encode()))


def kill_near_write(number, calls=0, seconds=0.0):
    """`kill -9` so many Python calls after that write begins, or so long after, even within C."""
    kill = partial(os.kill, os.getpid(), signal.SIGKILL)

    def count_calls(*_):
        nonlocal calls
        if (calls := calls - 1) < 0:
            kill()

    def count(_):
        nonlocal number
        if (number := number - 1) == 0:
            threading.Timer(seconds, kill).start() if seconds else sys.setprofile(count_calls)

    at_each_write(count)


def limit(kind, amount):
    resource.setrlimit(kind, (amount, amount))


def room_for(size):
    """No file can grow past this many bytes, which is a full disk to whoever writes it."""
    return partial(limit, resource.RLIMIT_FSIZE, size)


def obey_permissions():
    """Root gives up its right to write to read-only files."""
    if os.geteuid() == 0:
        version_3, no_capabilities = 0x20080522, (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset((ctypes.c_uint32 * 2)(version_3, 0), no_capabilities) == 0
