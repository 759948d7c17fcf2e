import time
from random import SystemRandom

import click

from flashnn.cli.opening import opened
from flashnn.cli.options import plain_option, topic_option
from flashnn.cli.output import has_terminal, say
from flashnn.practice.quiz.quiz import QUESTIONS, start_quiz
from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError
lazy from flashnn.cli.plain_quiz import quiz_plainly
lazy from flashnn.practice.quiz.score import summary_lines
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.quiz.screen import QuizScreen

MOST_MINUTES = 24 * 60


@click.command("quiz")
@topic_option
@click.option(
    "-n",
    "count",
    type=click.IntRange(min=1),
    default=QUESTIONS,
    show_default=True,
    metavar="N",
    help="How many questions.",
)
@click.option("--seed", metavar="S", help="The same seed on the same history gives the same quiz.")
@click.option("--exam", is_flag=True, help="Hold all feedback to the end.")
@click.option("--minutes", type=float, metavar="M", help="A time limit for the whole quiz.")
@plain_option
def command(
    topics: tuple[str, ...],
    count: int,
    seed: str | None,
    exam: bool,
    minutes: float | None,
    plain: bool,
) -> None:
    """Take a scored quiz. Misses come first in the next study session."""
    if minutes is not None and not 0 < minutes <= MOST_MINUTES:
        raise UsageError(f"--minutes takes a number above 0, up to {MOST_MINUTES}.")
    collection = opened()
    seed = ascii(str(SystemRandom().getrandbits(64)) if seed is None else seed)
    scope = scope_of(collection.db, topics)
    quiz = start_quiz(collection, scope, seed, time.time(), count=count, exam=exam, minutes=minutes)
    if plain or not has_terminal():
        quiz_plainly(quiz)
        return
    FlashnnApp(lambda: QuizScreen(quiz), collection.settings.theme).run()
    if quiz.results:
        say("\n".join(summary_lines(quiz)))
