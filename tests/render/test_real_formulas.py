from pathlib import Path

import pytest

from flashnn.cards.deck import read_deck
from flashnn.render.formulas import lift
from flashnn.render.markdown import plain
from flashnn.render.math.formula import display, inline, source

DECKS = sorted((Path(__file__).parents[2] / "decks").rglob("*.md"))


def as_source(formulas):
    return [latex for latex in formulas if source(latex) in (inline(latex), *display(latex, 200))]


@pytest.mark.parametrize("path", DECKS, ids=lambda path: path.stem)
def test_every_built_in_formula_is_found_and_laid_out(path):
    deck = read_deck(path)
    cards = [card for _, siblings in deck.cards(deck.sections) for card in siblings]
    faces = {face for card in cards for face in (card.faces().front, card.faces().back)}
    assert faces
    assert as_source(formula.latex for face in faces for formula in lift(face)[1]) == []
    assert [face for face in faces if "$" in plain(face)] == []


def test_public_formulas_are_laid_out(shared):
    samples = shared / "samples"
    formulas = set((samples / "formulas.txt").read_text(encoding="utf-8").splitlines())
    for deck in samples.glob("*/*.md"):
        formulas |= {formula.latex for formula in lift(deck.read_text(encoding="utf-8"))[1]}
    assert len(as_source(formulas)) <= 0.02 * len(formulas)
