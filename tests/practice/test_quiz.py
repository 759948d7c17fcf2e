"""The quiz object on a user's decks."""

from collections import Counter

import pytest

from flashnn.authoring.check import check_deck
from flashnn.memory import fsrs
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.memory.progress import Act, Entry, Rating
from flashnn.practice.quiz.choosing import weight
from flashnn.practice.quiz.questions import Form
from flashnn.practice.quiz.quiz import start_quiz
from flashnn.practice.quiz.score import summary_lines
from flashnn.practice.study import Study
from flashnn.store import log
from flashnn.store.cards import EVERYTHING, list_cards
from flashnn.store.collection import open_collection
from flashnn.store.quiz import quiz_scores
from flashnn.store.quiz_pool import Candidate
from flashnn.store.topics import scope_of
from flashnn.system.errors import FlashnnError

NOW = 1_800_000_000
SUMS = "".join(f"## What is {n} squared?\n{n * n}\n\n" for n in (11, 12, 13, 14))
WORDS = {
    **{"big": "grande", "large": "amplio", "dog": "perro", "cat": "gato", "house": "casa"},
    **{"big, huge": "enorme", "hound": "el perro", "tree": "árbol", "sun": "sol", "sea": "mar"},
}
EXERCISE = "## Output width\nThe rule.\n<!-- exercise: conv-size -->\n"


@pytest.fixture
def quiz_on(collection, write_deck):
    def start(deck=None, seed="1", now=NOW, **options):
        if deck:
            write_deck(deck)
            collection.refresh()
        return start_quiz(collection, EVERYTHING, seed, now, **options)

    return start


def questions(quiz):
    quiz.is_retry = True  # leaves the history alone
    while question := quiz.question(NOW):
        yield question
        quiz.answer("", NOW)


def test_the_draw_follows_the_fitted_forgetting_curve():
    card, usual = Candidate(1, 2.0, 5.0, 0, 0, 0, 0, 0), DEFAULT_PARAMETERS
    steep = (*usual[:20], 0.8)
    lost = fsrs.retrievability(usual, 100, 2) - fsrs.retrievability(steep, 100, 2)
    assert weight(steep, card, 99) - weight(usual, card, 99) == pytest.approx(8 * lost)
    assert lost > 0.2


def progress(collection):
    return {card.id: card.progress for card in list_cards(collection.db)}


def study_all(collection, rating=Rating.EASY):
    study = Study(collection, EVERYTHING)
    while study.advance(NOW - 86400):
        study.answer(rating, NOW - 86400)


def test_a_miss_is_studied_next_and_no_memory_changes(quiz_on, collection):
    quiz_on(SUMS)
    study_all(collection)
    before, quiz = progress(collection), quiz_on()
    quiz.answer(quiz.question(NOW).answer, NOW)
    missed = quiz.answer("0", NOW).question.stored.id
    assert progress(collection) == {
        **before,
        missed: before[missed]._replace(missed=1, last_at=NOW * 1000),
    }
    assert Study(collection, EVERYTHING).advance(NOW).stored.id == missed
    assert "1 missed card will come first" in summary_lines(quiz)[-1]


def test_an_override_takes_the_miss_back_and_can_be_overridden(quiz_on, collection):
    quiz = quiz_on(SUMS)
    before, result = progress(collection), quiz.answer("0", NOW)
    quiz.overrule(result, True, NOW)
    assert progress(collection) == before
    assert quiz_scores(collection.db)[0][2:] == (1, 1)
    quiz.overrule(result, False, NOW)
    assert progress(collection)[result.question.stored.id].missed
    assert quiz_scores(collection.db)[0][2:] == (0, 1)


def test_answers_are_stored_at_once_and_outlive_their_cards(quiz_on, collection, write_deck):
    write_deck("## Other?\n7", "other.md")
    quiz = quiz_on(SUMS)
    for _ in range(5):
        quiz.answer(quiz.question(NOW).answer, NOW)
    write_deck("## Something else?\nyes")
    other_window = open_collection().db
    assert [score[2:] for score in quiz_scores(other_window)] == [(5, 5)]
    assert [s[2:] for s in quiz_scores(other_window, scope_of(other_window, ["other"]))] == [(1, 1)]
    other_window.close()


