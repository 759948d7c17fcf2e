"""No built-in card rests on a lucky seed."""

from pathlib import Path

import pytest

from flashnn.cards.deck import read_deck
from flashnn.demos.presets import check_preset, parse

DECKS = sorted((Path(__file__).parents[2] / "decks").rglob("*.md"))


@pytest.mark.parametrize("deck", DECKS, ids=lambda path: path.stem)
def test_presets_hold_over_seeds(deck):
    problems, read = {}, read_deck(deck)
    for spec in {c.note.demo for _, cards in read.cards(read.sections) for c in cards} - {""}:
        problems[spec] = check_preset(spec)
        if not problems[spec] and "seed" in dict(parse(spec).knobs):
            problems |= {f"{spec} seed={s}": check_preset(f"{spec} seed={s}") for s in range(3)}
    assert {spec: found for spec, found in problems.items() if found} == {}
