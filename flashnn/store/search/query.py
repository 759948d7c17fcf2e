"""The query language. Every text is a valid query: what is not syntax is searched for."""

import re
import sqlite3
from typing import NamedTuple

from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError
from flashnn.system.text import inert

STATES = ("due", "new", "learning", "review", "suspended", "buried", "leech")  # after `is:`

_TERM = re.compile(
    r"(?P<minus>-(?=\S))?(?:(?P<field>(?i:topic|tag|is)):(?=\S))?"
    r'(?:["“„](?P<phrase>[^"“”]*)["“”]?|(?P<word>\S+))'
)


class Term(NamedTuple):
    field: str  # topic, tag, is, or empty for text
    value: str
    negated: bool = False


def parse_query(query: str) -> list[Term]:
    terms = []
    for found in _TERM.finditer(inert(query)):
        field, value = (found["field"] or "").casefold(), found["word"] or found["phrase"]
        if field == "is" and (value := value.casefold()) not in STATES:
            field, value = "", f"is:{value}"
        if value.strip():
            terms.append(Term(field, value, bool(found["minus"])))
    return list(dict.fromkeys(terms))


def no_match_text(db: sqlite3.Connection, query: str) -> str:
    """For a query that found nothing: names a mistyped topic or state, if there is one."""
    for field, value, negated in parse_query(query):
        if field == "topic" and not negated:
            try:
                scope_of(db, [value])
            except UsageError as error:
                return f"No card matches. {error}"
        elif not field and not negated and value.startswith("is:"):
            return f"No card matches. After is: comes one of {', '.join(STATES)}."
        elif not field and not negated and re.match(r"\w+:\w", value):  # such as Anki's deck:
            return "No card matches. The filters are topic:, tag: and is:."
    return "No card matches."


def term_for(field: str, value: str) -> str:
    """The query for one topic or tag."""
    return f'{field}:"{value}"' if " " in value else f"{field}:{value}"
