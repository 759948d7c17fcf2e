"""Plain text as Markdown that is shown as typed. Only what would be misread is touched."""

import re
from collections.abc import Callable

from flashnn.render.formulas import lift, put_back

# A line's first characters, when they would start a heading, quote, rule or code block.
_BLOCK = r"#{1,6}(?:\s|$)|>|(?:[-=_*][ \t]*)++$"
_LINE_START = re.compile(rf"^[ \t]*+(?={_BLOCK})(?![_*])", re.MULTILINE)
_LONE_ITEM = re.compile(r"[ \t]*+(?=[-+*] [^\n]*\Z)")  # "- 5" is no list
_CODE = re.compile(r"(^```.*?^```|(?<!`)``(?!`).+?``|`[^`\n]+`)", re.MULTILINE | re.DOTALL)
_SPECIAL = re.compile(r"[\\*_~<&\n]").search

# A sign, where to escape it, and what must be somewhere in the text for that to be needed.
_RULES = [
    ("\\", r"\\(?=[!-/:-@[-`{-~\n])", r"\\"),
    ("*", r"\*", r"(?<![\d*])(?<!\b[a-zA-Z])\*++\S[^*]*+(?<=\S)\*|^[ \t]*(?:\*[ \t]*){3,}$"),
    ("_", r"(?<![^\W_])_|_(?!_*+[^\W_])", r"(?<!\w)_++\S[^_]*+(?<=\S)_|^[ \t]*___"),
    ("~", r"~", r"~~"),
    ("&", r"&(?=#?\w+;)", r"&#?\w+;"),
    ("<", r"<(?=[!/a-zA-Z])", r"<(?:!--|[bB][rR] ?/?>|/\w+>|[\w.+-]++[:@][^\s<>]*+>)"),
]
_NEEDS = [(sign, where, re.compile(need, re.MULTILINE).search) for sign, where, need in _RULES]


def escape_plain(text: str) -> str:
    """Math, `code`, lists, links, pictures and gaps keep their meaning."""
    if not _SPECIAL(text) and text[:1] not in "#>-+= \t":
        return text
    if len(text) < 3 and not (text.startswith(">") and text.strip(">")):  # `>=` is no quote
        return text
    # The renderer drops comments before it reads anything else.
    lifted, formulas = (
        lift(text.replace("<!--", "<\0")) if "$" in text or "\\" in text else (text, [])
    )
    pieces = _CODE.split(lifted.replace("<\0", "<!--"))
    escape = escaper(".".join(pieces[::2]))
    pieces[::2] = [
        _escape_line_starts(escape(piece), at_start=not index)
        for index, piece in enumerate(pieces[::2])
    ]
    escaped = put_back("".join(pieces), formulas) if formulas else "".join(pieces)
    lone = _LONE_ITEM.match(escaped)
    return f"{lone[0]}\\{escaped[lone.end() :]}" if lone else escaped


def escaper(whole: str, always: str = "") -> Callable[[str], str]:
    """Escapes a piece of `whole`, in which a sign may pair with one in another piece."""
    needed = [where for sign, where, is_needed in _NEEDS if sign in whole and is_needed(whole)]
    if always:
        needed.append(always)
    if not needed:
        return str
    pattern = re.compile("|".join(needed))
    return lambda piece: pattern.sub(r"\\\g<0>", piece)


def starts_block(line: str) -> bool:
    return bool(_LINE_START.match(line))


def _escape_line_starts(text: str, *, at_start: bool) -> str:
    return _LINE_START.sub(lambda m: m[0] + "\\" if m.start() or at_start else m[0], text)
