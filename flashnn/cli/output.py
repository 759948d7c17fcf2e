"""Standard output and error for every command."""

import json
import re
import shutil
import sys
from textwrap import TextWrapper
from typing import TextIO

import click

from flashnn.system.text import inert

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def say(text: str = "") -> None:
    click.echo(_fitted(inert(text), sys.stdout))


def warn(text: str) -> None:
    click.echo(_fitted(inert(text), sys.stderr), err=True)


def _fitted(text: str, stream: TextIO) -> str:
    """Scripts get whole lines; a terminal would break them in the middle of a word."""
    return wrapped(text, shutil.get_terminal_size().columns) if stream.isatty() else text


def wrapped(text: str, width: int) -> str:
    """A command between backticks stays on one line, so that it can be copied."""
    glued = re.sub("`.*?`", lambda command: command[0].replace(" ", "\0"), text)
    wrapper = TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    lines = (wrapper.fill(line) if len(line) > width else line for line in glued.split("\n"))
    return "\n".join(lines).replace("\0", " ")


def ask(prompt: str, *, fold: bool = True) -> str | None:
    """The next line of input, or None at its end."""
    click.echo(f"{inert(prompt)} > ", nl=False)
    line = sys.stdin.buffer.readline().decode(errors="replace") if sys.stdin else ""
    if not line or not sys.stdin.isatty():
        click.echo()
    return (line.strip().casefold() if fold else line.strip()) if line else None


def print_json(value: object) -> None:
    click.echo(json.dumps(value, allow_nan=False))


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()
