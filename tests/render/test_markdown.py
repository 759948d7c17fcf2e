import cProfile
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.markdown import one_line, plain, render
from flashnn.render.palette import DARK
from flashnn.render.parse import MAX_CHARACTERS, MAX_NESTING
from flashnn.system.text import inert

MARKS = str.maketrans("⟦⟧", GAP_OPEN + GAP_CLOSE)
CONSOLE = Console()


def shown(markdown, width=60):
    return [line.plain for line in render(markdown.translate(MARKS), width)]


def styled(markdown, wanted, width=60):
    """The characters, other than spaces, whose style is the wanted one."""
    return "".join(
        character
        for line in render(markdown.translate(MARKS), width)
        for offset, character in enumerate(line.plain)
        if character != " " and wanted(line.get_style_at_offset(CONSOLE, offset))
    )


def is_gap(style):
    return style.color == DARK.gap.color and style.bold


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $10",
        "from $5-$10, or 5$ and 10$",
        "$HOME/$USER and $PATH",
        "[bold]x[/bold] :smile:",
        "List<int>, List<b>, a < b > c, <s> a </s>",
        "<script>alert(1)</script>",
        "2*3*4, a*b*c*d and 2**3 + 4**5",
        "W[i](x)",
        "[1]: a note",
        "+",
        ">",
    ],
)
def test_shown_as_typed(text):
    assert shown(text) == [text]
    assert plain(text) == one_line(text) == text


@pytest.mark.parametrize(
    ("markdown", "text"),
    [
        (r"2\*3\*4 \_\_init\_\_ \$x\$ \<b>x\</b>", "2*3*4 __init__ $x$ <b>x</b>"),
        (r"items in \[0, 1\].", "items in [0, 1]."),
        (r"angles in \[0, 2\pi\].", "angles in [0, 2π]."),
        (r"\[bold\]", "[bold]"),
        (r"\(a_1\) and $b_2$ and $ \alpha $", "a₁ and b₂ and α"),
        ("$5 for $x^2$", "$5 for x²"),
        ("$a*b$ and $c*d$", "a * b and c * d"),
        (r"\(a &lt; b\)", "a < b"),
        ("`$x_1$` and ``a`$b$``", "$x_1$ and a`$b$"),
        ("a <!-- hidden --> b `<!-- code -->`", "a  b <!-- code -->"),
        ("H<sub>2</sub>O x<sup>q</sup> <kbd>d</kbd>", "H₂O x^(q) d"),
        ("[site](https://example.org)", "site (https://example.org)"),
        ("⟦[…]⟧(see a.md)", "[…](see a.md)"),
        ("⟦_a_⟧ and **⟦[…]⟧**是", "a and […]是"),
    ],
)
def test_running_text(markdown, text):
    assert shown(markdown) == [text]


def test_escape_codes_never_reach_the_terminal():
    attack = (
        "\x1b[2J &#27;[2J &#x9b; &#x202e; &#13; `\x07` $\x1b$ ![\x1b&#13;](%1b.png) [a](x:&#13;)"
    )
    for text in ("\n".join(shown(attack)), plain(attack), one_line(attack), one_line("\x1b[2J")):
        assert text == inert(text)


def test_lines_break_where_they_were_typed():
    assert shown("a\nb<br>c\n<!-- note -->\nd\n\ne") == ["a", "b", "c", "d", "", "e"]


def test_lists_and_quotes_hang():
    assert shown("9. one two three\n   - four five six\n10. x\n\n> seven eight nine", 15) == [
        " 9. one two",
        "    three",
        "    ◦ four five",
        "      six",
        "10. x",
        "",
        "▎ seven eight",
        "▎ nine",
    ]


def test_wide_text_fills_its_lines_and_keeps_punctuation_attached():
    assert shown("a 神经网络，很好", 10) == ["a 神经网", "络，很好"]
    assert shown("👩‍🔬👩‍🔬👩‍🔬", 4) == ["👩‍🔬👩‍🔬", "👩‍🔬"]


def test_a_short_formula_stays_on_one_line():
    assert shown("so we get $a+b=c$", 14) == ["so we get", "a + b = c"]


@pytest.mark.parametrize("markdown", ["x\n$$\n\\frac{a}\n{b}\n$$\ny", r"x \[\frac{a}{b}\] y"])
def test_display_math_stands_apart(markdown):
    assert shown(markdown) == ["x", "", "  a", "  ─", "  b", "", "y"]
    assert one_line(markdown) == "x a/b y"


def test_markdown_does_not_read_inside_display_math():
    assert shown("> $$\n> a\n> - b\n> =\n> c\n> $$") == ["▎   a − b = c"]


def test_bold_letters_stay_apart_from_plain_ones():
    assert shown(r"$\mathbf{v}-v$") == ["v − v"]
    assert styled(r"$\mathbf{v}-w$", lambda style: style.bold) == "v"
    assert shown(r"⟦$\mathbf{v}-v$⟧") == [plain(r"$\mathbf{v}-v$")] == ["𝐯 − v"]


