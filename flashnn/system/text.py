"""Small things done to text that is about to be shown."""

import re

# Control codes other than tab and line feed, direction overrides, and lone surrogates.
_ACTIVE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """The text with everything that a terminal would act on replaced by a visible sign."""
    return _ACTIVE.sub("\ufffd", text)


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