def test_a_retry_asks_the_misses_and_stores_nothing(quiz_on, collection):
    quiz = quiz_on(SUMS)
    quiz.answer(quiz.question(NOW).answer, NOW)
    missed = quiz.answer(None, NOW).question
    retry = quiz.retry(NOW + 60)
    assert retry.answer(missed.answer, NOW + 60).right and retry.question(NOW + 60) is None
    assert len(quiz_scores(collection.db)) == 1
    assert progress(collection)[missed.stored.id].missed


def test_a_late_answer_does_not_count(quiz_on):
    quiz = quiz_on(SUMS, minutes=1)
    quiz.answer(quiz.question(NOW).answer, NOW + 59)
    assert quiz.answer(quiz.question(NOW + 59).answer, NOW + 61) is None
    assert summary_lines(quiz)[0] == "Score: 1/4"
    assert "Time ran out, with 3 questions unanswered." in summary_lines(quiz)


def test_a_short_quiz_says_so_and_suspended_cards_stay_out(quiz_on, collection):
    assert "only 4 questions, not 10" in quiz_on(SUMS).notice
    log.record(collection.db, [Entry(n, NOW * 1000, 1, Act.SUSPEND) for n in progress(collection)])
    with pytest.raises(FlashnnError, match="suspended"):
        quiz_on()


def test_weak_cards_are_asked_more(quiz_on, collection):
    quiz_on(SUMS)
    study = Study(collection, EVERYTHING)
    weak = study.advance(NOW - 86400).stored.id
    study.answer(Rating.AGAIN, NOW - 86400)
    while (shown := study.advance(NOW - 86400)) and shown.stored.id != weak:
        study.answer(Rating.EASY, NOW - 86400)
    asked = Counter(quiz_on(seed=str(seed), count=1).cards[0].id for seed in range(200))
    assert asked[weak] > 120 and len(asked) == 4


