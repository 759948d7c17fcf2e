"""Small things done to text that is about to be shown."""

import re

# Control codes other than tab and line feed, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
_DIRECTION = re.compile("[\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    """The text with everything that a terminal would act on dropped, or made a visible sign."""
    return _ACTIVE.sub("\ufffd", undirected(text))


def undirected(text: str) -> str:
    """Without the marks that reorder text. Hebrew and Arabic are often pasted with them."""
    # In UTF-8 each starts with this byte, which is far quicker to look for.
    return _DIRECTION.sub("", text) if 0xE2 in text.encode(errors="replace") else text


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
