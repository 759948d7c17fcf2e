"""Turns a row's cells into a note."""

import re
from collections.abc import Callable
from html import escape
from itertools import groupby

from flashnn.cards.card import plain_note
from flashnn.cards.gaps import all_gaps, parse_gaps
from flashnn.cards.note import CardError, Note
from flashnn.formats.escaping import escape_plain
lazy from flashnn.formats.html import to_markdown

NUMBERED_GAP = re.compile(r"\{\{[cC]\d[\d,]*::")

Convert = Callable[[str], str]

# Markup in use, as against a tag that the text speaks of: `List<int>`, `What does <br> do?`
_MARKUP = re.compile(
    r"<(?:img [^<>]*src=|br ?/?>(?:(?<=\S<br>)|(?<=/>)|\w|<)"
    r"|(?:div|span|p|ul|ol|table|font) [a-z]+="
    r"|/(?<=[^>]</)(?:div|span|p|b|i|u|em|strong|li|td|sub|sup|code|pre|a|math)>)",
    re.IGNORECASE,
)
_OF_ANKI = ("&nbsp;", "[sound:", "[/$]", "[/$$]", "[/latex]")
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|#\d+|#x[0-9a-f]+);")


class Scripted(str):
    """A cell with raised or lowered characters. As a name, a tag or a topic it is plain text."""

    markdown: str


def with_scripts(text: str, runs: list[tuple[str, str]]) -> str:
    """`runs` are the pieces of the text, each with "sup", "sub" or nothing."""
    if not text or not any(tag and piece.strip() for piece, tag in runs):
        return text
    html = ""
    for tag, same in groupby((run for run in runs if run[0]), key=lambda run: run[1]):
        piece = re.sub(r"\r\n?|\n", "<br>", escape("".join(piece for piece, _ in same)))
        html += f"<{tag}>{piece}</{tag}>" if tag else piece
    cell = Scripted(text)
    cell.markdown = to_markdown(html)
    return cell


def shows_html(text: str) -> bool:
    # A search for one character is many times quicker than one for several.
    of_anki = (sign[0] in text and sign in text for sign in _OF_ANKI)
    return bool("<" in text and _MARKUP.search(text)) or any(of_anki)


def from_either(cell: str) -> str:
    """For a table that has HTML in some cells and does not say so."""
    return to_markdown(cell) if shows_html(cell) or _ENTITY.search(cell) else escape_plain(cell)


def settled(note: Note, *, gaps_in_code: bool = False) -> Note:
    """Braces are gaps only if they are numbered, or if the row has no answer."""
    if NUMBERED_GAP.search(note.question) or NUMBERED_GAP.search(note.answer):
        if gaps_in_code and "`" in note.question:
            return note._replace(cloze=True)
        if _has_gaps(note.question) or _has_gaps(note.answer):
            return note
    return plain_note(note) if note.answer else note


def split_tags(cell: str) -> tuple[str, ...]:
    """With commas between them, tags may hold spaces."""
    if "," in cell or ";" in cell:
        return tuple("-".join(tag.split()) for tag in re.split("[,;]", cell) if tag.strip())
    return tuple(cell.split())


def _has_gaps(text: str) -> bool:
    try:
        return any(all_gaps(parse_gaps(text)))
    except CardError:
        return True  # the import reports what is wrong with them
