"""A response against its question."""

from flashnn.practice.grading.verdict import RIGHT, WRONG, Judgement, Verdict
from flashnn.practice.quiz.answers import also_accepted
from flashnn.practice.quiz.questions import Form, Question
from flashnn.render.markdown import one_line
lazy from flashnn.demos.exercises.exercise import Exercise
lazy from flashnn.practice.grading.grade import MAX_TYPED, grade, tidy
lazy from flashnn.practice.grading.numbers import values_of

Response = str | tuple[int, ...] | None  # typed text, options in the order picked, or "don't know"


def mark(question: Question, response: Response) -> Judgement:
    if response is None:
        return WRONG
    if not isinstance(response, str):
        return RIGHT if _picks_are_right(question, response) else WRONG
    if question.exercise:
        return _mark_exercise(question.exercise, response)
    judgement = grade(response, [one_line(question.answer), *also_accepted(question.stored.card)])
    if question.form is Form.SELF and judgement != RIGHT:
        return Judgement(Verdict.UNSURE)
    return judgement


def _picks_are_right(question: Question, picks: tuple[int, ...]) -> bool:
    if question.is_sequence:  # by text, since two options may say the same
        options = question.options
        return [options[n] for n in picks] == [options[n] for n in question.key]
    return set(picks) == set(question.key)


def _mark_exercise(exercise: Exercise, typed: str) -> Judgement:
    values = values_of(tidy(typed)) if len(typed) <= MAX_TYPED else []
    if any(abs(value - exercise.answer) <= exercise.tolerance for value in values):
        return RIGHT
    if slip := next(filter(None, map(exercise.slip, values)), ""):
        return Judgement(Verdict.WRONG, slip)
    return grade(typed, [exercise.written, *exercise.also])
