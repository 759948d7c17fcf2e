"""Bold, raised and the like. During a conversion, a private character stands for each tag."""

import re

SIGNS = {
    name: chr(0x10FFE0 + 2 * n) for n, name in enumerate(("b", "i", "u", "mark", "sub", "sup"))
}
_NAMES = {sign: name for name, sign in SIGNS.items()}
SIGNS |= dict.fromkeys(("strong", "h1", "h2", "h3", "h4", "h5", "h6"), SIGNS["b"])
SIGNS["em"] = SIGNS["i"]
_IN_MARKDOWN = {"b": "**", "i": "*"}

_ALL = "\U0010ffe0-\U0010ffeb"
_SIGN, _SIGN_OF_LOOKS = re.compile(f"[{_ALL}]"), re.compile("[\U0010ffe0-\U0010ffe7]")
_OPEN_SCRIPT = re.compile(f"([{SIGNS['sub']}{SIGNS['sup']}])[^\n{_ALL}]*+")
_around_breaks = re.compile(r"(\n|\{\{c\d+::|::|\}\})").split


def closer_of(sign: str) -> str:
    return chr(ord(sign) + 1)


_STYLED = re.compile("|".join(f"{sign}[^{_ALL}]*+{closer_of(sign)}" for sign in _NAMES))


def styled(text: str) -> str:
    """A style that is never closed, or crosses another, is dropped if it is only for looks.

    Raised and lowered text always stays so: 10³ is not 103.
    """
    text, is_done = _paired(text)
    if is_done:
        return text
    text, _ = _paired(_SIGN_OF_LOOKS.sub("", text))
    text, _ = _paired(_OPEN_SCRIPT.sub(lambda script: script[0] + closer_of(script[1]), text))
    return _SIGN.sub("", text)


def _paired(text: str) -> tuple[str, bool]:
    """Innermost first. Also says whether that left no sign."""
    for _ in range(len(_NAMES)):
        if not _SIGN.search(text):
            return text, True
        text = _STYLED.sub(_style, text)
    return text, False


def _style(found: re.Match[str]) -> str:
    """Markdown's signs where they are sure to work, and otherwise tags that the renderer knows."""
    text, (start, end) = found.string, found.span()
    name, inner = _NAMES[text[start]], text[start + 1 : end - 1]
    words = inner.strip()
    if not words or "\n" in words or words.count("{{") != words.count("}}"):
        return _in_pieces(name, inner) if name in ("sub", "sup") else inner
    lead, _, tail = inner.partition(words)
    if (sign := _IN_MARKDOWN.get(name)) and "*" not in words:
        before, after = text[start - 1 : start], text[end : end + 1]
        if (lead or before.isspace() or before in "([{:") and (tail or after in " \n.,;:!?)]}"):
            return f"{lead}{sign}{words}{sign}{tail}"
    return f"{lead}<{name}>{words}</{name}>{tail}"


def _in_pieces(name: str, text: str) -> str:
    """For a style that runs over the edge of a line or a gap, as in `{{c1::10<sup>3}}</sup>`."""
    pieces = _around_breaks(text)
    pieces[::2] = [f"<{name}>{piece}</{name}>" if piece.strip() else piece for piece in pieces[::2]]
    return "".join(pieces)
