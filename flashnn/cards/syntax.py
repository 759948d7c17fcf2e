"""The lines that give a deck its structure, for the reader and the writer alike."""

import re

from flashnn.cards.note import FLAG_COMMENTS, VALUE_COMMENTS

# Pasting and joining files leave invisible characters at the start of a line.
HEADING = r"[ \xa0\u200b\ufeff]{0,3}##(?:[ \t\xa0\u3000].*)?"
TITLE = r"#[ \t].*"
SEPARATOR = r" {0,3}[?？][ \t\xa0]*"
COMMENT = (
    rf" {{0,3}}<!--[ \t]*+(?i:(?P<flag>{'|'.join(FLAG_COMMENTS)})[ \t]*+"
    rf"|(?P<key>{'|'.join(VALUE_COMMENTS)})[ \t]*+:(?P<value>(?:[^-\n]++|(?!-->).)*+))-->[ \t]*"
)
OPENER = r"[ \t]*(?:[-*+] +|\d{1,9}[.)] +)?(?:```|~~~).*| {0,3}<!--(?!.*-->).*"

# A structural line, or with backslashes before it, the same line as text.
STRUCTURE = re.compile(
    rf"^(?P<escapes>\\*+)(?:(?P<separator>{SEPARATOR})|{COMMENT}|{HEADING}|{TITLE}|{OPENER})$",
    re.MULTILINE,
)
_MAY_BE_STRUCTURE = re.compile(r"\n[\\#?？<`~\-*+\d \t\xa0\u200b\ufeff]").search
# A rule that people draw between cards is not part of the answer above it.
CLOSING_RULE = re.compile(r"(?:^|\n)(?P<escapes>\\*+)-{3,}\Z")


def first_structure(text: str) -> re.Match[str] | None:
    """As `STRUCTURE.search`, which would try every character of the lines that start as prose."""
    sign = _MAY_BE_STRUCTURE("\n" + text)
    return sign and STRUCTURE.search(text, sign.start())