def test_code_is_highlighted_and_never_loses_a_character():
    code = "```python\ndef f(): # $x_1$ and more\n\treturn 1\n```"
    assert shown(code, 20) == ["│ def f(): # $x_1$ a", "┆ nd more", "│     return 1"]
    assert styled(code, lambda style: style.color == DARK.keyword.color) == "defreturn"
    assert shown("```nonesuch\nx\n```\n\n    $y_1$") == ["│ x", "", "│ $y_1$"]


TABLE = "| name | norm |\n|---|--:|\n| 长度 | $\\|w\\|$ |\n| absolute value | $|w|$ |"


def test_a_table_fits_its_window():
    assert shown(TABLE) == [
        "name           │ norm",
        "───────────────┼─────",
        "长度           │  ‖w‖",
        "absolute value │  |w|",
    ]
    assert shown(TABLE, 16)[-2:] == ["absolute  │  |w|", "value     │"]
    assert shown(TABLE, 12)[:3] == ["name: 长度", "norm: ‖w‖", ""]
    assert plain(TABLE) == "name | norm\n长度 | ‖w‖\nabsolute value | |w|"


@pytest.mark.parametrize(
    ("markdown", "gap"),
    [
        ("un⟦bias⟧ed", "bias"),
        ("a ⟦[…]⟧ b", "[…]"),
        ("`f(⟦x⟧)`", "x"),
        ("```python\nx = ⟦1 + 2⟧\ny\n```", "1+2"),
        ("|a|b|\n|-|-|\n|⟦c⟧|d|", "c"),
        ("a ⟦$x^2$⟧ b", "x²"),
        ("$y = x^⟦2⟧ + 1$", "²"),
        ("$$\\frac{⟦[…]⟧}{b}$$ c", "[…]"),
        ("⟦$$\\frac{a}{b}$$⟧ c", "a─b"),
        ("⟦a $b⟧ + c$ d", "ab"),
        ("$a + ⟦b$ c⟧ d", "bc"),
        ("$\\oops ⟦b⟧$ c", "b"),
        ("x\n\n⟦- a\n- b\n\nc⟧\n\nd", "abc"),
        ("x\n\n⟦```\na\n```⟧\n\nd", "a"),
        ("⟦|a|b|\n|-|-|\n|c|d|⟧\n\ne", "abcd"),
    ],
)
def test_the_gap_is_highlighted_and_changes_nothing_else(markdown, gap):
    assert styled(markdown, is_gap) == gap
    assert shown(markdown) == shown(unmarked(markdown.translate(MARKS)))


def test_plain_is_unwrapped():
    long = "word " * 50 + "end"
    assert plain(f"# T\n- **{long}**\n\n> ![cat](c.png)") == (
        f"T\n\n- {long}\n\n> [picture: cat (c.png)]"
    )


@pytest.mark.parametrize(
    "text", ["> " * MAX_NESTING + "deep", "*a* " * (MAX_CHARACTERS // 4) + "b"]
)
def test_past_a_limit_the_card_is_shown_as_typed(text):
    assert plain(text) == text


SYNTAX = r"$$ \[ \] \( \) ``` ![ ](a.png) <b> </b> <sub> </sub> <br> <!-- --> \frac{a}{b} 1."
PIECES = [
    *"*_`$[]()<>|#-\\!⟦⟧\n\n\t a1长😀\u0301\x1b\r",
    *SYNTAX.split(),
    *["\n|a|b|\n|-|-|\n", "\n- ", "\n> ", "&#x10fff2;1&#x10fff3;", "&#10;", "[…]"],
]
CARDS = st.one_of(st.lists(st.sampled_from(PIECES), max_size=25).map("".join), st.text())


@settings(max_examples=600)
@given(CARDS, st.integers(1, 40))
def test_any_card_fits_and_is_inert(markdown, width):
    markdown = markdown.translate(MARKS)
    lines = render(markdown, width)
    assert all(line.cell_len <= width and "\n" not in line.plain for line in lines)
    for text in ("".join(line.plain for line in lines), plain(markdown), one_line(markdown)):
        assert text == inert(unmarked(text))


@settings(max_examples=300)
@given(CARDS)
def test_the_fast_path_agrees_with_the_full_one(markdown):
    markdown = unmarked(markdown.translate(MARKS))
    assert one_line(markdown) == " ".join(plain(markdown).split())


@given(st.lists(st.text("ab长。", min_size=1), min_size=1).map(" ".join), st.integers(2, 20))
def test_wrapping_loses_nothing(text, width):
    assert "".join(shown(text, width)).replace(" ", "") == re.sub(" ", "", text)


def calls_to_render(markdown):
    """A measure of work that, unlike time, is the same on every run."""
    with cProfile.Profile() as profile:
        render(markdown, 60)
    return sum(entry.callcount for entry in profile.getstats())


@pytest.mark.parametrize(
    "piece",
    ["a ", "长", "$a ", "$a_1$ ", r"\(", "[", "![[", "*a _", "`a``", "<b>", "- a\n", "⟦a\n⟧"],
)
def test_work_grows_no_faster_than_the_card(piece):
    small, large = (calls_to_render("x " + piece.translate(MARKS) * n) for n in (200, 800))
    assert large < 5 * small
