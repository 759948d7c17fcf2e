"""What web pages and word processors leave in HTML, put as Anki's editor would write it.

Read as plain tags, 10³ in a styled span is 103, and a drawn x² is x2x^2x2.
"""

import re
from collections.abc import Iterator
from html import escape, unescape
from itertools import cycle
from string import ascii_lowercase, ascii_uppercase

from flashnn.formats.html_tags import WHOLE_TAG

_DRAWN = re.compile(
    r"""<(math(?=[\s>])|mjx-container|script(?=[^<>]*\stype=["']?math/tex)"""
    r"""|(?:span|div)(?=[^<>]*\sclass=["'](?:katex|mwe-math-element|(?P<twin>MathJax))))"""
)
_ITS_LATEX = re.compile(
    r"""<annotation encoding=["']application/x-tex["']>([^<]+)|<math\s[^<>]*?\balttext="([^"]+)"""
)
_MATHML = re.compile(r"<math[\s>](?:(?!</?math[\s>]).)*+</math>", re.DOTALL)
_IS_DISPLAY = re.compile(r"""\sdisplay=["']?(?:block|true)|katex-display|mode=display""").search
_WIKI_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_WIKI_PICTURE = re.compile(r'<img\s[^<>]*?\balt="(\{\\(?:display|text)style\s[^"]*+)"[^<>]*+>')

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
    if "math" in html or "<mjx" in html:
        html = _with_latex(html)
    if "style" in html:
        html = _WIKI_PICTURE.sub(lambda picture: _formula(picture[1], False), html)
        html = _OVERLINED.sub(_with_bars, html) if "overline" in html else html
        html = _with_style_tags(html) if _STYLE.search(html) else html
    return _with_letters(html) if "<ol " in html and _LETTERED.search(html) else html


def _with_latex(html: str) -> str:
    pieces: list[str] = []
    copied, has_scripts = 0, "math/tex" in html
    while (start := _DRAWN.search(html, copied)) and (end := _end_of(html, start)):
        # MathJax 2 draws a formula beside the script that holds it.
        formula = "" if start["twin"] and has_scripts else _undrawn(html[start.start() : end])
        pieces += html[copied : start.start()], formula
        copied = end
    return "".join(pieces) + html[copied:]


def _end_of(html: str, start: re.Match[str]) -> int | None:
    depth = 0
    for tag in re.compile(rf"<(/?){start[1]}(?=[\s>])[^<>]*+>").finditer(html, start.start()):
        depth += -1 if tag[1] else 1
        if not depth:
            return tag.end()
    return None


def _undrawn(element: str) -> str:
    from flashnn.formats.mathml import latex_of

    if element.startswith("<script"):
        latex = escape(element.partition(">")[2].removesuffix("</script>"))
    elif source := _ITS_LATEX.search(element):
        latex = source[1] or source[2]
    elif not (mathml := _MATHML.search(element)):
        return element
    elif (converted := latex_of(mathml[0])) is None:
        return f"<code>{escape(mathml[0])}</code>"
    else:
        latex = escape(converted)
    loses_a_gap = "{{c" in element and "{{c" not in latex
    return element if loses_a_gap else _formula(latex, bool(_IS_DISPLAY(element)))


def _formula(latex: str, is_display: bool) -> str:
    latex = inner[1] if (inner := _WIKI_STYLE.fullmatch(latex.strip())) else latex
    return rf"\[{latex}\]" if is_display else rf"\({latex}\)"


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
