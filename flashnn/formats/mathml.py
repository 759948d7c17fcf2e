"""MathML as LaTeX, for a formula that came without the LaTeX it was made from."""

import re
from io import BytesIO
from zipfile import ZipFile

import anydoc
from selectolax.lexbor import LexborNode

# anydoc leaves out what it does not know, so it is given only these, with all their parts.
_TOKENS = ("mi", "mn", "mo", "mtext", "mspace", "mphantom")
_ROWS = ("math", "semantics", "mrow", "mstyle", "mpadded", "msqrt", "mfenced")
_GRIDS = ("mtable", "mtr", "mtd")
_PARTS = dict.fromkeys(("msub", "msup", "munder", "mover", "mfrac", "mroot"), 2)
_PARTS |= {"msubsup": 3, "munderover": 3}

# It reads MathML only inside a document. This is the least that makes an EPUB of one page.
_EPUB = {
    "META-INF/container.xml": '<container><rootfile full-path="book"/></container>',
    "book": '<package><manifest><item id="p" href="page" media-type="application/xhtml+xml"/>'
    '</manifest><spine><itemref idref="p"/></spine></package>',
}
_DOLLARS = re.compile(r"\A\$+|(?<!\\)\$+\Z")
# What it writes as it is drawn, and the command that says what is meant.
_GROUP = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*?"
_MEANT = {
    rf"(?:\\left)?\(\{{({_GROUP})\\atop ?({_GROUP})\}}(?:\\right)?\)": r"\\binom{\1}{\2}",
    rf"\{{({_GROUP})\\atop ?({_GROUP})\}}": r"\\genfrac{}{}{0pt}{}{\1}{\2}",
    r"\\\{\\begin\{matrix\}((?:(?!\\begin).)*)\\end\{matrix\}(?!\\\})": (
        r"\\begin{cases}\1\\end{cases}"
    ),
    rf"\\overset\{{({_GROUP})\}}\{{(\\overbrace\{{{_GROUP}\}})\}}": r"\2^{\1}",
    rf"\\underset\{{({_GROUP})\}}\{{(\\underbrace\{{{_GROUP}\}})\}}": r"\2_{\1}",
    r"\^\{('+)\}": r"\1",
    r"\\overset\{―\}": r"\\overline",
    r"\\underset\{―\}": r"\\underline",
}


def latex_of(mathml: LexborNode) -> str | None:
    """None if it is damaged, or has a part whose meaning would be lost."""
    mathml.strip_tags(["annotation", "annotation-xml"])
    elements = mathml.css("*")
    if len(elements) == 1:
        return mathml.text()  # a wiki's LaTeX
    if not all(map(_is_known, elements)):
        return None
    with ZipFile(packed := BytesIO(), "w") as book:
        page = f"<html><body><p>{mathml.html}</p></body></html>"
        for name, xml in (_EPUB | {"page": page}).items():
            book.writestr(name, xml)
    try:
        latex = _DOLLARS.sub("", anydoc.to_markdown_bytes(packed.getvalue(), "epub").strip())
    except anydoc.ConvertError:
        return None
    if 'columnalign="right left' in page:
        latex = latex.replace("{matrix}", "{aligned}")
    for drawn, meant in _MEANT.items():
        latex = re.sub(drawn, meant, latex)
    return latex


def _is_known(element: LexborNode) -> bool:
    if element.text(deep=False).strip():
        return element.tag in _TOKENS
    parts = sum(child.is_element_node for child in element.iter())
    return element.tag in (*_TOKENS, *_ROWS, *_GRIDS) or _PARTS.get(element.tag or "") == parts
