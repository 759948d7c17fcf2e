import pytest
from hypothesis import given
from hypothesis import strategies as st

from flashnn.cards.deck import parse_deck, with_topic
from flashnn.cards.macros import definitions, expand, with_macros
from flashnn.cards.note import Note

MACROS, _ = definitions(
    r"\newcommand{\R}{\mathbb{R}} \newcommand\norm[2][2]{\lVert#2\rVert_#1} \def\pair#1#2{(#1,#2)}"
    r"\DeclareMathOperator*{\argmax}{arg\,max} \def\none#1{0} \def\loop{\loop} \def\two{\two\two}"
    r"\def\price{5 or so} \providecommand{\R}{R}"
)


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        (r"\R^n \Re \\R", r"\mathbb{R}^n \Re \\R"),
        (r"\norm{x} \norm[1]\R", r"\lVert x\rVert_2 \lVert\mathbb{R}\rVert_1"),
        (r"\pair a{\pair{b}{\}}}", r"(a,(b,\}))"),
        (r"\argmax_x", r"\operatorname*{arg\,max}_x"),
        (r"\pair{a}", r"\pair{a}"),
        (r"\R\loop", r"\R\loop"),
        (r"\two", r"\two"),
    ],
)
def test_macros_are_written_out(latex, expected):
    assert expand(latex, MACROS) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\R `$\R$` $\R$ $$\R$$", r"\R `$\R$` $\mathbb{R}$ $$\mathbb{R}$$"),
        ("```math\n\\R\n```", "```math\n\\mathbb{R}\n```"),
        ("```tex\n\\R\n```", "```tex\n\\R\n```"),
        (r"$\price$", r"\(5 or so\)"),
        (r"$\pair{{c1::a}}{{{c2::\R}}}$", r"$({{c1::a}},{{c2::\mathbb{R}}})$"),
        (r"$\none{{c1::a}}$", r"$\none{{c1::a}}$"),
    ],
)
def test_only_formulas_change_and_every_card_stays(text, expected):
    assert with_macros(Note(text, "a"), MACROS).question == expected


@given(st.lists(st.sampled_from([*"{}[]$# 1`\\", r"\def", r"\a", r"\pair", r"\norm", "{{c1::"])))
def test_no_text_breaks_the_expansion(pieces):
    with_macros(Note(f"${''.join(pieces)}$", "a"), MACROS)


DECK = "---\nmacros:\n  sq: '#1^2'\n  \\half: '\\frac{1}{2}'\n---\n## $\\sq x$?\n$\\half$\n"


def test_a_decks_macros_are_shown_and_graded_and_follow_an_edit(configure, write_deck, run):
    configure()
    write_deck(DECK)
    assert "x²?\nAnswer: 1/2" in run("show", "--plain").out
    assert "1 of 1" in run("quiz", "--plain", typed="0.5\n\n").out.rpartition("x²")[2]
    write_deck(DECK.replace("^2", "^{33}"))
    assert "x³³" in run("show", "--plain").out


@pytest.mark.parametrize(
    ("macros", "problem"),
    [
        ("[a]", "'macros' must be"),
        ("{a-b: x}", "'macros' must be"),
        ("{a: [x]}", "'macros' must be"),
        ("\n  a: #1", "'macros' must be"),
        ("{a: '\\a x'}", "calls itself"),
    ],
)
def test_check_reports_bad_macros(configure, write_deck, run, macros, problem):
    configure()
    write_deck(f"---\nmacros: {macros}\n---\n## q\na\n")
    result = run("check")
    assert problem in result.out + result.err


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("# mine\nTopic: old # why\nx: 1\n", "# mine\ntopic: 'a: b' # why\nx: 1\n"),
        ("macros:\n  topic: t\n", "topic: 'a: b'\nmacros:\n  topic: t\n"),
        ("topic: >\n  old\nx: 1\n", "topic: 'a: b'\nx: 1\n"),
        ("topic:\nx: 1\n", "topic: 'a: b'\nx: 1\n"),
        ("{x: 1}\n", '{"topic": "a: b", x: 1}\n'),
        ("", "topic: 'a: b'\n"),
    ],
)
def test_a_new_topic_leaves_the_other_front_matter(before, after):
    text = with_topic(f"---\n{before}---\n## q\na\n", "a: b")
    assert text == f"---\n{after}---\n## q\na\n" and parse_deck(text).topic == "a: b"


def test_a_deck_without_front_matter_gains_it():
    assert with_topic("## q\na\n", "t") == "---\ntopic: t\n---\n## q\na\n"
