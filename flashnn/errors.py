"""Errors that are shown to the user as a sentence, never as a traceback."""

from collections.abc import Iterable


class FlashnnError(Exception):
    """The message names the cause and the way out. Exit status 1."""


class UsageError(FlashnnError):
    """The user asked for something that does not exist or is not allowed. Exit status 2."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A sentence to append to a message, with its leading space; empty if nothing is close."""
    from difflib import get_close_matches

    close = get_close_matches(word.casefold(), list(known), n=3, cutoff=0.55)
    return f" Did you mean {' or '.join(repr(name) for name in close)}?" if close else ""
