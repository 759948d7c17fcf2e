"""What the home screen, study and the browser have in common."""

from collections.abc import Sequence

from textual.app import SuspendNotSupported
from textual.screen import Screen

from flashnn.system.errors import FlashnnError
from flashnn.ui.chores import failures_notified
lazy from flashnn.authoring.outside_editor import edit_outside
lazy from flashnn.render.media import media_in, open_media
lazy from flashnn.store.cards import StoredCard
lazy from flashnn.store.collection import Collection
lazy from flashnn.store.deck_files import path_of
lazy from flashnn.ui.card_form import AddForm, EditForm
lazy from flashnn.ui.dialogs import Chooser

WATCH_SECONDS = 2


class TopicScreen(Screen[None]):
    """Runs its `reload` action now and then while in front. `app.open` leads on from it."""

    def __init__(self, collection: Collection) -> None:
        super().__init__()
        self.collection = collection

    @property
    def topics(self) -> Sequence[str]:
        """What a screen that is opened from here is about; none for all."""
        return ()

    def cards_changed(self, notice: str = "") -> None:
        """Called on coming back from anything that may have changed the cards."""

    def on_mount(self) -> None:
        async def reload() -> None:
            if self.is_active:
                await self.run_action("reload")

        self.set_interval(WATCH_SECONDS, reload)


class CardScreen(TopicScreen):
    """The keys that act on the card in view."""

    def current(self) -> StoredCard:
        raise NotImplementedError

    def sides(self) -> Sequence[str]:
        """Those that the learner can see."""
        return self.current().card.faces()[:2]

    def add_card(self, topic: str) -> None:
        form = AddForm(self.collection, topic)
        self.app.push_screen(form, lambda _: self.cards_changed(form.notice))

    def action_edit(self) -> None:
        form = EditForm(self.collection, self.current())
        self.app.push_screen(form, lambda _: self.cards_changed(form.notice))

    def action_edit_outside(self) -> None:
        stored, failure = self.current(), None
        try:
            with self.app.suspend():
                # An error that left this block would leave the app suspended.
                try:
                    notice = edit_outside(self.collection, stored)
                except Exception as error:
                    failure = error
        except SuspendNotSupported:
            failure = FlashnnError("This terminal cannot run an editor. Press e to edit here.")
        if failure:
            raise failure
        self.cards_changed(notice)

    def action_open_media(self) -> None:
        """Asks which, if the sides name several files."""
        folder = path_of(self.current().deck_key, self.collection.home).parent
        found = list({m.name: m for side in self.sides() for m in media_in(side, folder)}.values())
        if not found:
            raise FlashnnError("No picture or sound is in view.")

        def open_chosen(number: str | None) -> None:
            if number:
                with failures_notified(self.app):
                    open_media(found[int(number) - 1])

        if len(found) == 1:
            open_media(found[0])
        else:
            labels = {str(number): media.label() for number, media in enumerate(found, 1)}
            self.app.push_screen(Chooser("Open which?", labels), open_chosen)
