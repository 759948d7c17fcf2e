"""`flashnn quiz --plain`: the same quiz, line by line. Each answer is one line."""

import re
import time
from collections.abc import Iterable
from contextlib import suppress

from flashnn.cli.output import ask, say
from flashnn.cli.plain_study import say_demo
from flashnn.practice.grading.verdict import RIGHT
from flashnn.practice.quiz.marking import Response, mark
from flashnn.practice.quiz.questions import Form, Question
from flashnn.practice.quiz.quiz import Quiz, Result
from flashnn.practice.quiz.score import score_text, summary_lines
from flashnn.practice.quiz.sheet import Row, feedback_rows, verdict_text
from flashnn.practice.wording import clock_text
from flashnn.render.markdown import plain
from flashnn.store.deck_files import path_of

KEYS = (
    "Enter alone means you don't know. After an answer, d shows its demo and o overrides its "
    "verdict. ? help, q quit."
)
TRIES = 3  # lines that are no choice, before the question counts as missed


class Ended(Exception):
    """The learner quit, or the input ended."""


def quiz_plainly(quiz: Quiz) -> None:
    say(f"{KEYS}\n{quiz.notice}".rstrip())
    while True:
        going_on = _ask_all(quiz)
        if quiz.exam:
            _review(quiz)
        say("\n" + "\n".join(summary_lines(quiz)))
        if not going_on or not _wants_retry(quiz):
            return
        quiz = quiz.retry(time.time())


def _ask_all(quiz: Quiz) -> bool:
    try:
        while question := quiz.question(time.time()):
            _say_question(quiz, question)
            result = quiz.answer(_read_response(quiz, question), time.time())
            if result and not quiz.exam:
                _give_feedback(quiz, result)
    except Ended:
        return False
    return True


def _say_question(quiz: Quiz, question: Question) -> None:
    left = quiz.seconds_left(time.time())
    clock = "" if left is None else f", {clock_text(left)} left"
    place = f"Question {len(quiz.results) + 1} of {len(quiz.cards)}"
    prompt = plain(question.prompt, path_of(question.stored.deck_key, quiz.collection.home).parent)
    say(f"\n[{place}, {question.stored.topic}, {question.form}{clock}]\n{prompt}")
    _say_rows(Row(f"{place} → …", " ") for place in question.places)
    _say_rows(Row(option.text, f"{n}.") for n, option in enumerate(question.options, 1))


def _say_rows(rows: Iterable[Row]) -> None:
    for row in rows:
        if row.text:
            indent = f"  {row.label} " if row.label else ""
            say(indent + plain(row.text).replace("\n", "\n" + " " * len(indent)))


def _prompt(question: Question) -> str:
    count = len(question.options)
    return {
        Form.SINGLE: f"Choose 1 to {count}",
        Form.TRUE_FALSE: "Choose 1 or 2",
        Form.MULTIPLE: "The numbers of all that apply",
        Form.ORDER: f"All {count} numbers, in the right order",
        Form.MATCH: f"A number for each of the {count} lines, from the top",
        Form.SELF: "Think of the answer or type it, then Enter",
    }.get(question.form, "Your answer")


def _read_response(quiz: Quiz, question: Question) -> Response:
    tries = 0
    while tries < TRIES:
        if (line := ask(_prompt(question), fold=False)) is None:
            raise Ended
        is_key = line.casefold() in ("q", "d", "o", "?")
        if is_key and (question.options or mark(question, line) != RIGHT):
            _obey(quiz, line.casefold())
        elif not line:
            return "" if question.form is Form.SELF else None
        elif not question.options:
            return line
        elif picks := _read_picks(line, question):
            return picks
        else:
            tries += 1
            say(f"That is no choice. {_prompt(question)}." if tries < TRIES else "Left out.")
    return None


def _read_picks(line: str, question: Question) -> tuple[int, ...]:
    count = len(question.options)
    if question.form is Form.TRUE_FALSE and line.isalpha():
        options = enumerate(question.options)
        return tuple(n for n, option in options if option.text.lower().startswith(line.lower()))
    if not re.fullmatch(r"[0-9,; ]{1,200}", line):
        return ()
    picks = tuple(int(n) - 1 for n in re.findall(r"\d" if count < 10 else r"\d+", line))
    wanted = 1 if question.takes_one else count if question.is_sequence else len(picks)
    fits = len(set(picks)) == len(picks) == wanted and all(0 <= n < count for n in picks)
    return picks if fits else ()


def _obey(quiz: Quiz, key: str) -> None:
    """`d` and `o` are about the last answer."""
    if key == "q":
        raise Ended
    if key == "?":
        say(KEYS)
    elif quiz.exam or not quiz.results:
        say("That waits until an answer has had its feedback.")
    else:
        _revisit(quiz, quiz.results[-1], key)


def _revisit(quiz: Quiz, result: Result, key: str) -> None:
    if key == "d":
        say_demo(*result.question.demo, result.question.prompt)
    else:
        quiz.overrule(result, not result.right, time.time())
        say(f"Question {quiz.results.index(result) + 1}: {verdict_text(result)}")


def _give_feedback(quiz: Quiz, result: Result) -> None:
    if not result.is_open:
        say(verdict_text(result))
    _say_rows(feedback_rows(result))
    if result.is_open:
        if (key := ask(f"{verdict_text(result)} 1 or y: yes; 2 or n: no")) in (None, "q"):
            raise Ended
        quiz.overrule(result, key in ("1", "y", "yes"), time.time())
        say(verdict_text(result))
    if demo := result.question.demo[0]:
        say(f"Demo: {demo.split()[0]} (d shows it)")


def _review(quiz: Quiz) -> None:
    for number, result in enumerate(quiz.results, 1):
        say(f"\n[Answer {number} of {len(quiz.cards)}]\n{plain(result.question.prompt)}")
        with suppress(Ended):
            _give_feedback(quiz, result)


def _wants_retry(quiz: Quiz) -> bool:
    """Here `d` and `o` may name a question, as in `o 3`."""
    while quiz.results:
        offer = "r: Retry the misses; " * bool(quiz.misses)
        key = ask(f"{offer}d N: Demo of question N; o N: Override it; Enter: Finish") or ""
        if not (found := re.fullmatch(r"([do]) *([0-9]{0,4})", key)):
            return key == "r" and bool(quiz.misses)
        if not 1 <= (number := int(found[2] or len(quiz.results))) <= len(quiz.results):
            say(f"The questions go from 1 to {len(quiz.results)}.")
            continue
        _revisit(quiz, quiz.results[number - 1], found[1])
        if found[1] == "o":
            say(score_text(quiz))
    return False
