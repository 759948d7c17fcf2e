"""Reads a deck's text: a quick scan into sections, and a section into a note."""

import re
from typing import Any, NamedTuple

from flashnn.cards.fences import find_fences
from flashnn.cards.note import CardError, Note, trim
from flashnn.cards.syntax import CLOSING_RULE, HEADING, STRUCTURE, TITLE, first_structure

MAX_CARD_CHARACTERS = 1_000_000

_BOUNDARY = re.compile(rf"\n(?:(?P<card>{HEADING})|(?<=\n\n){TITLE})$", re.MULTILINE)


class Section(NamedTuple):
    line: int
    source: str  # exactly the file's text from the heading to the card's last line


def scan(text: str, first_line: int = 1) -> list[Section]:
    text = "\n" + text  # a search for a line feed is far quicker than one for a line's start
    boundaries = list(find_fences(text).outside(_BOUNDARY, text))
    ends = [boundary.start() for boundary in boundaries[1:]] + [len(text)]
    sections = []
    line, counted = first_line, 0
    for boundary, end in zip(boundaries, ends, strict=False):
        if boundary["card"]:
            start = boundary.start()
            line += text.count("\n", counted, start)
            counted = start
            sections.append(Section(line, text[start + 1 : end].rstrip()))
    return sections


def parse_note(source: str) -> Note:
    if len(source) > MAX_CARD_CHARACTERS:
        raise CardError(f"the card is longer than {MAX_CARD_CHARACTERS:,} characters")
    heading, _, body = source.partition("\n")
    heading = heading.partition("##")[2].strip()
    if body.endswith("---") and (rule := CLOSING_RULE.search(body)):
        kept = rule[0].replace("\\", "", 1) if rule["escapes"] else ""
        body = body[: rule.start()] + kept
    if not (first := first_structure(body)):
        return Note(heading, trim(body))
    sides, comments = _split(body, first.start())
    question = trim(f"{heading}\n{sides[0]}") if len(sides) > 1 else heading
    return Note(question, trim(sides[-1]), **comments)


def _split(body: str, start: int) -> tuple[list[str], dict[str, Any]]:
    """The text before and after a `?` line, if there is one, and the comments."""
    fences = find_fences(body)
    if fences.unclosed:
        opener = body[fences.unclosed[0] :].partition("\n")[0].strip()[:20]
        what = "comment" if opener.startswith("<!--") else "code fence"
        raise CardError(f"the {what} that starts with {opener} is never closed")
    sides: list[list[str]] = [[]]
    comments: dict[str, Any] = {}
    copied = 0
    for line in fences.outside(STRUCTURE, body, start):
        if line["escapes"]:
            sides[-1].append(body[copied : line.start()])
            copied = line.start() + 1
        elif line["flag"] or line["key"] or (line["separator"] and len(sides) == 1):
            sides[-1].append(body[copied : line.start()])
            copied = line.end() + 1
            if line["separator"]:
                sides.append([])
            else:
                _note_comment(line, comments)
    sides[-1].append(body[copied:])
    return ["".join(side) for side in sides], comments


def _note_comment(line: re.Match[str], comments: dict[str, Any]) -> None:
    key = (line["flag"] or line["key"]).casefold()
    if line["flag"]:
        comments[key] = True
    elif key in ("tags", "accept"):
        value = line["value"]
        parts = value.replace(",", " ").split() if key == "tags" else value.split(";")
        comments[key] = (*comments.get(key, ()), *filter(None, map(str.strip, parts)))
    elif key in comments:
        raise CardError(f"the card has two '{key}' comments; is a '## ' missing between them?")
    else:
        comments[key] = line["value"].strip()
