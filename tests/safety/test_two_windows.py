from collections import Counter

import pytest

from tests.safety.homes import RATINGS, answering, answers, assert_whole, cards, query
from tests.safety.processes import Process, flashnn

PROMPT = "Enter shows the answer"


def given(ended, count):
    questions = [part.split("\n")[1] for part in ended.out.split(" left]")[1 : count + 1]]
    return list(zip(questions, map(int, RATINGS * count), strict=False))


def test_each_answer_of_each_window_is_stored_once(home):
    earlier = answers(home)
    windows = [Process(home, "study").wait_for(PROMPT) for _ in range(3)]
    for window in windows:
        window.type(answering(40))
    ends = [window.end() for window in windows]
    assert [(ended.status, ended.err) for ended in ends] == [(0, "")] * 3
    typed = [answer for ended in ends for answer in given(ended, 40)]
    assert len(typed) == 120 and Counter(answers(home)) == Counter(earlier + typed)
    assert_whole(home)


def test_undo_takes_back_the_answer_of_its_own_window(home):
    first = Process(home, "study").type("\n4\n").wait_for(PROMPT, 2)
    flashnn(home, "study", typed="\n3\n")
    assert first.type("u\n").end().status == 0
    assert answers(home)[5:] == [("Card 6?", 3)]


def test_an_import_during_study(home, tmp_path):
    (table := tmp_path / "a.csv").write_text("".join(f"word {n},Wort {n}\n" for n in range(3000)))
    earlier, count = answers(home), 0
    window = Process(home, "study").wait_for(PROMPT)
    importing = Process(home, "import", table, "--json")
    left = 2
    while left := left - (not importing.is_running):
        count += len(RATINGS)
        window.type(answering(len(RATINGS))).wait_for(PROMPT, count + 1)
        if count > 120:
            importing.wait_for("added")
    assert importing.end().json["added"] == 3000
    ended = window.end()
    assert (ended.status, ended.err) == (0, "")
    assert answers(home) == earlier + given(ended, count)
    assert "word 0" in ended.out
    assert_whole(home)


def test_first_launches_at_once(home_folder):
    launches = [Process(home_folder, "add", f"Question {n}?", "Yes") for n in range(4)]
    assert [(end.status, end.err) for end in map(Process.end, launches)] == [(0, "")] * 4
    assert (home_folder / "decks/inbox.md").read_text().count("## Question") == 4
    assert query(home_folder, "SELECT count(*) - count(DISTINCT source) FROM notes") == [(0,)]


@pytest.mark.parametrize("is_back_first", [False, True])
def test_a_new_card_whose_deck_goes_missing_keeps_its_answer(home, is_back_first):
    def index(text):
        (home / "decks/deck.md").write_text(text)
        flashnn(home, "topics")

    window = Process(home, "study").wait_for("Card 5?")
    index("")
    if is_back_first:
        index(cards(150))
    assert window.type("\n4\n").end().status == 0
    index(cards(150))
    assert [row["reviews"] for row in flashnn(home, "cards", "--json").json[:7]] == [1] * 6 + [0]
    assert_whole(home)
