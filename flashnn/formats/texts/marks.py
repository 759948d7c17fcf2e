"""Finds the lines of a Markdown page that could be questions: headings, bold lines, summaries."""

import re
from dataclasses import dataclass, replace
from itertools import cycle, takewhile

from flashnn.formats.pages.lines import BULLET, HEADING, Line, cut_at, replace_in_prose
from flashnn.formats.pages.markup import is_divider, is_navigation
from flashnn.formats.pages.questions import asks, ends_asking, is_worded_as_question, unnumbered
from flashnn.formats.texts.answers import ANSWER_LABEL, TASK

# After the six levels of heading.
BOLD, PARAGRAPH, SUMMARY = 7, 8, 9

OPENS = re.compile(r"<details\b[^<>]*+>", re.IGNORECASE)
CLOSES = re.compile(r"</details>", re.IGNORECASE)
SUMMARY_TAG = re.compile(r"<summary\b[^<>]*+>((?:(?!</?summary).)*+)</summary>", re.I | re.S)

_DETAILS = re.compile(
    rf"{OPENS.pattern}(?:\s*+{SUMMARY_TAG.pattern})?|{CLOSES.pattern}", re.IGNORECASE | re.DOTALL
)
_REVEALS = re.compile(
    r"\W*+(?:(?:click|tap|show|reveal|see|view|check|expand|here|to|for|the|my|me|correct|and"
    r"|answers?|solutions?|explanation|spoiler|details|antwort|réponse|respuesta|ответ|答案)\W*+)*+",
    re.IGNORECASE,
)
_STYLE_TAG = re.compile(r"</?(?:b|strong|i|em|u|h[1-6]|span|p|br|font|a)\b[^<>]*+>", re.IGNORECASE)
_BOLD = re.compile(r"(\*\*|__|<b>|<strong>)(?=\S)(.+)(?:\*\*|__|</b>|</strong>)(\W{0,12})")
_HTML_HEADING = re.compile(r"\s*+<h([1-6])\b[^<>]*+>(.*)</h\1>\s*+", re.IGNORECASE)
_AFTER_TITLE = re.compile(
    r" #+$| \{#[\w-]+\}$|\[\[(?:src|source)\d*\]\([^()\s]*+\)\]|<a [^<>]*+></a>"
)
_LISTED_HEADING = re.compile(r" {0,3}(?:(\d{1,4}[.)])|[-*+]) ++(#{1,6}) ++(?=\S)")
_BOLD_THEN_ANSWER = re.compile(r"((?:\d{1,4}[.)] +)?\*\*[^*]++(?<=[?？])\*\*)[\s:–—→-]++(?=.*\w)")
_UNDERLINE = re.compile(r"(={3,}+|-{3,}+)\s*+")


@dataclass
class Mark:
    at: int  # an index into the lines
    level: int
    text: str
    number: int | None
    is_labelled: bool
    asks: bool
    is_set_off: bool = False  # a rule or a heading comes just before it
    answer: str = ""  # what follows the question on its line


def with_details_apart(lines: list[Line]) -> list[Line]:
    """Each `<details>` with its summary, and each `</details>`, on a line of its own."""
    if not any(CLOSES.search(line.prose) for line in lines):
        return lines
    apart = []
    for is_tag, run in zip(cycle((False, True)), cut_at(_DETAILS, lines)):
        if is_tag:
            apart.append(run[0]._replace(text="\n".join(line.text for line in run)))
        else:
            apart += [x for at, x in enumerate(run) if not x.is_empty or 0 < at < len(run) - 1]
    return apart


def summary_of(line: Line) -> str | None:
    """For a `<details>` line: its summary, or "" if that only says that the answer is inside."""
    if not OPENS.match(line.prose):
        return None
    summary = SUMMARY_TAG.search(line.text)
    text = replace_in_prose(_STYLE_TAG, summary[1], lambda _: "").strip() if summary else ""
    return "" if _REVEALS.fullmatch(text) else text


