"""An Anki field as Markdown, with its math, gaps and sounds intact."""

import re
from collections.abc import Callable
from functools import cache
from html import escape, unescape
from urllib.parse import unquote

from flashnn.errors import FlashnnError
from flashnn.formats.escaping import escape_line_starts, escape_plain, escaper
from flashnn.formats.html_tags import BLOCKS, STRUCTURES, TAG, is_tag, without_scripts, without_tags
from flashnn.formats.links import link_to

__all__ = ["escape_plain", "to_markdown", "without_tags"]

MAX_CHARACTERS = 5_000_000

# Private characters stand for what the converter would damage.
_KEEP, _KEPT_END, _BACKSLASH, _LINE = "\U0010fff4", "\U0010fff5", "\U0010fff6", "\U0010fff8"
_KEPT = re.compile(f"{_KEEP}([0-9]{{1,7}}){_KEPT_END}")
_STYLES = {
    name: chr(0x10FFE0 + 2 * n) for n, name in enumerate(("b", "i", "u", "sub", "sup", "mark"))
}
_STYLE_NAMES = {sign: name for name, sign in _STYLES.items()}
_STYLES |= dict.fromkeys(("strong", "h1", "h2", "h3", "h4", "h5", "h6"), _STYLES["b"])
_STYLES["em"] = _STYLES["i"]
_STYLE_SIGN = re.compile("[\U0010ffe0-\U0010ffeb]")
_STYLED = re.compile(
    "|".join(f"{s}[^\U0010ffe0-\U0010ffeb]*+{chr(ord(s) + 1)}" for s in _STYLE_NAMES)
)

