"""Reads notes and quizzes whose questions are headings, bold lines or `<details>`."""

import re
from html import unescape
from textwrap import dedent

from flashnn.cards.lists import paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats.escaping import escape_plain
from flashnn.formats.pages.lines import (
    HEADING,
    SAMPLE,
    Line,
    excerpt,
    is_plain_text,
    masked,
    split_lines,
)
from flashnn.formats.pages.markup import (
    is_divider,
    is_navigation,
    report,
    report_text_outside_cards,
    tidied,
)
from flashnn.formats.pages.questions import ends_asking, is_worded_as_question
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.texts.answer_key import with_key_in_place
from flashnn.formats.texts.answers import ANSWER_LABEL, note_of, split_at_label
from flashnn.formats.texts.marks import (
    BOLD,
    CLOSES,
    PARAGRAPH,
    SUMMARY,
    summary_of,
    with_details_apart,
)
from flashnn.formats.texts.outline import Part, is_about_the_page, outline
from flashnn.formats.texts.prose import Kind, entries_of

NO_ANSWERS = "it has questions but no answers"

_GAP = re.compile(r"\{\{[^\s{}][^{}]*+\}\}")
_MAX_TAG_WORDS = 8
_LISTED = "the questions listed under it have no answers"


def claim(file: SourceFile) -> Claim:
    front_matter, lines = split_lines(file.text[:SAMPLE])
    lines = with_key_in_place(lines)
    parts = outline(with_details_apart(lines))
    cards = [part for part in parts if part.is_card]
    if not cards or _is_ours(front_matter, lines, parts):
        return Claim.NO
    return Claim.LIKELY if 2 * sum(part.mark.asks for part in cards) >= len(cards) else Claim.MAYBE


def read(file: SourceFile, options: Options) -> Source:
    lines = with_details_apart(with_key_in_place(split_lines(file.text)[1]))
    draft = Draft()
    source = Source(file.path, [draft], why_empty="no heading or bold line has text under it")
    parts = outline(lines)
    report_text_outside_cards(source, lines[: parts[0].mark.at] if parts else lines)
    if footer := _cut_footer(parts):
        report(source, footer[0], "it is the page's footer")
    is_plain = is_plain_text(file)
    for part in parts:
        line = lines[part.mark.at].number
        try:
            if note := _note(part, is_title=part is parts[0], is_plain=is_plain):
                draft.add(note, line)
        except CardError as error:
            source.skip(line, f"{excerpt(part.mark.text)}: {error}")
            if part.mark.asks or str(error) == _LISTED:
                source.why_empty = NO_ANSWERS
    return source


def _cut_footer(parts: list[Part]) -> list[Line]:
    """Where answers end in a "back to top" link, what follows the last link is no answer."""
    filled = [
        [line for line in part.lines if not (line.is_empty or is_divider(line))] for part in parts
    ]
    linked = sum(is_navigation(lines[-1]) for lines in filled[:-1] if lines)
    if not linked or 2 * linked < len(parts) - 1:
        return []
    end = max((line.number for line in filled[-1][1:] if is_navigation(line)), default=0)
    if not end:
        return []
    parts[-1].lines = [line for line in parts[-1].lines if line.number <= end]
    return [line for line in filled[-1] if line.number > end]


def _is_ours(front_matter: str, lines: list[Line], parts: list[Part]) -> bool:
    """Whether reading each `## ` as a card, with all that is under it, does it justice."""
    starts = [line for line in lines if line.prose.startswith("## ")]
    if not starts:
        return False
    # One `{{name}}` in a long page of other questions is a template that it speaks of.
    others = sum(part.is_card and part.mark.level != 2 for part in parts)
    if re.search(r"^topic:", front_matter, re.M) or 4 * sum(map(_is_our_sign, lines)) > others:
        return True
    if any(summary_of(line) == "" or _is_answer_label(line) for line in lines):
        return False
    chapter = None
    for part, following in zip(parts, [*parts[1:], None], strict=True):
        mark = part.mark
        if mark.level == 2:
            chapter = part
            holds_more = following is not None and following.mark.level > 2
            is_bare = holds_more and not tidied(part.lines)
            is_title = is_bare or is_about_the_page(mark) or _lists_questions(part)
            if mark.number is not None or is_title:
                return False
        elif mark.asks and part.is_card and (not chapter or not chapter.mark.asks or mark.number):
            return False
    return True


