"""Takes out of Markdown what served the page and not the card."""

import re
from html import unescape
from urllib.parse import unquote

from flashnn.cards.note import trim
from flashnn.formats.pages.lines import HEADING, RULE, Line, excerpt, joined, replace_in_prose
from flashnn.formats.source import Source
from flashnn.system.text import plural
lazy from flashnn.formats.html import to_markdown

_SPACER = re.compile(r"\s*+(?:</?(?:br|hr|p|div|center|b)\b[^<>]*+>\s*+)++$", re.IGNORECASE)
# "Back to top", or an entry in a list of contents.
_WAY_AROUND = re.compile(
    r"\s*+(?:[-*+] |\d{1,4}[.)] )?[^\w[]{0,8}\[(?:[^][]|\[[^][]*+\])++\]\([^()#\s]*+#[^\s]*+"
    r"(?<=[)*_])\s*+$"
)
_HTML_WAY_AROUND = re.compile(
    r"""(?:<(?!a )[^<>]*+>|[^\w<])*+<a href=["']#[^<>]*+>[^<]*+</a>(?:<[^<>]*+>|[^\w<])*+$"""
)
_ELSEWHERE = re.compile(r"\]\(\w+://")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->).)*+-->\n?", re.DOTALL)
_HTML = re.compile(
    r"<img\b[^<>]*+>|<a\b[^<>]*+>[^<]*+</a>"
    r"|<(table|ul|ol|pre|blockquote|math)\b(?:(?!</?\1\b).)*+</\1>",
    re.IGNORECASE | re.DOTALL,
)
_WRAPPER = re.compile(
    r"</?(?:details|summary)\b[^<>]*+>|<(?:p|div|span|font) [^<>]*+>|^<(?:p|div|center)>"
    r"|</(?:p|div|center|span|font)>(?=[ \t]*+$)",
    re.IGNORECASE | re.MULTILINE,
)
# Before pages could hold math, it was written into the address of a picture.
_DRAWN = (
    r"https?://(?:render\.githubusercontent\.com/render/math\?math="
    r"|latex\.codecogs\.com/\w++\.\w++\?)"
)
_FORMULA_PICTURE = re.compile(
    rf"""<img\b[^<>]*?\bsrc="{_DRAWN}([^"\n]++)"(?:"[^"\n]*+"|[^<>"])*+>"""
    rf"|!\[[^][\n]*+\]\({_DRAWN}((?:[^()\n]|\((?:[^()\n]|\([^()\n]*+\))*+\))++)\)"
)
_ENTITY = re.compile(r"&#?\w+;")
_FOR_THE_PICTURE = re.compile(r"\\(?:inline|large|Large|bg_\w+|dpi\{\d+\})(?![a-zA-Z])|&mode=\w+")
_WIKI_LINK = re.compile(r"(?<!!)\[\[[^\W\d][^][\n]*+\]\](?!\()")


def is_divider(line: Line) -> bool:
    return bool(RULE.match(line.prose) or _SPACER.match(line.prose))


def is_navigation(line: Line) -> bool:
    if "#" not in line.prose or _ELSEWHERE.search(line.prose):
        return False
    return bool(_WAY_AROUND.match(line.prose) or _HTML_WAY_AROUND.match(line.prose))


def report(source: Source, line: Line, reason: str) -> None:
    source.skip(line.number, f"{excerpt(line.text)}: {reason}")


def report_text_outside_cards(source: Source, lines: list[Line]) -> None:
    """For formats in which cards stand among notes, so that one sentence is enough."""
    text = [
        line.number
        for line in lines
        if not (line.is_empty or HEADING.match(line.prose) or is_divider(line))
        and not (is_navigation(line) or line.text.lstrip().startswith("<!--"))
    ]
    if text:
        count = plural(len(text), "line")
        source.notices.append(f"Left out, as part of no card: {count}, from line {text[0]} on.")


def without_comments(text: str) -> str:
    """A comment of several lines may hold a fence's signs, so `masked` takes it for code."""
    text = replace_in_prose(_COMMENT, text, lambda _: "")
    return trim(text if "```" in text or "`<!--" in text else _COMMENT.sub("", text))


def without_wiki_links(text: str) -> str:
    return replace_in_prose(_WIKI_LINK, text, lambda link: link[2:-2].rpartition("|")[2])


def without_ending(lines: list[Line]) -> list[Line]:
    """Without the rules and titles that stand between this card and the next."""
    end = len(lines)
    while end and (
        lines[end - 1].is_empty or is_divider(lines[end - 1]) or HEADING.match(lines[end - 1].prose)
    ):
        end -= 1
    return lines[:end]


def tidied(lines: list[Line]) -> str:
    kept: list[Line] = []
    for line in lines:
        if _SPACER.match(line.prose) or is_navigation(line):
            line = line._replace(text="")
        if not line.is_empty or (kept and not kept[-1].is_empty):
            kept.append(line)
    text = joined(map(_with_formulas, without_ending(kept)))
    if "<" in text:
        text = replace_in_prose(_HTML, without_comments(text), _from_html)
        text = replace_in_prose(_WRAPPER, text, lambda _: "")
    return trim(text)


def _with_formulas(line: Line) -> Line:
    def formula(picture: re.Match[str]) -> str:
        if line.text.count("`", 0, picture.start()) % 2:
            return picture[0]
        address = (picture[1] or picture[2]).replace("&space;", " ")
        latex = _FOR_THE_PICTURE.sub("", unquote(_ENTITY.sub(lambda m: unescape(m[0]), address)))
        return f"${latex.strip()}$"

    return line if line.fenced else line._replace(text=_FORMULA_PICTURE.sub(formula, line.text))


def _from_html(element: str) -> str:
    markdown = to_markdown(element)
    return f"\n{markdown}\n" if "\n" in markdown else markdown or element * (" " not in element)
