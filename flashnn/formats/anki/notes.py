"""Anki's notes and cards as drafts: one for each deck that holds cards."""

import re
from collections.abc import Callable, Sequence
from hashlib import blake2b
from html import unescape
from typing import NamedTuple

from flashnn.cards.card import cards_of, plain_note
from flashnn.cards.gaps import all_gaps, parse_gaps
from flashnn.cards.lists import has_options, paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats.anki import occlusion
from flashnn.formats.anki.catalog import Catalog, NoteType
from flashnn.formats.anki.clozes import OPENER, gap_numbers
from flashnn.formats.anki.sides import CardType
from flashnn.formats.html import to_markdown, without_tags
from flashnn.formats.source import STABLE_ID, Draft, Opener, Source

_PICTURE = re.compile(r"""<img[^<>]*?\ssrc=(?:"([^"]+)|'([^']+)|([^\s>]+))""", re.IGNORECASE)
_OTHER_BRACES = re.compile(r"\{\{(?!c\d+::|\{)")

Card = tuple[int, int, int]  # its column in the history, its ordinal, and its home deck


class AnkiNote(NamedTuple):
    id: int
    name: str  # for the `id` comment
    type: NoteType
    fields: list[str]
    tags: tuple[str, ...]


class Drafter:
    """Fills `source.drafts`, and notes down where each card went."""

    def __init__(
        self, source: Source, catalog: Catalog, cards: int, media: Callable[[str], Opener | None]
    ) -> None:
        self.source, self.catalog, self.media = source, catalog, media
        self.occlusions = occlusion.Occlusions()
        self.places = [(-1, 0, 0)] * cards  # draft, note and sibling; -1 for a skipped card
        self._drafts: dict[int, int] = {}
        self._card_types = {
            key: {n: CardType(note_type, template) for n, template in note_type.templates.items()}
            for key, note_type in catalog.note_types.items()
        }

    def add(self, row: tuple[int, str, int, str, str], cards: Sequence[Card]) -> None:
        note_id, guid, type_id, text, tags = row
        card_types = self._card_types.get(type_id)
        if not card_types:
            self.source.skip(_place(note_id, text), "its note type is not in the package")
            return
        note_type, fields = self.catalog.note_types[type_id], text.split("\x1f")
        if (count := len(note_type.fields)) != len(fields):
            fields = [*fields, *[""] * count][:count]
        name = STABLE_ID + blake2b(guid.encode(), digest_size=7).hexdigest()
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
            if len(made) == 1:
                first, [sibling, *others] = made[0]
                if (answer, question, card[2], []) == (*first[:2], sibling[2], others):
                    made[0] = first._replace(reverse=True), [sibling, card]
                    continue
            name = f"{note.name}-{card[1] + 1}" if card[1] else note.name
            made.append((Note(question, answer, "", "", "", note.tags, accept, name), [card]))
        for basic, its_cards in made:
            if "{{" in basic.question + basic.answer or "]" in basic.question + basic.answer:
                basic = plain_note(basic)
            self._store(note, basic, its_cards, (1, 2))

    def _add_cloze(self, note: AnkiNote, card_type: CardType, cards: Sequence[Card]) -> None:
        gaps = card_type.gaps_in(note.fields)
        shown = []
        for card in cards:
            if any(card[1] + 1 in numbers for numbers in gaps):
                shown.append(card)
            else:
                self._skip(
                    note, card, CardError(f"the card is empty: it shows no gap c{card[1] + 1}")
                )
        apart = card_type.differs_by_gap(gaps)
        for group in [[card] for card in shown] if apart else [shown] if shown else []:
            numbers = [card[1] + 1 for card in group]
            only = numbers[0] if apart else 0
            text, extra = card_type.cloze(self._fields(note, card_type, group[0]), only)
            name = f"{note.name}-{only}" if apart else note.name
            cloze = _with_gaps_found(Note(text, extra, tags=note.tags, id=name))
            self._store(note, cloze, group, numbers)

    def _add_occlusion(self, note: AnkiNote, cards: Sequence[Card]) -> None:
        masks = next(field for field in note.fields if occlusion.MARK in field)
        image = next((field for field in note.fields if _PICTURE.search(field)), "")
        name = unescape("".join(_PICTURE.findall(image)[0])) if image else ""
        others = [field for field in note.fields if field is not masks and field is not image]
        header, extra, *_ = map(to_markdown, [*others, "", ""])
        for card in cards:
            label = f"{note.name}-{card[1] + 1}"
            try:
                front, back = self.occlusions.links(masks, card[1] + 1, label, self.media(name))
            except CardError as error:
                self._skip(note, card, error)
                continue
            sides = paragraphs(header, front), paragraphs(back, extra)
            self._store(note, plain_note(Note(*sides, tags=note.tags, id=label)), [card], (1,))

    def _fields(self, note: AnkiNote, card_type: CardType, card: Card) -> list[str]:
        if not card_type.uses_special_fields:
            return note.fields
        deck = self.catalog.decks.get(card[2], [""])
        special = (" ".join(note.tags), note.type.name, "::".join(deck), deck[-1], card_type.name)
        return [*note.fields, *special]

    def _store(
        self, note: AnkiNote, made: Note, cards: Sequence[Card], siblings: Sequence[int]
    ) -> None:
        deck = cards[0][2]
        if deck not in self._drafts:
            self._drafts[deck] = self._draft_for(self.catalog.decks.get(deck, []))
        index = self._drafts[deck]
        draft = self.source.drafts[index]
        for card, sibling in zip(cards, siblings, strict=False):
            self.places[card[0]] = (index, len(draft.notes), sibling)
        draft.add(made, f"note {note.id}")

    def _draft_for(self, levels: list[str]) -> int:
        topic = "" if levels == ["Default"] else "/".join(p.replace("/", "-") for p in levels)
        drafts = self.source.drafts
        index = next((n for n, draft in enumerate(drafts) if draft.topic == topic), len(drafts))
        if index == len(drafts):
            drafts.append(Draft(topic))
        return index

    def _skip(self, note: AnkiNote, card: Card, error: CardError) -> None:
        self.source.skip(f"{_place(note.id, note.fields[0])}, card {card[1] + 1}", str(error))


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
