"""The formulas in a field's HTML: those that were typed, and those that a web page drew."""

import re
from html import escape, unescape

lazy from selectolax.lexbor import LexborNode

from flashnn.formats.html_tags import AFTER_NAME, READY, without_tags
from flashnn.formats.links import link_to
lazy from flashnn.formats.mathml import latex_of

SPOKEN = "<span hidden data-spoken>{}</span>"  # Anki reads it aloud and does not show it
DRAWINGS = ("math", "mjx-container", "anki-mathjax", "script")
is_drawing_class = re.compile(r"(?:katex(?:-display)?|mwe-math-element|MathJax\w*)(?: |$)").match

_TYPED = re.compile(
    r"\\\((?P<inline>(?:[^\\]++|\\[^()])*+)\\\)"
    r"|\[\$\](?P<old_inline>(?:[^[]++|\[(?!/?\$\]))++)\[/\$\]"
    r"|\\\[(?P<display>(?:\\[^][]|[^\\]++)++)\\\]"
    r"|\[\$\$\](?P<old>(?:[^[]++|\[(?!/?\$\$\]))++)\[/\$\$\]"
    r"|\$\$(?P<dollars>[^$]+)\$\$|\[latex\](?P<latex>(?:(?!\[latex\]).)+?)\[/latex\]"
    r"|\$(?P<as_is>(?=[^\s$])[^$<>\n]*[^\s$<>\\])\$(?!\d)|\[sound:(?P<sound>[^][]+)\]"
    r"|\[anki:tts\b[^][]*+\](?P<spoken>(?:(?!\[/?anki:tts).)*+)\[/anki:tts\]"
    # No formula starts in code, in a comment, in a tag, or at the line break `\\[2mm]`.
    r"|<(?i:(?P<code>pre|code|script|style|anki-mathjax)(?=[\s>]).*?(?:</(?P=code)>|\Z))"
    rf"|<!--.*?(?:-->|\Z)|<[a-z]++(?=\s){AFTER_NAME}|\\(?<!\\\\)\\(?:\\\\)*+(?=[\[(])",
    re.DOTALL,
)
_IS_DISPLAY = re.compile(r'\s(?:display|block)="(?:block|true)|katex-display|mode=display').search
_MATH_IN_PROSE = re.compile(
    r"(?<!\\)(\$\$[^$]+\$\$|\$[^$]+\$|\\\((?:(?!\\\().)+?\\\)|\\\[(?:(?!\\\[).)+?\\\]"
    r"|\\begin\{(?!itemize|enumerate|center)([a-z]+\*?)\}(?:(?!\\begin\{\2).)*?\\end\{\2\})"
)
_TEXT_COMMANDS = {
    r"\\textbf\{([^{}]*)\}": r"<b>\1</b>",
    r"\\(?:emph|textit)\{([^{}]*)\}": r"<i>\1</i>",
    r"\\(?:text(?:rm|sf|tt|sc)?|mbox|underline)\{([^{}]*)\}": r"\1",
    r"\\(?:(?:begin|end)\{(?:itemize|enumerate|center)\}|\\|par\b|newline\b)": "<br>",
    r"\\item\b": "<li>",
    r"\\(?=[%&#$ ])": "",
    r"\\_": "&#95;",
}
_WIKI_STYLE = re.compile(r"\{\\(?:display|text)style\s(.*)\}", re.DOTALL)


def with_formulas_ready(html: str) -> str:
    """Comes before parsing, since a formula may hold a bare `<` or run across tags."""
    return _TYPED.sub(_ready, html) if "\\" in html or "[" in html or "$" in html else html


def _ready(found: re.Match[str]) -> str:
    match kind := found.lastgroup:
        case None | "code":
            return found[0]
        case "sound":
            markdown = link_to(unescape(found[kind]))
        case "as_is":
            markdown = without_tags(found[0])
        case "spoken":
            return SPOKEN.format(with_formulas_ready(found[kind]))
        case "latex":
            return _passage(_one_line(without_tags(found[kind])))
        case _:
            markdown = _formula(without_tags(found[kind]), is_display="inline" not in kind)
    return _as_element(markdown)


def _as_element(markdown: str) -> str:
    return f'<{READY} markdown="{escape(markdown)}"></{READY}>'


def _passage(latex: str) -> str:
    """LaTeX reads `[latex]` as prose, but some note types put math delimiters around it."""
    pieces = _MATH_IN_PROSE.split(latex)
    html = escape(pieces[0], quote=False)
    for math, prose in zip(pieces[1::3], pieces[3::3], strict=True):
        inner = re.sub(r"^(?:\$+|\\[(\[])|(?:\$+|\\[)\]])$|\\\w+\{(?:display)?math\}", "", math)
        is_inline = re.match(r"\$(?!\$)|\\\(|\\begin\{math", math)
        formula = _as_element(_formula(inner, is_display=not is_inline))
        html += re.sub(r"[\\{}]", lambda sign: f"&#{ord(sign[0])};", formula) + escape(prose)
    for command, instead in _TEXT_COMMANDS.items():
        html = re.sub(command, instead, html)
    is_prose = pieces[1:] or re.search(r"(?<![\\{\w])[a-zA-Z]{2,} [a-z]{2,} [a-z]", latex)
    if is_prose or not re.search(r"[\\_^]", html):
        return f"<span>{html}</span>"
    return _as_element(_formula(latex, is_display=True))


def undrawn(element: LexborNode) -> str | None:
    """The formula that KaTeX, MathJax or Wikipedia drew. As text, their x² is x2x^2x2.

    None if the element has to be read as text after all.
    """
    html, mathml = element.html or "", element.css_first("math")
    if element.tag == "script":
        latex = unescape(element.text()) if "math/tex" in element.attrs.sget("type") else ""
    elif element.tag == "anki-mathjax":
        latex = element.text()
    elif source := element.css_first('annotation[encoding="application/x-tex"]'):
        latex = source.text()
    elif not mathml:
        return None
    elif (found := mathml.attrs.get("alttext") or latex_of(mathml)) is None:
        return f"`{' '.join((mathml.html or '').split())}`"
    else:
        latex = found
    loses_a_gap = "{{c" in html and "{{c" not in latex and element.tag != "script"
    return None if loses_a_gap else _formula(latex, is_display=bool(_IS_DISPLAY(html)))


def pictured(alt: str) -> str:
    """The formula in one of Wikipedia's pictures. Empty for any other picture."""
    return _formula(alt, is_display=False) if _WIKI_STYLE.fullmatch(alt) else ""


def _formula(latex: str, *, is_display: bool) -> str:
    latex = _one_line(inner[1] if (inner := _WIKI_STYLE.fullmatch(latex.strip())) else latex)
    return latex and (f"$${latex}$$" if is_display else f"\\({latex}\\)")


def _one_line(latex: str) -> str:
    if "%" in latex:  # on one line, a comment would swallow what follows it
        latex = re.sub(r"(?<!\\)%.*+(?=\n)|((?<!\\)%.*+)", r"\1", latex)
    latex = " ".join(latex.split())
    return latex + " " * latex.endswith("\\")
