"""Histories stay on their own cards, and ids mean the same in every home."""

import json
import sqlite3
import time
from contextlib import closing

import pytest

from tests.safety.homes import assert_whole

ONE = "## One?\n1\n"
DAY = 86_400


class Machine:
    """A home that is used through the commands."""

    def __init__(self, folder, run, monkeypatch):
        self.folder, self._run, self._patch = folder, run, monkeypatch
        (folder / "decks").mkdir(parents=True)
        (folder / "config.toml").write_text("builtin_decks = false")

    def __call__(self, *arguments, typed="", days=0):
        with self._patch.context() as patch:
            patch.setenv("FLASHNN_HOME", str(self.folder))
            patch.setattr(time, "time", lambda real=time.time: real() + days * DAY)
            result = self._run(*arguments, typed=typed)
        assert result.status == 0, result.err
        return result

    def write(self, **decks):
        """None deletes a deck. Returns the cards afterwards."""
        for name, text in decks.items():
            path = self.folder / f"decks/{name}.md"
            path.unlink() if text is None else path.write_text(text)
        return self.cards()

    def cards(self):
        return self("cards", "--json").json

    def reviews(self):
        return {(card["topic"], card["front"]): card["reviews"] for card in self.cards()}

    def answer(self, *arguments, days=0, grade=4):
        return self("study", *arguments, typed=f"\n{grade}\nq\n", days=days)

    def export(self, name="x.apkg", days=0):
        self("export", path := self.folder.with_name(f"{self.folder.name}-{name}"), days=days)
        return path

    def log(self):
        return json.loads(self.export("x.json").read_text())["log"]

    def rows(self):
        with closing(sqlite3.connect(self.folder / "flashnn.db")) as db:
            return set(db.execute("SELECT * FROM log"))


@pytest.fixture
def here(tmp_path, run, monkeypatch):
    return Machine(tmp_path / "here", run, monkeypatch)


@pytest.fixture
def there(tmp_path, run, monkeypatch):
    return Machine(tmp_path / "there", run, monkeypatch)


LOOK_ALIKES = [
    ("## to sleep\ndormir", "## to sleep\ndormire"),
    (
        "## Where can I buy train tickets?\n¿Dónde puedo comprar billetes de tren?",
        "## Where can I buy train tickets?\nWo kann ich Fahrkarten kaufen?",
    ),
    (
        "## What do afferent nerves do?\nCarry signals to the brain.",
        "## What do efferent nerves do?\nCarry signals from the brain.",
    ),
    ("## Formula of iron(II) chloride?\nFeCl2", "## Formula of iron(III) chloride?\nFeCl3"),
    ("## bank\nthe side of a river", "## bank\na firm that keeps money"),
]


@pytest.mark.parametrize("same_scan", [False, True])
@pytest.mark.parametrize(("old", "new"), LOOK_ALIKES)
def test_a_look_alike_in_another_deck_keeps_its_own_history(here, old, new, same_scan):
    here.write(es=old)
    here.answer()
    if not same_scan:
        here.write(es=None)
    [other] = here.write(it=new, **({"es": None} if same_scan else {}))
    assert other["reviews"] == 0
    assert [(card["topic"], card["reviews"]) for card in here.write(es=old)] == [
        ("es", 1),
        ("it", 0),
    ]


@pytest.mark.parametrize(("old", "new"), [*LOOK_ALIKES, (ONE, "## One?\n1, of course")])
def test_a_new_card_inherits_nothing_from_one_that_left_earlier(here, old, new):
    here.write(a=old)
    here.answer()
    here.write(a="")
    assert here.write(a=new)[0]["reviews"] == 0


def test_the_old_text_of_an_edited_card_is_a_new_card(here):
    edited = "## One?\n1, of course\n"
    here.write(a=ONE)
    here.write(a=edited)
    here.write(a="")
    here.write(a=ONE)
    here.answer()
    cards = here.write(a=f"{ONE}\n{edited}")
    assert [card["reviews"] for card in cards] == [1, 0]
    assert len({card["id"] for card in cards}) == 2


def test_an_edit_and_its_reversal_keep_every_answer(here):
    [first] = here.write(a=ONE)
    for number, text in enumerate(["## One?\n1, of course", ONE, "## One?\n1, of course"], 1):
        here.answer(days=300 * number, grade=1)
        [card] = here.write(a=text)
        assert (card["id"], card["reviews"]) == (first["id"], number)


def test_a_card_pasted_with_a_tag_before_it_is_cut_keeps_its_history(here):
    here.write(a=ONE)
    here.answer()
    here.write(b=f"{ONE}<!-- tags: x -->")
    [card] = here.write(a=None)
    assert (card["topic"], card["reviews"], card["tags"]) == ("b", 1, ["x"])


@pytest.mark.parametrize("name", ["", "\n<!-- id: pet -->", "\n<!-- id: anki-0123 -->"])
def test_a_review_stays_with_its_side_when_the_sides_are_swapped(here, name):
    here.write(a=f"## gato\ncat\n<!-- reverse -->{name}")
    here.answer()
    here.write(a=f"## cat\ngato\n<!-- reverse -->{name}")
    assert here.reviews() == {("a", "gato"): 1, ("a", "cat"): 0}


