"""Standard output and error for every command."""

import json
import sys

import click

from flashnn.text import inert

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")


def say(text: str = "") -> None:
    click.echo(inert(text))


def warn(text: str) -> None:
    click.echo(inert(text), err=True)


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
