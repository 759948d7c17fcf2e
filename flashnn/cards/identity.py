"""Pairs the notes that went missing with those that appeared, so that an edit keeps history."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from rapidfuzz import fuzz, process

from flashnn.cards.card import Card
from flashnn.cards.likeness import Sides, is_edit, sides_of, similarity

# With too many changed notes to compare all pairs, each is compared with those around its place.
COMPARISONS = 2_000_000
NEIGHBOURS = 60
_UNIQUE_ID_LENGTH = 8  # shorter ids, such as 1, 2, 3, recur in unrelated decks


class Sighting(NamedTuple):
    """A note, by its first card, and where it was seen."""

    card: Card
    deck: int
    name: str  # its explicit id, if it has one


def match_notes(
    missing: Sequence[Sighting], appeared: Sequence[Sighting], *, edits: bool = True
) -> dict[int, int]:
    """For each index in `appeared` that is an old note, its index in `missing`."""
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
        self._pair_equal(lambda seen, sides: (seen.card.note, seen.deck))
        self._pair_equal(lambda seen, sides: (sides.question, sides.answer, seen.deck))
        self._pair_equal(lambda _, sides: (sides.question, sides.answer))
        if edits and self.old and self.new:
            self._pair_edited()
        return self.pairs

    def _pair(self, new: int, old: int) -> None:
        self.pairs[new] = old
        del self.new[new], self.old[old]

    def _pair_equal(self, key: Callable[[Sighting, Sides], Hashable]) -> None:
        waiting = _grouped((key(self.missing[i], self.old[i]), i) for i in reversed(self.old))
        for new, sides in list(self.new.items()):
            if olds := waiting.get(key(self.appeared[new], sides)):
                self._pair(new, olds.pop())

    def _pair_edited(self) -> None:
        former = self._former_decks()
        answers = Counter(sides.answer for sides in (*self.old.values(), *self.new.values()))
        edits = []
        for new, old in set(self._candidates(former)):
            before, after = self.old[old], self.new[new]
            was, now = self.missing[old], self.appeared[new]
            if was.name and now.name and similarity(before.question, after.question) < 90:
                continue
            same_deck = was.deck in (now.deck, former.get(now.deck))
            shared = answers[after.answer] > 2
            if is_edit(before, after, same_deck=same_deck, answer_is_shared=shared):
                score = similarity(before.question, after.question)
                score += similarity(before.answer, after.answer) + same_deck
                edits.append((-score, new, old))
        for _, new, old in sorted(edits):
            if new in self.new and old in self.old:
                self._pair(new, old)

    def _former_decks(self) -> dict[int, int]:
        """The deck that most of each deck's moved notes came from: its name before a rename."""
        moves = Counter(
            (self.appeared[n].deck, self.missing[o].deck) for n, o in self.pairs.items()
        )
        return {now: was for (now, was), _ in reversed(moves.most_common()) if now != was}

    def _candidates(self, former: dict[int, int]) -> Iterator[tuple[int, int]]:
        for side in ("question", "answer", "outline"):
            alike = _grouped((getattr(sides, side), i) for i, sides in self.old.items())
            for new, sides in self.new.items():
                yield from ((new, old) for old in alike.get(getattr(sides, side), [])[:NEIGHBOURS])
        texts = {i: _opening(sides) for i, sides in self.old.items()}
        reach = max(COMPARISONS // len(self.new) // 2, NEIGHBOURS)
        old_by_deck = _grouped(((self.missing[i].deck,), i) for i in self.old)
        for deck, news in _grouped(((self.appeared[i].deck,), i) for i in self.new).items():
            olds = old_by_deck.get(deck, []) + old_by_deck.get((former.get(deck[0], -1),), [])
            if len(texts) <= reach:
                olds = list(texts)  # so few that a move to another deck can be followed too
            for place, new in enumerate(news):
                start = max(0, place * len(olds) // len(news) - reach)
                near = {old: texts[old] for old in olds[start : start + 2 * reach]}
                closest = process.extract(
                    _opening(self.new[new]), near, scorer=fuzz.ratio, limit=3, score_cutoff=70
                )
                yield from ((new, old) for _, _, old in closest)


def _opening(sides: Sides) -> str:
    return f"{sides.question[:100]} {sides.answer[:100]}"


def _grouped[K](keyed: Iterable[tuple[K, int]]) -> dict[K, list[int]]:
    groups = defaultdict(list)
    for key, index in keyed:
        if key:
            groups[key].append(index)
    return groups
