"""The LaTeX of formulas that KaTeX, MathJax or Wikipedia drew. As text, their x² is x2x^2x2."""

import re
from html import escape

lazy from flashnn.formats.mathml import latex_of

_DRAWN = re.compile(
    r"""<(math(?=[\s>])|mjx-container|script(?=[^<>]*\stype=["']?math/tex)"""
    r"""|span(?=[^<>]*\sclass=["']katex(?:-display)?["' ])"""
    r"""|(?:span|div)(?=[^<>]*\sclass=["'](?:mwe-math-element|(?P<twin>MathJax(?:_\w+)?))["' ]))"""
)
_ITS_LATEX = re.compile(
    r"""<annotation encoding=["']application/x-tex["']>([^<]+)|<math\s[^<>]*?\balttext="([^"]+)"""
)
_MATHML = re.compile(r"<math[\s>](?:(?!</?math[\s>]).)*+</math>", re.DOTALL)
_IS_DISPLAY = re.compile(r"""\sdisplay=["']?(?:block|true)|katex-display|mode=display""").search
_WIKI_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)
_WIKI_PICTURE = re.compile(r'<img\s[^<>]*?\balt="(\{\\(?:display|text)style\s[^"]*+)"[^<>]*+>')


def with_latex(html: str) -> str:
    if "math" in html or "<mjx" in html:
        html = _without_drawings(html)
    return (
        _WIKI_PICTURE.sub(lambda picture: _formula(picture[1], False), html)
        if "{\\" in html
        else html
    )


def _without_drawings(html: str) -> str:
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
