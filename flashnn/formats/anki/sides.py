"""The question and the answer that a note type shows for one card, as Markdown."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from flashnn.cards.lists import paragraphs
from flashnn.cards.note import CardError
from flashnn.formats.anki.catalog import NoteType, Template
from flashnn.formats.anki.clozes import gap_numbers, keep_gaps, with_all_gaps
from flashnn.formats.anki.templates import (
    ANSWER_RULE,
    Condition,
    Slot,
    chosen,
    everything_in,
    is_blank,
    parse_template,
    value_of,
)
from flashnn.formats.html import to_markdown
from flashnn.formats.html_tags import without_tags

EMPTY = "the card is empty in Anki too"
MAX_TYPED = 100  # characters of an answer that is worth typing in a quiz
_around_folded = re.compile(
    r"(<details(?![^<>]*\sopen)(?:(?!</?details|\{\{c).)*+</details>)", re.DOTALL
).split

Shown = list[str | Slot]


class _Layout(NamedTuple):
    """What a template shows once its conditions are decided."""

    front: Shown
    at_once: Shown  # of the front
    later: list[Slot]  # what Anki reveals on a click, or asks to have typed
    back: Shown
    slots: list[Slot]  # of the front


class CardType:
    def __init__(self, note_type: NoteType, template: Template) -> None:
        self.name = template.name
        self.front = parse_template(template.front, note_type.fields)
        self.back = parse_template(template.back, note_type.fields)
        parts = everything_in(self.front) + everything_in(self.back)
        used = (part.field for part in parts if not isinstance(part, str))
        self.uses_special_fields = any((field or 0) >= len(note_type.fields) for field in used)
        self._asks_for_gaps = any(isinstance(part, Condition) and part.gap for part in parts)
        slots = [part for part in everything_in(self.front) if isinstance(part, Slot)]
        self._gap_fields = {slot.field for slot in slots if slot.role == "cloze"}
        self._two_fields = self._only_fields()
        self._is_cloze = note_type.is_cloze
        tested = {part.field for part in parts if isinstance(part, Condition)}
        self._tested_fields = [field for field in tested if field is not None]
        self._layouts: dict[tuple[int, ...], _Layout] = {}

    def _only_fields(self) -> tuple[int, int] | None:
        """Most cards show one field on each side, and nothing else."""
        shown = [
            [part for part in side if not isinstance(part, str) or part.strip(f" \n{ANSWER_RULE}")]
            for side in (self.front, self.back)
        ]
        match shown:
            case [[Slot(front, (), "")], [Slot(back, (), "")]]:
                return front, back
        return None

    def basic(self, fields: Sequence[str]) -> tuple[str, str, tuple[str, ...]]:
        """Both sides, and the answers that Anki would have had typed."""
        if self._two_fields and "<details" not in fields[self._two_fields[0]]:
            front, back = fields[self._two_fields[0]], fields[self._two_fields[1]]
            if not (question := to_markdown(front)):
                raise CardError(EMPTY)
            return question, to_markdown(back) or question, ()
        layout = self._layout(fields)
        question, answer = self._sides(layout, fields, value_of)
        slots = [slot for slot in layout.slots if not is_blank(fields[slot.field])]
        if not slots or not question:
            raise CardError(EMPTY)
        return question, answer or question, _typed(slots, fields) if layout.later else ()

    def gaps_in(self, fields: Sequence[str]) -> list[set[int]]:
        return [numbers for field in self._gap_fields if (numbers := gap_numbers(fields[field]))]

    def differs_by_gap(self, gaps: list[set[int]]) -> bool:
        """Anki shows a cloze field only on the cards that ask for one of its gaps."""
        return self._asks_for_gaps or gaps[1:] != gaps[:-1]

    def cloze(self, fields: Sequence[str], only: int = 0) -> tuple[str, str]:
        """The text with all its gaps, or with `only` that one, and what the back adds."""

        def value(slot: Slot, fields: Sequence[str]) -> str:
            text = value_of(slot, fields)
            if slot.role != "cloze":
                return keep_gaps(text, _no_gap)
            if only:
                return keep_gaps(text, only.__eq__) if only in gap_numbers(text) else ""
            return with_all_gaps(text) if "{{c" in text else ""

        text, extra = self._sides(self._layout(fields, only), fields, value)
        return text, extra and keep_gaps(_without_lines_of(text, extra), _no_gap)

    def _layout(self, fields: Sequence[str], gap: int = 0) -> _Layout:
        case = (gap, *[is_blank(fields[field]) for field in self._tested_fields])
        if case not in self._layouts:
            front, back = chosen(self.front, fields, gap), chosen(self.back, fields, gap)
            slots = [part for part in front if isinstance(part, Slot)]
            later = [slot for slot in slots if slot.role in ("hint", "type")]
            at_once = [part for part in front if part not in later]
            back = self._extra(front, back) if self._is_cloze else back
            self._layouts[case] = _Layout(front, at_once, later, back, slots)
        return self._layouts[case]

    def _extra(self, front: Shown, back: Shown) -> Shown:
        """A cloze's back starts by repeating its front, and a revealed card does that by itself."""
        pairs = zip(front, back, strict=False)
        repeated = sum(1 for _ in takewhile(lambda pair: _same(*pair), pairs))
        return [
            part
            for part in back[repeated:]
            if isinstance(part, str) or part.role != "cloze" or part.field not in self._gap_fields
        ]

    def _sides(
        self, layout: _Layout, fields: Sequence[str], value: Callable[[Slot, Sequence[str]], str]
    ) -> tuple[str, str]:
        def html(parts: Shown) -> str:
            return "".join([p if isinstance(p, str) else value(p, fields) for p in parts])

        front, at_once, later, back, _ = layout
        shown = html(at_once).replace(ANSWER_RULE, "<hr>")
        unfolded, folded = _without_folded(shown) if "<details" in shown else (shown, [])
        question = to_markdown(unfolded, hidden=False)
        if not question or ("{{c" in shown and "{{c" not in question):
            question = to_markdown(shown or html(front).replace(ANSWER_RULE, ""))
        above, rule, below = html(back).rpartition(ANSWER_RULE)
        answer = "" if is_blank(below) else to_markdown(below)
        if not rule and answer.startswith(f"{question}\n"):
            answer = answer[len(question) :].strip().removeprefix("---\n").strip()
        if above.strip() not in ("", shown.strip()):
            above = to_markdown(above.replace(ANSWER_RULE, "<hr>"))
            answer = paragraphs(_without_lines_of(question, above), answer)
        for hint in folded + [value(slot, fields) for slot in later]:
            if (text := to_markdown(hint)) not in answer:
                answer = paragraphs(answer, text)
        return question, answer


def _without_folded(front: str) -> tuple[str, list[str]]:
    """The front as it is before any click, and what the clicks would show."""
    pieces = _around_folded(front)
    return "".join(pieces[::2]), pieces[1::2]


def _no_gap(number: int) -> bool:
    return False


def _typed(slots: list[Slot], fields: Sequence[str]) -> tuple[str, ...]:
    typed = (without_tags(fields[slot.field]).strip() for slot in slots if slot.role == "type")
    return tuple(
        text for text in typed if 0 < len(text) <= MAX_TYPED and not set(text) & set(";\n>")
    )


def _same(a: str | Slot, b: str | Slot) -> bool:
    if isinstance(a, str) and isinstance(b, str):
        return a == b or without_tags(a).split() == without_tags(b).split()
    return a == b


def _without_lines_of(front: str, back: str) -> str:
    """The back without the lines at its start that only repeat the front, and without rules."""
    repeated, lines = {*front.split("\n"), "", "---"}, back.split("\n")
    fresh = (n for n, line in enumerate(lines) if line not in repeated or line[:1] in ("`", "|"))
    return "\n".join(lines[next(fresh, len(lines)) :])