def _is_our_sign(line: Line) -> bool:
    return bool(line.prose.rstrip() == "?" or _GAP.search(masked(line.prose)))


def _is_answer_label(line: Line) -> bool:
    return not line.text.startswith("A:") and bool(ANSWER_LABEL.match(line.prose))


def _lists_questions(part: Part) -> bool:
    """Whether it is a title over nothing but questions."""
    entries = entries_of(part.lines)
    asking = sum(e.kind is Kind.QUESTION or is_worded_as_question(e.text) for e in entries)
    return not part.mark.asks and asking >= max(2, 0.7 * len(entries))


def _note(part: Part, *, is_title: bool, is_plain: bool) -> Note | None:
    """Raises CardError for what may have been meant as a card."""
    mark, lines = part.mark, part.lines
    if lines and re.fullmatch(r"[=-]{3,}\s*", lines[0].prose):
        lines = lines[1:]
    if _lists_questions(part) and not is_about_the_page(mark):
        raise CardError(_LISTED)
    if not part.is_card:
        is_asked = any(entry.kind is Kind.QUESTION for entry in entries_of(lines))
        if tidied(lines) and (is_asked or not (is_title or is_about_the_page(mark))):
            raise CardError("it is a title, and the text under it answers no question")
        return None
    more, answer = _sides(lines, is_inside=mark.level == SUMMARY)
    title = unescape(mark.text) if mark.level == SUMMARY else mark.text
    is_wrapped = more and more[0].prose.strip() and mark.level > BOLD
    question = f"{title}\n{_text(more)}".strip() if is_wrapped else paragraphs(title, _text(more))
    if not question:  # "Question 3" announced it
        question, answer = _first_paragraph(answer)
    text = _text(answer)
    if not text and "{{" not in question and "[x]" not in question.lower():
        if not mark.asks and mark.level < BOLD:
            return None  # a title over a list of contents, or over smaller titles
        raise CardError("the question has no answer")
    if re.fullmatch(r"\*\*[^*]+\*\*", question):
        question = question[2:-2]
    if mark.is_labelled and not re.search(r"\bB[.)]", text):
        text = re.sub(r"^A[.)] +", "", text)  # after "Q." it is a label, and no initial
    if is_plain and mark.level == PARAGRAPH:
        question, text = escape_plain(question), escape_plain(text)
    words = re.findall(r"\w+", part.section.lower())
    tags = ("-".join(words)[:60],) if 0 < len(words) <= _MAX_TAG_WORDS else ()
    return note_of(question, text)._replace(tags=tags)


def _sides(lines: list[Line], *, is_inside: bool) -> tuple[list[Line], list[Line]]:
    """The rest of the question, and the answer."""
    hidden = next((at for at, line in enumerate(lines) if summary_of(line) == ""), None)
    if hidden is None or is_inside:
        return split_at_label(_shown(lines))
    before, inside = lines[:hidden], _shown(lines[hidden + 1 :])
    more, answer = split_at_label(inside)
    return _shown(before), inside if tidied(more) else answer


def _shown(lines: list[Line]) -> list[Line]:
    """A `<details>` within a card is opened, with its summary as a bold line."""
    shown = []
    for line in lines:
        summary = summary_of(line)
        if summary is not None or CLOSES.match(line.prose):
            line = line._replace(text=f"\n**{summary}**\n" if summary else "")
        shown.append(line)
    return shown


def _first_paragraph(lines: list[Line]) -> tuple[str, list[Line]]:
    start = next((at for at, line in enumerate(lines) if not line.is_empty), len(lines))
    for at in range(start, len(lines)):
        if lines[at].is_empty or ends_asking(lines[at].prose.rstrip("*")):
            return _text(lines[start : at + 1], is_title=True), lines[at + 1 :]
    return _text(lines), []


def _text(lines: list[Line], *, is_title: bool = False) -> str:
    start = next((at for at, x in enumerate(lines) if not x.is_empty and not is_divider(x)), None)
    if start is None:
        return ""
    first, *rest = lines[start:]
    if is_title and (heading := HEADING.match(first.prose)):
        first = first._replace(text=first.text[heading.end() :])
    return dedent(tidied([first, *rest])).strip(" ")
