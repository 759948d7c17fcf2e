"""How a quiz went, in words."""

from typing import NamedTuple

from flashnn.practice.quiz.quiz import Quiz
from flashnn.system.text import plural


class TopicScore(NamedTuple):
    topic: str
    right: int
    asked: int


def score_text(quiz: Quiz) -> str:
    """Questions left unanswered count only when time ran out."""
    right = len(quiz.results) - len(quiz.misses)
    total = len(quiz.cards) if quiz.timed_out else len(quiz.results)
    return f"{'Retry' if quiz.is_retry else 'Score'}: {right}/{total}"


def topic_scores(quiz: Quiz) -> list[TopicScore]:
    """The weakest first."""
    marks: dict[str, list[bool]] = {}
    for result in quiz.results:
        marks.setdefault(result.question.stored.topic, []).append(result.right)
    scores = [TopicScore(topic, sum(found), len(found)) for topic, found in marks.items()]
    return sorted(scores, key=lambda score: (score.right / score.asked, score.topic))


def remarks(quiz: Quiz) -> list[str]:
    said = []
    if left := len(quiz.cards) - len(quiz.results):
        why = "Time ran out" if quiz.timed_out else "Ended early"
        said.append(f"{why}, with {plural(left, 'question')} unanswered.")
    if quiz.is_retry:
        said.append("A retry is practice: it is not stored.")
    elif quiz.misses:
        missed = plural(len(quiz.misses), "missed card")
        said.append(f"{missed} will come first in your next study session.")
    return said


def summary_lines(quiz: Quiz) -> list[str]:
    by_topic = [f"  {topic}: {right} of {asked}" for topic, right, asked in topic_scores(quiz)]
    return [score_text(quiz), *by_topic, *remarks(quiz)]
