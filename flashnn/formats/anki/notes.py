"""Anki's notes and their cards as flashnn's notes. It may run in a process of its own."""

import re
from collections.abc import Sequence
from hashlib import blake2b
from html import unescape
from itertools import chain
from typing import NamedTuple

from flashnn.cards.card import cards_of, plain_note
from flashnn.cards.gaps import all_gaps, parse_gaps
from flashnn.cards.keys import IMPORTED
from flashnn.cards.lists import has_options, paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats.anki import occlusion
from flashnn.formats.anki.catalog import Catalog, NoteType
from flashnn.formats.anki.clozes import OPENER, gap_numbers
from flashnn.formats.anki.sides import CardType
from flashnn.formats.html import to_markdown
from flashnn.formats.html_tags import without_tags
from flashnn.formats.links import link_to
from flashnn.formats.source import own_uid
from flashnn.formats.written import Written, names_media, written
from flashnn.system.text import plural

_PICTURE = re.compile(r"""<img[^<>]*?\ssrc=(?:"([^"]+)|'([^']+)|([^\s>]+))""", re.IGNORECASE)
_OTHER_BRACES = re.compile(r"\{\{(?!c\d+::|\{)")

type Card = tuple[int, int, int]  # its id, its ordinal and its home deck
type NoteRow = tuple[int, int, str, str, str]  # its id, its type's id, its guid, fields and tags
type Part = Sequence[tuple[NoteRow, list[Card]]]


class AnkiNote(NamedTuple):
    id: int
    name: str  # for the `id` comment
    type: NoteType
    fields: list[str]
    tags: tuple[str, ...]


class Converted(NamedTuple):
    notes: list[tuple[Note | Written, list[tuple[int, int]]]]  # with card ids and sibling numbers
    skipped: list[tuple[str, str]]  # where, and why
    masks: dict[str, occlusion.Mask]  # by the file name that a card gives: see `mask_names`
    notices: list[str]


def convert_notes(catalog: Catalog, part: Part) -> Converted:
    converter = _Converter(catalog)
    for row, cards in part:
        converter.add(row, cards)
    if split := converter.split_notes:
        converter.converted.notices.append(
            f"The cards of {plural(len(split), 'cloze note')} were in different decks, and are now"
            f" in that of the first gap. In Anki, search for nid:{','.join(map(str, split[:20]))}"
        )
    return converter.converted


def _ready(note: Note) -> Note | Written:
    try:
        return note if names_media(note) else written(note)
    except CardError:  # the import meets it again, and reports it
        return note


def mask_names(note_name: str) -> list[str]:
    return [f"{note_name}-{side}.jpg" for side in ("front", "back")]


