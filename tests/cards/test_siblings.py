"""Each card of an edited note is told from its siblings."""

from time import process_time

import pytest

from flashnn.cards.card import cards_of
from flashnn.cards.reader import parse_note
from flashnn.cards.siblings import hidden_text, label_of, match_cards

REVERSE = "\n<!-- reverse -->"


def cards(text):
    return cards_of(parse_note(f"## {text}"))


@pytest.mark.parametrize(
    ("old", "new", "pairs"),
    [
        ("One?\n1", "Two?\n2", {0: 0}),
        ("gato\ncat", "gato\ncat" + REVERSE, {0: 0}),
        ("gato\ncat" + REVERSE, "el gato\nthe cat" + REVERSE, {0: 0, 1: 1}),
        ("gato\ncat" + REVERSE, "cat\ngato" + REVERSE, {0: 1, 1: 0}),
        ("gato\ncat" + REVERSE, "cat\nel gato" + REVERSE, {0: 1, 1: 0}),
        ("gato\ncat", "cat\ngato" + REVERSE, {1: 0}),
        ("gato\ncat" + REVERSE, "cat\ngato", {0: 1}),
        ("hotel\nhotel" + REVERSE, "hotel\nhotel" + REVERSE, {0: 0, 1: 1}),
        ("Paris is in {{France}}.", "{{Paris}} is in {{France}}.", {1: 0}),
        ("Paris is in {{Spain}}.", "Paris is in {{France}}.", {0: 0}),
        ("Paris is in {{France}}.", "{{Paris}} is in France.", {}),
        ("Red {{x}} and blue {{x}} too", "Red x and blue {{x}} as well", {0: 1}),
        ("Where is Paris?\nFrance", "Paris is in {{France}}.", {}),
    ],
)
def test_cards_are_paired(old, new, pairs):
    assert match_cards(cards(old), cards(new)) == pairs


def test_rewritten_gaps_are_paired_only_in_a_note_that_is_sure():
    old, new = cards("{{Madrid}} lies in {{Spain}}"), cards("Both {{oak}} or {{elm}} will do")
    assert match_cards(old, new) == {}
    assert match_cards(old, new, sure=True) == {0: 0, 1: 1}
    assert match_cards(old[:1], cards("Madrid lies in {{Spain}}"), sure=True) == {}


def test_hidden_text_and_label():
    first, second = cards("a {{c1::b {{c2::c}}::hint}} d {{c1::e}} f")
    assert [hidden_text(first), hidden_text(second)] == ["b c e", "c"]
    assert [label_of(first), label_of(second)] == ["b c e\x1fa \x1f d ", "c\x1fa b \x1f d e f"]
    assert [label_of(card) for card in cards("a\nb" + REVERSE)] == ["", "reverse"]


@pytest.mark.parametrize("gap", ["{{g%d}}", "%d {{same}}"])
def test_a_thousand_gaps_are_paired_quickly(gap):
    text = " ".join(gap % number for number in range(1000))
    start = process_time()
    assert match_cards(cards(text), cards(f"Word {text}")) == {n: n for n in range(1000)}
    assert process_time() - start < 0.5
