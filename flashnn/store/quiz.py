"""Answers given in quizzes, and the scores that they add up to."""

import sqlite3
from typing import NamedTuple

from flashnn.store.cards import EVERYTHING, Scope


class QuizScore(NamedTuple):
    at: int  # when the quiz began, in Unix milliseconds
    day: int  # its study day
    right: int
    asked: int


def add_answer(db: sqlite3.Connection, quiz: int, card_id: int, day: int, right: bool) -> int:
    # An aggregate gives a row even if the card was deleted meanwhile.
    query = """
        INSERT INTO quiz_answers (quiz, card_id, deck_id, day, correct)
        SELECT :quiz, :card, total(deck_id), :day, :right FROM cards WHERE id = :card"""
    values = {"quiz": quiz, "card": card_id, "day": day, "right": right}
    return db.execute(query, values).lastrowid or 0


def correct_answer(db: sqlite3.Connection, answer_id: int, right: bool) -> None:
    db.execute("UPDATE quiz_answers SET correct = ? WHERE id = ?", (right, answer_id))


def quiz_scores(db: sqlite3.Connection, scope: Scope = EVERYTHING) -> list[QuizScore]:
    """Each quiz's score on the cards in the scope, oldest first."""
    query = f"""
        SELECT quiz, min(day), sum(correct), count(*)
        FROM (SELECT card_id AS id, deck_id, quiz, day, correct FROM quiz_answers) c
        WHERE {scope.sql()} GROUP BY quiz ORDER BY quiz"""
    return list(map(QuizScore._make, db.execute(query)))
