"""What the built-in decks must offer a quiz."""

import re
from collections import Counter
from random import Random

import pytest

from flashnn.cards.card import Kind
from flashnn.demos.exercises.catalog import GENERATORS
from flashnn.practice.grading.verdict import RIGHT
from flashnn.practice.quiz.marking import mark
from flashnn.practice.quiz.questions import Form, is_graded, make_question
from flashnn.practice.quiz.quiz import start_quiz
from flashnn.render.markdown import one_line
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.collection import open_collection
from flashnn.store.topics import list_topics, scope_of
from flashnn.system.home import Home

NOW = 1_800_000_000


@pytest.fixture(scope="module")
def builtin(tmp_path_factory):
    collection = open_collection(Home(tmp_path_factory.mktemp("builtin")))
    yield collection
    collection.db.close()


def ask(builtin, cards, seed=0):
    random = Random(seed)
    return [make_question(builtin.db, card, (), random) for card in cards]


def test_every_topic_fills_a_quiz_that_needs_no_self_grading(builtin):
    for topic in list_topics(builtin.db, 0):
        count = 30 if topic.name == "cnn" else 12
        for seed in "abc":
            quiz = start_quiz(builtin, scope_of(builtin.db, [topic.name]), seed, NOW, count=count)
            forms = [question.form for question in ask(builtin, quiz.cards)]
            assert len(forms) == count and Form.SELF not in forms, topic.name


def test_every_question_takes_its_own_answer(builtin):
    asked = ask(builtin, list_cards(builtin.db))
    assert {question.form for question in asked} == set(Form)
    for question in asked:
        assert (question.form is not Form.SELF) == is_graded(question.stored)
        if question.form is not Form.SELF:
            assert mark(question, question.key or one_line(question.answer)) == RIGHT
            assert mark(question, question.key[1:] if question.key else "-77") != RIGHT


def test_every_wrong_option_is_explained(builtin):
    choices = (card for card in list_cards(builtin.db) if card.card.kind is Kind.CHOICE)
    assert [o for q in ask(builtin, choices) for o in q.options if not o.right and not o.why] == []


def test_every_exercise_has_a_card(builtin):
    named = Counter(card.card.note.exercise for card in list_cards(builtin.db))
    assert {name: named[name] for name in GENERATORS} == dict.fromkeys(GENERATORS, 1)


@pytest.mark.parametrize(
    "guess",
    [lambda lengths: 0, lambda lengths: len(lengths) - 1, max, min],
    ids=["first", "last", "longest", "shortest"],
)
def test_guessing_scores_near_chance(builtin, guess):
    choices = [card for card in list_cards(builtin.db) if card.card.kind is Kind.CHOICE]
    asked = [q for seed in range(10) for q in ask(builtin, choices, seed) if q.takes_one]
    right = 0
    for question in asked:
        lengths = [len(one_line(option.text)) for option in question.options]
        pick = lengths.index(guess(lengths)) if guess in (max, min) else guess(lengths)
        right += question.key == (pick,)
    chance = sum(1 / len(question.options) for question in asked)
    assert abs(right - chance) / len(asked) < 0.08, (right / len(asked), chance / len(asked))


def test_no_question_shows_a_later_ones_answer(builtin):
    """By whole phrases, which is not how the quiz itself tells."""
    scopes = [scope_of(builtin.db, [topic.name]) for topic in list_topics(builtin.db, 0)]
    for scope in (EVERYTHING, *scopes):
        cards = start_quiz(builtin, scope, "1", NOW, count=30).cards
        assert len({card.note_id for card in cards}) == len(cards)
        shown = ""
        for question in ask(builtin, cards):
            right = [option.text for option in question.options if option.right]
            answer = one_line(question.answer or " ".join(right)).lower()
            if len(answer) > 5 and re.search("[a-z]", answer):
                assert not re.search(rf"\b{re.escape(answer)}\b", shown), question.prompt
            note = question.stored.card.note
            shown += one_line(f"{note.question}\n\n{note.answer}").lower() + " "
