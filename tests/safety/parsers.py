"""Each parser that flashnn has of its own, with the pieces that its syntax is made of."""

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from flashnn.cards import gaps
from flashnn.cards.deck import parse_deck
from flashnn.cards.note import CardError
from flashnn.demos.general._formula import read_formulas
from flashnn.formats.anki import clozes, templates
from flashnn.formats.html import to_markdown
from flashnn.practice.grading.grade import grade
from flashnn.render import markdown
from flashnn.render.math import formula
from flashnn.store.search.query import parse_query
from flashnn.store.search.text import deck_text, folded
from flashnn.system.errors import UsageError


class Parser(NamedTuple):
    read: Callable[[str], object]
    pieces: list[str]
    refusal: tuple[type[Exception], ...] = ()  # what its callers turn into a message

    def try_on(self, text):
        with suppress(*self.refusal):
            self.read(text)


def pieces(words, *others):
    return [*words.split(), *others, " ", "\n", "a", "\\"]


def read_deck(text):
    for whole in (text, f"## Question\n{text}"):
        deck = parse_deck(whole)
        for section, cards in deck.cards(deck.sections):
            assert cards[0].faces() and section.source in whole
        assert all(problem.message and problem.line > 0 for problem in deck.all_problems)


def read_gaps(text):
    parts = gaps.parse_gaps(text)
    assert any(gaps.all_gaps(parts)) or gaps.hide(parts, 1) == text


def read_template(text):
    parts = templates.parse_template(text, ["Front", "Back"])
    assert len(templates.chosen(parts, ["x"] * 7, 1)) <= len(text)


def read_field(text):
    clozes.keep_gaps(text, bool)
    for name in ("text", "furigana"):
        templates.value_of(*templates.parse_template(f"{{{{{name}:F}}}}", ["F"]), [text])
    to_markdown(text)


def read_latex(text):
    assert "\n" not in formula.inline(text)
    formula.display(text, 60)


def read_markdown(text):
    assert all(line.cell_len <= 40 for line in markdown.render(text, 40))


def read_search(text):
    assert all(term.value.strip() for term in parse_query(text))
    folded(text)
    with suppress(CardError):  # only sound cards are searched
        assert len(deck_text([f"## Question\n{text}"]).texts) == 1


def read_typed(text):
    for other in ("0.25", "s(1-s)", "(24, 24)", "back propagation", text[::-1]):
        grade(text, [other])
        grade(other, [text])


_INLINE = "{{ }} {{c1:: :: { } ` `` $ $$ \\( \\) \\[ \\]"
_LINES = ("\n## ", "\n# ", "\n?\n", "\n```", "\n~~~", "\n- [x] ", "\n- [ ] ", "\n> ", "\n1. ")

PARSERS = {
    "deck": Parser(
        read_deck,
        pieces(
            "{{ }} <!-- --> --- : [ →",
            *_LINES,
            *("---\n", "\n<!-- tags: ", "\n<!-- order -->\n", "\n<!-- match -->\n", "\n- "),
        ),
    ),
    "gaps": Parser(read_gaps, pieces(_INLINE, "\n```\n", "\n\n"), (CardError,)),
    "template": Parser(
        read_template,
        pieces("{{ }} {{#Front}} {{^c1}} {{/Front}} {{Back}} text: : <hr <script> <style> <!-- >"),
        (ValueError,),
    ),
    "field": Parser(
        read_field,
        pieces(
            "{{c1:: {{c1, }} :: { {{ [ ] < > <b> </b> <br> <div> <li> <img <x> <pre> & * _",
            *("\\(", "\\[", "\\\\", "$", "[$]", "[latex]", "[sound:", "<!--"),
        ),
    ),
    "latex": Parser(
        read_latex,
        pieces(
            r"{ } ^ _ & \\ ' \frac \sqrt [ ] \left( \right) \text{ \sum \hat \mathbb \over 1 - ^2",
            *(r"\begin{pmatrix}", r"\end{pmatrix}", r"\begin{cases}", r"\end{cases}"),
        ),
    ),
    "markdown": Parser(
        read_markdown, pieces("` $ $$ \\( * _ [ ]( ![[ <b> | 猫", *_LINES[3:], "\n|-|-|\n")
    ),
    "plot": Parser(
        read_formulas, pieces("x ( ) - ^ * 9 . e ; , tanh( max( ² ' [ lambda", "\0"), (UsageError,)
    ),
    "search": Parser(read_search, pieces('" “ - is: tag: topic: é * ` ``` {{ :: <!-- ~~~', "\0")),
    "typed": Parser(read_typed, pieces("9 0 . , / e - ^ ( ) = x % ! × ² √ σ exp( and", "\0")),
}
