"""An Anki field as Markdown, with its math, gaps and sounds intact."""

import re
from collections.abc import Callable
from functools import cache
from html import escape, unescape
from urllib.parse import unquote

from flashnn.errors import FlashnnError
from flashnn.formats.escaping import escape_line_starts, escape_plain, escaper

__all__ = [
    "escape_plain",
    "link_target",
    "link_to",
    "to_markdown",
    "without_scripts",
    "without_tags",
]

MAX_CHARACTERS = 5_000_000

_MARKUP = re.compile(r"[<&\\\[\n\t\xa0`]").search
_BACKSLASH = "\U0010fff6"  # the converter would double a real one
_KEPT = re.compile("\U0010fff4(\\d+)\U0010fff5")
_UNSEEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
# Anything else that starts with <, such as List<int>, was meant as text.
_TAG_NAMES = (
    "a|abbr|article|aside|audio|b|big|blockquote|body|br|button|canvas|caption|center|cite|code|col|"
    "colgroup|dd|del|details|div|dl|dt|em|embed|figcaption|figure|font|footer|form|h[1-6]|head|"
    "header|hr|html|i|iframe|img|input|ins|kbd|label|li|link|main|mark|meta|nav|object|ol|p|path|"
    "pre|q|rb|rp|rt|ruby|s|samp|section|small|source|span|strike|strong|sub|summary|sup|svg|table|"
    r"tbody|td|tfoot|th|thead|title|tr|tt|u|ul|var|video|wbr|\w+[-:][\w-]+"
)
_TAG = re.compile(
    rf"""<(/?)({_TAG_NAMES})(?=[\s/>])(?:=\s*"[^"]*+"|=\s*'[^']*+'|[^<>])*+>""", re.IGNORECASE
)
_BREAKS = re.compile(r"br|div|p|li|t[dhr]|h[1-6r]|blockquote|[uod]l|table|pre")
_STAYS = ("sub", "sup", "u", "mark")  # Markdown has no sign for these, and the renderer knows them
_MATH = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)+?)\\\)|\[\$\](?P<old_inline>(?:(?!\[\$\]).)+?)\[/\$\]"
    r"|\\\[(?P<display>(?:\\\\|(?!\\\[).)+?)\\\]|\[\$\$\](?P<old>(?:(?!\[\$\$\]).)+?)\[/\$\$\]"
    r"|\$\$(?P<dollars>[^$]+)\$\$|\[latex\](?P<latex>(?:(?!\[latex\]).)+?)\[/latex\]"
    r"|<anki-mathjax(?P<block>[^<>]*)>(?P<element>[^<]+)</anki-mathjax>"
    r"|(?P<as_is>\$(?=[^\s$])[^$<>\n]*[^\s$<>\\]\$(?!\d))"
    r"|\[sound:(?P<sound>[^][]+)\]",
    re.DOTALL | re.IGNORECASE,
)
_CODE = re.compile(r"(<pre\b.*?(?:</pre>|\Z)|<code\b.*?(?:</code>|\Z))", re.DOTALL | re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_NOT_FOR_DOLLARS = re.compile(r"\$|[/:–-]\Z|\A\d[\d.,]*[a-zA-Z]?,? [a-z]{2}")
_EDGE_OF_GAP = re.compile(r"(\{\{c\d+::)(\s+)(?![-*+>|`]|\d+\.|\s)")


def to_markdown(field: str, hidden: bool = True) -> str:
    """`hidden` keeps what a style hides, which in Anki a click often reveals."""
    if not _MARKUP(field):
        return escape_plain(field.strip())
    if len(field) > MAX_CHARACTERS:
        raise FlashnnError(f"A field is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    return _Conversion().run(field, hidden)


def without_tags(html: str) -> str:
    return unescape(_TAG.sub(lambda tag: "\n" * _breaks(tag), html)).replace("\xa0", " ")


def without_scripts(html: str) -> str:
    return _UNSEEN.sub("", html)


def link_to(name: str, alt: str = "") -> str:
    """A picture or a sound."""
    return f"![{re.sub(r'[][$`<>{}|*_]', ' ', alt).strip()}]({link_target(name)})"


def link_target(name: str) -> str:
    return re.sub(r"[\s()<>\\$`{}|]|%(?=[0-9a-fA-F]{2})", _percent, name)


def _percent(sign: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in sign[0].encode())


def _breaks(tag: re.Match[str]) -> bool:
    return bool(_BREAKS.fullmatch(tag[2].lower()))


class _Conversion:
    """Puts aside what the converter would damage, and escapes the text, which it does not."""

    def __init__(self) -> None:
        self.kept: list[str] = []

    def run(self, html: str, hidden: bool) -> str:
        pieces = _CODE.split(without_scripts(html.replace("\U0010fff4", "")))
        pieces[::2] = [_MATH.sub(self._math, piece) for piece in pieces[::2]]
        html = "".join(pieces)
        markdown = _converter(hidden)(self._prepared(html)).replace(_BACKSLASH, "\\")
        markdown = re.sub(r"[ \t]+$", "", markdown, flags=re.MULTILINE)
        if "```" not in markdown:
            markdown = re.sub(r"\n{3,}", "\n\n", markdown)
        if "{{" in markdown:
            markdown = _EDGE_OF_GAP.sub(r"\2\1", markdown)
        return _KEPT.sub(self._put_back, markdown).strip()

    def _keep(self, markdown: str) -> str:
        self.kept.append(markdown)
        return f"\U0010fff4{len(self.kept) - 1}\U0010fff5"

    def _put_back(self, slot: re.Match[str]) -> str:
        kept = self.kept[int(slot[1])] if int(slot[1]) < len(self.kept) else ""
        if kept.startswith("\\(") and not slot.string[slot.end() : slot.end() + 1].isdigit():
            beside = slot.string[slot.end() : slot.end() + 1] == "\U0010fff4"
            return kept if beside or _NOT_FOR_DOLLARS.search(kept[2:-2]) else f"${kept[2:-2]}$"
        return kept

    def _math(self, found: re.Match[str]) -> str:
        kind = found.lastgroup or ""
        if kind == "sound":
            return self._keep(link_to(unescape(found[kind])))
        latex = " ".join(without_tags(re.sub(r"(?<!\\)%.*?(?=<|$)", "", found[kind])).split())
        if not latex or kind == "as_is":
            return self._keep(unescape(found[0]) if latex else "")
        latex += " " * latex.endswith("\\")
        if kind == "latex" and ("$" in latex or re.search(r"\\[([]", latex)):
            return self._keep(latex)  # text with formulas in it
        if kind == "latex":
            latex = re.sub(r"\\(?:begin|end)\{(?:displaymath|math)\}", "", latex).strip()
            if "\\" not in latex and not re.search(r"[_^=]", latex):
                return escape(latex)
        inline = "inline" in kind or (kind == "element" and "true" not in found["block"])
        return self._keep(f"\\({latex}\\)" if inline else f"$${latex}$$")

    def _prepared(self, html: str) -> str:
        always = r"`|\*" if re.search(r"<(?:b|i|em|strong|code)\b", html, re.IGNORECASE) else ""
        if self.kept:
            always += r"|\$" if always else r"\$"
        escape_text = escaper(without_tags(html), always)
        pieces, copied, code, at_start = [], 0, 0, True
        for tag in [*_TAG.finditer(html), None]:
            if text := unescape(html[copied : tag.start() if tag else None]):
                if code:
                    text = text.replace("\xa0", " ")
                else:
                    text = escape_text(re.sub(r"\s+", " ", text))
                    text = escape_line_starts(text, at_start=at_start)
                pieces.append(escape(text, quote=False).replace("\\", _BACKSLASH))
                at_start = at_start and text.isspace()
            if tag:
                name, copied = tag[2].lower(), tag.end()
                if name in ("pre", "code"):
                    code = max(0, code + (-1 if tag[1] else 1))
                at_start = at_start or _breaks(tag)
                pieces.append(self._tag(tag, name, in_code=code > 0))
        return "".join(pieces)

    def _tag(self, tag: re.Match[str], name: str, *, in_code: bool) -> str:
        if name in _STAYS:
            return "" if in_code else self._keep(f"<{tag[1]}{name}>")
        if name not in ("img", "audio", "video", "source"):
            return tag[0]
        given = {
            key.lower(): unescape("".join(value)) for key, *value in _ATTRIBUTE.findall(tag[0])
        }
        address = given.get("src", "")
        if not address:
            return ""
        return self._keep(link_to(unquote(address), " ".join(given.get("alt", "").split())))


@cache
def _converter(hidden: bool) -> Callable[[str], str]:
    from html_to_markdown import ConversionOptions, PreprocessingOptions, convert

    options = ConversionOptions(
        bullets="-",
        br_in_tables=True,
        compact_tables=True,
        extract_metadata=False,
        hidden_content="all" if hidden else "drop",
        preprocessing=PreprocessingOptions(enabled=False),
    )
    return lambda html: convert(html, options).content or ""
