"""Decides which marks of a Markdown page start cards, and which are titles or parts of answers."""

import re
from collections import Counter
from dataclasses import dataclass

from flashnn.formats.pages.lines import Line
from flashnn.formats.pages.questions import ends_asking
from flashnn.formats.texts.marks import BOLD, PARAGRAPH, SUMMARY, Mark, find_marks

_ABOUT_THE_PAGE = re.compile(
    r"\W*+(?:(?:table of )?contents?|toc|index|references?|sources?|resources|links|see also"
    r"|further reading|licen[cs]e|(?:how to )?contribut\w+(?: guidelines)?|acknowledg\w+|credits"
    r"|authors?|about|introduction|disclaimer|bibliography"
    r"|questions(?: (?:&|and) answers)?)\W*+",
    re.IGNORECASE,
)


@dataclass
class Part:
    """A mark with the lines up to the next part."""

    mark: Mark
    lines: list[Line]
    is_card: bool
    section: str = ""  # the title that it stands under


def is_about_the_page(mark: Mark) -> bool:
    return bool(_ABOUT_THE_PAGE.fullmatch(mark.text))


def outline(lines: list[Line]) -> list[Part]:
    marks = find_marks(lines)
    _take_numbered_terms(marks)
    marks = _outside_answers(marks)
    ends = [mark.at for mark in marks[1:]] + [len(lines)]
    parts = [_part(mark, lines, end) for mark, end in zip(marks, ends, strict=False)]
    _choose_terms(parts)
    title = (
        parts[0]
        if parts and [p.mark.level for p in parts].count(parts[0].mark.level) == 1
        else None
    )
    sections: list[Mark] = []
    for part in parts:
        while sections and sections[-1].level >= part.mark.level:
            sections.pop()
        part.section = sections[-1].text if sections else ""
        if not part.is_card and part is not title and not is_about_the_page(part.mark):
            sections.append(part.mark)
    return parts


def _part(mark: Mark, lines: list[Line], end: int) -> Part:
    same_line = [lines[mark.at]._replace(text=mark.answer)] if mark.answer else []
    return Part(mark, same_line + lines[mark.at + 1 : end], mark.asks)


def _take_numbered_terms(marks: list[Mark]) -> None:
    """Bold lines whose numbers run on from chapter to chapter are cards, and no list's items."""
    numbered = [at for at, mark in enumerate(marks) if mark.level == BOLD and mark.number]
    if len(numbered) > 2 and all(marks[at].number == n for n, at in enumerate(numbered, 1)):
        titles = [mark for mark in marks[numbered[0] : numbered[-1]] if mark.level < BOLD]
        if titles and not any(title.asks for title in titles):
            for at in numbered:
                marks[at].asks = True


def _asking_levels(marks: list[Mark]) -> set[int]:
    """The levels at which at least half of the marks are questions."""
    counts = Counter(mark.level for mark in marks if not is_about_the_page(mark))
    asking = Counter(mark.level for mark in marks if mark.asks)
    return {level for level, count in asking.items() if 2 * count >= counts[level]}


def _outside_answers(marks: list[Mark]) -> list[Mark]:
    levels = _asking_levels(marks)
    kept: list[Mark] = []
    for mark in marks:
        last = kept[-1] if kept else None
        if last and last.asks and last.number is not None and mark.number == last.number + 1:
            mark.asks = mark.asks or mark.level == last.level < BOLD
        if not last or _ends(last, mark, levels, is_first=len(kept) == 1):
            kept.append(mark)
    return kept


def _ends(last: Mark, mark: Mark, asking_levels: set[int], *, is_first: bool) -> bool:
    """Whether `mark` starts something new, and is not a part of what `last` started."""
    is_next = mark.number is not None and mark.number == (last.number or 0) + 1
    if mark.is_labelled or (mark.asks and is_next and last.number is not None):
        return True
    if last.is_labelled and not last.text and mark.level > last.level:
        return False  # it is the question that "Question 3" announces
    if mark.level < BOLD:
        if mark.level <= last.level or not last.asks:
            return True
        is_question = ends_asking(mark.text) and len(mark.text.split()) > 2
        return (
            is_question
            and mark.level in asking_levels
            and (last.number is None or bool(mark.number))
        )
    if mark.level == PARAGRAPH or last.level == SUMMARY:
        return True
    is_under_title = is_first and last.level == 1
    if last.level < BOLD and last.asks and not is_under_title:
        return False
    if mark.asks:
        return last.level >= BOLD or mark.level in asking_levels or ends_asking(mark.text)
    if last.level < BOLD:
        return (
            is_under_title
            or (mark.is_set_off and mark.level in asking_levels)
            or mark.level == SUMMARY
        )
    is_label = mark.text.endswith(":") and last.asks
    return not is_label and (mark.is_set_off or not last.asks) and mark.level == last.level


def _choose_terms(parts: list[Part]) -> None:
    """A title that asks nothing is a card among questions of its level, or on a page of terms."""
    marks = [part.mark for part in parts]
    levels = _asking_levels(marks)
    holds_questions = [False] * len(parts)
    above: list[int] = []
    for at, mark in enumerate(marks):
        while above and marks[above[-1]].level >= mark.level:
            above.pop()
        for outer in above:
            holds_questions[outer] |= mark.asks and mark.level in levels
        above.append(at)
    has_title = len(marks) > 1 and all(mark.level > marks[0].level for mark in marks[1:])
    if has_title and marks[0].level == 1 and marks[0].number is None:
        parts[0].is_card = False
    terms = [
        part
        for at, part in enumerate(parts)
        if not (part.mark.asks or holds_questions[at] or is_about_the_page(part.mark))
        and not (at == 0 and (has_title or (len(parts) == 1 and part.mark.level == 1)))
    ]
    is_glossary = len(terms) > sum(mark.asks for mark in marks)
    for part in terms:
        part.is_card = is_glossary or part.mark.level in levels
