"""A quiz from its first question to its score. The screen and `--plain` both drive it."""

from dataclasses import dataclass, field
from random import Random

from flashnn.memory.progress import Act, Entry
from flashnn.practice.grading.verdict import Judgement, Verdict
from flashnn.practice.quiz.choosing import choose
from flashnn.practice.quiz.marking import Response, mark
from flashnn.practice.quiz.questions import Question, make_question
from flashnn.store import log
from flashnn.store.cards import Scope, StoredCard
from flashnn.store.collection import Collection
from flashnn.store.database import transaction
from flashnn.store.quiz import add_answer, correct_answer
from flashnn.system.errors import FlashnnError
from flashnn.system.text import plural

QUESTIONS = 10
MOST_QUESTIONS = 500


@dataclass(eq=False)
class Result:
    question: Question
    response: Response
    judgement: Judgement
    own_verdict: bool | None = None  # the learner's, which stands above the judgement
    row: int = 0
    miss: int | None = None  # the log's operation

    @property
    def right(self) -> bool:
        judged = self.judgement.verdict is Verdict.RIGHT
        return judged if self.own_verdict is None else self.own_verdict

    @property
    def is_open(self) -> bool:
        """It waits for the learner's verdict, and is a miss until then."""
        return self.judgement.verdict is Verdict.UNSURE and self.own_verdict is None


@dataclass
class Quiz:
    collection: Collection
    cards: list[StoredCard]
    seed: str
    began: float
    exam: bool = False  # feedback waits for the end
    minutes: float | None = None
    notice: str = ""
    is_retry: bool = False  # its answers were just shown, so nothing is stored
    results: list[Result] = field(default_factory=list, init=False)
    timed_out: bool = field(default=False, init=False)
    _question: Question | None = field(default=None, init=False)

    def seconds_left(self, now: float) -> float | None:
        return None if self.minutes is None else max(self.began + 60 * self.minutes - now, 0)

    def question(self, now: float) -> Question | None:
        """The one to answer now, made when it is first wanted. None at the end."""
        number = len(self.results)
        self.timed_out |= number < len(self.cards) and self.seconds_left(now) == 0
        if self.timed_out or number == len(self.cards):
            return None
        if self._question is None:
            notes, random = {card.note_id for card in self.cards}, Random(f"{self.seed} {number}")
            self._question = make_question(self.collection.db, self.cards[number], notes, random)
        return self._question

    def answer(self, response: Response, now: float) -> Result | None:
        """Marks it and stores it. None if it came too late."""
        if (question := self.question(now)) is None:
            return None
        result = Result(question, response, mark(question, response))
        self._store(result, result.right, now)
        self.results.append(result)
        self._question = None
        return result

    def overrule(self, result: Result, right: bool, now: float) -> None:
        if right != result.right:
            self._store(result, right, now)
        result.own_verdict = right

    @property
    def misses(self) -> list[Result]:
        return [result for result in self.results if not result.right]

    def retry(self, now: float) -> Quiz:
        """The misses again, with other numbers and the options in another order."""
        cards = [result.question.stored for result in self.misses]
        return Quiz(self.collection, cards, f"{self.seed} again", now, is_retry=True)

    def _store(self, result: Result, right: bool, now: float) -> None:
        if self.is_retry:
            return
        db, day, card_id = self.collection.db, self.collection.day(now), result.question.stored.id
        row, miss = result.row, None
        with transaction(db):
            if row:
                correct_answer(db, row, right)
            else:
                row = add_answer(db, int(self.began * 1000), card_id, day, right)
            if not right:
                miss = log.record(db, [Entry(card_id, int(now * 1000), day, Act.MISS)])
            elif result.miss:
                log.undo(db, log.rows_of(db, result.miss), int(now * 1000), day)
        result.row, result.miss = row, miss


def start_quiz(
    collection: Collection,
    scope: Scope,
    seed: str,
    now: float,
    *,
    count: int = QUESTIONS,
    exam: bool = False,
    minutes: float | None = None,
) -> Quiz:
    cards = choose(collection, scope, min(count, MOST_QUESTIONS), collection.day(now), Random(seed))
    if not cards:
        raise FlashnnError(
            "There is no card to ask here: none is written, or all are suspended. "
            "`flashnn topics` lists the topics."
        )
    notice = ""
    if len(cards) < count:
        why = "the most in one quiz" if len(cards) == MOST_QUESTIONS else "the cards give no more"
        notice = f"A shorter quiz: only {plural(len(cards), 'question')}, not {count:,} ({why})."
    return Quiz(collection, cards, seed, now, exam, minutes, notice)
