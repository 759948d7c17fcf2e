from datetime import date, datetime

import pytest

from flashnn.memory.progress import Phase, Rating
from flashnn.practice.card_actions import CardActions, parse_days
from flashnn.practice.card_record import events, forgetting_curve
from flashnn.practice.study import Study
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.replaying import rebuild
from flashnn.system.errors import UsageError

NOW = datetime(2030, 5, 1, 12).timestamp()
TODAY = date(2030, 5, 1).toordinal()


def progress(collection):
    return [stored.progress for stored in list_cards(collection.db)]


@pytest.fixture
def ids(collection, write_deck):
    """Six cards, the first of them answered."""
    write_deck("".join(f"## Q{n}\nA\n" for n in range(6)))
    collection.refresh()
    study = Study(collection, EVERYTHING)
    study.advance(NOW)
    study.answer(Rating.EASY, NOW)
    return [stored.id for stored in list_cards(collection.db)]


def test_each_act_is_one_step_to_undo(collection, ids):
    actions, states = CardActions(collection), [progress(collection)]
    actions.reschedule(ids, "1-3", NOW)
    states.append(progress(collection))
    assert [card.due_day - TODAY for card in states[-1]] == [1, 1, 2, 2, 3, 3]
    assert states[-1][0].stability == states[0][0].stability
    actions.suspend(ids[:2], NOW)
    states.append(progress(collection))
    assert actions.suspend(ids[:3], NOW).startswith("Suspended 1 card.")
    states.append(progress(collection))
    assert actions.suspend(ids[:3], NOW).startswith("Unsuspended 3 cards.")
    states.append(progress(collection))
    assert actions.unsuspend(ids, NOW) == "Not suspended."
    actions.reset(ids, NOW)
    reset = progress(collection)
    assert {(card.phase, card.stability) for card in reset} == {(Phase.NEW, 0)}
    rebuild(collection.db)
    assert progress(collection) == reset
    for before in reversed(states):
        actions.undo(ids, NOW)
        assert progress(collection) == before


def test_undo_reaches_an_earlier_visit_but_no_answer(collection, ids):
    CardActions(collection).reset(ids, NOW)
    assert CardActions(collection).undo(ids, NOW) == "Undid resetting 1 card. That was “Q0”"
    assert CardActions(collection).undo(ids, NOW) == "Nothing to undo."


def test_study_drops_the_shown_card_once_it_is_suspended_elsewhere(collection, ids):
    study = Study(collection, EVERYTHING)
    CardActions(collection).suspend([study.advance(NOW).stored.id], NOW)
    study.decks_changed()
    assert study.advance(NOW).stored.id == ids[2]


def test_days():
    typed = ("0", " 7 - 2 ", "2030-05-11")
    assert [parse_days(when, TODAY) for when in typed] == [range(1), range(2, 8), range(10, 11)]
    for when in ("", "-1", "soon", "2030-04-30", "99999", "1.5", "2030-02-30"):
        with pytest.raises(UsageError):
            parse_days(when, TODAY)


def test_the_curve_is_at_90_percent_after_the_stability(collection, ids):
    card = progress(collection)[0]._replace(stability=10.0)
    today = forgetting_curve(collection, card, TODAY + 10).series[-1]
    assert (today.x.item(), today.y.item()) == (10, pytest.approx(90))
    assert forgetting_curve(collection, progress(collection)[1], TODAY) is None
    CardActions(collection).suspend(ids, NOW)
    assert [event.what for event in events(collection, ids[0])] == ["Suspended", "Easy"]
