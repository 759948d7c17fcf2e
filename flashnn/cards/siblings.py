"""Tells a note's cards apart, so that each gap keeps its own history when the note is edited."""

from collections.abc import Mapping, Sequence

from flashnn.cards import gaps
from flashnn.cards.card import Card, Kind, cloze_of
lazy from flashnn.cards.likeness import only_typos, similarity

CONTEXT = 30  # characters on each side that tell a gap from another with the same text
_SEPARATOR = "\x1f"


def label_of(card: Card) -> str:
    """Empty for a note's main card; for a gap, its text and what stands around it."""
    if card.kind is not Kind.CLOZE:
        return "reverse" if card.kind is Kind.REVERSED else ""
    parts, _ = cloze_of(card.note)
    hidden = " ".join(gap.text for gap in gaps.all_gaps(parts) if gap.number == card.gap)
    around = gaps.fill(parts, lambda gap: _SEPARATOR if gap.number == card.gap else None)
    before, after, *_ = around.split(_SEPARATOR)
    hidden = hidden.replace(_SEPARATOR, " ")[:200]
    return _SEPARATOR.join((hidden, before[-CONTEXT:], after[:CONTEXT]))


def match_labels(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each index in `new` that is an old card, its index in `old`."""
    if list(old) == list(new):
        return {index: index for index in range(len(new))}
    scores = [(_score(a, b), n, o) for o, a in enumerate(old) for n, b in enumerate(new)]
    pairs: dict[int, int] = {}
    for _, n, o in sorted((-score, n, o) for score, n, o in scores if score):
        if n not in pairs and o not in pairs.values():
            pairs[n] = o
    return pairs


def match_rewritten(old: Mapping[int, str], new: Mapping[int, str]) -> dict[int, int]:
    """Pairs, in order, the labels that `match_labels` left over in a note known to be the same."""
    if len(old) != len(new):
        return {}
    return {n: o for n, o in zip(new, old, strict=True) if not _moved(old[o], new[n])}


def _moved(old: str, new: str) -> bool:
    """A gap moved to other words of the same sentence asks another question."""
    if _SEPARATOR not in old or _SEPARATOR not in new:
        return False
    (was, _, was_around), (now, _, around) = (x.partition(_SEPARATOR) for x in (old, new))
    return was in around and now in was_around


def _score(old: str, new: str) -> float:
    if _SEPARATOR not in old or _SEPARATOR not in new:
        return float(old == new)
    (was, was_before, was_after), (now, before, after) = (x.split(_SEPARATOR) for x in (old, new))
    context = (similarity(was_before, before) + similarity(was_after, after)) / 2
    if was == now:
        return 300 + context
    if context == 100:
        return 250
    alike = context >= 70 and (only_typos(was, now) or was in now or now in was)
    reworded = context >= 40 and was.count(" ") >= 2 and similarity(was, now) >= 55
    return context + similarity(was, now) if alike or reworded else 0
