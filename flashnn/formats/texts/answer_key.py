"""Moves the answers of a key at the end of a quiz to the questions with their numbers."""

import re
from itertools import pairwise

from flashnn.formats.pages.lines import HEADING, Line
from flashnn.formats.pages.markup import is_divider
from flashnn.formats.pages.questions import Numbered, asks, ends_asking, unnumbered
from flashnn.formats.texts.answers import LETTERED

_TITLE = re.compile(r"\W{0,12}(?:(?:answers?|solutions?) ?key|answers|solutions|key)\W{0,12}", re.I)
_LEAD = re.compile(r"(?:#{1,6} +)?(?:A(?=\d))?")

Piece = tuple[int | None, list[Line]]  # a number, and the lines from it to the next


def with_key_in_place(lines: list[Line]) -> list[Line]:
    """Only where each number of a key is that of one question, which has no answer of its own."""
    titles = [at for at, line in enumerate(lines) if _TITLE.fullmatch(line.prose)]
    result: list[Line] = []
    done = 0
    for title, limit in pairwise([*titles, len(lines)]):
        end = _end_of_key(lines, title + 1, limit)
        quiz, key = _pieces(lines[done:title]), _pieces(lines[title + 1 : end])
        if _is_unanswered(quiz) and _holds_answers(key):
            # Under a title of its own, a key that does not fit is reported and answers nothing.
            apart = [*lines[done:title], lines[title]._replace(text="# Answer key")]
            result += _merged(quiz, key) or apart + lines[title + 1 : end]
        else:
            result += lines[done:end]
        done = end
    return result + lines[done:]


def _numbered(line: Line) -> Numbered:
    text = line.prose.rstrip()
    lead = _LEAD.match(text)
    text = text[lead.end() if lead else 0 :]
    return unnumbered(text.replace("**", "", 2) if text.startswith("**") else text)


def _end_of_key(lines: list[Line], start: int, limit: int) -> int:
    """At the next title, or where the numbers start again."""
    last = 0
    for at in range(start, limit):
        number = _numbered(lines[at]).number
        if HEADING.match(lines[at].prose) if number is None else number <= last:
            return at
        last = number or last
    return limit


def _pieces(lines: list[Line]) -> list[Piece]:
    """The lines, cut before each number and each title."""
    pieces: list[Piece] = [(None, [])]
    for line in lines:
        number = _numbered(line).number
        if number is not None or HEADING.match(line.prose):
            pieces.append((number, []))
        pieces[-1][1].append(line)
    return pieces


def _is_unanswered(quiz: list[Piece]) -> bool:
    """Not so the items of a list, or questions that have their answers under them."""
    numbered = [piece for number, piece in quiz if number is not None]
    bare = [piece for piece in numbered if all(map(_is_of_a_question, piece[1:]))]
    asking = sum(
        asks(_numbered(first).text) or any(LETTERED.match(line.prose) for line in rest)
        for first, *rest in bare
    )
    return asking > 1 and 2 * asking >= len(numbered)


def _holds_answers(key: list[Piece]) -> bool:
    """One that repeats the questions is read as it stands."""
    firsts = [piece[0].text.rstrip("* ") for number, piece in key if number is not None]
    return 2 * sum(map(ends_asking, firsts)) < len(firsts)


def _merged(quiz: list[Piece], key: list[Piece]) -> list[Line]:
    answers = {number: piece for number, piece in key if number is not None}
    if sorted(n for n, _ in quiz if n is not None and n in answers) != sorted(answers):
        return []
    merged = []
    for number, piece in quiz:
        if number is None or number not in answers:
            merged += piece
            continue
        first, *rest = answers[number]
        answer = first._replace(text=f"Answer: {_numbered(first).text}")
        merged += [*(line for line in piece if not is_divider(line)), answer, *rest]
    return merged


def _is_of_a_question(line: Line) -> bool:
    return not line.prose.strip() or is_divider(line) or bool(LETTERED.match(line.prose))
