"""What web pages and word processors leave in HTML, put as Anki's editor would write it.

Read as plain tags, 10³ in a styled span is 103.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import cycle
from string import ascii_lowercase, ascii_uppercase

from flashnn.formats.drawn_formulas import with_latex
from flashnn.formats.html_tags import WHOLE_TAG

_STYLES = {
    "sup": r"vertical-align: *super",
    "sub": r"vertical-align: *sub",
    "s": r"text-decoration(?:-line)?: *line-through",
    "b": r"font-weight: *(?:bold|[6-9]00)",
    "i": r"font-style: *italic",
}
_STYLE = re.compile("|".join(f"(?P<{tag}>{style})" for tag, style in _STYLES.items()))
_OVERLINED = re.compile(r"<span\s[^<>]*?: *overline[^<>]*+>([^<>{}]*+)(?=</span>)")
_LETTERED = re.compile(r"""<ol\s[^<>]*?(?:type=["']?([aA])\b|(lower|upper)-(?:alpha|latin))""")
_LIST_TAG = re.compile(r"<(/?)([ou]l|li)(?=[\s>])[^<>]*+>(?:\s*+<(?:p|div)\b[^<>]*+>)?")
_SPAN = re.compile(rf"(?=</?span[\s>]){WHOLE_TAG}")


def plain_html(html: str) -> str:
    html = with_latex(html)
    if "style" in html:
        html = _OVERLINED.sub(_with_bars, html) if "overline" in html else html
        if ("font-" in html or "-align" in html or "-through" in html) and _STYLE.search(html):
            html = _with_style_tags(html)
    return _with_letters(html) if "<ol " in html and _LETTERED.search(html) else html


def _with_bars(span: re.Match[str]) -> str:
    barred = "".join(f"{letter}\u0305" for letter in unescape(span[1]))
    return span[0].removesuffix(span[1]) + escape(barred)


def _with_style_tags(html: str) -> str:
    closers: list[str] = []

    def with_tags(span: re.Match[str]) -> str:
        if span[0][1] == "/":
            return (closers.pop() if closers else "") + span[0]
        tags = [*dict.fromkeys(style.lastgroup for style in _STYLE.finditer(span[0]))]
        closers.append("".join(f"</{tag}>" for tag in reversed(tags)))
        return span[0] + "".join(f"<{tag}>" for tag in tags)

    return _SPAN.sub(with_tags, html)


def _with_letters(html: str) -> str:
    """Markdown would number the options of a question whose answer is "B"."""
    open_lists: list[Iterator[str] | None] = []

    def lettered(tag: re.Match[str]) -> str:
        is_closing, name = tag.groups()
        if name == "li":
            letters = open_lists[-1] if open_lists and not is_closing else None
            return f"{tag[0]}{next(letters)}. " if letters else tag[0]
        if is_closing:
            letters = open_lists.pop() if open_lists else None
        else:
            kind = None if "start=" in tag[0] else _LETTERED.match(tag[0])
            is_upper = kind and (kind[1] or kind[2]) in ("A", "upper")
            letters = cycle(ascii_uppercase if is_upper else ascii_lowercase) if kind else None
            open_lists.append(letters)
        return tag[0].replace("ol", "ul", 1) if letters else tag[0]

    return _LIST_TAG.sub(lettered, html)
