from flashnn.memory.progress import Act, Entry
from flashnn.store import log
from flashnn.store.cards import list_cards
from flashnn.store.replaying import rebuild


def test_an_act_on_a_card_that_another_window_deleted_makes_no_card(collection, write_deck):
    write_deck("## What is an epoch?\nOne pass.\n")
    collection.refresh()
    db, [card] = collection.db, list_cards(collection.db)
    log.record(db, [Entry(id_, 10**12, 730_000, Act.SUSPEND) for id_ in (card.id + 1, card.id)])
    assert db.execute("SELECT id, suspended FROM cards").fetchall() == [(card.id, 1)]
    rebuild(db)
    assert db.execute("SELECT id, suspended FROM cards").fetchall() == [(card.id, 1)]
