import subprocess
import sys
from textwrap import dedent

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.math.formula import MAX_LENGTH, display, inline, source
from flashnn.render.math.parser import MAX_DEPTH

MARKS = str.maketrans("⟦⟧", GAP_OPEN + GAP_CLOSE)

ON_ONE_LINE = r"""
\frac{1}{1+e^{-x}}                        ⇢ 1/(1 + e⁻ˣ)
\theta_{t+1}                              ⇢ θₜ₊₁
\theta_{q+1}                              ⇢ θ_(q+1)
\frac{a}{bc}                              ⇢ a/(bc)
\frac{ab}{c}                              ⇢ ab/c
\frac{a}{b}c                              ⇢ (a/b)c
\frac{a}{b}\,c                            ⇢ (a/b) c
\frac{a}{b} \cdot c                       ⇢ a/b · c
a\frac{-b}{c}                             ⇢ a(−b/c)
a{+}b \over c                             ⇢ (a + b)/c
\frac12(y-t)^2                            ⇢ ½(y − t)²
2\frac12                                  ⇢ 2 1/2
\frac{1}{k(k+1)}                          ⇢ 1/(k(k + 1))
\frac{p(x)}{q(x)}                         ⇢ p(x)/q(x)
\frac{x^k}{k!}                            ⇢ xᵏ/k!
\frac{\log x}{2}                          ⇢ (log x)/2
\log\frac{x}{2}                           ⇢ log(x/2)
A \odot \frac{b}{c}                       ⇢ A ⊙ (b/c)
\frac{\partial^2 f}{\partial x\partial y} ⇢ ∂²f/(∂x∂y)
\frac{dy}{du}\frac{du}{dx}                ⇢ (dy/du)(du/dx)
\frac{1}{dk}                              ⇢ 1/(dk)
\left.\frac{df}{dx}\right|_{x=0}          ⇢ (df/dx)|ₓ₌₀
\frac{df}{dx}\Big|_{x=0}                  ⇢ (df/dx)|ₓ₌₀
\frac{1}{\text{batch size}}               ⇢ 1/(batch size)
\frac{1}{n(mk)}                           ⇢ 1/(n(mk))
\log x\frac{a}{b}                         ⇢ log x(a/b)
e^\pi(1+x) + V^\pi(s)                     ⇢ e^π (1 + x) + V^π(s)
a != b, 3!=6                              ⇢ a != b, 3! = 6
\frac{\text{d}y}{\text{d}x}               ⇢ dy/dx
\mathrm{d\_model}                         ⇢ d_model
\sqrt23                                   ⇢ (√2)3
\sqrt{2\pi}                               ⇢ √(2π)
\sqrt{x^2}                                ⇢ √(x²)
\sqrt{x}^2                                ⇢ (√x)²
x\sqrt[n]{y}                              ⇢ x(ⁿ√y)
\sqrt[q]{y}                               ⇢ (y^(1/q))
x^23                                      ⇢ x²3
{x^2}^3                                   ⇢ (x²)³
e^{{x}^{2}}                               ⇢ e^(x²)
x^{1/2}                                   ⇢ x^(1/2)
x^{K+C} + x^{(K+C)}                       ⇢ x^(K+C) + x^((K+C))
W_q x                                     ⇢ W_q x
\sigma_B^2                                ⇢ σ²_B
w^* x                                     ⇢ w* x
a^{[l-1]}                                 ⇢ a^[l−1]
f''(x)                                    ⇢ f′′(x)
\hat y_i + \hat{m_t} + \bar{x}^2          ⇢ ŷᵢ + m̂ₜ + x̄²
\overline{x^2}                            ⇢ bar(x²)
\mathbf{W}\boldsymbol\theta               ⇢ 𝐖𝛉
\mathcal{L}, \mathbb{R}, \mathbb{E}       ⇢ ℒ, ℝ, 𝔼
\lVert w \rVert_2^2 + ||v||               ⇢ ‖w‖₂² + ‖v‖
|a||b| - |-c|                             ⇢ |a||b| − |−c|
P(A=a|B=b) + p(x|y)                       ⇢ P(A = a | B = b) + p(x|y)
\operatorname*{arg\,max}_k z_k            ⇢ arg maxₖ zₖ
\text{a {b} c}                            ⇢ a b c
\text{if $x^2>0$ holds}                   ⇢ if x² > 0 holds
\sum_{i=1}^n x_i                          ⇢ ∑ᵢ₌₁ⁿ xᵢ
\lim_{h\to0}\frac{a}{h}                   ⇢ lim_(h→0) a/h
\binom{n+1}{k}                            ⇢ ((n + 1) choose k)
a \not= b \not\in C                       ⇢ a ≠ b ∉ C
1{,}000 + 25,000 + (1,2)                  ⇢ 1,000 + 25,000 + (1, 2)
50% + x                                   ⇢ 50% + x
a \bmod n                                 ⇢ a mod n
\nexists x                                ⇢ ∄x
\begin{bmatrix}1&-2\\3&4\end{bmatrix}     ⇢ [1, −2; 3, 4]
\begin{cases}1&x>0\\0&\text{else}\end{cases} ⇢ {1, x > 0; 0 else}
a&=b\\&\quad-c\\d&=e                      ⇢ a = b − c; d = e
\underbrace{a+b}_{n}+c                    ⇢ [a + b]_(n) + c
x^⟦[…]⟧                                   ⇢ x^⟦[…]⟧
x^⟦n+1⟧ y                                 ⇢ x⟦ⁿ⁺¹⟧y
x^⟦2⟧ ⟦y⟧                                 ⇢ x⟦²y⟧
\frac{⟦a+b⟧}{c}                           ⇢ (⟦a + b⟧)/c
\frac⟦a+b⟧⟦c⟧                             ⇢ (⟦a + b⟧)/⟦c⟧
⟦\frac{a}{b}⟧c                            ⇢ ⟦(a/b)⟧c
⟦\sum⟧_i x                                ⇢ ⟦∑⟧ᵢ x
\mathbf{⟦[which one?]⟧} + 1               ⇢ ⟦[which one?]⟧ + 1
\text{un⟦bias⟧ed}                         ⇢ un⟦bias⟧ed
"""