class _Converter:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.converted = Converted([], [], {}, [])
        self.split_notes: list[int] = []
        self._known_types: dict[int, dict[int, CardType]] = {}

    def _card_types(self, type_id: int) -> dict[int, CardType]:
        if kind := self.catalog.note_types.get(type_id):
            self._known_types[type_id] = {n: CardType(kind, t) for n, t in kind.templates.items()}
        return self._known_types.get(type_id, {})

    def add(self, row: NoteRow, cards: Sequence[Card]) -> None:
        note_id, type_id, guid, text, tags = row
        card_types = self._known_types.get(type_id) or self._card_types(type_id)
        if not card_types:
            why = "its note type is not in the package"
            self.converted.skipped.append((_place(note_id, text), why))
            return
        note_type, fields = self.catalog.note_types[type_id], text.split("\x1f")
        if (count := len(note_type.fields)) != len(fields):
            fields = [*fields, *[""] * count][:count]
        name = IMPORTED + (
            guid if own_uid(guid) else blake2b(guid.encode(), digest_size=7).hexdigest()
        )
        listed = tuple(tags.replace(",", " ").split()) if tags else ()
        note = AnkiNote(note_id, name, note_type, fields, listed)
        if not note_type.is_cloze:
            self._add_basic(note, card_types, cards)
        elif occlusion.MARK in text:
            self._add_occlusion(note, cards)
        else:
            self._add_cloze(note, next(iter(card_types.values())), cards)

    def _add_basic(
        self, note: AnkiNote, card_types: dict[int, CardType], cards: Sequence[Card]
    ) -> None:
        made: list[tuple[Note, list[Card]]] = []
        for card in cards:
            try:
                if not (card_type := card_types.get(card[1])):
                    raise CardError("its template is not in the package")
                question, answer, accept = card_type.basic(self._fields(note, card_type, card))
            except CardError as error:
                self._skip(note, card, error)
                continue
            name = f"{note.name}-{card[1] + 1}" if card[1] else note.name
            if card_type.has_overlay:
                (front, back), masks = mask_names(name), self.converted.masks
                question = occlusion.overlaid(question, front, masks)
                answer = occlusion.overlaid(answer, back, masks) if front in masks else answer
            if len(made) == 1:
                first, [sibling, *others] = made[0]
                if (answer, question, card[2], []) == (*first[:2], sibling[2], others):
                    made[0] = first._replace(reverse=True), [sibling, card]
                    continue
            made.append((Note(question, answer, "", "", "", note.tags, accept, name), [card]))
        for basic, its_cards in made:
            sides = basic.question + basic.answer
            self._store(plain_note(basic) if "]" in sides or "{{" in sides else basic, its_cards)

    def _add_cloze(self, note: AnkiNote, card_type: CardType, cards: Sequence[Card]) -> None:
        gaps = card_type.gaps_in(note.fields)
        shown, asked = [], {*chain(*gaps)}
        for card in cards:
            if card[1] + 1 in asked:
                shown.append(card)
            else:
                self._skip(
                    note, card, CardError(f"the card is empty: it shows no gap c{card[1] + 1}")
                )
        apart = card_type.differs_by_gap(gaps)
        if not apart and len({card[2] for card in shown}) > 1:
            self.split_notes.append(note.id)
        for group in [[card] for card in shown] if apart else [shown] if shown else []:
            only = group[0][1] + 1 if apart else 0
            text, extra = card_type.cloze(self._fields(note, card_type, group[0]), only)
            name = f"{note.name}-{only}" if apart else note.name
            cloze = _with_gaps_found(Note(text, extra, "", "", "", note.tags, (), name))
            self._store(cloze, group, are_gaps=True)

    def _add_occlusion(self, note: AnkiNote, cards: Sequence[Card]) -> None:
        masks = next(field for field in note.fields if occlusion.MARK in field)
        image = next((field for field in note.fields if _PICTURE.search(field)), "")
        name = unescape("".join(_PICTURE.findall(image)[0])) if image else ""
        others = [field for field in note.fields if field is not masks and field is not image]
        header, extra, *_ = map(to_markdown, [*others, "", ""])
        for card in cards:
            label = f"{note.name}-{card[1] + 1}"
            try:
                both = occlusion.masks_of(masks, card[1] + 1, name)
            except CardError as error:
                self._skip(note, card, error)
                continue
            self.converted.masks.update(zip(mask_names(label), both, strict=True))
            front, back = map(link_to, mask_names(label))
            sides = paragraphs(header, front), paragraphs(back, extra)
            self._store(plain_note(Note(*sides, tags=note.tags, id=label)), [card])

    def _fields(self, note: AnkiNote, card_type: CardType, card: Card) -> list[str]:
        if not card_type.uses_special_fields:
            return note.fields
        deck = self.catalog.decks.get(card[2], [""])
        special = (" ".join(note.tags), note.type.name, "::".join(deck), deck[-1], card_type.name)
        return [*note.fields, *special]

    def _store(self, made: Note, cards: Sequence[Card], are_gaps: bool = False) -> None:
        numbers = [(card[0], card[1] + 1 if are_gaps else n) for n, card in enumerate(cards, 1)]
        self.converted.notes.append((_ready(made), numbers))

    def _skip(self, note: AnkiNote, card: Card, error: CardError) -> None:
        where = f"{_place(note.id, note.fields[0])}, card {card[1] + 1}"
        self.converted.skipped.append((where, str(error)))


def _place(note_id: int, text: str) -> str:
    """Anki's browser finds the note by `nid:` and this number."""
    words = " ".join(without_tags(text.partition("\x1f")[0][:500]).split())[:40]
    return f"note {note_id} ({words})" if words else f"note {note_id}"


def _with_gaps_found(note: Note) -> Note:
    """Exactly Anki's gaps count: those in code too, and no other braces or task lists."""
    question, answer = note[:2]
    simple = "`" not in question and "]" not in question + answer and "{{" not in answer
    if simple and not _OTHER_BRACES.search(question):
        return note
    sides = (_unticked(question), _unticked(answer))
    note = note._replace(question=sides[0], answer=sides[1])
    numbers, count = gap_numbers(question), len(OPENER.findall(question))
    escaped = [_OTHER_BRACES.sub(r"\\{\\{", side) for side in sides]
    braces_escaped = note._replace(question=escaped[0], answer=escaped[1])
    for trial in (
        note,
        note._replace(cloze=True),
        braces_escaped,
        braces_escaped._replace(cloze=True),
    ):
        try:
            found = sum(1 for _ in all_gaps(parse_gaps(trial.question, trial.cloze)))
            if {card.gap for card in cards_of(trial)} == numbers and found >= count:
                return trial
        except CardError:
            continue
    return note


def _unticked(text: str) -> str:
    return re.sub(r"(?m)^( *(?:[-*+]|\d+[.)]) +)\[", r"\1\\[", text) if has_options(text) else text
