"""A card's Markdown as the HTML of an Anki field."""

import re
from collections.abc import Callable
from html import escape, unescape
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.common.utils import escapeHtml

from flashnn.cards import gaps
from flashnn.formats.links import link_target, relink
from flashnn.render.formulas import SLOT, Formula, formula_in, lift, put_back
from flashnn.render.media_kinds import KINDS, is_remote

_HAS_SIGN = re.compile(r"[\\`*_$<>&|~\[\n]").search
_STARTS_BLOCK = re.compile(r"[-+#\s]|\d+[.)] ").match
_MAY_HAVE_BLOCKS = re.compile(
    r"(?m)^(?:[-+#>=_|:]|[^\S\n]|\*++(?!\S)|\d+[.)]|```|~~~)|[^\S\n]$|\r"
).search
_HAS_INLINE_SIGN = re.compile(r"[\\`*~]|_(?<![^\W_]_)|&#?\w+;|\]\(").search
# A few plain words in bold, in italics or as code, which can be read in only one way.
_PLAIN_SPAN = re.compile(r"([*`](?<![^ \n(].)(?:(?<=\*)\*)?)(\w[^\\`*~\n]*+)(?<=\w)\1(?![\w*`])")
_SPAN_TAGS = {"**": "strong", "*": "em", "`": "code"}
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True})
_MARKDOWN.enable(["table", "strikethrough"]).disable("reference")  # as flashnn shows a card
# Private characters stand for the parts of a gap, and for signs that flashnn shows as typed.
_OPEN, _TEXT, _HINT, _CLOSE, _LESS, _STAR = map(chr, range(0x10FFD0, 0x10FFD6))
_CODE = re.compile(r"(<code\b.*?</code>)", re.DOTALL)
_PRODUCT = re.compile(r"\*(?:(?<=\d.)|(?<=\b[a-zA-Z].))(?<!\B\*..)\**(?=[a-zA-Z0-9(])")
_STYLE = re.compile(
    rf"(?<!\\){_LESS}(b|strong|i|em|u|mark|kbd|code|sub|sup)&gt;(.*?){_LESS}/\1&gt;", re.I | re.S
)
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^<>]*>')


class FieldWriter:
    """`pack` is given each media name, and returns its name in the package if it was found."""

    def __init__(self, pack: Callable[[str], str | None]) -> None:
        self.pack = pack

    def html(self, markdown: str) -> str:
        return self._convert(markdown, False) if _is_marked_up(markdown) else markdown

    def cloze(self, parts: gaps.Parts) -> str:
        marked = _marked(parts)
        needs_care = _is_marked_up(marked) or "{" in marked or "}" in marked or "::" in marked
        html = self._convert(marked, True) if needs_care else marked
        html = html.replace(f":{_HINT}", f"&#58;{_HINT}").replace(f"}}{_CLOSE}", f"}} {_CLOSE}")
        return (
            html.replace(_OPEN, "{{c")
            .replace(_TEXT, "::")
            .replace(_HINT, "::")
            .replace(_CLOSE, "}}")
        )

    def _convert(self, markdown: str, in_cloze: bool) -> str:
        markdown = relink(markdown, self._packed)
        may_lift = "$" in markdown or "\\" in markdown or "<!--" in markdown
        text, formulas = lift(markdown) if may_lift else (markdown, [])
        text = text.replace("\\<", "&lt;") if "`" not in text else text
        text = text.replace("<", _LESS)
        if "*" in text:
            text = _PRODUCT.sub(lambda stars: _STAR * len(stars[0]), text)
        html = _rendered(text).replace("<br />\n", "<br>").replace(_STAR, "*")
        if in_cloze:
            html = html.replace("{", "&#123;").replace("}", "&#125;").replace("::", ":&#58;")

        def math(slot: re.Match[str]) -> str:
            formula = formula_in(slot, formulas)
            latex = escape(" ".join(formula.latex.split("\n")), quote=False)
            latex = re.sub(r"(?<=\})(?=\})|(?<=:)(?=:)", " ", latex) if in_cloze else latex
            return f"\\[{latex}\\]" if formula.display else f"\\({latex}\\)"

        pieces = _CODE.split(html)
        pieces[::2] = [SLOT.sub(math, _with_tags(piece)) for piece in pieces[::2]]
        pieces[1::2] = [_as_typed(piece, formulas) for piece in pieces[1::2]]
        return "".join(pieces).replace(_LESS, "&lt;")

    def _packed(self, name: str) -> str | None:
        packed = None if is_remote(name) else self.pack(name)
        return link_target(packed) if packed else None


def _is_marked_up(text: str) -> bool:
    return bool(_HAS_SIGN(text) or _STARTS_BLOCK(text))


def _rendered(markdown: str) -> str:
    """The parser is slow, so it gets only as much of the work as needs it."""
    text, *items = f"\n{markdown}".split("\n- ")  # many answers end in a list of single lines
    if _MAY_HAVE_BLOCKS("\n".join([text, *items])) or any("\n" in x or not x for x in items):
        html: str = _MARKDOWN.render(markdown).strip()
    else:
        blocks = [f"<p>{_inline(x)}</p>" for x in re.split("\n\n+", text.strip("\n")) if x]
        if items:
            blocks += ["<ul>", *[f"<li>{_inline(item)}</li>" for item in items], "</ul>"]
        html = "\n".join(blocks)
    is_paragraph = html.startswith("<p>") and html.endswith("</p>") and html.count("<p>") == 1
    return html[3:-4] if is_paragraph else html


def _inline(markdown: str) -> str:
    if not _HAS_INLINE_SIGN(markdown):
        return escapeHtml(markdown).replace("\n", "<br />\n")
    if _HAS_INLINE_SIGN(_PLAIN_SPAN.sub(r" \2 ", markdown)):
        return str(_MARKDOWN.renderInline(markdown))
    return _PLAIN_SPAN.sub(_span, escapeHtml(markdown)).replace("\n", "<br />\n")


def _span(found: re.Match[str]) -> str:
    tag = _SPAN_TAGS[found[1]]
    return f"<{tag}>{found[2]}</{tag}>"


def _as_typed(code: str, formulas: list[Formula]) -> str:
    """Anki finds its own tags even in code."""
    code = SLOT.sub(lambda slot: escape(put_back(slot[0], formulas)), code)
    return re.sub(r"\[(?=sound:|/?(?:anki:|latex\]|\$\$?\]))", "&#91;", code)


def _marked(parts: gaps.Parts) -> str:
    return "".join(
        part
        if isinstance(part, str)
        else f"{_OPEN}{part.number}{_TEXT}{_marked(part.parts)}"
        f"{_HINT * bool(part.hint)}{part.hint}{_CLOSE}"
        for part in parts
    )


def _with_tags(html: str) -> str:
    """Only the few tags that flashnn itself obeys become HTML."""
    if "<img" in html:
        html = _IMAGE.sub(_media, html)
    if _LESS not in html:
        return html
    count = 1
    while count:
        html, count = _STYLE.subn(r"<\1>\2</\1>", html)
    return re.sub(f"{_LESS}br ?/?&gt;", "<br>", html.replace(f"\\{_LESS}", "&lt;"))


def _media(image: re.Match[str]) -> str:
    name = unquote(unescape(image[1]))
    if is_remote(name):  # Anki would fetch it
        return f"[picture: {escape(name[:200])}]"
    if KINDS.get(f".{name.rpartition('.')[2].lower()}", "picture") != "picture":
        return f"[sound:{escape(name)}]"
    alt = f' alt="{image[2]}"' if image[2] else ""
    return f'<img src="{escape(name)}"{alt}>'
