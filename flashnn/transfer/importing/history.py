"""Finds the stored card for each of a source's schedules, and hands its history to the log."""

from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import batched

from flashnn.cards.keys import sibling_number
from flashnn.cards.siblings import match_cards
from flashnn.formats.source import Schedule, Source
from flashnn.memory.days import day_start
from flashnn.memory.progress import Act, Entry, Progress
from flashnn.store import log
from flashnn.store.cards import keys_and_progress
from flashnn.store.collection import Collection
from flashnn.store.incoming import Known, Sibling, known_about, merge_sent, siblings_in
from flashnn.store.note_rows import readable_cards
from flashnn.system.text import plural
from flashnn.transfer.importing.offer import Offer

_FIRST_DAY = 719_170  # a week into 1970, before which some systems cannot tell the time
_CLOCK_SLACK = 1000  # milliseconds: Anki stamps a card in whole seconds
_CARDS_AT_ONCE = 10_000  # which keeps memory low
_NOTHING = Known()


def bring_history(
    collection: Collection, source: Source, number: int, offers: Sequence[Offer], now: float
) -> int:
    """`offers` has one for each draft. Returns how many answers were new."""
    db, found = collection.db, _find_cards(collection, source, offers)
    known = known_about(db, [card.id for card in found], now)
    here, new = merge_sent(db, number, {s.logged_as: c for c, s in found.items() if s.logged_at})
    if lost := source.answers - here - new:
        source.notices.append(
            f"Left out {plural(lost, 'row')} of the review log: of no card imported."
        )
    for part in batched(found.items(), _CARDS_AT_ONCE, strict=False):
        _take_schedules(collection, dict(part), known, now)
    return new


def _find_cards(
    collection: Collection, source: Source, offers: Sequence[Offer]
) -> dict[Sibling, Schedule]:
    """Without the cards that were skipped, or that the user has deleted."""
    note_ids = {note_id for offer in offers for note_id, _ in offer.stored.values()}
    siblings = siblings_in(collection.db, note_ids)
    found: dict[Sibling, Schedule] = {}
    for draft, offer in zip(source.drafts, offers, strict=True):
        for schedule in draft.schedules:
            theirs = offer.as_offered[schedule.note]
            if stored := offer.stored.get(offer.of_note[schedule.note]):
                note_id, ours = stored
                number = (
                    schedule.sibling
                    if ours == theirs
                    else _renumbered(theirs, ours).get(schedule.sibling, 0)
                )
                if card := siblings.get((note_id, number)):
                    found.setdefault(card, schedule)
    return found


@lru_cache(maxsize=1)  # a note's cards come one after another
def _renumbered(theirs: str, ours: str) -> dict[int, int]:
    """The note may have got a gap since the source saw it, or its sides may have been swapped."""
    old, new = readable_cards(theirs), readable_cards(ours)
    pairs = match_cards(old, new, sure=True)
    return {sibling_number(old[o]): sibling_number(new[n]) for n, o in pairs.items()}


def _take_schedules(
    collection: Collection, found: dict[Sibling, Schedule], known: dict[int, Known], now: float
) -> None:
    """Logs each due date and suspension that the source's entries alone do not give."""
    db, today, day_of = collection.db, collection.day(now), cache(collection.day)
    start_of = cache(lambda day: int(day_start(day, collection.settings.rollover_hour)) * 1000)
    progress = keys_and_progress(db, [card.id for card in found])
    moves, switches = [], []
    for card, theirs in found.items():
        (_, ours), seen = progress[card.id], known.get(card.id, _NOTHING)
        began = start_of(min(max(theirs.due_day - theirs.interval, _FIRST_DAY), today))
        at = max(min(theirs.changed_at or began, int(now * 1000)), theirs.logged_at + 1)
        if not _is_current(theirs, ours, seen, at, began):
            continue
        at = max(at, seen.imported_at + 1)
        outcome = (theirs.phase, theirs.step, theirs.due_day, theirs.due_at)
        if outcome != ours[:4]:
            act = Act.SCHEDULE if theirs.phase else Act.RESET
            details = (0, 0, ours.phase, *outcome, theirs.interval)
            moves.append(Entry(card.id, at, day_of(at // 1000), act, *details))
        if theirs.suspended != ours.suspended and not seen.own_suspension:
            act = Act.SUSPEND if theirs.suspended else Act.UNSUSPEND
            switches.append(Entry(card.id, at + 1, day_of(at // 1000), act))
    origins = {card.id: card.origin for card in found}
    for entries in (moves, switches):
        log.append(db, entries, [(origins[entry.card_id], entry.at, 0) for entry in entries])


def _is_current(theirs: Schedule, ours: Progress, seen: Known, at: int, began: int) -> bool:
    """Neither a card that was studied here since, nor one from a newer file, goes back."""
    if ours.phase and not (theirs.phase or theirs.logged_at):
        return False  # a deck that was shared without its scheduling calls every card new
    reviewed_at = theirs.logged_at or (began if theirs.phase else 0)
    is_newest = (
        at + _CLOCK_SLACK >= seen.imported_at and theirs.logged_at >= seen.imported_answer_at
    )
    return is_newest and seen.own_at <= reviewed_at
