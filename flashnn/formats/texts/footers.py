"""Finds the lines of study notes that belong to the page: its number, a copyright, a footer."""

import re
from collections import Counter

from flashnn.formats.texts.prose import Entry, Kind

_PAGE = r"(?:page|seite|p[aá]gina|slide) \d{1,4}(?: ?(?:of|von|sur|de|/) ?\d{1,4})?"
_APART = r"(?: [-–—|·•] |\t|  )\s*+"
_FOOTER = re.compile(
    rf"(?:.*{_APART})?[-–—\[( ]*+{_PAGE}[-–—\]) ]*+(?:{_APART}.*)?"
    rf"|{_PAGE}{_APART}.*|.* page \d+ of \d+|[-–—] \d{{1,4}} [-–—]|\d+ \| P ?a ?g ?e"
    r"|(?:.*[ \t])?(?:©|copyright(?: \(c\))?) ?(?:19|20)\d\d\b.*|©.*|.*all rights reserved\.?"
    r"|(?:last (?:updated|edited|modified|revised)|(?:printed|generated|exported) on)\b.*\d{4}.*"
    r"|downloaded (?:by|from) \S+.*[@.]\w{2}.*",
    re.IGNORECASE,
)
_NUMBER = re.compile(r"\d{1,3}(?: ?(?:/|of) ?\d{1,3})?")
_MAX_LENGTH = 120


def without_footers(entries: list[Entry]) -> tuple[list[Entry], list[Entry]]:
    """The notes, and the footers. An answer goes on after a footer."""
    found = {at for at in range(len(entries)) if _is_footer(entries, at)}
    ends = found | {at for at, entry in enumerate(entries) if entry.starts_page}
    beside = {at + step for at in found for step in (-1, 1)} | ends | {at - 1 for at in ends}
    beside = {at for at in beside - found if 0 <= at < len(entries) and _may_run(entries, at)}
    repeats = Counter(entries[at].text for at in beside)
    running = {text for text, count in repeats.items() if count > 1}
    found |= {at for at in beside if entries[at].text in running}
    kept: list[Entry] = []
    for at, entry in enumerate(entries):
        if at not in found:
            gap = min(entry.gap, entries[at - 1].gap) if at - 1 in found else entry.gap
            kept.append(entry._replace(gap=gap))
    return kept, [entries[at] for at in sorted(found)]


def is_closing(paragraph: list[Entry]) -> bool:
    """Whether the last lines of a file read like a name and a date, and not like an answer."""
    return len(paragraph) <= 3 and all(
        entry.kind in (Kind.TERM, Kind.TEXT)
        and not (entry.line.fenced or entry.indent == 4)
        and len(entry.text) <= 80
        and not re.search(r"[=→<>$`\\]|[a-z]{2}[.。]$", entry.text)
        for entry in paragraph
    )


def _is_footer(entries: list[Entry], at: int) -> bool:
    entry, text = entries[at], entries[at].line.text.strip()
    if entry.line.fenced or entry.kind is Kind.QUESTION or len(text) > _MAX_LENGTH:
        return False
    if _NUMBER.fullmatch(text):
        ends_page = at + 1 == len(entries) or entries[at + 1].starts_page
        before = entries[at - 1]
        is_awaited = before.kind in (Kind.QUESTION, Kind.TERM) or before.text.endswith(":")
        return ends_page and entry.starts_block and not is_awaited
    is_item = entry.kind is Kind.ITEM and any(map(str.isalpha, text))
    return bool(_FOOTER.fullmatch(text)) and not is_item and not _is_whole_answer(entries, at)


def _is_whole_answer(entries: list[Entry], at: int) -> bool:
    is_last = at + 1 == len(entries) or entries[at + 1].kind is Kind.QUESTION
    return is_last and not entries[at].starts_block and entries[at - 1].kind is Kind.QUESTION


def _may_run(entries: list[Entry], at: int) -> bool:
    """Whether the line could be a title that each page repeats."""
    entry = entries[at]
    is_text = entry.kind in (Kind.TERM, Kind.TEXT) and not entry.line.fenced
    return is_text and len(entry.text) <= _MAX_LENGTH and not _is_whole_answer(entries, at)
