"""An Anki field as Markdown, with its math, gaps and sounds intact."""

import re
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from html import escape, unescape
from typing import NamedTuple
from urllib.parse import unquote

lazy import html_to_markdown as library

from flashnn.formats.escaping import escape_line_starts, escape_plain, escaper
from flashnn.formats.html_styles import SIGNS, closer_of, styled
from flashnn.formats.html_tags import (
    BLOCKS,
    STRUCTURES,
    WHOLE_TAG,
    is_tag,
    name_of,
    without_scripts,
    without_tags,
)
from flashnn.formats.links import link_to
from flashnn.formats.web_pages import plain_html
from flashnn.system.errors import FlashnnError

MAX_CHARACTERS = 5_000_000

# Private characters stand for what the converter would damage.
_KEEP, _KEPT_END, _BACKSLASH, _LINE = "\U0010fff4", "\U0010fff5", "\U0010fff6", "\U0010fff8"
_INLINE, _EDGE = "\U0010fff9", "\U0010fffa"  # where a tag was: within a line, or at its end
_INDENT = "\U0010fffb"  # a space at the start of a line
_INDENTED = re.compile(f"{_EDGE}([ \\n{_INLINE}]*+\xa0[ \xa0{_INLINE}]*+)(?=[^\\s{_EDGE}])")
_KEPT = re.compile(f"{_KEEP}([0-9]{{1,7}}){_KEPT_END}")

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
_CODE = r"<(?is:pre(?=[\s>]).*?(?:</pre>|\Z)|code(?=[\s>]).*?(?:</code>|\Z))"
_around_code, _around_tags, _around_both = (
    re.compile(f"({pattern})").split for pattern in (_CODE, WHOLE_TAG, f"{_CODE}|{WHOLE_TAG}")
)
_SCRIPT = re.compile(r"<(su[bp])\b[^<>]*+>((?:(?!</?su[bp]\b).)++)</\1>")
_MEDIA = ("img", "audio", "video", "source")
_EMPTY_LINK = re.compile(r"<a\s[^<>]*+>(?:\s|</?(?:svg|path|span)\b[^<>]*+>)*+</a>")
# Anki's editor puts a sub-list after its item, and not inside it.
_BEFORE_SUBLIST = re.compile(r"</li>(?=\s*<[ou]l[\s>])", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\s(src|alt)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s>]+))""", re.IGNORECASE)
_NOT_FOR_DOLLARS = re.compile(r"\$|[/:–-]\Z|\A\d[\d.,]*[a-zA-Z]?,? [a-z]{2}")
_EDGE_OF_GAP = re.compile(r"(\{\{c\d+::)(\s++)(?![-*+>|`]|\d+\.)")
_MAY_NEED_ESCAPING = re.compile(r"[\\*_~<&`$]").search
_MAY_START_A_BLOCK = re.compile(r"\n[ \t]*[#>=-]").search
_HIDES = re.compile("display: *none").search


def to_markdown(field: str, hidden: bool = True) -> str:
    """`hidden` keeps what a style hides, which in Anki a click often reveals."""
    if not _MARKUP(field):
        return escape_plain(field.strip())
    if len(field) > MAX_CHARACTERS:
        raise FlashnnError(f"A field is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    return _Conversion().run(field, hidden)


class _Tag(NamedTuple):
    """What stands for a tag: while the text is escaped, and afterwards."""

    place: str
    plain: str
    for_converter: str


class _Tags(NamedTuple):
    have_structure: bool
    stand_ins: tuple[tuple[str, ...], ...]  # their `_Tag`s field by field, if all are usual


class _Conversion:
    """Text with line breaks and styles is done here. Lists, tables, links and code go to a
    converter, which neither escapes text nor knows math, and costs ten times as much."""

    def __init__(self) -> None:
        self.kept: list[str] = []

    def run(self, html: str, hidden: bool) -> str:
        html = without_scripts(plain_html(html))
        if "\\" in html or "[" in html or "$" in html or "<anki" in html:
            pieces = _around_code(html)
            pieces[::2] = [_MATH.sub(self._math, piece) for piece in pieces[::2]]
            html = "".join(pieces)
        parts = _around_tags(html)
        tags = _tags(*parts[1::2])
        if tags.have_structure or (not hidden and ("hidden" in html or _HIDES(html))):
            html = _BEFORE_SUBLIST.sub("", _EMPTY_LINK.sub("", html))
            parts = _around_both(html)
            html = self._walk(html, parts, _tags(*parts[1::2]), for_converter=True)
            markdown = _converter(hidden)(html).replace(_BACKSLASH, "\\")
            markdown = "\n".join([line.rstrip(" \t") for line in markdown.split("\n")])
        else:
            markdown = _lines(self._walk(html, parts, tags, for_converter=False))
        markdown = styled(markdown)
        if "\n\n\n" in markdown and "```" not in markdown:
            markdown = re.sub(r"\n{3,}", "\n\n", markdown)
        if _INDENT in markdown:  # Markdown drops any other space at the start of a paragraph
            markdown = markdown.replace(f"\n\n{_INDENT}", "\n\n&nbsp;").replace(_INDENT, "\xa0")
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

    def _walk(self, html: str, parts: list[str], tags: _Tags, *, for_converter: bool) -> str:
        """`parts` is `html` as text and tags in turn."""
        if len(parts) == 1:
            text = self._escaped(html, ())
            return _for_converter(text) if for_converter else text
        parts[1::2], plain, converted = tags.stand_ins or zip(
            *[_usual_tag(tag) or self._other_tag(tag, html) for tag in parts[1::2]], strict=True
        )
        text = self._escaped("".join(parts), parts[1::2]).replace("\n", "\t")
        parts[::2] = (_for_converter(text) if for_converter else text).split("\t", len(plain))
        parts[1::2] = converted if for_converter else plain
        return "".join(parts)

    def _escaped(self, html: str, places: Sequence[str]) -> str:
        """All the text at once, with a tab for each tag, or a line feed if it ends a line."""
        text = unescape(html.replace("&nbsp;", "\xa0"))
        text = " ".join((_with_indents(text) if "\xa0" in text else text).split())
        text = text.replace(_INLINE, "\t").replace(_EDGE, "\n")
        if _MAY_NEED_ESCAPING(text):
            has_tags = _INLINE in places or _EDGE in places
            always = [r"`|\*"] * (has_tags and ("*" in text or "`" in text))
            always += [r"\$"] * bool(self.kept and "$" in text)
            text = escaper(text, "|".join(always))(text)
        return escape_line_starts(text, at_start=True) if _MAY_START_A_BLOCK(f"\n{text}") else text

    def _other_tag(self, written: str, html: str) -> _Tag:
        name = name_of(written)
        if name in _MEDIA:
            found = _ATTRIBUTE.findall(written)
            given = {key.lower(): unescape("".join(rest)) for key, *rest in found}
            address = unquote(given.get("src", ""))
            link = address and self._keep(link_to(address, " ".join(given.get("alt", "").split())))
            return _Tag(_INLINE, link, link)
        if name in ("pre", "code"):
            return _Tag(_EDGE if name in BLOCKS else _INLINE, "", _code(written, html))
        is_text = not is_tag(name, html)
        return _Tag(written + _INLINE, "", "") if is_text else _Tag(_INLINE, "", written)


@lru_cache(maxsize=256)  # a template gives the same tags to card after card
def _tags(*written: str) -> _Tags:
    tags = [tag for tag in map(_usual_tag, written) if tag]
    stand_ins = tuple(zip(*tags, strict=True)) if len(tags) == len(written) else ()
    return _Tags(bool(STRUCTURES.search("".join(written))), stand_ins)


@lru_cache(maxsize=2048)
def _usual_tag(written: str) -> _Tag | None:
    """None if its meaning depends on more than its name."""
    name, closing = name_of(written), written[1] == "/"
    if name in (*_MEDIA, "pre", "code") or not (name in SIGNS or is_tag(name, "")):
        return None
    place = _EDGE if name in BLOCKS else _INLINE
    if name not in SIGNS:
        breaks = {"br": "\n", "p": "\n\n", "hr": "\n\n---\n\n"}
        return _Tag(place, breaks.get(name, _LINE * (name in BLOCKS)), written)
    sign = closer_of(SIGNS[name]) if closing else SIGNS[name]
    if name not in BLOCKS:
        return _Tag(place, sign, sign)
    return (
        _Tag(place, f"{sign}\n\n", f"{sign}</p>")
        if closing
        else _Tag(place, f"\n\n{sign}", f"<p>{sign}")
    )


def _with_indents(text: str) -> str:
    """Anki's editor indents code with no-break spaces. A single one is only a stray."""

    def indent(found: re.Match[str]) -> str:
        width = len(found[1].replace(_INLINE, "").lstrip(" \n"))
        if width < 2 or found.start() < first_letter:
            return found[0]
        return _EDGE + _INDENT * width + _INLINE * found[1].count(_INLINE)

    first_letter = len(text) - len(text.lstrip(f" \t\n\xa0{_INLINE}{_EDGE}"))
    return _INDENTED.sub(indent, text)


