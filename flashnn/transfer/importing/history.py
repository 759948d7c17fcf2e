"""Finds the stored card for each of a source's schedules, and hands its history to the log."""

from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from flashnn.cards.keys import sibling_number
from flashnn.cards.siblings import match_cards
from flashnn.formats.source import Schedule, Source
from flashnn.memory.days import day_start
from flashnn.memory.progress import LAST_DIFFICULTY_EASE, USUAL_EASE, Act, Outcome, Phase, Progress
from flashnn.memory.scheduler import step_among
from flashnn.store import incoming, log
from flashnn.store.cards import keys_and_progress
from flashnn.store.collection import Collection
from flashnn.store.incoming import Added, Known, News, Sibling
from flashnn.store.note_rows import readable_cards
from flashnn.store.replaying import rebuild
from flashnn.transfer.importing.offer import Offer
from flashnn.transfer.importing.review_logs import ReviewLogs

_FIRST_DAY = 719_170  # a week into 1970, before which some systems cannot tell the time
_CLOCK_SLACK = 1000  # milliseconds: Anki stamps a card in whole seconds
_NEW, _NOTHING, _NO_NEWS = Progress(), Known(), News()


def bring_history(
    collection: Collection,
    source: Source,
    logs: ReviewLogs,
    offers: Sequence[Offer],
    now: float,
    batch: int,
) -> tuple[int, bool]:
    """`offers` has one for each draft. Returns how many answers were new, and if anything was."""
    db, found = collection.db, _find_cards(collection, source, offers)
    card_ids = [card.id for card in found]
    known = incoming.known_about(db, card_ids, now)
    logged = [(s.logged_as, s.logged_at, card) for card, s in found.items() if s.logged_at]
    added = logs.store(db, source, logged, batch)
    rows = sorted(_differences(collection, found, known, added, now))
    log.add(db, (row._replace(target=batch) for row in rows))
    rebuild(db, card_ids)
    return added.answers, bool(rows or added.news)


def _find_cards(
    collection: Collection, source: Source, offers: Sequence[Offer]
) -> dict[Sibling, Schedule]:
    """Without the cards that were skipped, or that the user has deleted."""
    note_ids = {note_id for offer in offers for note_id, _ in offer.stored.values()}
    siblings = incoming.siblings_in(collection.db, note_ids)
    found: dict[Sibling, Schedule] = {}
    for draft, offer in zip(source.drafts, offers, strict=True):
        for schedule in draft.schedules:
            theirs = offer.of_note[schedule.note]
            if stored := offer.stored.get(theirs):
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
    """An entry for all that the source knows of a card and its log alone does not give."""
    db, today, day_of = collection.db, collection.day(now), cache(collection.day)
    start_of = cache(lambda day: int(day_start(day, collection.settings.rollover_hour)) * 1000)
    progress = keys_and_progress(db, list(known))
    settings = collection.settings
    has_scheduling = any(s.phase or s.logged_at or s.suspended for s in found.values())
    for (card_id, key, origin), theirs in found.items():
        (_, ours), seen = progress.get(card_id, (key, _NEW)), known.get(card_id, _NOTHING)
        began = start_of(min(max(theirs.due_day - theirs.interval, _FIRST_DAY), today))
        at = max(min(theirs.changed_at or began, int(now * 1000)), theirs.logged_at + 1)
        if not _is_current(theirs, ours, seen, at):
            continue
        rows: list[dict[str, Any]] = []
        day = day_of(max(at, seen.imported_at + 1) // 1000)
        # A card that was studied here since keeps its own schedule.
        if seen.own_at <= (theirs.logged_at or (began if theirs.phase else 0)):
            replayed: tuple[int, ...] = ours[:4]
            if theirs.logged_at > ours.last_at:
                replayed = added.outcomes.get(card_id, (Phase.NEW,))
            elif theirs.step < 0 <= ours.step:
                relearns = ours.phase == Phase.RELEARNING
                steps = len(settings.relearning_steps if relearns else settings.learning_steps)
                if step_among(steps, theirs.step) == ours.step:
                    replayed = (ours.phase, theirs.step, ours.due_day, ours.due_at)
            rows += _untold(theirs, ours, added.news.get(card_id, _NO_NEWS), replayed)
        if _was_switched(theirs, seen, has_scheduling):
            # It is dated as in the source, so a later switch here still has the last word.
            rows.append({"act": Act.SUSPEND if theirs.suspended else Act.UNSUSPEND})
            at = max(at, min(theirs.sent_suspended_at + 1, int(now * 1000)))
        for turn, fields in enumerate(rows, max(at, seen.imported_at + 1)):
            yield log.Row(origin, turn, key, turn, fields.pop("day", day), **fields)


def _untold(
    theirs: Schedule, ours: Progress, news: News, replayed: tuple[int, ...]
) -> Iterator[dict[str, int]]:
    """The fields of each entry that brings the card, after its new answers, to the source's."""
    kept = _NEW if news.resets else ours
    ease = theirs.ease if theirs.phase and theirs.ease > LAST_DIFFICULTY_EASE else 0
    outcome = (theirs.phase, theirs.step, theirs.due_day, theirs.due_at)
    lapses = 0 if news.resets else ours.lapses + news.lapses
    if outcome != replayed or ease not in (0, news.ease or kept.ease or USUAL_EASE):
        act, lapses = (Act.SCHEDULE, lapses) if theirs.phase else (Act.RESET, 0)
        fields = dict(zip(Outcome._fields, outcome, strict=True), act=act, ease=ease)
        yield fields | {"phase_before": replayed[0], "interval": theirs.interval}
    if theirs.phase and theirs.stability and (news.answers or not kept.stability):
        fields = {"act": Act.MEMORY, "amount": theirs.stability, "ease": theirs.difficulty or ease}
        if theirs.phase == Phase.REVIEW:
            fields["day"] = max(theirs.due_day - theirs.interval, _FIRST_DAY)
        yield fields
    if theirs.reviews > ours.reviews + news.answers:
        yield {"act": Act.REVIEWS, "amount": theirs.reviews}
    if theirs.lapses > lapses:
        yield {"act": Act.LAPSES, "amount": theirs.lapses}


def _was_switched(theirs: Schedule, seen: Known, has_scheduling: bool) -> bool:
    """Whether the source has suspended or unsuspended the card since the two last met."""
    last_at = max(seen.imported_suspend_at, seen.imported_unsuspend_at)
    was_suspended = seen.imported_suspend_at > seen.imported_unsuspend_at
    if seen.own_switch_at and theirs.sent_suspended_at > last_at:
        was_suspended, last_at = True, theirs.sent_suspended_at
    # Without scheduling no card is suspended, so only one that has changed since can be meant.
    return theirs.suspended != was_suspended and (has_scheduling or theirs.changed_at > last_at)


def _is_current(theirs: Schedule, ours: Progress, seen: Known, at: int) -> bool:
    """Neither an older file nor one without scheduling takes a card back."""
    if ours.phase and not (theirs.phase or theirs.logged_at or seen.own_at):
        return False  # a deck that was shared without its scheduling calls every card new
    return at + _CLOCK_SLACK >= seen.imported_at and theirs.logged_at >= seen.imported_answer_at
