"""What study and the browser both do with the card in view: edit it, or open its media."""

from typing import Any

from textual.app import App, SuspendNotSupported

from flashnn.authoring.outside_editor import edit_outside
from flashnn.render.media import media_in, open_media
from flashnn.store.cards import StoredCard
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.system.errors import FlashnnError, explain
from flashnn.system.text import inert
lazy from flashnn.ui.dialogs import Chooser


def edit_in_own_editor(app: App[Any], collection: Collection, stored: StoredCard) -> str:
    try:
        with app.suspend():
            # An error that left this block would leave the app suspended.
            try:
                return edit_outside(collection, stored)
            except Exception as error:
                failure = error
    except SuspendNotSupported:
        raise FlashnnError("This terminal cannot run an editor. Press e to edit here.") from None
    raise failure


def open_media_of(app: App[Any], collection: Collection, stored: StoredCard, *sides: str) -> None:
    """Asks which, if these sides name several files."""
    folder = path_of(stored.deck_key, collection.home).parent
    found = list({m.name: m for side in sides for m in media_in(side, folder)}.values())
    if not found:
        raise FlashnnError("No picture or sound is in view.")

    def open_chosen(number: str | None) -> None:
        try:
            if number:
                open_media(found[int(number) - 1])
        except FlashnnError as error:
            app.notify(inert(explain(error)), severity="error", markup=False)

    if len(found) == 1:
        open_chosen("1")
    else:
        labels = {str(number): media.label() for number, media in enumerate(found, 1)}
        app.push_screen(Chooser("Open which?", labels), open_chosen)
