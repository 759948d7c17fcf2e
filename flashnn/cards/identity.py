"""Pairs the notes that went missing with those that appeared, so that an edit keeps history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from heapq import nlargest
from typing import NamedTuple

from flashnn.cards.card import Card
from flashnn.cards.likeness import Sides, is_edit, key_words, sides_of, similarity

_COMMON = 60  # a clue that more lost notes than this share leads nowhere
_ENOUGH = 10  # lost notes to look at, for each that appeared
_JUDGED = 3  # of those, the closest that are judged word by word
_UNIQUE_ID_LENGTH = 8  # shorter ids, such as 1, 2, 3, recur in unrelated decks


class Sighting(NamedTuple):
    """A note, by its first card, and where it was seen."""

    card: Card
    deck: int
    name: str  # its explicit id, if it has one


def match_notes(
    missing: Sequence[Sighting], appeared: Sequence[Sighting], *, edits: bool = True
) -> dict[int, int]:
    """For each index in `appeared` that is an old note, its index in `missing`.

    Without `edits`, only an id or the very same text pairs two. In doubt a note is left unpaired.
    """
    return _Matcher(missing, appeared).run(edits) if missing and appeared else {}


class _Matcher:
    def __init__(self, missing: Sequence[Sighting], appeared: Sequence[Sighting]) -> None:
        self.missing, self.appeared = missing, appeared
        self.old = {index: sides_of(seen.card) for index, seen in enumerate(missing)}
        self.new = {index: sides_of(seen.card) for index, seen in enumerate(appeared)}
        self.pairs: dict[int, int] = {}

    def run(self, edits: bool) -> dict[int, int]:
        self._pair_equal(lambda seen, _: seen.name and (seen.name, seen.deck))
        self._pair_equal(lambda seen, _: len(seen.name) >= _UNIQUE_ID_LENGTH and seen.name)
        self._pair_equal(lambda seen, _: (seen.card.note, seen.deck))
        self._pair_equal(lambda seen, sides: (sides.question, sides.answer, seen.deck))
        self._pair_equal(lambda _, sides: (sides.question, sides.answer))
        if edits:
            self._pair_edited(renamed=set())
            if renamed := self._renamed():
                self._pair_edited(renamed)
        return self.pairs

    def _pair(self, new: int, old: int) -> None:
        self.pairs[new] = old
        del self.new[new], self.old[old]

    def _pair_equal(self, key: Callable[[Sighting, Sides], Hashable]) -> None:
        waiting = defaultdict(list)
        for old, sides in reversed(self.old.items()):
            waiting[key(self.missing[old], sides)].append(old)
        for new, sides in list(self.new.items()):
            if (found := key(self.appeared[new], sides)) and waiting.get(found):
                self._pair(new, waiting[found].pop())

    def _pair_edited(self, renamed: set[tuple[int, int]]) -> None:
        uses = Counter(
            side for sides in (*self.old.values(), *self.new.values()) for side in _halves(sides)
        )
        edits = []
        for closeness, new, after, old in self._candidates():
            was, now, before = self.missing[old], self.appeared[new], self.old[old]
            if was.name and now.name and similarity(before.question, after.question) < 90:
                continue
            same_deck = was.deck == now.deck or (was.deck, now.deck) in renamed
            shared = any(uses[side] > 2 for side in _halves(before) & _halves(after))
            if is_edit(before, after, same_deck=same_deck, shared=shared):
                edits.append((-closeness - same_deck, new, old))
        for _, new, old in sorted(edits):
            if new in self.new and old in self.old:
                self._pair(new, old)

    def _renamed(self) -> set[tuple[int, int]]:
        """Each old and new deck where most of what the one lost went to the other."""
        lost = Counter(seen.deck for seen in self.missing)
        moves = Counter(
            (self.missing[old].deck, self.appeared[new].deck) for new, old in self.pairs.items()
        )
        return {(was, now) for (was, now), n in moves.items() if was != now and 2 * n > lost[was]}

    def _candidates(self) -> Iterator[tuple[float, int, Sides, int]]:
        """For each new note, the closest of the lost notes that share its rarest clues."""
        index = defaultdict(list)
        for old, sides in self.old.items():
            for clue in _clues(sides, self.missing[old].deck):
                index[clue].append(old)
        for new, sides in self.new.items():
            card, deck, _ = self.appeared[new]
            turned = sides._replace(question=sides.answer, answer=sides.question)
            for after in (sides, turned) if card.note.reverse else (sides,):
                near: set[int] = set()
                for olds in sorted(filter(None, map(index.get, _clues(after, deck))), key=len):
                    if len(olds) > _COMMON or len(near) >= _ENOUGH:
                        break
                    near.update(olds)
                scored = [(_closeness(self.old[old], after), new, after, old) for old in near]
                yield from nlargest(_JUDGED, scored)


def _halves(sides: Sides) -> set[tuple[str, str]]:
    return {("question", sides.question), ("answer", sides.answer)}


def _clues(sides: Sides, deck: int) -> list[Hashable]:
    """What a note may still share with its former self: a side, a word, its deck."""
    asked, answered = (key_words(side[:500]) for side in (sides.question, sides.answer))
    numbers = [word for word in asked if word.isdigit()]
    words = dict.fromkeys([*asked, *(f" {word}" for word in answered)])
    return [*sorted(_halves(sides)), tuple(asked), (deck, *numbers), deck, *words]


def _closeness(old: Sides, new: Sides) -> float:
    """A side that is just the same counts for more than two that are alike."""
    scores = similarity(old.question, new.question), similarity(old.answer, new.answer)
    return sum(scores) + 50 * (100 in scores)
