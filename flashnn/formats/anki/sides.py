"""The question and the answer that a note type shows for one card, as Markdown."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from flashnn.cards.lists import paragraphs
from flashnn.cards.macros import definitions, expand, with_macros
from flashnn.cards.note import CardError, Note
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
from flashnn.formats.html import seen_and_hidden, to_markdown
from flashnn.formats.html_styles import can_hide, styles_in
from flashnn.formats.html_tags import parsed, without_tags

EMPTY = "the card is empty in Anki too"
MAX_TYPED = 100  # characters of an answer that is worth typing in a quiz
FOLDED = "details:not([open]) { display: none !important }"
_STYLE = re.compile(r"<style\b[^<>]*>([^<]*)", re.IGNORECASE)
_PASSAGE = re.compile(r"(?<=\[latex\])(?:(?!\[/?latex\]).)++", re.DOTALL)
# If a front would ask nothing, it shows what is spoken or has gaps, or else all that is hidden.
_SPARED = ("", r"data-spoken|\{\{c", ".")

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
        preamble = re.sub(r"(?<!\\)%.*", "", note_type.latex_before)
        self._macros = definitions("\n".join([preamble, *map(without_tags, template[1:])]))[0]
        self.front = parse_template(definitions(template.front)[1], note_type.fields)
        self.back = parse_template(definitions(template.back)[1], note_type.fields)
        number = next((n + 1 for n, own in note_type.templates.items() if own is template), 1)
        css = "".join([FOLDED, note_type.css, *_STYLE.findall(template.front)])
        self._css = re.sub(rf"\.card{number}\b", ".card", css)
        self.has_overlay = _has_overlay(template.front, self._css)
        if self.has_overlay and "<script" in template.front:  # it waits for the mask to load
            self._css = self._css.replace("visibility", "")
        self._sheet_hides = can_hide(self._css.removeprefix(FOLDED))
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
        if self._two_fields:
            front, back = fields[self._two_fields[0]], fields[self._two_fields[1]]
            may_hide = self._sheet_hides and "<" in front
            if not (may_hide or self._macros or is_tricky(front + back)):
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

        if self._macros:
            fields = [_PASSAGE.sub(lambda found: expand(found[0], self._macros), f) for f in fields]
        front, at_once, later, back, _ = layout
        shown = html(at_once).replace(ANSWER_RULE, "<hr>")
        question, hidden = self._asked(shown, at_once)
        question = question or to_markdown(html(front).replace(ANSWER_RULE, ""))
        above, rule, below = html(back).rpartition(ANSWER_RULE)
        answer, more = ("", []) if is_blank(below) else _answered(below)
        if not rule and answer.startswith(f"{question}\n"):
            answer = answer[len(question) :].strip().removeprefix("---\n").strip()
        if above.strip() not in ("", shown.strip()):
            above = to_markdown(above.replace(ANSWER_RULE, "<hr>"))
            answer = paragraphs(_without_lines_of(question, above), answer)
        for piece in hidden + more:
            answer = answer if _holds(question, piece) else _with(answer, piece)
        for slot in later:
            answer = _with(answer, to_markdown(value(slot, fields)))
        if not (self._macros or _defines(question + answer)):
            return question, answer
        return with_macros(Note(question, answer, literal=not self._is_cloze), self._macros)[:2]

    def _asked(self, html: str, parts: Shown) -> tuple[str, list[str]]:
        """The front as it is before any click, and what clicks and scripts could reveal."""
        if not self._sheet_hides and not is_tricky(html):
            return to_markdown(html), []
        for spared in _SPARED:
            question, hidden = seen_and_hidden(html, self._css, spared)
            has_gaps = not self._is_cloze or gap_numbers(question) >= gap_numbers(html)
            if not hidden or (has_gaps and question != _fixed_text(tuple(parts), self._css)):
                break
        return question, hidden


def _answered(html: str) -> tuple[str, list[str]]:
    return seen_and_hidden(html, "") if is_tricky(html) else (to_markdown(html), [])


def _defines(text: str) -> bool:
    return "\\" in text and ("command" in text or "def" in text or "\\Declare" in text)


def is_tricky(html: str) -> bool:
    """Whether it may hide something or define a macro. Most fields do neither."""
    if "\\" in html and _defines(html):
        return True
    if "<" not in html:
        return "[anki:" in html
    low = html.encode(errors="replace").lower().decode("latin-1")  # quicker than `str.lower`
    by_style = "hidden" in low or "display" in low or "visibility" in low
    return by_style or "<details" in low or "[anki:" in low


@lru_cache(maxsize=256)
def _fixed_text(parts: tuple[str | Slot, ...], css: str) -> str:
    html = "".join(part for part in parts if isinstance(part, str))
    return seen_and_hidden(html.replace(ANSWER_RULE, "<hr>"), css)[0]


def _has_overlay(template: str, css: str) -> bool:
    """Whether one field is laid over the rest, as a mask is over its picture."""
    if "absolute" not in template + css:
        return False
    body = parsed(template)
    styles = styles_in(body, css)
    laid = (node for node in body.traverse() if styles.get((node.mem_id, "position")) == "absolute")
    return any(re.fullmatch(r"\s*\{\{[^{}]+\}\}\s*", node.text()) for node in laid)


def _with(answer: str, piece: str) -> str:
    return answer if _holds(answer, piece) else paragraphs(answer, piece)


def _holds(text: str, piece: str) -> bool:
    return piece in text and {*re.findall(r"\w+", piece)} <= {*re.findall(r"\w+", text)}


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
