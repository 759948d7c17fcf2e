"""Finds the stored card for each of a source's schedules, and hands its history to the log."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache

from flashnn.cards.keys import sibling_number
from flashnn.cards.siblings import match_cards
from flashnn.formats.source import Schedule, Source
from flashnn.memory.days import day_start
from flashnn.memory.progress import Act, Phase, Progress
from flashnn.store import incoming, log
from flashnn.store.cards import keys_and_progress
from flashnn.store.collection import Collection
from flashnn.store.incoming import Added, Known, Sibling
from flashnn.store.note_rows import readable_cards
from flashnn.store.replaying import rebuild
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.review_logs import ReviewLogs

_FIRST_DAY = 719_170  # a week into 1970, before which some systems cannot tell the time
_CLOCK_SLACK = 1000  # milliseconds: Anki stamps a card in whole seconds
_NEW, _NOTHING = Progress(), Known()


def bring_history(
    collection: Collection, source: Source, logs: ReviewLogs, offers: Sequence[Offer], now: float
) -> int:
    """`offers` has one for each draft. Returns how many answers were new."""
    db, found = collection.db, _find_cards(collection, source, offers)
    card_ids = [card.id for card in found]
    known = incoming.known_about(db, card_ids, now)
    logged = [(s.logged_as, s.logged_at, card) for card, s in found.items() if s.logged_at]
    added = logs.store(db, source, logged)
    log.add(db, sorted(_differences(collection, found, known, added, now)))
    rebuild(db, card_ids)
    return added.answers


def _find_cards(
    collection: Collection, source: Source, offers: Sequence[Offer]
) -> dict[Sibling, Schedule]:
    """Without the cards that were skipped, or that the user has deleted."""
    note_ids = {note_id for offer in offers for note_id, _ in offer.stored.values()}
    siblings = incoming.siblings_in(collection.db, note_ids)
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


def _differences(
    collection: Collection,
    found: dict[Sibling, Schedule],
    known: dict[int, Known],
    added: Added,
    now: float,
) -> Iterator[log.Row]:
    """An entry for each due date and suspension that the source's log alone does not give."""
    db, today, day_of = collection.db, collection.day(now), cache(collection.day)
    start_of = cache(lambda day: int(day_start(day, collection.settings.rollover_hour)) * 1000)
    progress = keys_and_progress(db, list(known))
    for (card_id, key, origin), theirs in found.items():
        (_, ours), seen = progress.get(card_id, (key, _NEW)), known.get(card_id, _NOTHING)
        began = start_of(min(max(theirs.due_day - theirs.interval, _FIRST_DAY), today))
        at = max(min(theirs.changed_at or began, int(now * 1000)), theirs.logged_at + 1)
        if not _is_current(theirs, ours, seen, at, began):
            continue
        at = max(at, seen.imported_at + 1)
        is_news = theirs.logged_at > ours.last_at
        replayed = added.outcomes.get(card_id, (Phase.NEW,)) if is_news else ours[:4]
        if (outcome := (theirs.phase, theirs.step, theirs.due_day, theirs.due_at)) != replayed:
            act, day = Act.SCHEDULE if theirs.phase else Act.RESET, day_of(at // 1000)
            details = (0, 0, replayed[0], *outcome, theirs.interval)
            yield log.Row(origin, at, key, at, day, act, *details)
        if theirs.suspended != ours.suspended and not seen.own_suspension:
            act = Act.SUSPEND if theirs.suspended else Act.UNSUSPEND
            yield log.Row(origin, at + 1, key, at + 1, day_of(at // 1000), act)


def _is_current(theirs: Schedule, ours: Progress, seen: Known, at: int, began: int) -> bool:
    """Neither a card that was studied here since, nor one from a newer file, goes back."""
    if ours.phase and not (theirs.phase or theirs.logged_at):
        return False  # a deck that was shared without its scheduling calls every card new
    reviewed_at = theirs.logged_at or (began if theirs.phase else 0)
    is_newest = (
        at + _CLOCK_SLACK >= seen.imported_at and theirs.logged_at >= seen.imported_answer_at
    )
    return is_newest and seen.own_at <= reviewed_at
