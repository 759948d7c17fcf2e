"""The screen after a quiz: the score, by topic, and each question to look at again."""

import time
from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.containers import Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widgets import OptionList, Static

from flashnn.practice.quiz.quiz import Quiz, Result
from flashnn.practice.quiz.score import remarks, score_text, topic_scores
from flashnn.render.markdown import one_line
from flashnn.system.text import inert
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import KeyBar, meter

MOST_TOPICS = 11


class ResultsScreen(Screen[Quiz | Result | None]):
    """Is dismissed with a quiz to take, a result to look at, or None to stop."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "review", "Look at the question", key_display="⏎", priority=True),
        Binding("r", "retry", "Retry the misses"),
        Binding("q,escape", "dismiss", "Finish"),
    ]
    DEFAULT_CSS = """
    ResultsScreen { align-horizontal: center; }
    ResultsScreen > Vertical { max-width: 94; padding: 1 3; }
    ResultsScreen OptionList, ResultsScreen OptionList:focus {
        height: 1fr; max-height: 100%; margin-top: 1; padding: 0; border: none;
        background: $background; background-tint: 0%; scrollbar-size-vertical: 1;
        text-wrap: nowrap; text-overflow: ellipsis;
        & > .option-list--option-highlighted {
            background: $panel; color: $foreground; text-style: none;
        }
    }
    """

    def __init__(self, quiz: Quiz, last_seen: Result | None = None) -> None:
        """The cursor starts on the first miss, or where the learner left it."""
        super().__init__()
        self.quiz = quiz
        self._first = last_seen or next(iter(quiz.misses or quiz.results), None)

    def compose(self) -> ComposeResult:
        questions = OptionList(*(_line(n, result) for n, result in enumerate(self.quiz.results, 1)))
        questions.highlighted = self.quiz.results.index(self._first) if self._first else None
        yield Vertical(Static(self._report()), questions)
        yield KeyBar()

    def _report(self) -> Content:
        every = topic_scores(self.quiz)
        scores = every[:MOST_TOPICS]
        width = min(max((len(score.topic) for score in scores), default=0), 30)
        lines = [Content.styled(score_text(self.quiz), "bold $primary"), Content()]
        for topic, right, asked in scores:
            name = Content(inert(topic)).truncate(width, ellipsis=True, pad=True)
            bar = meter(right / asked, 30, "$success" if 2 * right > asked else "$warning")
            lines.append(Content.assemble(name, "  ", bar, f"  {right} of {asked}"))
        if more := len(every) - len(scores):
            lines.append(Content.styled(f"and {more} more, none of them weaker", MUTED))
        if said := remarks(self.quiz):
            lines += [Content(), *(Content.styled(remark, MUTED) for remark in said)]
        return Content("\n").join(lines)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        allowed = {"retry": bool(self.quiz.misses), "review": bool(self.quiz.results)}
        return allowed.get(action, True)

    def on_option_list_option_selected(self) -> None:
        self.action_review()

    def action_review(self) -> None:
        self.dismiss(self.quiz.results[self.query_one(OptionList).highlighted or 0])

    def action_retry(self) -> None:
        self.dismiss(self.quiz.retry(time.time()))


def _line(number: int, result: Result) -> Content:
    sign = ("✓", "bold $success") if result.right else ("✗", "bold $error")
    return Content.assemble(sign, (f" {number:2}  ", MUTED), one_line(result.question.prompt)[:200])
