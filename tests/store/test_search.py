import time

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from flashnn.memory.progress import Act, Entry, Phase
from flashnn.store import log
from flashnn.store.cards import list_cards, load_cards
from flashnn.store.search import finding
from flashnn.store.search.finding import CACHE_FILE, Search

DECK = r"""---
aliases: [convnet]
---
## A Café in Łódź?
Große **Straße** mit
zwei Zeilen, don’t run.
<!-- tags: Exam, lang::de -->
<!-- demo: slope -->
<!-- a private remark -->

## B 畳み込みとは
かき 한국어 ＡＢＣ
<!-- tags: example -->

## C Equivariant to {{c1::translation::motion}} only.

## D Code
`x**2 -1` and \_\_init\_\_ at 100% is:odd $\frac{1}{\sqrt{d}}$
```html
<!-- shown remark -->
```
"""


@pytest.fixture
def find(collection, write_deck):
    write_deck(DECK, "ml/cnn.md")
    write_deck("## E run\nがき", "deep nets.md")
    collection.refresh()

    def first_letters(query):
        found = Search(collection).find(query, time.time()).tolist()
        return "".join(stored.card.front[0] for stored in load_cards(collection.db, found))

    return first_letters


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("", "EABCD"),
        ("CAFE lodz", "A"),
        ("cafe\u0301 strasse", "A"),
        ("don't", "A"),
        ('"grosse strasse mit zwei"', "A"),
        ('"strasse grosse"', ""),
        ('"mit zw', "A"),
        ("run -zeilen", "E"),
        ('-"zwei zeilen" -code', "EBC"),
        ("込", "B"),
        ("か", "B"),
        ("が", "E"),
        ("한국 abc", "B"),
        ("하", ""),
        ('"to translation only"', "C"),
        ("c1", ""),
        ("slope", ""),
        ("tags", ""),
        ("remark", "D"),
        ("x**2", "D"),
        ('"-1"', "D"),
        ("__init__", "D"),
        ("%", "D"),
        (r"\sqrt{d}", "D"),
        ("is:odd", "D"),
        ("##", ""),
        ("tag:exam", "A"),
        ("TAG:lang", "A"),
        ("-tag:exam topic:ML", "BCD"),
        ("topic:convnet code", "D"),
        ('topic:"deep nets"', "E"),
        ("topic:nowhere", ""),
        ("-topic:nowhere is:NEW", "EABCD"),
    ],
)
def test_queries(find, query, expected):
    assert find(query) == expected


def test_states_follow_the_log(find, collection):
    e, a, b, c, _ = (stored.id for stored in list_cards(collection.db))
    today = collection.day(time.time())

    def answer(card, rating, due_day):
        entry = Entry(card, 1, today - 5, Act.ANSWER, rating, 0, Phase.REVIEW, Phase.REVIEW)
        log.record(collection.db, [entry._replace(due_day=due_day)])

    answer(a, 3, today)
    answer(c, 3, today)
    for _ in range(collection.settings.leech_lapses):
        answer(b, 1, today + 1)
    log.record(collection.db, [Entry(c, 1, today, Act.SUSPEND), Entry(e, 1, today, Act.BURY)])
    states = ("due", "new", "suspended", "leech", "review", "buried")
    assert [find(f"is:{state}") for state in states] == ["A", "ED", "C", "B", "ABC", "E"]


def test_any_text_is_a_query_and_a_minus_gives_the_other_cards(find):
    @given(st.text(st.characters() | st.sampled_from("\"-:'%\\ e\0")))
    @example("\udc80 topic:\udc80 tag:\0 is: topic:/")
    def check(text):
        assert set(find(text)) <= set("ABCDE")
        phrase = f'"e{"".join(c for c in text if c not in chr(34) + "“”")}"'
        assert sorted(find(phrase) + find(f"-{phrase}")) == list("ABCDE")

    check()


def test_only_changed_decks_are_read_again(find, collection, write_deck, monkeypatch):
    assert find("run") == "EA"
    read, real = [], finding.deck_text
    monkeypatch.setattr(finding, "deck_text", lambda texts: read.extend(texts) or real(texts))
    write_deck("## E walk\nがき", "deep nets.md")
    collection.refresh()
    assert (find("run"), find("walk"), read) == ("A", "E", ["## E walk\nがき"])


def test_a_damaged_cache_changes_nothing(find, home_folder):
    (home_folder / CACHE_FILE).write_bytes(b"not a database" * 100)
    assert find("run") == find("run") == "EA"


def test_tags_in_a_deck_that_is_read_in_pieces(find, monkeypatch):
    monkeypatch.setattr(finding, "CARDS_AT_ONCE", 1)
    assert (find("tag:example"), find("code")) == ("B", "D")


def test_an_empty_collection(collection):
    assert Search(collection).find("a topic:b tag:c is:due", 1e9).size == 0
