"""Every figure of `flashnn stats --json` against a count in plain Python."""

import sqlite3
import time
from collections import Counter, defaultdict
from datetime import date, datetime
from statistics import mean

import pytest
from pytest import approx

from flashnn.memory import fsrs
from flashnn.memory.parameters import DEFAULT_PARAMETERS as W
from flashnn.memory.progress import Act, Entry, Phase
from flashnn.practice.listing import short_topic
from flashnn.practice.statistics.costs import habits_of
from flashnn.practice.statistics.lifetime import lifetime_of
from flashnn.practice.statistics.period import TopicRecall, period_of
from flashnn.practice.statistics.wording import rolled_up
from flashnn.store import log
from flashnn.store.cards import EVERYTHING
from tests.histories import ENTRIES, add_answers, untidy_history, whole_histories


def iso(day):
    return date.fromordinal(day).isoformat()


def recall_after(days, stability):
    return (1 + (0.9 ** (-1 / W[20]) - 1) * days / stability) ** -W[20]


def table(db, query):
    cursor = db.cursor()
    cursor.row_factory = sqlite3.Row
    return cursor.execute(query).fetchall()


def check_activity(found, answers, first):
    days, seen = defaultdict(Counter), set()
    for answer in (a for a in answers if a["day"] >= first):
        day, is_first = days[answer["day"]], (answer["day"], answer["card_id"]) not in seen
        seen.add((answer["day"], answer["card_id"]))
        tested = is_first and answer["phase_before"] == Phase.REVIEW
        day.update(answers=1, minutes=answer["duration"] / 60_000, tested=int(tested))
        day.update(recalled=int(tested and answer["rating"] > 1))
        day.update(new_cards=int(answer["phase_before"] == Phase.NEW))
    assert found["days"] == [approx({"date": iso(day), **days[day]}) for day in sorted(days)]
    total = sum(days.values(), Counter())
    assert (found["answers"], found["minutes"]) == approx((total["answers"], total["minutes"]))
    assert found["retention"]["true"] == approx(total["recalled"] / total["tested"])
    ratings = Counter(a["rating"] for a in answers if a["day"] >= first)
    assert list(found["ratings"].values()) == [ratings[rating] for rating in (1, 2, 3, 4)]
    studied = {answer["day"] for answer in answers}
    assert list(found["lifetime"].values()) == [len(answers), len(studied), iso(min(studied))]


def check_cards(found, cards, today):
    due, kinds, recalls = Counter(), Counter(), defaultdict(list)
    for card in cards:
        if card["suspended"]:
            kinds["suspended"] += 1
            continue
        long = card["due_day"] - card["last_day"] >= 21
        kinds[["new", "learning", "mature" if long else "young", "learning"][card["phase"]]] += 1
        if card["phase"] or card["missed"]:
            day = today if card["missed"] else max(card["due_day"], today)
            due[day + (day == card["buried_on"])] += 1
        if card["stability"]:
            recalls[card["topic"]].append(recall_after(today - card["last_day"], card["stability"]))
    assert Counter(found["maturity"]) == kinds
    assert found["forecast"] == [{"date": iso(day), "due": due[day]} for day in sorted(due)]
    assert found["topics"] == [
        approx({"topic": topic, "cards": len(each), "recall": mean(each)})
        for topic, each in sorted(recalls.items(), key=lambda pair: mean(pair[1]))
    ]
    assert found["recall_now"] == approx(mean(r for rs in recalls.values() for r in rs), rel=1e-5)
    hard = [(c["lapses"], c["difficulty"]) for c in cards if c["lapses"] or c["difficulty"] > 6]
    assert [(c["lapses"], c["difficulty"]) for c in found["hardest"]] == sorted(hard)[::-1][:20]


def check_calibration(bands, histories, first):
    judged = []
    for history in histories:
        stability = difficulty = last = 0
        for day, rating in history:
            if stability and day > last and day >= first:
                judged.append((recall_after(day - last, stability), rating > 1))
            stability, difficulty = fsrs.next_memory(W, stability, difficulty, day - last, rating)
            last = day
    assert sum(band["reviews"] for band in bands) == len(judged) > 0
    for band in bands:
        inside = [pair for pair in judged if band["low"] <= pair[0] < band["high"]]
        assert [band["predicted"], band["actual"]] == approx(
            [mean(map(float, column)) for column in zip(*inside, strict=True)]
        )


