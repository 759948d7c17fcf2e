"""The cards that give the most trouble."""

import sqlite3

from flashnn.store.cards import Scope

DIFFICULT = 6  # of 10; with the default parameters, a first Again leaves a card above it


def hardest_cards(db: sqlite3.Connection, scope: Scope, limit: int) -> list[int]:
    """Of the cards that have lapsed or are difficult: most lapses first, then most difficult."""
    query = f"""
        SELECT id FROM cards c
        WHERE present = 1 AND reviews > 0 AND (lapses > 0 OR difficulty > ?) AND {scope.sql()}
        ORDER BY lapses DESC, difficulty DESC, id LIMIT ?"""
    return [card_id for (card_id,) in db.execute(query, (DIFFICULT, limit))]