def test_a_large_deck_is_sampled_throughout(quiz_on):
    deck = "".join(f"## Entry {n}?\n{n + 5000}\n\n" for n in range(3000))
    quiz_on(deck)
    lines = [card.line for seed in "abcdefgh" for card in quiz_on(seed=seed).cards]
    assert len(set(lines)) > 70 and {line // 3000 for line in lines} == {0, 1, 2}


def test_an_answer_is_asked_before_the_card_that_shows_it(quiz_on):
    deck = (
        "## Which layer shrinks a map?\nPooling\n\n## How many weights has pooling?\n0\n\n"
        "## Two gaps\n{{Alpha}} and {{omega}}\n\n## dog\nperro\n\n## perro\ndog\n"
    )
    for seed in range(20):
        asked = [card.card.note.question for card in quiz_on(deck, seed=str(seed)).cards]
        assert asked.index("Which layer shrinks a map?") < asked.index(
            "How many weights has pooling?"
        )
        assert asked.count("Two gaps") == 1 == asked.count("dog") + asked.count("perro")


def test_a_formula_is_asked_before_the_card_that_uses_it(quiz_on):
    deck = "## The rule?\n$s(1 - s)$\n\n## Its peak?\n0.25\n\nThere $s(1-s)$ is level.\n"
    assert {quiz_on(deck, seed=seed).cards[0].line for seed in "abcdefgh"} == {1}


def test_cards_with_one_answer_can_share_a_quiz(quiz_on):
    deck = "".join(f"## The article of {w}?\nder\n\n" for w in ("Hund", "Tisch", "Baum", "Mond"))
    assert len(quiz_on(deck).cards) == 4


def test_borrowed_options_are_never_right_too(quiz_on):
    far = "".join(f"## Year of event {n}?\n{1000 + n}\n\n" for n in range(100))
    deck = "".join(f"## {a}\n{b}\n\n" for a, b in WORDS.items()) + far + "## big\namplio\n"
    also_right = {"big": {"amplio", "enorme", "grande"}, "dog": {"perro", "el perro"}}
    seen = Counter()
    for seed in range(6):
        for question in questions(quiz_on(deck, seed=str(seed), count=200)):
            if question.prompt in also_right and question.options:
                offered = [option.text for option in question.options]
                assert len(also_right[question.prompt].intersection(offered)) == 1
                assert len(set(offered)) >= 3
                seen[question.prompt] += 1
    assert seen.keys() == also_right.keys()


def test_a_word_is_chosen_while_new_and_typed_once_studied(quiz_on, collection):
    deck = "".join(f"## {a}\n{b}\n\n" for a, b in WORDS.items())
    assert {question.form for question in questions(quiz_on(deck, count=3))} == {Form.SINGLE}
    study_all(collection)
    assert {question.form for question in questions(quiz_on(count=3))} == {Form.TYPED}


@pytest.mark.parametrize(
    ("card", "form", "response"),
    [
        ("Is it?\ntrue.", Form.TRUE_FALSE, (0,)),
        ("Is it?\nNo\n\nA reason.", Form.TRUE_FALSE, (1,)),
        ("Slope\n$y = {{c1::\\frac{1}{x}}}$", Form.GAP, "x^-1"),
        ("Range\nFrom {{c1::−1}} to {{c1::1}}", Form.GAP, "-1 to 1"),
        ("The small grid of weights\nKernel", Form.TYPED, "the kernel"),
    ],
)
def test_a_card_with_no_options_written(quiz_on, card, form, response):
    result = quiz_on(f"## {card}").answer(response, NOW)
    assert (result.question.form, result.right) == (form, True)


def test_a_long_answer_waits_for_the_learners_verdict(quiz_on):
    quiz = quiz_on(f"## Why?\n{'Because of this and that. ' * 5}")
    assert quiz.question(NOW).form is Form.SELF
    result = quiz.answer("", NOW)
    assert result.is_open and not result.right
    quiz.overrule(result, True, NOW)
    assert summary_lines(quiz)[0] == "Score: 1/1"


def test_accept_is_not_for_another_gap_or_the_reverse(quiz_on):
    deck = "## G\n{{red}} or {{blue}}\n<!-- accept: crimson -->\n"
    assert not any(quiz_on(deck, seed=seed).answer("crimson", NOW).right for seed in "abc")
    assert quiz_on("## G\n{{red}}\n<!-- accept: crimson -->\n").answer("crimson", NOW).right


def test_options_that_refer_to_others_keep_their_order(quiz_on):
    deck = "## Q\n- [ ] x\n- [ ] y\n- [x] None of the above\n"
    assert {quiz_on(deck, seed=seed).question(NOW).key for seed in "abcdef"} == {(2,)}


def test_an_exercise_names_the_slip(quiz_on):
    quiz = quiz_on(EXERCISE)
    why, value = next(iter(quiz.question(NOW).exercise.slips.items()))
    result = quiz.answer(f"{value:g}", NOW)
    assert (result.right, result.judgement.remark) == (False, why)


def test_study_gives_an_exercise_new_numbers_at_each_review(quiz_on, collection):
    quiz_on(EXERCISE)
    study = Study(collection, EVERYTHING)
    first = study.advance(NOW)
    assert study.advance(NOW + 5) == first and "The rule." in first.faces.back
    study.answer(Rating.AGAIN, NOW)
    second = study.advance(NOW + 600)
    assert second.faces.front != first.faces.front and second.demo != first.demo


def test_study_opens_with_an_exercise_if_that_comes_first(quiz_on, collection):
    quiz_on(EXERCISE + SUMS)
    assert Study(collection, EVERYTHING).advance(NOW).demo.startswith("stride-padding")


def test_an_unknown_exercise_fails_the_check_but_can_be_asked(quiz_on, write_deck):
    deck = EXERCISE.replace("conv-size", "conv-sise")
    (problem,) = check_deck(write_deck(deck))[1]
    assert problem.is_error and "Did you mean 'conv-size'" in problem.message
    assert quiz_on(deck).question(NOW).prompt == "Output width"