_MARKUP = re.compile(r"[<&\\\[\n\t\xa0`]").search
_MATH = re.compile(
    r"\\\((?P<inline>(?:(?!\\\().)*?)\\\)|\[\$\](?P<old_inline>(?:(?!\[\$\]).)+?)\[/\$\]"
    r"|\\\[(?P<display>(?:\\[^][]|[^\\])++)\\\]|\[\$\$\](?P<old>(?:(?!\[\$\$\]).)+?)\[/\$\$\]"
    r"|\$\$(?P<dollars>[^$]+)\$\$|\[latex\](?P<latex>(?:(?!\[latex\]).)+?)\[/latex\]"
    r"|<anki-mathjax(?P<block>[^<>]*)>(?P<element>[^<]+)</anki-mathjax>"
    r"|\$(?P<as_is>(?=[^\s$])[^$<>\n]*[^\s$<>\\])\$(?!\d)"
    r"|\[sound:(?P<sound>[^][]+)\]|(?P<breaks>(?<!\\)(?:\\\\)++(?=\[))",
    re.DOTALL,
)
_CODE = re.compile(r"(<pre\b.*?(?:</pre>|\Z)|<code\b.*?(?:</code>|\Z))", re.DOTALL | re.IGNORECASE)
_EMPTY_LINK = re.compile(r"<a\s[^<>]*+>(?:\s|</?(?:svg|path|span)\b[^<>]*+>)*+</a>")
# Anki's editor puts a sub-list after its item, and not inside it.
_BEFORE_SUBLIST = re.compile(r"</li>(?=\s*<[ou]l[\s>])", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_NOT_FOR_DOLLARS = re.compile(r"\$|[/:–-]\Z|\A\d[\d.,]*[a-zA-Z]?,? [a-z]{2}")
_EDGE_OF_GAP = re.compile(r"(\{\{c\d+::)(\s++)(?![-*+>|`]|\d+\.)")
_SPACES = re.compile(r"[^\S ]\s*| \s+")
_TRAILING = re.compile(r"(?<![ \t])[ \t]++$", re.MULTILINE)


def to_markdown(field: str, hidden: bool = True) -> str:
    """`hidden` keeps what a style hides, which in Anki a click often reveals."""
    if not _MARKUP(field):
        return escape_plain(field.strip())
    if len(field) > MAX_CHARACTERS:
        raise FlashnnError(f"A field is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    return _Conversion().run(field, hidden)


class _Conversion:
    """Text with line breaks and styles is done here. Lists, tables, links and code go to a
    converter, which neither escapes text nor knows math, and costs ten times as much."""

    def __init__(self) -> None:
        self.kept: list[str] = []

    def run(self, html: str, hidden: bool) -> str:
        html = without_scripts(html)
        if "\\" in html or "[" in html or "$" in html or "<anki" in html:
            pieces = _CODE.split(html)
            pieces[::2] = [_MATH.sub(self._math, piece) for piece in pieces[::2]]
            html = "".join(pieces)
        if STRUCTURES.search(html) or (not hidden and re.search("display: *none|hidden", html)):
            html = _BEFORE_SUBLIST.sub("", _EMPTY_LINK.sub("", html))
            html = self._walk(html, for_converter=True)
            markdown = _converter(hidden)(html).replace(_BACKSLASH, "\\")
            markdown = _TRAILING.sub("", markdown)
        else:
            markdown = _lines(self._walk(html, for_converter=False))
        markdown = _styled(markdown)
        if "\n\n\n" in markdown and "```" not in markdown:
            markdown = re.sub(r"\n{3,}", "\n\n", markdown)
        if "{{" in markdown:
            markdown = _EDGE_OF_GAP.sub(r"\2\1", markdown)
        return (_KEPT.sub(self._put_back, markdown) if self.kept else markdown).strip()

    def _keep(self, markdown: str) -> str:
        self.kept.append(markdown)
        return f"{_KEEP}{len(self.kept) - 1}{_KEPT_END}"

    def _put_back(self, slot: re.Match[str]) -> str:
        kept = self.kept[int(slot[1])] if int(slot[1]) < len(self.kept) else ""
        after = slot.string[slot.end() : slot.end() + 1]
        if kept.startswith("\\(") and not after.isdigit() and after != _KEEP:
            return kept if _NOT_FOR_DOLLARS.search(kept[2:-2]) else f"${kept[2:-2]}$"
        return kept

    def _math(self, found: re.Match[str]) -> str:
        kind = found.lastgroup or ""
        if kind == "breaks":  # as in \\[2mm], which opens no formula
            return found[0]
        if kind == "sound":
            return self._keep(link_to(unescape(found[kind])))
        if kind == "as_is":
            return self._keep(unescape(found[0]).replace("\xa0", " "))
        # On one line, a comment would swallow what follows it.
        lines = without_tags(found[kind]).split("\n")
        lines[:-1] = [re.sub(r"(?<!\\)%.*", "", line) for line in lines[:-1]]
        if not (latex := " ".join(" ".join(lines).split())):
            return ""
        latex += " " * latex.endswith("\\")
        if kind == "latex":
            if "$" in latex or re.search(r"\\[([]", latex):
                return self._keep(latex)  # text with formulas in it
            latex = re.sub(r"\\(?:begin|end)\{(?:displaymath|math)\}", "", latex).strip()
            if not re.search(r"[\\_^=]", latex):
                return escape(latex)
        inline = "inline" in kind or (kind == "element" and "true" not in found["block"])
        return self._keep(f"\\({latex}\\)" if inline else f"$${latex}$$")

    def _walk(self, html: str, *, for_converter: bool) -> str:
        texts, tags = _split(html)
        whole = ".".join(texts)
        always = [r"`|\*"] * bool(tags and ("*" in whole or "`" in whole))
        escape_text = escaper(whole, "|".join(always + [r"\$"] * bool(self.kept and "$" in whole)))
        pieces, code, at_start = [], 0, True
        for text, (tag, closing, name) in zip(texts, [*tags, ("", "", "")], strict=True):
            if text:
                if code:
                    text = text.replace("\xa0", " ")
                else:
                    text = escape_text(_SPACES.sub(" ", text))
                    text = escape_line_starts(text, at_start=True) if at_start else text
                    at_start = at_start and text.isspace()
                pieces.append(escape(text).replace("\\", _BACKSLASH) if for_converter else text)
            if name in ("pre", "code"):
                code = max(0, code + (-1 if closing else 1))
            at_start = at_start or name in BLOCKS
            if not (code and name in _STYLES):
                pieces.append(self._tag(tag, closing, name, for_converter))
        return "".join(pieces)

    def _tag(self, tag: str, closing: str, name: str, for_converter: bool) -> str:
        if name in _STYLES:
            sign = chr(ord(_STYLES[name]) + len(closing))
            edge = "" if name not in BLOCKS else f"<{closing}p>" if for_converter else "\n\n"
            return sign + edge if closing else edge + sign
        if name in ("img", "audio", "video", "source"):
            given = {key.lower(): unescape("".join(rest)) for key, *rest in _ATTRIBUTE.findall(tag)}
            address = unquote(given.get("src", ""))
            return address and self._keep(link_to(address, " ".join(given.get("alt", "").split())))
        if for_converter:
            return tag
        return {"br": "\n", "p": "\n\n", "hr": "\n\n---\n\n"}.get(name, _LINE * (name in BLOCKS))


def _split(html: str) -> tuple[list[str], list[tuple[str, str, str]]]:
    """The texts, and between each two a tag: as written, its slash, and its name."""
    parts = TAG.split(html)
    runs, tags = [[parts[0]]], []
    for at in range(1, len(parts), 4):
        tag, closing, name, text = parts[at : at + 4]
        if is_tag(name, html):
            tags.append((tag, closing, name.lower()))
            runs.append([text])
        else:
            runs[-1] += tag, text
    texts = list(map("".join, runs))
    return [unescape(text) for text in texts] if "&" in html else texts, tags


def _lines(text: str) -> str:
    """As a browser breaks lines: at each <br>, and at a block's edge unless a line just ended."""
    if "\n" not in text and _LINE not in text:
        return text.replace("  ", " ")
    lines = []
    for between_breaks in text.replace("  ", " ").split("\n"):
        blocks = [block.strip() for block in between_breaks.split(_LINE)]
        lines += [*filter(None, blocks[:-1]), blocks[-1]]
    return "\n".join(lines)


def _styled(text: str) -> str:
    """Innermost first. A style that is never closed, or crosses another, is dropped."""
    if text.isascii():
        return text
    for _ in range(len(_STYLE_NAMES)):
        text, count = _STYLED.subn(_style, text)
        if not count or not _STYLE_SIGN.search(text):
            break
    return _STYLE_SIGN.sub("", text)


def _style(found: re.Match[str]) -> str:
    """Markdown's signs where they are sure to work, and otherwise tags that the renderer knows."""
    name, inner = _STYLE_NAMES[found[0][0]], found[0][1:-1]
    words = inner.strip()
    if not words or "\n" in words or words.count("{{") != words.count("}}"):
        return inner
    lead, tail = inner[: inner.index(words)], inner[inner.index(words) + len(words) :]
    before = lead or found.string[found.start() - 1 : found.start()]
    after = tail or found.string[found.end() : found.end() + 1]
    loose = (before in " \n([{:" or before.isspace()) and (after in " \n.,;:!?)]}" or tail)
    sign = {"b": "**", "i": "*"}.get(name) if loose and "*" not in words else None
    if sign:
        return f"{lead}{sign}{words}{sign}{tail}"
    return f"{lead}<{name}>{words}</{name}>{tail}"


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