def test_an_export_comes_back_to_the_right_one_of_two_equal_cards(here):
    here.write(a=ONE, b=ONE)
    here.answer("--topic", "a")
    before = here.cards(), here.rows()
    assert here("import", here.export(), "--json").json["reviews"] == 0
    assert (here.cards(), here.rows()) == before


def test_an_export_comes_back_to_its_gap_after_another_is_added(here):
    here.write(a="## Paris is in {{France}}.")
    here.answer()
    package = here.export()
    before = here.write(a="## {{Paris}} is in {{France}}.")
    here("import", package)
    assert here.cards() == before
    assert here.reviews() == {("a", "[…] is in France."): 0, ("a", "Paris is in […]."): 1}


@pytest.mark.parametrize("name", ["", "\n<!-- id: paris -->"])
@pytest.mark.parametrize(
    ("first", "final"),
    [
        ("## Paris is in {{France}}.", "## {{Paris}} is in {{France}}."),
        ("## Paris is in {{c1::France}}.", "## {{c1::Paris}} is in {{c2::France}}."),
        ("## gato\ncat\n<!-- reverse -->", "## cat\ngato\n<!-- reverse -->"),
    ],
)
def test_one_id_names_one_card(here, there, first, final, name):
    here.write(a=first + name)
    here.answer()
    ours, theirs = (
        {c["id"]: c["front"] for c in home.write(a=final + name)} for home in (here, there)
    )
    assert all(ours[key] == theirs[key] for key in ours.keys() & theirs.keys())
    assert ours == theirs or not name


@pytest.mark.parametrize("text", [ONE, f"{ONE}<!-- id: a-long-name -->"])
def test_ids_do_not_depend_on_the_order_in_which_decks_came(here, there, text):
    there.write(b=text)
    ours, theirs = here.write(a=text, b=text), there.write(a=text)
    assert [card["id"] for card in ours] == [card["id"] for card in theirs]
    here.answer("--topic", "b")
    there("import", here.export())
    assert there.reviews() == {("a", "One?"): 0, ("b", "One?"): 1}


def test_an_export_finds_a_card_that_the_other_home_first_met_edited(here, there):
    here.write(a="## Oen?\n1")
    here.answer()
    here.write(a=ONE)
    there.write(a=ONE)
    there("import", here.export())
    assert there.reviews() == {("a", "One?"): 1}


def test_one_package_gives_the_same_entries_in_every_home(here, there, tmp_path, run, monkeypatch):
    source = Machine(tmp_path / "source", run, monkeypatch)
    source.write(a=ONE)
    source.answer(days=-3)
    there("add", "X?", "y")
    for home in (here, there):
        home("import", source.export())
    assert here.rows() == there.rows() != set()
    assert here.log() == there.log()


def test_a_wrong_clock_affects_only_its_own_entries(here, there):
    here.write(a=ONE)
    here("study", typed="\n4\nu\nq\n", days=5 * 365)
    here.answer()
    [later] = [entry for entry in here.log() if entry["act"] == "answer" and not entry["undone"]]
    assert later["at"] == pytest.approx(time.time() * 1000, abs=60_000)
    there("import", here.export())
    there.answer(days=20, grade=3)
    here("import", there.export(days=20), days=20)
    [ours], [theirs] = here.cards(), there.cards()
    assert (ours["due"], ours["reviews"]) == (theirs["due"], 2)


def test_what_follows_an_answer_in_the_future_still_counts(here):
    here.write(a=ONE, b="## Two?\n2")
    here.answer("--topic", "a", days=5 * 365, grade=1)
    here("study", "--all", "--topic", "a", typed="s\n")
    here.answer("--topic", "b")
    assert [card["suspended"] for card in here.cards()] == [True, False]
    assert_whole(here.folder)
    with closing(sqlite3.connect(here.folder / "flashnn.db")) as db:
        assert [lag > 0 for (lag,) in db.execute("SELECT lag FROM log ORDER BY seq")] == [0, 1, 0]


def test_undo_stays_in_its_topic_and_asks_before_an_earlier_day(here):
    here.write(a=ONE, b="## Two?\n2")
    here.answer("--topic", "a", days=-45)
    assert "Nothing to undo." in here("study", "--topic", "b", typed="u\nu\nq\n").out
    asked = here("study", "--topic", "a", typed="u\nq\n").out
    assert "Press u again to undo Easy" in asked and here.reviews()["a", "One?"] == 1
    assert "Undid Easy. That was “One?”" in here("study", typed="u\nu\nq\n").out
    assert here.reviews()["a", "One?"] == 0


def test_undo_is_an_entry_and_an_earlier_export_does_not_reverse_it(here):
    here.write(a=ONE)
    here.answer()
    package, before = here.export(), here.rows()
    here("study", typed="u\nq\n")
    answer, undo = here.log()
    assert (answer["undone"], undo["act"], undo["undoes"]) == (True, "undo", answer["id"])
    assert before < here.rows()
    here("import", package)
    [card] = here.cards()
    assert (card["reviews"], card["due"]) == (0, None)


def test_an_edit_is_an_entry(here):
    here.write(a=ONE)
    here.answer()
    [card] = here.write(a="## One?\n1, of course")
    assert [(e["act"], e["card"]) for e in here.log()] == [
        ("answer", card["id"]),
        ("continue", card["id"]),
    ]
