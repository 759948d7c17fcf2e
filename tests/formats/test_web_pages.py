"""Formulas and styles as web pages and word processors leave them in a field."""

import pytest
from latex2mathml.converter import convert

from flashnn.formats.html import seen_and_hidden, to_markdown
from flashnn.render.markdown import plain

SQUARE = "<msup><mi>x</mi><mn>2</mn></msup>"
ANNOTATED = (
    f"<math><semantics>{SQUARE}"
    '<annotation encoding="application/x-tex">{}</annotation></semantics></math>'
)
DRAWN = '<span aria-hidden="true"><span>x</span><span>2</span></span>'
KATEX = f'<span class="katex"><span>{ANNOTATED.format("x^{2}")}</span>{DRAWN}</span>'
WIKI = r"{\displaystyle x^{2}}"
WIKI_PICTURE = f'<img src="a.svg" alt="{WIKI}">'
MATHJAX_2 = (
    f'<span class="MathJax_Preview"></span><span class="MathJax">{DRAWN}'
    f"<math>{SQUARE}</math></span>"
    '<script type="math/tex">x^{2}</script>'
)


@pytest.mark.parametrize(
    "html",
    [
        KATEX,
        f'<span class="mwe-math-element"><span style="display: none;">{ANNOTATED.format(WIKI)}'
        f"</span>{WIKI_PICTURE}</span>",
        WIKI_PICTURE,
        MATHJAX_2,
        f"<mjx-container><mjx-math></mjx-math><math>{SQUARE}</math></mjx-container>",
        f'<math xmlns="http://www.w3.org/1998/Math/MathML">\n {SQUARE}\n</math>',
        "<math>x^{2}</math>",
    ],
)
@pytest.mark.parametrize("around", ["Is {} even?", "{{{{c1::{}}}}}"])
def test_a_drawn_formula_comes_back_once(html, around):
    assert seen_and_hidden(around.format(html), "") == (around.format("$x^{2}$"), [])


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        (f'<span class="katex-display">{KATEX}</span>', "$$x^{2}$$"),
        ('<script type="math/tex; mode=display">a<b & c</script>', "$$a<b & c$$"),
        (f'<div class="katex-text">{KATEX} or {KATEX}</div>', "$x^{2}$ or $x^{2}$"),
        (ANNOTATED.format("a&lt;b"), "$a<b$"),
        ("<math><mi>&alpha;</mi><mo>&lt;</mo><mn>1</mn></math>", r"$\alpha<1$"),
        ("<math><mfenced><mi>a</mi><mi>b</mi></mfenced></math>", r"$\left(a,b\right)$"),
        ("<math><menclose><mi>x</mi></menclose></math>", "`{}`"),
        ("<math><mfrac><mi>x</mi></mfrac></math>", "`{}`"),
        ("<math><mrow>x</mrow></math>", "`{}`"),
        ("<math><mn>5</mn><mo>$</mo></math>", r"\(5\$\)"),
        (
            '<math><mtable columnalign="right left"><mtr><mtd><mi>a</mi></mtd></mtr></mtable>'
            "</math>",
            r"$\begin{aligned} a \end{aligned}$",
        ),
        ("What does <math> do?", "{}"),
    ],
)
def test_a_formula_keeps_its_meaning_or_its_source(html, markdown):
    assert to_markdown(html) == markdown.replace("{}", html)


def test_a_gap_in_a_drawn_formula_is_not_lost():
    assert "{{c1::2}}" in to_markdown(KATEX.replace("<span>2", "<span>{{c1::2}}"))


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{a+b}{c}x_i^2",
        r"\sum_{i=1}^n (y_i - \hat{y}_i)^2",
        r"\sqrt{x+1} + \sqrt[3]{y}",
        r"\left(\frac{a}{b}\right)^2 + {a+b}^2",
        r"\binom{n}{k}",
        r"\begin{bmatrix}1 & 2 \\ 3 & 4\end{bmatrix}",
        r"\begin{cases}1 & x > 0 \\ 0 & x < 0\end{cases}",
        r"\sin\theta + \max_a Q",
        r"\vec{v} + \overline{AB} + \underbrace{a+b}_{n}",
        r"a \overset{n}{=} b",
        r"Q(s', a') + |x| + \overbrace{a+b}^{n}",
        r"\{x \in \mathbb{R}\} \text{ if so}",
    ],
)
def test_mathml_is_shown_as_the_latex_that_it_was_made_from(latex):
    shown, expected = plain(to_markdown(convert(latex))), plain(f"${latex}$")
    assert "\\" not in expected and shown.replace(" ", "") == expected.replace(" ", "")


@pytest.mark.parametrize(
    ("style", "shown"),
    [
        (" vertical-align:super;", "10<sup>3</sup>"),
        ("font-size: 8pt; vertical-align: sub", "10<sub>3</sub>"),
        ("font-weight:600; font-style:italic", "10<b><i>3</i></b>"),
        ("text-decoration: line-through", "10~~3~~"),
        ("font-weight: 400; vertical-align: baseline", "103"),
    ],
)
def test_a_styled_span_is_read_as_its_tag(style, shown):
    assert to_markdown(f'<span>10<span style="{style}"><span>3</span></span> m</span>') == (
        f"{shown} m"
    )


def test_a_mean_keeps_its_bar():
    assert to_markdown('x − <span style="text-decoration: overline">x</span>') == "x − x\u0305"


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ('<ol type="A"><li>x</li><li><p>y</p></li></ol>', "- A. x\n- B. y"),
        (
            '<ol style="list-style: lower-alpha"><li>x<ol><li>z</li></ol></li><li>y</li></ol>',
            "- a. x\n  1. z\n- b. y",
        ),
    ],
)
def test_lettered_options_keep_their_letters(html, markdown):
    assert to_markdown(html).replace("\n\n", "\n") == markdown
