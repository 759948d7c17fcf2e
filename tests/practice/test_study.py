from datetime import datetime

import pytest

from flashnn.memory.progress import Phase, Rating
from flashnn.practice.drill import drill_weak_cards
from flashnn.practice.study import Study
from flashnn.practice.summary import outlook
from flashnn.store import log
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.topics import scope_of

NOON = datetime(2027, 1, 4, 12).timestamp()
DAY = 86400


def numbered(count):
    return "".join(f"## Q{n}\nA{n}\n\n" for n in range(count))


def go_through(session, now, rating=Rating.EASY):
    fronts = []
    while shown := session.advance(now):
        fronts.append(shown.stored.card.front)
        session.answer(rating, now)
    return fronts


def progress(collection):
    return [card.progress for card in list_cards(collection.db)]


def test_new_cards_come_in_deck_order_up_to_the_daily_limit(open_home, write_deck):
    write_deck("---\norder: 2\n---\n" + numbered(4), "a.md")
    write_deck("---\norder: 1\n---\n## First\nx", "z.md")
    collection = open_home("new_per_day = 3")
    assert go_through(Study(collection, EVERYTHING), NOON) == ["First", "Q0", "Q1"]
    assert go_through(Study(collection, EVERYTHING), NOON + 15.9 * 3600) == []
    assert go_through(Study(collection, EVERYTHING), NOON + 16.1 * 3600) == ["Q2", "Q3"]


def test_decks_come_in_the_order_that_a_person_would_sort_their_names(open_home, write_deck):
    names = ["book", "book/chapter 2", "book/Chapter 10", "book 2", "Zoo"]
    for name in names:
        write_deck(f"## {name}\nx", f"{name}.md")
    assert go_through(Study(open_home(), EVERYTHING), NOON) == names


@pytest.mark.parametrize("act", [Study.bury, Study.suspend])
def test_a_card_that_is_set_aside_makes_way_for_its_sibling(open_home, write_deck, act):
    write_deck("## gato\ncat\n<!-- reverse -->")
    study = Study(open_home(), EVERYTHING)
    study.advance(NOON)
    act(study, NOON)
    assert study.advance(NOON).faces.front == "cat"


def test_the_review_limit_holds_until_it_is_lifted(open_home, write_deck):
    write_deck(numbered(5))
    collection = open_home("reviews_per_day = 2")
    go_through(Study(collection, EVERYTHING), NOON)
    study, later = Study(collection, EVERYTHING), NOON + 30 * DAY
    assert len(go_through(study, later)) == 2
    assert outlook(collection, EVERYTHING, later).more == "Review 3 more"
    study.learn_more(later)
    assert len(go_through(study, later)) == 3


def test_a_learning_card_comes_back_when_its_step_is_over(open_home, write_deck):
    write_deck(numbered(3))
    study = Study(open_home(), EVERYTHING)
    study.advance(NOON)
    assert study.waits(NOON)[::2] == ["1m", "10m"]
    study.answer(Rating.AGAIN, NOON)
    assert study.advance(NOON + 30).stored.card.front == "Q1"
    assert study.left() == (2, 1, 0)
    study.answer(Rating.EASY, NOON + 90)
    assert study.advance(NOON + 90).stored.card.front == "Q0"


def test_a_long_step_is_waited_for(open_home, write_deck):
    write_deck(numbered(1))
    collection = open_home('learning_steps = ["1m", "2h"]')
    assert go_through(Study(collection, EVERYTHING), NOON, Rating.GOOD) == ["Q0"]
    assert outlook(collection, EVERYTHING, NOON).next_up == "The next card is due in 2h."


@pytest.mark.parametrize("rating", list(Rating)[1:])
def test_the_interval_shown_is_the_one_applied(open_home, write_deck, rating):
    write_deck(numbered(12))
    collection, later = open_home(), NOON + 20 * DAY
    go_through(Study(collection, EVERYTHING), NOON)
    study = Study(collection, EVERYTHING)
    while shown := study.advance(later):
        label = study.waits(later)[rating - 1]
        study.answer(rating, later + 5)
        due_day = log.history(collection.db, shown.stored.id)[-1].due_day
        assert label == f"{due_day - collection.day(later)}d"


def test_siblings_wait_until_the_next_day_and_then_return(open_home, write_deck):
    write_deck("## {{a}} {{b}}\n\n## Q\nA\n<!-- reverse -->")
    collection = open_home()
    assert go_through(Study(collection, EVERYTHING), NOON) == ["[…] b", "Q"]
    assert go_through(Study(collection, EVERYTHING), NOON + 60) == []
    assert go_through(Study(collection, EVERYTHING), NOON + DAY) == ["a […]", "A"]