@pytest.mark.parametrize(("topic", "days"), [("", 365), ("maths", 60), ("french", 36500)])
def test_every_figure(collection, write_deck, run, topic, days):
    db, today = collection.db, collection.day(time.time())
    untidy_history(collection, write_deck, today)
    write_deck("", "maths/algebra.md")  # its cards are gone, and their answers still count
    found = run("stats", "--json", "--days", days, *(["--topic", topic] if topic else [])).json

    first = today + 1 - days
    cards = table(db, "SELECT c.*, topic FROM cards c JOIN decks d ON d.id = deck_id")
    cards = {card["id"]: card for card in cards if card["topic"].startswith(topic)}
    entries = [e for e in table(db, ENTRIES) if e["card_id"] in cards]
    assert any(entry["undone"] and entry["act"] == Act.ANSWER for entry in entries)
    check_activity(found, [e for e in entries if e["act"] == Act.ANSWER and not e["undone"]], first)
    check_cards(found, [card for card in cards.values() if card["present"]], today)
    histories = [history for card, history in whole_histories(db) if card in cards]
    check_calibration(found["calibration"], histories, first)
    quizzes = defaultdict(list)
    for answer in table(db, "SELECT * FROM quiz_answers"):
        if answer["card_id"] in cards and answer["day"] >= first:
            quizzes[answer["quiz"] / 1000].append(answer["correct"])
    assert [
        (datetime.fromisoformat(q["at"]).timestamp(), q["right"], q["asked"])
        for q in found["quizzes"]
    ] == [(at, sum(marks), len(marks)) for at, marks in quizzes.items()]


def test_the_text_form_and_the_topics_agree_with_the_json(collection, write_deck, run):
    untidy_history(collection, write_deck, collection.day(time.time()))
    found, text = run("stats", "--json").json, run("stats", "--retention", 0.875).out
    assert found["forecast"][0]["due"] == sum(t["due"] for t in run("topics", "--json").json)
    assert f"You recalled {found['retention']['true']:.1%}" in text
    assert all(part in text for part in ("Streak: 5 days", "french [b]", "\n0.875 ", "yours"))


@pytest.mark.parametrize(
    ("days_ago", "streak"),
    [
        ([2, 1, 0], (3, 3)),
        ([2, 1], (2, 2)),
        ([3, 2], (0, 2)),
        ([9, 8, 7, 0, 0], (1, 3)),
        ([0, -5], (1, 1)),  # the clock was once ahead
        (range(400, -1, -1), (401, 401)),
    ],
)
def test_a_streak_stands_until_a_whole_day_is_missed(collection, write_deck, days_ago, streak):
    today = 740_000
    write_deck("## One?\n1")
    collection.refresh()
    for ago in days_ago:
        add_answers(collection.db, [1], [today - ago], [3])
    assert lifetime_of(collection, EVERYTHING, range(today - 29, today + 1)).streak == streak


def test_a_pace_is_for_a_cards_whole_day(collection, write_deck):
    write_deck("## One?\n1\n\n## Two?\n2\n\n## Three?\n3")
    collection.refresh()
    now = time.time()
    answers = [(1, 1, 20_000, Phase.REVIEW), (1, 3, 32_000, Phase.RELEARNING)]
    answers += [(2, 3, 21_000, Phase.REVIEW), (3, 3, 0, Phase.REVIEW)]
    for card, *details in answers:
        entry = Entry(card, int(now * 1000), collection.day(now), Act.ANSWER, *details)
        log.record(collection.db, [entry])
    habits = habits_of(period_of(collection, EVERYTHING, now).answers)
    assert habits[:3] == approx((40, (21 + 10 * 10) / 11, (52 + 10 * 30) / 11))


def test_many_topics_are_rolled_up_by_their_cards():
    topics = [TopicRecall("a/x", 1, 0.5), TopicRecall("A/y", 3, 0.9), TopicRecall("b", 2, 0.6)]
    assert rolled_up(topics, 2) == [("b", 2, 0.6), ("a", 4, approx(0.8))]
    assert len(rolled_up(topics, 3)) == 3
    assert len(rolled_up(topics[:2], 1)) == 2


@pytest.mark.parametrize(
    ("room", "shown"), [(12, "maths/ab/cde"), (11, "…/ab/cde"), (5, "…/cde"), (4, "…/c…")]
)
def test_a_long_topic_keeps_its_last_parts(room, shown):
    assert short_topic("maths/ab/cde", room) == shown


def test_an_empty_history(collection, run):
    found = run("stats", "--json").json
    assert (found["answers"], found["days"], found["retention"]["true"]) == (0, [], None)
    assert run("stats").out.startswith("No answers yet.")


@pytest.mark.parametrize(
    "wrong", [("--retention", "85"), ("--retention", "nan"), ("--days", "0"), ("--topic", "none")]
)
def test_wrong_usage(collection, run, wrong):
    assert run("stats", *wrong)[:2] == (2, "")