def find_marks(lines: list[Line]) -> list[Mark]:
    marks: list[Mark] = []
    depth, is_set_off = 0, True
    unclaimed = 0  # the first line after the last answer that has a clear end
    is_closed = [bool(CLOSES.match(line.prose)) for line in lines]
    last_closed = max((at for at, closed in enumerate(is_closed) if closed), default=-1)
    for at, line in enumerate(lines):
        summary = summary_of(line)
        if not depth:
            starts_options = TASK.match(line.prose) and unclaimed < at
            if summary == "" or starts_options:
                _claim_paragraph(marks, lines, unclaimed, at, surely=summary == "")
            elif mark := _mark(at, SUMMARY, summary) if summary else _title(lines, at):
                mark.is_set_off = is_set_off
                marks.append(mark)
        depth = max(0, depth + (summary is not None and at < last_closed) - is_closed[at])
        if is_closed[at] or TASK.match(line.prose):
            unclaimed = at + 1
        if not line.is_empty:
            is_set_off = is_divider(line) or is_navigation(line) or bool(HEADING.match(line.prose))
    return marks


def _mark(at: int, level: int, title: str) -> Mark:
    text, number, is_labelled = unnumbered(_unbolded(_AFTER_TITLE.sub("", title.strip()).strip()))
    text = _unbolded(text)
    return Mark(at, level, text, number, is_labelled, is_labelled or asks(text))


def _unbolded(text: str) -> str:
    bold = _BOLD.fullmatch(text)
    return (bold[2] + bold[3]).strip() if bold and bold[1] not in bold[2] else text


def _title(lines: list[Line], at: int) -> Mark | None:
    text = lines[at].prose.rstrip()
    label = ANSWER_LABEL.match(text)
    if not text or (label and (label.end() == len(text) or text[0] != "#")):
        return None
    if heading := HEADING.match(text):
        return _mark(at, len(heading[1]), text[heading.end() :])
    if listed := _LISTED_HEADING.match(text):
        return _mark(at, len(listed[2]), f"{listed[1] or ''} {text[listed.end() :]}")
    if html := _HTML_HEADING.fullmatch(text):
        return _mark(at, int(html[1]), html[2])
    underline = _UNDERLINE.fullmatch(lines[at + 1].prose) if at + 1 < len(lines) else None
    stands_alone = not at or lines[at - 1].is_empty
    if underline and stands_alone and (underline[1] != "---" or ends_asking(text)):
        return _mark(at, 1 if "=" in underline[1] else 2, text)
    return None if text.startswith(("  ", "\t")) else _bold_or_labelled(at, text.strip())


def _bold_or_labelled(at: int, text: str) -> Mark | None:
    bullet = BULLET.match(text)
    text = text[bullet.end() :] if bullet else text
    label = re.match(r"\*\*([^*]{1,16})\*\*", text)  # as in "**Q1.** What is …"
    if label and (numbered := unnumbered(label[1])).is_labelled and not numbered.text:
        return _mark(at, BOLD, label[1] + text[label.end() :])
    rest = unnumbered(text)
    if _unbolded(rest.text) != rest.text:
        mark = _mark(at, BOLD, text)
        return mark if mark.asks or not bullet else None
    if (both := _BOLD_THEN_ANSWER.match(text)) and len(both[1].split()) > 2:  # not "Why? …"
        return replace(_mark(at, BOLD, both[1]), answer=text[both.end() :])
    is_question = rest.is_labelled and (rest.number or ends_asking(rest.text))
    return _mark(at, PARAGRAPH, text) if is_question and not bullet else None


def _claim_paragraph(
    marks: list[Mark], lines: list[Line], start: int, end: int, *, surely: bool
) -> None:
    """Finds the question of the hidden answer or the options at `end`, if it has no mark yet."""
    since = list(takewhile(lambda mark: mark.at >= start, reversed(marks)))
    if any(mark.asks for mark in since):
        return
    first = since[0].at + 1 if since else start
    filled = [
        at for at in range(first, end) if lines[at].prose.strip() and not is_divider(lines[at])
    ]
    starts = [at for at in filled if at == filled[0] or not lines[at - 1].prose.strip()]
    asking = [at for at in starts if _is_question(lines, at, end)]
    if since and not (
        asking and (since[0].number is None or unnumbered(lines[asking[-1]].text).number)
    ):
        since[0].asks = since[0].asks or surely or since[0].number is not None
    elif asking or (surely and starts):
        at = (asking or starts)[-1]
        bullet = BULLET.match(lines[at].text)
        marks.append(_mark(at, PARAGRAPH, lines[at].text[bullet.end() if bullet else 0 :]))
        marks[-1].asks = True


def _is_question(lines: list[Line], at: int, end: int) -> bool:
    text, number, _ = unnumbered(lines[at].text.strip())
    if is_worded_as_question(text):
        return True
    while at + 1 < end and lines[at + 1].prose.strip():
        at += 1
    return (
        ends_asking(text) or ends_asking(lines[at].text) or (number is not None and at + 2 >= end)
    )
