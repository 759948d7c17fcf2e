"""The screens that `app.open` leads to. Each is imported only when it is opened."""

import random
import time
from collections.abc import Sequence

from textual.screen import Screen

from flashnn.system.errors import FlashnnError
lazy from flashnn.practice.drill import drill_weak_cards
lazy from flashnn.practice.quiz.quiz import start_quiz
lazy from flashnn.practice.study import Study
lazy from flashnn.store.collection import Collection
lazy from flashnn.store.search.query import term_for
lazy from flashnn.store.topics import scope_of
lazy from flashnn.ui.browse import BrowseScreen
lazy from flashnn.ui.card_form import AddForm
lazy from flashnn.ui.exam import ExamScreen
lazy from flashnn.ui.gallery import GalleryScreen
lazy from flashnn.ui.import_screen import ImportScreen
lazy from flashnn.ui.quiz.screen import QuizScreen
lazy from flashnn.ui.statistics.screen import StatisticsScreen
lazy from flashnn.ui.study import StudyScreen


def screen_of(place: str, collection: Collection, topics: Sequence[str]) -> Screen[None]:
    scope, now = scope_of(collection.db, topics), time.time()
    match place:
        case "quiz":
            return QuizScreen(start_quiz(collection, scope, str(random.getrandbits(64)), now))
        case "browse":
            return BrowseScreen(collection, "".join(f"{term_for('topic', t)} " for t in topics))
        case "add":
            return AddForm(collection, topics[0] if topics else "")
        case "import":
            return ImportScreen(collection)
        case "demos":
            return GalleryScreen()
        case "stats":
            return StatisticsScreen(collection, topics)
        case "exam":
            return ExamScreen(collection, topics)
        case "drill":
            if not (drill := drill_weak_cards(collection, scope, now)).card_ids:
                raise FlashnnError("No card here has been studied yet, so none is weak.")
            return StudyScreen(drill)
    return StudyScreen(Study(collection, scope))
