"""A field's HTML as a tree, in which `List<int>` is still text."""

import re
import threading
from collections import Counter
from html import unescape

lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

MAX_NESTING = 50  # of one kind of tag
READY = "flashnn-ready"  # an element whose `markdown` attribute needs no more work
_REUSED_FOR = 50_000  # characters

_BLOCKS = (
    "article|aside|blockquote|body|br|caption|center|dd|details|div|dl|dt|figcaption|figure|footer"
    "|h1|h2|h3|h4|h5|h6|header|hr|li|main|ol|p|pre|section|summary|table|td|th|tr|ul"
)
_INLINE = (
    "a|audio|b|code|col|em|embed|font|html|i|iframe|img|input|link|meta|path|rp|rt|s|script|source"
    "|span|strong|style|sub|sup|tbody|thead|u|video|wbr"
)
BLOCKS = frozenset(_BLOCKS.split("|"))
UNSEEN = ("script", "style", "title", "template", "noscript", "iframe")

AFTER_NAME = r"""(?=[\s/>])(?:[^<>=]++|=\s*"[^"]*+"|=\s*'[^']*+'|=)*+>"""
_TAG = re.compile(rf"<(/?)([a-zA-Z][\w:-]*+){AFTER_NAME}")
_KNOWN = f"{_BLOCKS}|{_INLINE}|{READY}"
_UNUSUAL = re.compile(rf"<(?!/?(?:div|b|br|i|span|{_KNOWN})(?:>|{AFTER_NAME})|!--|!\[(?:end)?if\b)")
_CLOSED = re.compile(r"</([\w:-]+)>|<(m[a-z]+|none|circle|line|rect|use)\b[^<>]*/>")


class _Page(threading.local):
    """Making a parser takes ten times as long as parsing a field, so one serves many fields."""

    body: LexborNode
    room = 0  # a parser frees no node while it lives

    def holding(self, html: str) -> LexborNode:
        if self.room <= 0:
            self.body, self.room = LexborHTMLParser("<!DOCTYPE html>").tags("body")[0], _REUSED_FOR
        self.room -= len(html) + 1
        self.body.inner_html = html
        return self.body


_page = _Page()


def parsed(html: str) -> LexborNode:
    """The tree is good until the next call."""
    if _UNUSUAL.search(html):
        html = _with_text_escaped(html)
    return _page.holding(_shallow(html) if html.count("<") > 2 * MAX_NESTING else html)


def without_tags(html: str) -> str:
    return text_in(parsed(html)) if "<" in html else unescape(html).replace("\xa0", " ")


def text_in(element: LexborNode) -> str:
    """With a line feed at each edge of a block."""
    element.strip_tags(list(UNSEEN))
    for node in list(element.traverse())[1:]:
        if node.tag in BLOCKS:
            node.insert_before("\n")
            node.insert_after("\n" * (node.tag != "br"))
    return element.text().replace("\xa0", " ")


def _with_text_escaped(html: str) -> str:
    """An unusual name is a tag's only if something closes it."""
    names = {*_KNOWN.split("|"), *map("".join, _CLOSED.findall(html.lower()))}

    def escaped(sign: re.Match[str]) -> str:
        tag = _TAG.match(html, sign.start())
        return "<" if tag and tag[2].lower() in names else "&lt;"

    return _UNUSUAL.sub(escaped, html)


def _shallow(html: str) -> str:
    """The parser's time grows with the square of the depth, so the deepest stand side by side."""
    depths = Counter[str]()

    def limited(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        depths[name] = max(0, depths[name] + (-1 if tag[1] else 1))
        is_deep = depths[name] > MAX_NESTING and name != "br"
        return ("" if tag[1] else f"</{name}>{tag[0]}") if is_deep else tag[0]

    return _TAG.sub(limited, html)
