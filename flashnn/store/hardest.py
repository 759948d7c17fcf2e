"""The cards that give the most trouble."""

import sqlite3

from sqlalchemy import or_, select, text

from flashnn.store.cards import Scope
from flashnn.store.schema import cards, rows

DIFFICULT = 6  # of 10; with the default parameters, a first Again leaves a card above it


def hardest_cards(db: sqlite3.Connection, scope: Scope, limit: int) -> list[int]:
    """Of the cards that have lapsed or are difficult: most lapses first, then most difficult."""
    card = cards.alias("c").c
    query = (
        select(card.id)
        .where(card.present == 1, card.reviews > 0, text(scope.sql()))
        .where(or_(card.lapses > 0, card.difficulty > DIFFICULT))
        .order_by(card.lapses.desc(), card.difficulty.desc(), card.id)
        .limit(limit)
    )
    return [card_id for (card_id,) in rows(db, query)]
