"""A reader's draft as the sections of a deck: checked, without repeats, with its media found."""

from dataclasses import dataclass, field
from functools import cached_property

from flashnn.cards.deck import clean_topic, parse_deck, with_topic
from flashnn.cards.keys import Outline, outline_of
from flashnn.cards.note import CardError, Note
from flashnn.formats.source import Draft, Source
from flashnn.formats.written import Written, names_media, written
from flashnn.store.note_texts import Held
from flashnn.store.origins import Origin, SourceNote
from flashnn.system.text import inert
from flashnn.transfer.importing.media import SourceMedia
lazy from flashnn.formats.originals import Original


@dataclass
class Offer:
    """One deck as the source has it."""

    name: str  # the topic that the source gives it, by which a later version is known
    topic: str = ""  # where it goes
    sections: list[str] = field(default_factory=list)
    outlines: dict[str, Outline] = field(default_factory=dict)  # by section
    of_note: list[str] = field(default_factory=list)  # each draft note's section; "" if skipped
    originals: dict[str, Original] = field(default_factory=dict)  # by section, if from Anki
    media: set[str] = field(default_factory=set)
    text: str = ""  # the whole file, if it is to be kept as it is
    # The rest is filled in as it is merged. The keys are its sections.
    origin: Origin | None = None
    deck: str = ""  # for its new notes; empty until it needs one
    bases: dict[str, SourceNote] = field(default_factory=dict)  # as last imported
    held: dict[str, Held] = field(default_factory=dict)  # as the user has them now
    stored: dict[str, tuple[int, str]] = field(default_factory=dict)  # note id and merged text

    def is_older(self, text: str) -> bool:
        """Whether a later version of the note has been imported."""
        base, anki = self.bases.get(text), self.originals.get(text)
        return bool(base and anki and anki.stamp < base.stamp)

    @cached_property
    def card_count(self) -> int:
        return sum([len(self.outlines[text][2]) for text in self.sections])

    def text_under(self, topic: str, by_path: bool) -> str:
        """The kept text, with front matter only if it would otherwise get another topic."""
        if topic == self.name or (by_path and not self.name):
            return self.text
        return with_topic(self.text, topic)


def offer_of(draft: Draft, source: Source, media: SourceMedia) -> Offer:
    if draft.text:
        return _as_it_is(draft.text, source, media)
    offer = Offer(clean_topic(inert(draft.topic)))
    outlines, repeated = offer.outlines, []
    for note, place in zip(draft.prepared or draft.notes, draft.places, strict=True):
        try:
            section, outline = _written(note, media, offer) if isinstance(note, Note) else note
        except CardError as error:
            source.skip(place, str(error))
            section = ""
        if section in outlines:
            repeated.append((place, section))
            section = ""
        elif section:
            outlines[section] = outline
        offer.of_note.append(section)
    offer.sections = list(outlines)
    offer.originals = dict(zip(offer.of_note, draft.originals, strict=False))
    for original in draft.originals:
        for name in original.media_names():
            if path := media.copied(name, offer.media):
                original.media[name] = path
    places = dict(zip(offer.of_note, draft.places, strict=True)) if repeated else {}
    for place, section in repeated:
        first = places[section]
        source.skip(place, f"it repeats {'line ' * isinstance(first, int)}{first}")
    return offer


def _written(note: Note, media: SourceMedia, offer: Offer) -> Written:
    if names_media(note):
        question, answer = (media.relinked(side, offer.media) for side in note[:2])
        note = note._replace(question=question, answer=answer)
    return written(note)


def _as_it_is(text: str, source: Source, media: SourceMedia) -> Offer:
    used: set[str] = set()
    deck = parse_deck(media.relinked(text, used, keep_paths=True))
    offer = Offer(deck.topic, media=used, text=deck.text)
    for section, cards in deck.cards(deck.sections):
        offer.sections.append(section.source)
        offer.outlines[section.source] = outline_of(cards)
    for problem in sorted(deck.all_problems):
        source.skip(problem.line, problem.message)
    return offer
