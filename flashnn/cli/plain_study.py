"""`flashnn study --plain`: the same session, line by line."""

import time

from flashnn.cli.output import ask, has_terminal, say
from flashnn.memory.progress import Rating
from flashnn.practice.autofit import fit_notice, start_if_due
from flashnn.practice.drill import drill_weak_cards
from flashnn.practice.session import Session, Shown
from flashnn.practice.study import Study
from flashnn.practice.summary import outlook, session_text
from flashnn.render.markdown import plain
from flashnn.store.deck_files import path_of
from flashnn.system.errors import FlashnnError, explain
lazy from flashnn.authoring.outside_editor import chosen_editor, edit_outside
lazy from flashnn.demos.presets import describe, suggest
lazy from flashnn.render.media import media_in, open_media

KEYS = (
    "Enter shows the answer, and then means Good. 1 Again, 2 Hard, 3 Good, 4 Easy. "
    "d demo, u undo, e edit, o open a picture or sound, b bury, s suspend, ? help, q quit."
)
RATINGS = {"": Rating.GOOD} | {k: r for r in Rating for k in (f"{r:d}", r.name.lower())}


def study_plainly(study: Session) -> None:
    if not isinstance(study, Study):
        _go_through(study)
        return
    if notice := fit_notice(study.collection.db):
        say(notice)
    session: Session | None = study
    while session:
        session = _go_through(session) and _what_next(session, study)
    if study.answers:
        start_if_due(study.collection)


def _go_through(session: Session) -> Session | None:
    """Shows cards until none is left, or until the learner quits, which gives None."""
    going_on = True
    while going_on and (shown := session.advance(time.time())):
        going_on = _ask_card(session, shown)
        if session.collection.refresh():
            session.decks_changed()
    if session.answers:
        say(f"\n{session_text(session.answers)}")
    return session if going_on else None


def _ask_card(session: Session, shown: Shown) -> bool:
    acts = {"u": session.undo, "b": session.bury, "s": session.suspend}
    front = plain(shown.faces.front, path_of(shown.stored.deck_key, session.collection.home).parent)
    say(f"\n[{shown.stored.topic}, {sum(session.left()):,} left]\n{front}")
    prompt, revealed = "Enter shows the answer; ? help", False
    while (key := ask(prompt)) not in (None, "q"):
        if key in acts:
            say(acts[key](time.time()))
            return True
        if key == "e":
            _edit(session, shown)
            return True
        if key == "o":
            _open_media(session, shown, revealed)
            continue
        if revealed and key in RATINGS:
            if notice := session.answer(RATINGS[key], time.time()):
                say(notice)
            return True
        if key == "?" or (revealed and key != "d"):
            say(KEYS)
            continue
        if not revealed:
            say(f"Answer: {plain(shown.faces.back)}")
            waits = zip(Rating, session.waits(time.time()), strict=True)
            prompt = ", ".join(f"{r:d} {r.name.title()} ({wait})" for r, wait in waits)
            revealed = True
        if key == "d":
            say_demo(shown.demo, shown.look, f"{shown.faces.front} {shown.faces.back}")
    return False


def _edit(session: Session, shown: Shown) -> None:
    if not chosen_editor() and not has_terminal():
        say("Without a terminal, set VISUAL or EDITOR to edit a card.")
        return
    try:
        say(edit_outside(session.collection, shown.stored))
    except (FlashnnError, OSError) as error:
        say(explain(error))
    session.decks_changed()


def _open_media(session: Session, shown: Shown, revealed: bool) -> None:
    folder = path_of(shown.stored.deck_key, session.collection.home).parent
    found = media_in("\n\n".join(shown.faces[:2][: 1 + revealed]), folder)
    if len(found) > 1:
        labels = {str(number): media for number, media in enumerate(found, 1)}
        number = ask("; ".join(f"{number}: {media.label()}" for number, media in labels.items()))
        found = [labels[number]] if number in labels else []
    try:
        if found:
            open_media(found[0])
        say("Opened." if found else "No picture or sound to open.")
    except FlashnnError as error:
        say(str(error))


def say_demo(spec: str, look: str, card_text: str) -> None:
    try:
        if spec:
            say(f"{describe(spec)}\n{look}".rstrip())
        else:
            names = ", ".join(suggest(card_text)) or "see `flashnn demo --list`"
            say(f"This card names no demo. Try `flashnn demo NAME` with: {names}.")
    except FlashnnError as error:
        say(str(error))


def _what_next(session: Session, study: Study) -> Session | None:
    if session is not study and study.advance(time.time()):
        return study
    ahead = outlook(study.collection, study.scope, time.time())
    say(f"Nothing {'more ' if study.answers else ''}is due. {ahead.next_up}")
    offers = [
        ahead.more and f"m: {ahead.more}",
        ahead.can_drill and "w: Drill weak cards",
        "u: Undo",
        "Enter: Finish",
    ]
    match ask("; ".join(offer for offer in offers if offer)):
        case "m":
            study.learn_more(time.time())
            return study
        case "w":
            return drill_weak_cards(study.collection, study.scope, time.time())
        case "u":
            say(session.undo(time.time()))
            return session
    return None
