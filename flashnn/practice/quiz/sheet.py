"""What a question and its feedback show, as rows that the screen and `--plain` each draw."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

lazy from rapidfuzz.distance import Levenshtein

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.practice.grading.verdict import Verdict
from flashnn.practice.quiz.questions import Form, Question
from flashnn.practice.quiz.quiz import Result

Tone = Literal["plain", "picked", "right", "wrong", "faint"]


class Row(NamedTuple):
    """Markdown behind a label. A row with no text is an empty line."""

    text: str = ""
    label: str = ""
    tone: Tone = "plain"
    option: int | None = None  # the option that a click on it picks


def question_rows(question: Question, picks: Sequence[int] = ()) -> list[Row]:
    rows = [Row(question.prompt), Row()]
    for n, place in enumerate(question.places):
        partner = question.options[picks[n]].text if n < len(picks) else "[…]"
        label = "▸" if n == len(picks) else " "
        rows.append(Row(f"{place} → {GAP_OPEN}{partner}{GAP_CLOSE}", label, "picked"))
    rows += [Row()] * bool(question.places)
    width = len(str(len(question.options)))
    for n, option in enumerate(question.options):
        label, tone = f"{n + 1:{width}}", _tone(question, n in picks)
        if question.form is Form.MULTIPLE:
            label += " [x]" if n in picks else " [ ]"
        elif question.form is Form.ORDER:
            label += f" [{_ordinal(picks.index(n) + 1) if n in picks else '':{width + 2}}]"
        rows.append(Row(option.text, label, tone, n))
    return rows


def _tone(question: Question, picked: bool) -> Tone:
    return "plain" if not picked else "faint" if question.form is Form.MATCH else "picked"


def _ordinal(n: int) -> str:
    return f"{n}{'th' if 10 < n < 14 else {1: 'st', 2: 'nd', 3: 'rd'}.get(n % 10, 'th')}"


def feedback_rows(result: Result) -> list[Row]:
    """All that follows the prompt."""
    question = result.question
    picks = result.response if isinstance(result.response, tuple) else ()
    if question.is_sequence:
        rows = list(_sequence_rows(question, picks))
    elif question.options:
        rows = list(_choice_rows(question, picks))
    else:
        rows = list(_typed_rows(result))
    return [*rows, Row(), Row(question.explanation)] if question.explanation else rows


def _choice_rows(question: Question, picks: Sequence[int]) -> Iterator[Row]:
    for n, option in enumerate(question.options):
        tone: Tone = "right" if option.right else "wrong" if n in picks else "faint"
        sign = "✓" if option.right else "✗" if n in picks else " "
        left_out = option.right and n not in picks and question.form is Form.MULTIPLE and picks
        label = f"{n + 1} {sign}"
        yield Row(
            option.text + " *(left out)*" * bool(left_out), label, "picked" if left_out else tone
        )
        if option.why:
            yield Row(option.why, " " * (len(label) + 2), "plain" if n in picks else "faint")


def _sequence_rows(question: Question, picks: Sequence[int]) -> Iterator[Row]:
    for place, n in enumerate(question.key):
        option = question.options[n]
        given = question.options[picks[place]] if place < len(picks) else None
        text = f"{question.places[place]} → {option.text}" if question.places else option.text
        label = "" if question.places else f"{_ordinal(place + 1)} "
        if given is None or given == option:
            yield Row(text, label + ("✓" if given else " "), "right" if given else "plain")
        else:
            yield Row(text, f"{label}•")
            yield Row(f"You put: {given.text}", f"{' ' * len(label)}  ✗", "wrong")


def _typed_rows(result: Result) -> Iterator[Row]:
    _, remark, spelling = result.judgement
    if isinstance(result.response, str) and (typed := " ".join(result.response.split())):
        tone: Tone = "picked" if result.is_open else "right" if result.right else "wrong"
        yield Row(_literal(typed[:400]), "Yours ", tone)
        if spelling:
            yield Row(_literal(_differences(typed, spelling)), "Card  ", "picked")
    if result.question.form is Form.SELF:
        yield from [Row()] * bool(result.response)
        yield Row(result.question.answer)
    elif spelling.casefold() != result.question.answer.casefold():
        yield Row(result.question.answer, "Answer", "right")
    if remark:
        yield Row(remark, " " * 6)


def _differences(typed: str, expected: str) -> str:
    """The expected text, with the parts that the typed one lacks marked like gaps."""
    steps = Levenshtein.opcodes(typed.lower(), expected.lower())
    parts = ((step.tag, expected[step.dest_start : step.dest_end]) for step in steps)
    return "".join(
        text if tag == "equal" or not text else GAP_OPEN + text + GAP_CLOSE for tag, text in parts
    )


def _literal(text: str) -> str:
    ticks = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{ticks} {text} {ticks}"


def verdict_text(result: Result) -> str:
    if result.is_open:
        return "Was yours right?" if result.response else "Did you know it?"
    word = "Right" if result.right else "Wrong" if result.response is not None else "Missed"
    asked = result.judgement.verdict is Verdict.UNSURE
    overruled = result.right != (result.judgement.verdict is Verdict.RIGHT)
    return f"{word}, on your word." if asked or overruled else f"{word}."