IN_TWO_DIMENSIONS = {
    r"s = -\frac{1}{n}\sum_{i=1}^{n} x_i": """
              1  n
        s = − ─  ∑  xᵢ
              n i=1
    """,
    r"\sqrt{a+b}\,c": """
         _____
        √a + b c
    """,
    r"\left(\frac{a}{b}\right)^2": """
        ⎛a⎞²
        ⎜─⎟
        ⎝b⎠
    """,
    r"\frac{\frac{a}{b}}{c}": """
         a
         ─
         b
        ───
         c
    """,
    r"\begin{bmatrix}1&-2\\30&4\end{bmatrix}^{-1}": """
        ⎡ 1  −2⎤⁻¹
        ⎣30   4⎦
    """,
    r"g=\begin{cases}x&x>0\\-ax&\text{otherwise}\end{cases}": """
            ⎧ x    x > 0
        g = ⎨
            ⎩ −ax  otherwise
    """,
    r"\begin{aligned}u+v&=1\\u&=2\end{aligned}": """
        u + v = 1
            u = 2
    """,
    r"e^{-x/2}": """
         −x/2
        e
    """,
    r"1+⟦\frac{a}{b}⟧": """
            ⟦a⟧
        1 + ⟦─⟧
            ⟦b⟧
    """,
}


@pytest.mark.parametrize("case", ON_ONE_LINE.strip().splitlines())
def test_on_one_line(case):
    latex, shown = (part.strip().translate(MARKS) for part in case.split("⇢"))
    assert inline(latex) == shown


@pytest.mark.parametrize("latex", IN_TWO_DIMENSIONS)
def test_in_two_dimensions(latex):
    picture = dedent(IN_TWO_DIMENSIONS[latex]).strip("\n").translate(MARKS)
    assert display(latex.translate(MARKS), 80) == picture.split("\n")


def test_a_narrow_window_gets_one_line_for_each_equation():
    assert display(r"y=\frac{a+b+c}{2}", 10) == ["y = (a + b + c)/2"]
    assert display(r"y&=\frac{a+b+c}{2}\\&=1", 10) == ["y = (a + b + c)/2", "= 1"]


@pytest.mark.parametrize(
    "latex",
    [
        r"\mymacro{x}",
        r"\frac{1}",
        r"x^2^3",
        r"{x",
        r"x}",
        r"\left( x",
        r"\cancel{x}",
        r"\overset{2}{x}",
        r"\overleftarrow{h}",
        r"\begin{tikzcd}a\end{tikzcd}",
        "x" * (MAX_LENGTH + 1),
        "{" * MAX_DEPTH + "x" + "}" * MAX_DEPTH,
    ],
    ids=lambda latex: latex[:30],
)
def test_what_cannot_be_laid_out_is_shown_as_its_source(latex):
    assert inline(latex) == f"${latex}$"
    assert display(latex, 80) == [f"${latex}$"]


def test_a_labelled_sum_is_not_bracketed_where_that_would_regroup_it():
    latex = r"a-\underbrace{b+c}_{n}"
    assert inline(latex) == source(latex)


@pytest.mark.parametrize(
    "piece", ["{", "(", "|(", r"\sqrt", r"\hat", r"\left(", "x^{", "'", r"a\over ", r"\text{$"]
)
def test_deep_nesting_does_not_exhaust_the_stack(piece):
    latex = "x" + piece * 400 + "x" + ")" * 400
    assert inline(latex) == source(latex)


COMMANDS = r"""\\ \frac \sqrt \sqrt[ \left \right \hat \overline \text \mathbf \sum \int \over \not
    \begin{cases} \end{cases} \begin{array}{c|c} \end{array} \underbrace \underset \overset \quad
    \operatorname \binom \substack \limits \color \big {} ⟦[…]⟧ \xrightarrow \middle"""
PIECES = [*"{}{}^_&()[]|'+-=,/x2 $⟦⟧", *COMMANDS.split()]


@settings(max_examples=1500)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_latex_gives_a_result_and_keeps_its_letters(pieces):
    latex = " ".join(["y", *pieces]).translate(MARKS)
    assert "y" in unmarked(inline(latex))
    assert "y" in "".join(display(latex, 40))


def test_common_formulas_do_not_load_the_big_symbol_table():
    program = (
        "import sys; from flashnn.render.markdown import render;"
        r"render(r'$\alpha$ and $$\frac{\partial L}{\partial w}$$ `code`', 80);"
        "print([m for m in ('latex2mathml', 'pygments', 'PIL', 'textual') if m in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"
