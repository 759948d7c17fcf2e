"""Anki's card templates: parsed once, then filled with each note's fields."""

import re
from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from flashnn.formats.html_math import SPOKEN
from flashnn.formats.html_tags import without_tags

MAX_NESTING = 50
ANSWER_RULE = "\U0010fff7"  # stands for <hr id=answer>
SPECIAL_FIELDS = ("Tags", "Type", "Deck", "Subdeck", "Card")  # they follow a note's own

_HANDLEBARS = re.compile(r"\{\{\{?([^{}]*)\}\}\}?")
# These go before the template is read, as they may name fields that the card does not show.
_UNSEEN = re.compile(r"<(script|style)\b.*?(?:</\1\s*>|\Z)|<!--.*?(?:-->|\Z)", re.I | re.S)
_BUTTON = re.compile(r"<button\b[^<>{]*+>[^<{]*+</button>")  # without its script it does nothing
_RULE = re.compile(r"""<hr[^<>]*\bid\s*=\s*["']?answer\b[^<>]*>""", re.IGNORECASE)
_BLANK = re.compile(r"(?:\s++|</?(?:br|div) ?/?>)*+", re.IGNORECASE)
_READING = re.compile(r" ?(?<![^][ >:{])([^][ >:{]++)\[(?!sound:)([^][]++)\]")
_FILTERS: dict[str, Callable[[str], str]] = {
    "text": lambda field: escape(without_tags(field), quote=False),
    "furigana": lambda field: _READING.sub(r"\1(\2)", field.replace("&nbsp;", " ")),
    "kanji": lambda field: _READING.sub(r"\1", field.replace("&nbsp;", " ")),
    "kana": lambda field: _READING.sub(r"\2", field.replace("&nbsp;", " ")),
    "tts": SPOKEN.format,
}


class Slot(NamedTuple):
    field: int
    filters: tuple[Callable[[str], str], ...] = ()
    role: str = ""  # "cloze"; or "hint" or "type", which a front does not show


class Condition(NamedTuple):
    field: int | None
    gap: int  # for {{#c1}}
    wanted: bool
    parts: list[Part]


Part = str | Slot | Condition


def parse_template(template: str, fields: Sequence[str]) -> list[Part]:
    """More lenient than Anki, which shows an error: an unknown field is an empty one."""
    template = _RULE.sub(ANSWER_RULE, _BUTTON.sub("", _UNSEEN.sub("", template)))
    if "{{=<% %>=}}" in template:
        template = template.replace("{{=<% %>=}}", "").replace("<%", "{{").replace("%>", "}}")
    places = {name: index for index, name in reversed([*enumerate([*fields, *SPECIAL_FIELDS])])}
    open_parts: list[list[Part]] = [[]]
    for index, piece in enumerate(_HANDLEBARS.split(template.strip())):
        tag = piece.strip()
        if index % 2 == 0:
            open_parts[-1] += [piece] if piece else []
        elif tag.startswith(("#", "^")):
            name = tag[1:].strip()
            gap = int(name[1:]) if re.fullmatch(r"c[0-9]{1,4}", name) else 0
            condition = Condition(places.get(name), gap, tag[0] == "#", [])
            open_parts[-1].append(condition)
            open_parts.append(condition.parts)
            if len(open_parts) > MAX_NESTING:
                raise ValueError(f"a template is nested more than {MAX_NESTING} deep")
        elif tag.startswith("/"):
            del open_parts[max(1, len(open_parts) - 1) :]
        else:
            open_parts[-1] += _slot(tag, places, template)
    return open_parts[0]


def _slot(tag: str, places: dict[str, int], template: str) -> list[Part]:
    *names, field = (part.strip() for part in tag.split(":"))
    names = [name.partition(" ")[0] for name in names]  # `tts` has options
    is_shown_too = names == ["tts"] and f"{{{{{field}}}}}" in template
    if field not in places or "cloze-only" in names or is_shown_too:
        return []  # FrontSide too: the screen keeps the question above the answer
    role = next((role for role in ("type", "hint", "cloze") if role in names), "")
    if role == "type" and "cloze" in names:
        return []
    filters = tuple(_FILTERS[name] for name in reversed(names) if name in _FILTERS)
    return [Slot(places[field], filters, role)]


def is_blank(field: str) -> bool:
    return not field or (field[0] in "< \n\t\r\xa0" and _BLANK.fullmatch(field) is not None)


def chosen(parts: list[Part], fields: Sequence[str], gap: int = 0) -> list[str | Slot]:
    """The parts that this note's card shows."""
    shown: list[str | Slot] = []
    for part in parts:
        if not isinstance(part, Condition):
            shown.append(part)
        elif part.field is None:
            if (0 < part.gap == gap) == part.wanted:
                shown += chosen(part.parts, fields, gap)
        elif is_blank(fields[part.field]) != part.wanted:
            shown += chosen(part.parts, fields, gap)
    return shown


def value_of(slot: Slot, fields: Sequence[str]) -> str:
    value = fields[slot.field]
    for apply in slot.filters:
        value = apply(value)
    return value


def everything_in(parts: list[Part]) -> list[Part]:
    inner = (everything_in(part.parts) for part in parts if isinstance(part, Condition))
    return [*parts, *(part for nested in inner for part in nested)]