def test_siblings_that_were_both_begun_today_finish_their_steps(open_home, write_deck):
    write_deck("## {{a}} {{b}}")
    study = Study(open_home("bury_siblings = false"), EVERYTHING)
    for _ in range(2):
        study.advance(NOON)
        study.answer(Rating.GOOD, NOON)
    study = Study(open_home("bury_siblings = true"), EVERYTHING)
    assert sorted(go_through(study, NOON + 3600)) == ["[…] b", "a […]"]


def test_sibling_burying_can_be_turned_off(open_home, write_deck):
    write_deck("## {{a}} {{b}}")
    assert len(go_through(Study(open_home("bury_siblings = false"), EVERYTHING), NOON)) == 2


def test_a_buried_card_returns_and_a_suspended_one_does_not(open_home, write_deck):
    write_deck(numbered(2))
    study = Study(open_home(), EVERYTHING)
    for act in (study.bury, study.suspend):
        study.advance(NOON)
        act(NOON)
    assert go_through(Study(study.collection, EVERYTHING), NOON) == []
    assert go_through(study, NOON + DAY) == ["Q0"]


def test_undo_goes_back_through_every_step_even_in_a_later_session(open_home, write_deck):
    write_deck(numbered(4))
    collection = open_home()
    study, trail = Study(collection, EVERYTHING), []
    for step in range(7):
        now = NOON + 100 * step
        trail.append((study.advance(now).stored.id, progress(collection)))
        {2: study.bury, 4: study.suspend}.get(step, lambda at: study.answer(Rating.AGAIN, at))(now)
    for step, (card_id, before) in enumerate(reversed(trail)):
        study = Study(collection, EVERYTHING) if step == 3 else study
        study.undo(NOON + 800)
        assert (study.advance(NOON + 800).stored.id, progress(collection)) == (card_id, before)
    assert study.undo(NOON + 800) == "Nothing to undo."
    assert study.left() == (4, 0, 0)


def test_a_card_forgotten_again_and_again_is_flagged(open_home, write_deck):
    write_deck(numbered(1))
    study = Study(open_home("leech_lapses = 2", "relearning_steps = []"), EVERYTHING)
    notices = []
    for month, rating in enumerate([Rating.EASY, Rating.AGAIN, Rating.AGAIN]):
        study.advance(NOON + 30 * DAY * month)
        notices.append(study.answer(rating, NOON + 30 * DAY * month))
    assert ["leech" in notice for notice in notices] == [False, False, True]


def test_an_evening_and_the_next_morning_are_a_day_apart(open_home, write_deck):
    write_deck(numbered(1))
    study = Study(open_home(), EVERYTHING)
    for now in (NOON + 10 * 3600, NOON + 20 * 3600):
        study.advance(now)
        study.answer(Rating.GOOD, now)
    [card] = progress(study.collection)
    assert (card.phase, round(card.stability, 1)) == (Phase.REVIEW, 7.3)


def test_a_drill_takes_the_weakest_first_and_changes_nothing(open_home, write_deck):
    write_deck(numbered(3))
    study = Study(open_home("learning_steps = []"), EVERYTHING)
    for rating in (Rating.EASY, Rating.AGAIN, Rating.GOOD):
        study.advance(NOON)
        study.answer(rating, NOON)
    before = progress(study.collection)
    drill = drill_weak_cards(study.collection, EVERYTHING, NOON)
    drill.advance(NOON)
    drill.answer(Rating.AGAIN, NOON)
    assert go_through(drill, NOON) == ["Q2", "Q0", "Q1"]
    assert progress(study.collection) == before


@pytest.mark.parametrize(
    ("names", "fronts"),
    [
        (["ML"], ["cnn", "rnn"]),
        (["ConvNet"], ["cnn"]),
        (["rnn", "mlp"], ["rnn", "mlp"]),
        (["ml/cnn/"], ["cnn"]),
    ],
)
def test_topics_ignore_case_and_take_aliases_and_subtopics(open_home, write_deck, names, fronts):
    write_deck("---\naliases: [convnet]\n---\n## cnn\nx", "ml/cnn.md")
    write_deck("## rnn\nx", "ml/rnn.md")
    write_deck("## mlp\nx", "mlp.md")
    collection = open_home()
    assert go_through(Study(collection, scope_of(collection.db, names)), NOON) == fronts
