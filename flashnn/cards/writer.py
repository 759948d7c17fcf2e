"""Writes notes as Markdown that the reader reads back unchanged."""

import re
from itertools import compress
from operator import itemgetter

from flashnn.cards.fences import NO_FENCES, find_fences
from flashnn.cards.note import FLAG_COMMENTS, VALUE_COMMENTS, Note, trim
from flashnn.cards.syntax import CLOSING_RULE, STRUCTURE, first_structure

_NO_COMMENTS = Note("")[2:]
_COMMENT_PLACES = [Note._fields.index(key) for key in (*FLAG_COMMENTS, *VALUE_COMMENTS)]
_comment_values = itemgetter(*_COMMENT_PLACES)
_BLOCK_START = re.compile(r"\s|```|~~~|\$\$|\\\[|[|>]|<!--|#+\s|[-*+]\s|\d+[.)]\s.*\n\d+[.)]\s")


def write_note(note: Note) -> str:
    """The note's section, without a final line feed. Empty lines around a side are dropped."""
    question, answer = trim(note.question), trim(note.answer)
    heading, line_feed, rest = question.partition("\n")
    if _BLOCK_START.match(question) or heading != heading.rstrip():
        lines = ["##", _escaped(question), "?"]
    elif line_feed:
        lines = [f"## {heading}", _escaped(rest), "?"]
    else:
        lines = [f"## {heading}"]
    if answer:
        lines.append(_escaped(answer))
    if note[2:] != _NO_COMMENTS:
        for place in compress(_COMMENT_PLACES, _comment_values(note)):
            lines.append(_comment(Note._fields[place], note[place]))
    if lines[-1].endswith("---") and (rule := CLOSING_RULE.search(lines[-1])):
        start = rule.start("escapes")
        lines[-1] = f"{lines[-1][:start]}\\{lines[-1][start:]}"
    return "\n".join(lines)


def _escaped(text: str) -> str:
    if not first_structure(text):
        return text
    fences = find_fences(text)
    if fences.unclosed:
        fences = NO_FENCES
    openers = {start for start, _ in fences.closed}
    pieces, copied = [], 0
    for line in fences.outside(STRUCTURE, text):
        if line.start() not in openers:
            pieces += [text[copied : line.start()], "\\"]
            copied = line.start()
    return "".join([*pieces, text[copied:]])


def _comment(key: str, value: bool | str | tuple[str, ...]) -> str:
    if isinstance(value, bool):
        return f"<!-- {key} -->"
    if not isinstance(value, str):
        value = ("; " if key == "accept" else ", ").join(value)
    return f"<!-- {key}: {value.replace('-->', '→')} -->".replace("\n", " ")
