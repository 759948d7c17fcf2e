"""Tells text that is no set of cards, and says what it seems to be."""

import re
from itertools import pairwise
from statistics import median

from flashnn.cards.note import Note
from flashnn.formats.pages.lines import Line
from flashnn.formats.pages.questions import asks, ends_asking
from flashnn.formats.texts.marks import BOLD, find_marks
from flashnn.formats.texts.prose import Entry, Kind, definition_in, entries_of

_OF_A_PROJECT = re.compile(
    r"\W*+(?:v?\d+\.\d+(?:\.\d|\W*+(?:$|\d{4}))|(?:install(?:ation|ing)?|usage|(?:key )?features"
    r"|licen[cs]e|contribut(?:e|ing|ors)|getting started|quick ?start|requirements|prerequisites"
    r"|set ?up|change ?log|unreleased|documentation|development|tech stack|project structure"
    r"|dependencies|screenshots|project overview|usage examples|demo|contact"
    r"|how (?:it works|to (?:use|run|install|contribute))(?: it)?)(?: (?:&|and) \w++)?\W*+$)",
    re.IGNORECASE,
)
_MAX_MEANING = 150  # words; more under a title that asks nothing is a chapter


def is_document(name: str, lines: list[Line]) -> bool:
    """Whether the headings are those of a README, a changelog or an article."""
    marks, entries = find_marks(lines), entries_of(lines)
    usual = {m.at for m in marks if m.level < BOLD and _OF_A_PROJECT.match(lines[m.at].text)}
    asking = {lines[m.at].number for m in marks if m.asks and m.at not in usual}
    asking |= {e.line.number for e in entries if e.kind is Kind.QUESTION and ends_asking(e.text)}
    if len(marks) < 2 or 2 * len(asking) >= len(marks):
        return False
    has_badges = any("img.shields.io" in line.text for line in lines)
    if has_badges or name.lower().startswith(("readme", "changelog", "contributing")):
        return len(marks) < 10 or 20 * len(usual) >= len(marks)
    spans = pairwise([*(mark.at for mark in marks), len(lines)])
    words = median(sum(len(line.prose.split()) for line in lines[a:b]) for a, b in spans)
    is_prose = words > _MAX_MEANING and 3 * sum(bool(definition_in(e)) for e in entries) < len(
        entries
    )
    return is_prose or len(usual) >= max(2, len(marks) / 8)


def lists_questions(entries: list[Entry]) -> bool:
    """Whether nothing but titles stands between the questions."""
    questions = sum(e.kind is Kind.QUESTION and ends_asking(e.text) for e in entries)
    titles = [e for e in entries if e.kind is Kind.TITLE and not asks(e.text)]
    under = {b.kind for a, b in pairwise(entries) if a.kind is Kind.QUESTION}
    is_answered = Kind.TEXT in under or Kind.ITEM in under
    return not is_answered and questions > 0.6 * (len(entries) - len(titles))


def is_running_text(notes: list[Note], entries: list[Entry]) -> bool:
    """Whether the cards are accidents: a stray question, or titles over prose or a list."""
    sizes = [len(note.answer.split()) for note in notes]
    if 2 * sum(asks(note.question) for note in notes) >= len(notes):
        is_buried = all(entry.kind is not Kind.QUESTION for entry in entries[:2])
        return len(notes) == 1 and is_buried and len(entries) > 5
    items = [len(entry.text.split()) for entry in entries if entry.kind is Kind.ITEM]
    is_list = all(entry.kind in (Kind.ITEM, Kind.TERM) for entry in entries) and bool(items)
    is_lone = len(notes) == 1 and len(entries) > 2
    return is_lone or median(sizes) > _MAX_MEANING or (is_list and median(items) < 2)
