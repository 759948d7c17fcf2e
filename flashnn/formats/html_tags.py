"""Which pieces of an Anki field are tags."""

import re
from functools import lru_cache
from html import unescape

WHOLE_TAG = r"""</?[a-zA-Z][\w:-]*+(?=[\s/>])(?:[^<>=]++|=\s*"[^"]*+"|=\s*'[^']*+'|=)*+>"""
_TAG = re.compile(WHOLE_TAG)
_NAME = re.compile(r"[\w:-]+")
STRUCTURES = re.compile(
    r"<(?:a|blockquote|code|del|d[dlt]|kbd|li|pre|q|ruby|s|strike|table|t[dhr]|[ou]l)[\s>]",
    re.IGNORECASE,
)
_UNSEEN = re.compile(
    r"<(?:(script|style)\b.*?(?:</\1\s*>|\Z)|!--.*?(?:-->|\Z)"
    r"|(title|template|noscript)\b(?:(?!</?\2\b).)*+</\2>|!\[(?:end)?if\b[^<>]*+>)",
    re.IGNORECASE | re.DOTALL,
)


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


BLOCKS = _names(
    "article aside blockquote br center dd details div dl dt figcaption figure footer h1 h2 h3 h4 "
    "h5 h6 header hr li main ol p pre section summary table td th tr ul"
)
_KNOWN = BLOCKS | _names(
    "a audio b body code col em embed font html i iframe img input link meta path rp rt s source "
    "span strong sub sup tbody thead u video wbr"
)


def name_of(tag: str) -> str:
    name = _NAME.search(tag)
    return name[0].lower() if name else ""


def is_tag(name: str, html: str) -> bool:
    """Not so the end of `List<int>`, which was meant as text."""
    return name in _KNOWN or name in _closed_in(html)


@lru_cache(maxsize=2)
def _closed_in(html: str) -> set[str]:
    return set(re.findall(r"</([\w:-]+)>", html.lower()))


def without_scripts(html: str) -> str:
    return _UNSEEN.sub("", html)


def without_tags(html: str) -> str:
    def stand_in(tag: re.Match[str]) -> str:
        name = name_of(tag[0])
        return "\n" * (name in BLOCKS) if is_tag(name, html) else tag[0]

    return unescape(_TAG.sub(stand_in, html)).replace("\xa0", " ")
