"""The screen after the last card: how it went, when more is due, and what can be done now."""

import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Container, VerticalGroup
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static
from textual.widgets.option_list import Option

from flashnn.practice.drill import drill_weak_cards
from flashnn.practice.session import Session
from flashnn.practice.study import Study
from flashnn.practice.summary import outlook, rating_counts, session_text
from flashnn.ui.widgets.answer_buttons import COLOURS
from flashnn.ui.widgets.bars import KeyBar, meter


class SummaryScreen(Screen[Session | None]):
    """Is dismissed with the session to go on with, or with None to stop."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("m", "more", "More", tooltip="Go past today's limit"),
        Binding("w", "drill", "Weak cards", tooltip="Drill the weakest cards"),
        Binding("u", "undo", "Undo"),
        Binding("q,escape", "dismiss", "Quit"),
    ]
    DEFAULT_CSS = """
    SummaryScreen > Container { align: center middle; }
    SummaryScreen VerticalGroup { width: 62; max-width: 100%; }
    SummaryScreen OptionList, SummaryScreen OptionList:focus {
        margin-top: 1; padding: 0; border: none; background: $background; background-tint: 0%;
    }
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.study = (
            session if isinstance(session, Study) else Study(session.collection, session.scope)
        )
        self.has_cards = self.study.advance(time.time()) is not None
        self.outlook = outlook(session.collection, session.scope, time.time())

    def compose(self) -> ComposeResult:
        choices = {
            "dismiss": "q  Finish",
            "more": self._more() and f"m  {self._more()}",
            "drill": self.outlook.can_drill and "w  Drill weak cards (the schedule is not changed)",
        }
        with Container(), VerticalGroup():
            yield Static(self._report())
            yield OptionList(*(Option(text, id=name) for name, text in choices.items() if text))
        yield KeyBar()

    def on_mount(self) -> None:
        if self.session is self.study:
            self.set_interval(10, self._go_on_if_due)

    def _more(self) -> str:
        return "Study what is due" if self.has_cards else self.outlook.more

    def _report(self) -> Content:
        answers = self.session.answers
        lines = [Content.styled("Done for now" if answers else "Nothing is due", "bold $primary")]
        if answers:
            lines += [Content(), Content(session_text(answers)), Content()]
            lines += [
                Content.assemble(
                    f"{rating.name.title():6}",
                    meter(count / len(answers), 44, COLOURS[rating]),
                    f" {count:,}",
                )
                for rating, count in rating_counts(answers).items()
            ]
        if not self.has_cards:
            lines += [Content(), Content(self.outlook.next_up)]
        return Content("\n").join(lines)

    def _go_on_if_due(self) -> None:
        if self.is_active and self.study.advance(time.time()):
            self.dismiss(self.study)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return {"more": bool(self._more()), "drill": self.outlook.can_drill}.get(action, True)

    async def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        await self.run_action(str(event.option_id))

    def action_more(self) -> None:
        if not self.has_cards:
            self.study.learn_more(time.time())
        self.dismiss(self.study)

    def action_drill(self) -> None:
        self.dismiss(drill_weak_cards(self.session.collection, self.session.scope, time.time()))

    def action_undo(self) -> None:
        self.notify(self.session.undo(time.time()))
        self.dismiss(self.session)
