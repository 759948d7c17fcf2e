"""Tells whether a line asks something, and takes its number off."""

import re
from typing import NamedTuple

_NUMBER = re.compile(
    r"(?P<label>(?:Q|Ques?|Question|Problem|Exercise|Card|Flashcard)[ .#-]{0,2}"
    r"(?P<labelled>\d{1,6})(?:\.\d{1,4})*+(?:\\?[.:)]| [-–—]|(?= |$))"
    r"|(?:Q|Ques?|Question) ?[:.)](?!\w\.))"
    r"|\(?(?:\d{1,4}\.)*(?P<plain>\d{1,4})"
    r"(?:\\?[.)](?=\s|[^\W\d]|[*_]|$)|:(?= )|(?<=\.\d)(?= [A-Z]))",
    re.IGNORECASE,
)
_HELPING_VERB = (
    r"(?:is|are|was|were|do|does|did|can|could|should|would|will|has|have|must|might|to)\b"
)
_ORDER = re.compile(
    r"(?:(?:Briefly|Please) )?(?:(?i:explain|describe|define|discuss|compare|distinguish|derive"
    r"|prove|justify|summari[sz]e|differentiate between|tell me|true or false|erkläre|nenne"
    r"|beschreibe|definiere|expli(?:quez?|ca)|définissez|décrivez)\b"
    r"|(?i:state|give|list|name|outline|sketch|mention|identify|show|write down) (?:the|an?|why"
    r"|how|what|that|some|all|one|two|three|four|five|\d+|at least)\b)"
)
_ASKING = re.compile(
    rf"(?:What|Why|How)(?:['’]s| {_HELPING_VERB})|(?:When|Where|Which|Who) {_HELPING_VERB}"
)
_ASKING_WORD = re.compile(r"(?:What|Why|How|Which of)\b")
_OPENS_QUESTION = re.compile(rf"(?:wh(?:at|y|en|ere|ich|o)|how)\b|{_HELPING_VERB}", re.IGNORECASE)
_BLANKS = ("___", "[...]", "[…]")
_LINK = re.compile(r"\]\([^()\s]*+\)|https?://\S++")
_QUESTION_MARK = re.compile(r"[?？؟](?![\w=.\\-])|？")
_ENDS_ASKING = re.compile(r"[?？؟](?:[^\w?？؟]|[\[(][^][()]{0,40}[])]){0,20}$")


class Numbered(NamedTuple):
    text: str
    number: int | None
    is_labelled: bool  # as "Q3." is: a question whatever its words


def unnumbered(text: str) -> Numbered:
    found = _NUMBER.match(text)
    if not found:
        return Numbered(text, None, False)
    digits = found["labelled"] or found["plain"]
    rest = text[found.end() :].strip()
    return Numbered(rest, int(digits) if digits else None, bool(found["label"]))


def ends_asking(text: str) -> bool:
    """A mark or an emoji may follow the question mark."""
    return bool(_ENDS_ASKING.search(text[-120:]))


def is_worded_as_question(text: str) -> bool:
    if text[:1].islower():
        return False
    if _ORDER.match(text) or _ASKING.match(text):
        return True
    if "? " in text and _OPENS_QUESTION.match(text):  # its answer may follow on the line
        return True
    return bool(_ASKING_WORD.match(text)) and not text.endswith((".", ":", ",", "!"))


def has_blank(text: str) -> bool:
    return any(blank in text for blank in _BLANKS) and any(char.isalpha() for char in text)


def asks(title: str) -> bool:
    """For a line that is set off as a heading, in which any question mark counts."""
    words = _LINK.sub("", title)
    return bool(_QUESTION_MARK.search(words)) or has_blank(words) or is_worded_as_question(words)
