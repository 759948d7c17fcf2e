"""The lines under a question: how to answer it, and then the verdict."""

from textual.content import Content
from textual.widget import Widget

from flashnn.practice.quiz.questions import Form, Question
from flashnn.practice.quiz.quiz import Result
from flashnn.practice.quiz.sheet import verdict_text
from flashnn.ui.themes import MUTED
from flashnn.ui.widgets.bars import centred
from flashnn.ui.widgets.card_view import MARGIN, WIDEST

HOW = {
    Form.SINGLE: "Choose one: press its number, or click it.",
    Form.TRUE_FALSE: "Press 1 or 2, or click one.",
    Form.MULTIPLE: "Tick all that apply, by number or click. Then Enter.",
    Form.ORDER: "Pick them from first to last, by number or click. Then Enter.",
    Form.MATCH: "Pick the partner of each line in turn, by number or click. Then Enter.",
    Form.TYPED: "Type the answer, then Enter.",
    Form.GAP: "Type what fills the gap, then Enter.",
    Form.NUMBER: "Type a number, such as 0.25 or 1/4, then Enter.",
    Form.SELF: "Think of the answer, or type it. Enter shows the card's.",
}


class Banner(Widget):
    DEFAULT_CSS = "Banner { height: 3; text-wrap: nowrap; }"
    ALLOW_SELECT = False

    def __init__(self) -> None:
        super().__init__()
        self._notice, self._line, self._ground = "", Content(), ""

    def ask(self, question: Question, notice: str) -> None:
        self._notice, self._line = notice, Content.styled(HOW[question.form], MUTED)
        self._ground = ""
        self.refresh()

    def tell(self, result: Result) -> None:
        question = result.question
        sign, colour = ("✓", "$success") if result.right else ("✗", "$error")
        hint = "d opens the demo." * bool(question.demo[0])
        if result.is_open:
            sign, colour, hint = "?", "$warning", "y yes, n no."
        elif question.exercise:
            hint = "d opens the demo on these numbers."
        verdict = f"{sign} {verdict_text(result)}"
        self._line = Content.assemble((verdict, f"bold {colour}"), (f"  {hint}".rstrip(), MUTED))
        self._notice, self._ground = "", f"on {colour} 14%"
        self.refresh()

    def render(self) -> Content:
        width = min(self.size.width - 2 * MARGIN, WIDEST)
        line = centred(self._line, width).stylize_before(self._ground)
        lines = (Content(), line, centred(Content.styled(self._notice, "$accent"), width))
        return Content("\n").join(line.pad_left((self.size.width - width) // 2) for line in lines)
