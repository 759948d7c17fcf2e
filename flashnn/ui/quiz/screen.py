"""The quiz screen: a question, then its feedback."""

import time
from collections.abc import Sequence
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Center, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import Input

from flashnn.practice.quiz.marking import Response
from flashnn.practice.quiz.questions import Form, Question
from flashnn.practice.quiz.quiz import Quiz, Result
from flashnn.practice.quiz.sheet import Row, feedback_rows, question_rows
from flashnn.practice.wording import clock_text
from flashnn.store.deck_files import path_of
from flashnn.ui.chores import preload
from flashnn.ui.quiz.banner import Banner
from flashnn.ui.quiz.sheet import QuizSheet
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import KeyBar, TitleBar
lazy from flashnn.ui.demo import open_demo_of
lazy from flashnn.ui.quiz.results import ResultsScreen

_LOADED_LATER = ("memory.replay", "practice.grading.grade", "demos.exercises.catalog")


class AnswerField(Input):
    # A priority binding on the screen would overtake the letters that were typed just before it.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.submit", "Answer", key_display="⏎")
    ]


class QuizScreen(Screen[None]):
    HELP = (
        "Pick an option by its number, by the arrows and Enter, or by a click. Each answer is "
        "saved at once. A miss comes first in your next study session; nothing is rescheduled."
    )
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "submit", "Answer", key_display="⏎"),
        Binding("enter", "next", "Next", key_display="⏎", tooltip="Next question"),
        Binding("space", "next", show=False),
        *(Binding(str(n + 1), f"pick({n})", show=False) for n in range(9)),
        Binding("down", "move(1)", show=False, priority=True),
        Binding("up", "move(-1)", show=False, priority=True),
        Binding("space", "pick_cursor", "Pick the option under the cursor", show=False),
        Binding("backspace", "unpick", "Take back the last pick", show=False),
        Binding("tab", "skip", "Don't know"),
        Binding("y", "judge(True)", "Yes", tooltip="When asked: I was right"),
        Binding("n", "judge(False)", "No", tooltip="When asked: I was wrong"),
        Binding("d", "demo", "Demo", tooltip="After answering, open the demo"),
        Binding("o", "override", "Override", tooltip="Turn the verdict around"),
        Binding("escape,q", "finish", "End", tooltip="End, and see the score"),
    ]
    DEFAULT_CSS = """
    QuizScreen Center { padding: 0 3; }
    QuizScreen Input, QuizScreen Input:focus {
        max-width: 88; padding: 0 1; border: round $primary;
        background: $background; background-tint: 0%;
    }
    """

    def __init__(self, quiz: Quiz) -> None:
        super().__init__()
        self.quiz = quiz
        self.question: Question | None = None  # the one being asked
        self.result: Result | None = None  # the one whose feedback is shown
        self.picks: list[int] = []
        self.cursor: int | None = None
        self._ended = False
        self._reviewed: Result | None = None  # opened from the results
        self._title, self._sheet, self._banner = TitleBar(), QuizSheet(), Banner()
        self._field = AnswerField(max_length=1000)

    def compose(self) -> ComposeResult:
        yield self._title
        yield Vertical(self._sheet, Center(self._field), self._banner)
        yield KeyBar()

    def on_mount(self) -> None:
        self._go_on(self.quiz.notice)
        preload(self, *_LOADED_LATER)
        if self.quiz.minutes:
            self.set_interval(0.25, self._tick)

    def _tick(self) -> None:
        if self.is_active and self.question and not self.quiz.question(time.time()):
            self._go_on()
        self._show_title()

    def _go_on(self, notice: str = "") -> None:
        """To the next question; after the last, to what is still open, and then to the score."""
        self.question = None if self._ended else self.quiz.question(time.time())
        self.result, self.picks, self.cursor = None, [], None
        if self.question:
            self._field.value = ""
            self._show(self.question, question_rows(self.question))
            self._banner.ask(self.question, notice)
            return
        self._ended = True
        if unsettled := next((r for r in self.quiz.results if r.is_open), None):
            self._show_feedback(unsettled)
        elif self.quiz.results or self.quiz.timed_out:
            self.app.push_screen(ResultsScreen(self.quiz, self._reviewed), self._after_results)
        else:
            self.dismiss()

    def _after_results(self, wanted: Quiz | Result | None) -> None:
        self._reviewed = wanted if isinstance(wanted, Result) else None
        if isinstance(wanted, Quiz):
            self.quiz, self._ended = wanted, False
            self._go_on()
        elif wanted:
            self._show_feedback(wanted)
        else:
            self.dismiss()

    def _show_feedback(self, result: Result) -> None:
        self.question, self.result = None, result
        self._show(result.question, [Row(result.question.prompt), Row(), *feedback_rows(result)])
        self._banner.tell(result)

    def _show(self, question: Question, rows: Sequence[Row]) -> None:
        typing = self._field.display = bool(self.question and not question.options)
        folder = path_of(question.stored.deck_key, self.quiz.collection.home).parent
        self._sheet.show_rows(rows, folder)
        self.set_focus(self._field if typing else self._sheet)
        self._show_title()
        self.refresh_bindings()

    def _show_picks(self, question: Question) -> None:
        self._sheet.update_rows(question_rows(question, self.picks), self.cursor)

    def _show_title(self) -> None:
        if not (question := self.result.question if self.result else self.question):
            return
        quiz, done, total = self.quiz, len(self.quiz.results), len(self.quiz.cards)
        number = quiz.results.index(self.result) + 1 if self.result else done + 1
        status = [Content.assemble((str(number), "bold"), (f" of {total}", MUTED))]
        if done and not quiz.exam:
            right = str(done - len(quiz.misses))
            status.insert(0, Content.assemble((right, "bold $success"), (" right", MUTED)))
        if not self._ended and (left := quiz.seconds_left(time.time())) is not None:
            clock = clock_text(left)
            status.append(Content.styled(clock, f"bold {'$warning' if left < 60 else '$primary'}"))
        detail = "exercise" if question.exercise else str(question.form)
        detail += " · retry" * quiz.is_retry + " · exam" * quiz.exam
        self._title.show(question.stored.topic, detail, Content("   ").join(status), done / total)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        asking, is_open = self.question is not None, bool(self.result and self.result.is_open)
        choosing = bool(self.question and self.question.options)
        allowed = {
            **dict.fromkeys(("submit", "skip"), asking),
            **dict.fromkeys(("pick", "pick_cursor", "unpick"), choosing),
            **dict.fromkeys(("next", "override"), self.result is not None and not is_open),
            "judge": is_open,
            "demo": self.result is not None,
            "finish": asking or self.result is not None,
        }
        return allowed.get(action, True)

    def _answer(self, response: Response) -> None:
        result = self.quiz.answer(response, time.time())
        if result and not self.quiz.exam:
            self._show_feedback(result)
        else:
            self._go_on()

    def action_submit(self) -> None:
        if not (question := self.question):
            return
        enough = len(question.key) if question.is_sequence else 1
        if not question.options:
            if self._field.value.strip() or question.form is Form.SELF:
                self._answer(self._field.value.strip())
        elif len(self.picks) >= enough:
            self._answer(tuple(self.picks))
        else:
            self.action_pick_cursor()

    def action_pick(self, option: int) -> None:
        if not (question := self.question) or option >= len(question.options):
            return
        if question.takes_one:
            self._answer((option,))
            return
        if option not in self.picks:
            self.picks.append(option)
        elif question.form is Form.MATCH:  # later picks would slide to other lines
            del self.picks[self.picks.index(option) :]
        else:
            self.picks.remove(option)
        self.cursor = None if self.cursor is None else option
        self._show_picks(question)

    def action_pick_cursor(self) -> None:
        if self.cursor is not None:
            self.action_pick(self.cursor)

    def action_unpick(self) -> None:
        if self.picks:
            self.action_pick(self.picks[-1])

    def action_move(self, by: int) -> None:
        if not (self.question and self.question.options):
            self._sheet.scroll_relative(y=by, animate=False)
        else:
            start = self.cursor if self.cursor is not None else -1 if by > 0 else 0
            self.cursor = (start + by) % len(self.question.options)
            self._show_picks(self.question)

    def action_skip(self) -> None:
        self._answer(None)

    def action_next(self) -> None:
        self._go_on()

    def action_judge(self, right: bool) -> None:
        if self.result:
            self.quiz.overrule(self.result, right, time.time())
            self._go_on()

    def action_override(self) -> None:
        if self.result:
            self.quiz.overrule(self.result, not self.result.right, time.time())
            self._show_feedback(self.result)

    def action_demo(self) -> None:
        if self.result:
            question = self.result.question
            open_demo_of(self.app, question.stored.card.note, *question.demo)

    def action_finish(self) -> None:
        if self.result and self.result.is_open:
            self.quiz.overrule(self.result, False, time.time())
        self._ended = True
        self._go_on()
