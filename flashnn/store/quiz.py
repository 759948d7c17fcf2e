"""Answers given in quizzes, and the scores that they add up to."""

import sqlite3
from typing import NamedTuple

lazy from sqlalchemy import func, insert, select

from flashnn.store.cards import EVERYTHING, Scope
from flashnn.store.query import Query
lazy from flashnn.store.schema import cards, given, in_scope, quiz_answers, update_rows


class QuizScore(NamedTuple):
    at: int  # when the quiz began, in Unix milliseconds
    day: int  # its study day
    right: int
    asked: int


_ADD = Query(
    lambda: insert(quiz_answers).values(
        # An aggregate gives a row even if the card was deleted meanwhile.
        deck_id=select(func.total(cards.c.deck_id))
        .where(cards.c.id == given("card_id"))
        .scalar_subquery(),
        **{name: given(name) for name in ("quiz", "card_id", "day", "correct")},
    )
)
_CORRECT = Query(lambda: update_rows(quiz_answers, "correct"))
_SCORES = Query(
    lambda: (
        select((of := quiz_answers.c).quiz, func.min(of.day), func.sum(of.correct), func.count())
        .where(in_scope(of.deck_id, of.card_id))
        .group_by(of.quiz)
        .order_by(of.quiz)
    )
)


def add_answer(db: sqlite3.Connection, quiz: int, card_id: int, day: int, right: bool) -> int:
    return _ADD(db, quiz=quiz, card_id=card_id, day=day, correct=right).lastrowid or 0


def correct_answer(db: sqlite3.Connection, answer_id: int, right: bool) -> None:
    _CORRECT.each(db, [(answer_id, right)])


def quiz_scores(db: sqlite3.Connection, scope: Scope = EVERYTHING) -> list[QuizScore]:
    """Each quiz's score on the cards in the scope, oldest first."""
    return list(map(QuizScore._make, _SCORES(db, **scope._asdict())))