def _code(code: str, html: str) -> str:
    """A whole element, without the styles that Markdown cannot show in it."""
    parts = _around_tags(_SCRIPT.sub(_as_typed, code))
    for at, part in enumerate(parts):
        if at % 2 and is_tag(name_of(part), html):
            parts[at] = part * (name_of(part) not in SIGNS)
        else:
            parts[at] = _for_converter(unescape(part).replace("\xa0", " "))
    return "".join(parts)


def _as_typed(script: re.Match[str]) -> str:
    sign = "^" if script[1] == "sup" else "_"
    return sign + (script[2] if script[2].isdigit() or len(script[2]) == 1 else f"({script[2]})")


def _for_converter(text: str) -> str:
    return escape(text).replace("\\", _BACKSLASH)


def _lines(text: str) -> str:
    """As a browser breaks lines: at each <br>, and at a block's edge unless a line just ended."""
    if "\n" not in text and _LINE not in text:
        return text.replace("  ", " ")
    lines = []
    for between_breaks in text.replace("  ", " ").split("\n"):
        blocks = [block.strip() for block in between_breaks.split(_LINE)]
        lines += [*filter(None, blocks[:-1]), blocks[-1]]
    return "\n".join(lines)


@cache
def _converter(hidden: bool) -> Callable[[str], str]:
    # Each option that is left as a word would be looked up anew at every call.
    options = library.ConversionOptions(
        bullets="-",
        br_in_tables=True,
        compact_tables=True,
        extract_metadata=False,
        hidden_content=library.HiddenContent.ALL if hidden else library.HiddenContent.DROP,
        preprocessing=library.PreprocessingOptions(False, library.PreprocessingPreset.MINIMAL),
        code_block_style=library.CodeBlockStyle.BACKTICKS,
        heading_style=library.HeadingStyle.ATX,
        highlight_style=library.HighlightStyle.DOUBLE_EQUAL,
        inline_data_media=library.InlineDataMedia.KEEP,
        link_style=library.LinkStyle.INLINE,
        list_indent_type=library.ListIndentType.SPACES,
        newline_style=library.NewlineStyle.SPACES,
        output_format=library.OutputFormat.MARKDOWN,
        tier_strategy=library.TierStrategy.AUTO,
        url_escape_style=library.UrlEscapeStyle.ANGLE,
        whitespace_mode=library.WhitespaceMode.NORMALIZED,
    )
    return lambda html: library.convert(html, options).content or ""
