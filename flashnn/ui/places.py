"""Where the home screen leads. A screen's module is imported only when it is opened."""

from typing import NamedTuple


class Place(NamedTuple):
    key: str
    label: str
    help: str
    # "module:function" in this package; the function takes the collection and the names of the
    # chosen topics, and returns a screen.
    opener: str


PLACES = (
    Place("z", "Quiz", "Take a quiz on the topic", "quiz.screen:open_quiz"),
    Place("b", "Browse", "Browse and search the cards", "browse:open_browser"),
    Place("a", "Add", "Add a card", "card_form:open_add"),
    Place("i", "Import", "Import a deck from a file or a folder", "import_screen:ImportScreen"),
    Place("d", "Demos", "Browse the live demos", "home:gallery"),
    Place("s", "Stats", "See the topic's statistics", "statistics.screen:StatisticsScreen"),
    Place("x", "Exam", "Plan toward the date of an exam", "exam:ExamScreen"),
    Place("w", "Weak cards", "Drill the topic's weakest cards", "home:drill"),
)
