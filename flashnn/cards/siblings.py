"""Tells a note's cards apart, so that each gap keeps its own history when the note is edited."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from flashnn.cards import gaps
from flashnn.cards.card import Card, Kind, cloze_of
from flashnn.cards.note import Note
lazy from flashnn.cards.likeness import Change, change, similarity

CONTEXT = 30  # characters on each side that tell a gap from another with the same text
_REACH = 30  # a changed gap is compared with this many on each side of its place
_SEPARATOR = "\x1f"


class _Place(NamedTuple):
    """What a cloze card hides, and what stands around its first gap."""

    hidden: str
    before: str
    after: str


def hidden_text(card: Card) -> str:
    """The words in all gaps of a cloze card's number. Other cards hide none."""
    return _place(card).hidden if card.kind is Kind.CLOZE else ""


def label_of(card: Card) -> str:
    """Empty for a note's main card; for a gap, its text and what stands around it."""
    if card.kind is not Kind.CLOZE:
        return "reverse" if card.kind is Kind.REVERSED else ""
    hidden, before, after = _place(card)
    return _SEPARATOR.join(part.replace(_SEPARATOR, " ") for part in (hidden[:200], before, after))


def hidden_in(label: str) -> str:
    return label.partition(_SEPARATOR)[0]


def summary_of(card: Card) -> str:
    """Enough of the card for a person to know it by."""
    return summary_from(label_of(card), card.note)


def summary_from(label: str, note: Note) -> str:
    """As `summary_of`, for a card of which only the label and the note are left."""
    if _SEPARATOR in label:
        hidden, before, after = label.split(_SEPARATOR)
        return f"{before}[{hidden}]{after}"
    question, answer = note.question[:150], note.answer[:150]
    sides = {"": f"{question} → {answer}", "reverse": f"{answer} → {question}"}
    return sides.get(label, label)


def match_cards(old: Sequence[Card], new: Sequence[Card], *, sure: bool = False) -> dict[int, int]:
    """For each card of an edited note that it had before, its index in `new` and in `old`.

    If the note is `sure` to be the same, even wholly rewritten gaps are paired, in order.
    """
    (was, was_whole), (now, whole) = _parted(old), _parted(new)
    turned = _is_turned(old, new)
    pairs = {
        n: o
        for n in whole
        for o in reversed(was_whole)
        if (label_of(old[o]) != label_of(new[n])) == turned
    }
    for key in (lambda place: place, lambda place: place.hidden, lambda _: None):
        scored = [(-_score(was[o], now[n]), n, o) for n, o in _neighbours(was, now, key)]
        for score, n, o in sorted(scored):
            if score and n in now and o in was:
                pairs[n] = o
                del now[n], was[o]
    lost = sorted(set(range(len(old))) - set(pairs.values()))
    gained = [n for n in range(len(new)) if n not in pairs]
    if sure and len(lost) == len(gained):
        for n, o in zip(gained, lost, strict=True):
            if not (o in was and n in now and _moved(was[o], now[n])):
                pairs[n] = o
    return pairs


def _parted(cards: Sequence[Card]) -> tuple[dict[int, _Place], list[int]]:
    """The places of the cloze cards, by index, and the indexes of the other cards."""
    places = {index: _place(card) for index, card in enumerate(cards) if card.kind is Kind.CLOZE}
    return places, [index for index in range(len(cards)) if index not in places]


def _is_turned(old: Sequence[Card], new: Sequence[Card]) -> bool:
    """Whether the two sides of a reversed note have changed places."""
    if not (old and new and (old[0].note.reverse or new[0].note.reverse)):
        return False
    was, now = old[0].note, new[0].note
    straight = similarity(was.question, now.question) + similarity(was.answer, now.answer)
    crossed = similarity(was.question, now.answer), similarity(was.answer, now.question)
    return sum(crossed) > straight and max(crossed) >= 80


def _place(card: Card) -> _Place:
    return _places(card.note)[card.gap]


@lru_cache(maxsize=8)  # a note's cards are handled one after another
def _places(note: Note) -> dict[int, _Place]:
    parts, _ = cloze_of(note)
    text = gaps.fill(parts, lambda _: None)
    spans = defaultdict(list)
    for number, start, end in _spans(parts, 0):
        spans[number].append((start, end))
    places = {}
    for number, own in spans.items():
        start, end = own[0]
        stop = min([end + CONTEXT, *(later for later, _ in own if later >= end)])
        hidden = " ".join(text[first:last] for first, last in own)
        places[number] = _Place(hidden, text[max(0, start - CONTEXT) : start], text[end:stop])
    return places


def _spans(parts: gaps.Parts, at: int) -> Iterator[tuple[int, int, int]]:
    """Each gap's number, and where it starts and ends in the filled text."""
    for part in parts:
        end = at + len(part if isinstance(part, str) else part.text)
        if isinstance(part, gaps.Gap):
            yield part.number, at, end
            yield from _spans(part.parts, at)
        at = end


def _neighbours(
    old: dict[int, _Place], new: dict[int, _Place], key: Callable[[_Place], Hashable]
) -> Iterator[tuple[int, int]]:
    """The pairs of a new and an old gap that have the same key and about the same rank."""
    groups: dict[Hashable, tuple[list[int], list[int]]] = defaultdict(lambda: ([], []))
    for side, places in enumerate((old, new)):
        for index, place in places.items():
            groups[key(place)][side].append(index)
    for olds, news in groups.values():
        for rank, n in enumerate(news):
            middle = rank * len(olds) // len(news)
            yield from ((n, o) for o in olds[max(0, middle - _REACH) : middle + _REACH])


def _moved(old: _Place, new: _Place) -> bool:
    """A gap moved to other words of the same sentence asks another question."""
    return all(a.hidden in b.before or a.hidden in b.after for a, b in ((old, new), (new, old)))


def _score(old: _Place, new: _Place) -> float:
    context = (similarity(old.before, new.before) + similarity(old.after, new.after)) / 2
    was, now = old.hidden[:200], new.hidden[:200]
    if was == now or context == 100:
        return 200 + context
    alike = context >= 70 and (was in now or now in was or change(was, now) <= Change.SLIP)
    reworded = context >= 40 and was.count(" ") >= 2 and similarity(was, now) >= 55
    return context + similarity(was, now) if alike or reworded else 0
