"""MathML as LaTeX, for a formula that came without the LaTeX it was made from."""

import re
from unicodedata import normalize

from selectolax.lexbor import LexborNode

_IN_TEXT = str.maketrans({sign: f"\\{sign}" for sign in "{}%&#_$"})
_IN_LATEX = _IN_TEXT | str.maketrans(
    {"\\": r"\backslash ", "~": r"\sim ", "^": r"\wedge ", "∣": "|", "∥": "‖"}
    | dict.fromkeys("\u2061\u2062\u2063\u2064", "")  # invisible operators
)
_FONTS = {"bold": "mathbf", "bold-italic": "boldsymbol", "double-struck": "mathbb"}
_FONTS |= {"script": "mathcal", "fraktur": "mathfrak"}
_OVER = {"^ˆ\u0302": "hat", "~˜\u0303": "tilde", "¯‾―ˉ\u0304\u0305": "overline", "→\u20d7": "vec"}
_OVER |= {"˙\u0307": "dot", "¨\u0308": "ddot", "ˇ\u030c": "check", "⏞": "overbrace"}
_UNDER = {"_¯‾―\u0332": "underline", "⏟": "underbrace"}
_TOKENS = ("mi", "mn", "mo", "mtext")
_ROWS = ("math", "semantics", "mrow", "mstyle", "mpadded", "mtd")
_FORMS = {
    "msub": "{}_{{{}}}",
    "msup": "{}^{{{}}}",
    "msubsup": "{}_{{{}}}^{{{}}}",
    "munderover": "{}_{{{}}}^{{{}}}",
    "mfrac": r"\frac{{{}}}{{{}}}",
    "mroot": r"\sqrt[{1}]{{{0}}}",
}
_NO_BAR = r"\genfrac{}{}{0pt}{}"
_MATRIX = re.compile(r"\\begin\{matrix\}((?:(?!\\begin).)*)\\end\{matrix\}")
_LARGE = "∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂"


def latex_of(mathml: LexborNode) -> str | None:
    """None if it is damaged, or has a part whose meaning would be lost."""
    try:
        return _latex(mathml)
    except LookupError, ValueError, RecursionError:
        return None


def _latex(element: LexborNode) -> str:
    name, attribute = element.tag or "", element.attrs.sget
    children = [child for child in element.iter() if child.is_element_node]
    if name in _TOKENS and not children:
        return _token(name, normalize("NFC", element.text()), attribute("mathvariant"))
    parts = [_latex(child) for child in (children[:1] if name == "semantics" else children)]
    if name in (*_ROWS, *_TOKENS):
        return _row(children, parts) or element.text(deep=False).strip()  # a wiki's LaTeX
    if name in ("mover", "munder"):
        return _stacked(name == "mover", parts[0], parts[1], children[1].text().strip())
    if name == "mfrac" and re.fullmatch(r"0[.0]*+\D*", attribute("linethickness")):
        return _NO_BAR + "{{{}}}{{{}}}".format(*parts)
    if name.startswith(("msu", "munderover")) and (children[0].tag not in _TOKENS or not parts[0]):
        parts[0] = f"{{{parts[0]}}}"
    return _FORMS[name].format(*parts) if name in _FORMS else _container(name, element, parts)


def _row(children: list[LexborNode], parts: list[str]) -> str:
    is_fraction = any(child.tag == "mfrac" for child in children)
    match [*filter(None, parts)]:
        case ["(", inner, ")"] if inner.startswith(_NO_BAR) and is_fraction:
            return inner.replace(_NO_BAR, r"\binom", 1)
        case ["\\{", inner] if rows := _MATRIX.fullmatch(inner):
            return _grid("cases", rows[1])
    return "".join(parts)


def _grid(form: str, rows: str) -> str:
    return rf"\begin{{{form}}}{rows}\end{{{form}}}"


def _container(name: str, element: LexborNode, parts: list[str]) -> str:
    attribute = element.attrs.sget
    if name == "mfenced":
        signs = attribute("open", "("), attribute("separators", ","), attribute("close", ")")
        left, between, right = (sign.strip()[:1].translate(_IN_LATEX) for sign in signs)
        return left + between.join(parts) + right
    if name == "mtable":
        is_aligned = attribute("columnalign").startswith("right left")
        return _grid("aligned" if is_aligned else "matrix", r" \\ ".join(parts))
    return {
        "msqrt": rf"\sqrt{{{''.join(parts)}}}",
        "mtr": " & ".join(parts),
        "mspace": r"\,",
        "mphantom": "",
    }[name]


def _token(name: str, text: str, font: str) -> str:
    if name == "mtext":
        return rf"\text{{{text.translate(_IN_TEXT)}}}" if text.strip() else r"\,"
    text = text.strip()
    if len(text) > 1 and text[0].isalpha():
        return rf"\operatorname{{{text.translate(_IN_LATEX)}}}"
    text = text.translate(_IN_LATEX)
    return rf"\{_FONTS[font]}{{{text}}}" if font in _FONTS else text


def _stacked(is_over: bool, base: str, label: str, sign: str) -> str:
    for signs, accent in (_OVER if is_over else _UNDER).items():
        if len(sign) == 1 and sign in signs:
            return rf"\{accent}{{{base}}}"
    if base in _LARGE or base.startswith((r"\operatorname", r"\underbrace", r"\overbrace")):
        return f"{base}{'^' if is_over else '_'}{{{label}}}"
    return rf"\{'overset' if is_over else 'underset'}{{{label}}}{{{base}}}"
