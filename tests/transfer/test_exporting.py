import csv
import json

import pytest

from flashnn.cards.note import Note
from flashnn.cards.writer import write_note
from flashnn.memory.progress import Entry, Phase, Rating
from flashnn.store import log
from flashnn.store.cards import list_cards

NOTES = [
    Note("=1+1", "@SUM(A1)", tags=("-x", "y")),
    Note("007", "1/2"),
    Note("'quoted'", "'=1"),
    Note('Two\nlines, "quoted"; <b>bold</b> __init__', "- a\n- b", reverse=True),
    Note("A {{gap}} and {{another}}", demo="slope"),
    Note("Not a {{gap}}", "é 日本", literal=True, accept=("a", "b")),
    Note("Pick", "- [x] a\n- [ ] b"),
]


@pytest.fixture
def deck(write_deck, collection):
    path = write_deck("\n\n".join(map(write_note, NOTES)), "ml/odd.md")
    collection.refresh()
    return path


def test_no_cell_is_a_formula_a_number_or_a_date(deck, run, tmp_path):
    run("export", tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file))
    assert [row[:2] for row in rows[1:3]] == [["'=1+1", "'@SUM(A1)"], ["'007", "'1/2"]]
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row)


def test_a_table_comes_back_unchanged(deck, run, tmp_path, collection):
    run("export", tmp_path / "out.csv")
    assert run("import", tmp_path / "out.csv", "--json").json["added"] == 0
    deck.unlink()
    run("import", tmp_path / "out.csv")
    found = dict.fromkeys((stored.topic, stored.card.note) for stored in list_cards(collection.db))
    assert list(found) == [("ml/odd", note) for note in NOTES]


def test_json_holds_cards_and_the_log_even_of_removed_cards(deck, run, tmp_path, collection):
    first, second, *_ = list(list_cards(collection.db))
    answer = Entry(0, 10**12, 730737, 0, Rating.HARD, phase=Phase.REVIEW, due_day=730740)
    log.record(collection.db, [answer._replace(card_id=card.id) for card in (first, second)])
    deck.write_text(deck.read_text().replace(second.source, ""))
    run("export", tmp_path / "out.json")
    everything = json.loads((tmp_path / "out.json").read_text())
    assert (len(everything["cards"]), everything["cards"][0]["source"]) == (8, first.source)
    assert everything["removed_cards"] == [{"id": second.public_id, "source": second.source}]
    logged = [(entry["card"], entry["rating"], entry["due_day"]) for entry in everything["log"]]
    assert logged == [(card.public_id, 2, "2001-09-12") for card in (first, second)]


@pytest.mark.parametrize("suffix", ["csv", "json", "apkg"])
def test_a_topic_narrows_the_export(deck, write_deck, run, tmp_path, suffix):
    write_deck("## Other?\nYes\n", "other.md")
    result = run("export", tmp_path / f"out.{suffix}", "--topic", "other", "--json")
    assert result.json["cards"] == 1
    if suffix == "apkg":
        report = run("import", tmp_path / "out.apkg", "--dry-run", "--json").json
        assert [card["front"] for card in report["cards"]] == ["Other?"]
    else:
        assert "SUM" not in (tmp_path / f"out.{suffix}").read_text()


def test_an_unknown_extension_is_refused(deck, run):
    before = deck.read_text()
    result = run("export", deck)
    assert result.status == 2 and ".apkg, .csv or .json" in result.err
    assert deck.read_text() == before


@pytest.mark.parametrize("cell", ["3 Jan", "MARCH1", "Sept. 2, 2020", "10:30 pm", "€5", "1e5"])
def test_what_a_spreadsheet_would_take_for_a_date_stays_text(
    configure, write_deck, run, tmp_path, cell
):
    configure()
    write_deck(f"## May\n{cell}")
    run("export", tmp_path / "out.csv")
    [_, row] = csv.reader((tmp_path / "out.csv").read_text().splitlines())
    assert row[:2] == ["May", f"'{cell}"]


def test_an_export_with_a_retyped_header_is_still_one(configure, run, tmp_path):
    configure()
    (table := tmp_path / "t.csv").write_text("Front,Back,Topic,Tags,Flashnn\n'=1,'007,t,,\n")
    [card] = run("import", table, "--dry-run", "--json").json["cards"]
    assert (card["front"], card["back"]) == ("=1", "007")


def test_a_json_export_is_not_mistaken_for_a_table(deck, run, tmp_path):
    run("export", tmp_path / "out.json")
    result = run("import", tmp_path / "out.json")
    assert result.status == 0 and "(json): 9 cards" in result.out


@pytest.mark.parametrize("name", ["budget.csv", "budget.json", "budget.apkg"])
def test_only_an_untouched_export_is_replaced_unasked(run, configure, tmp_path, name):
    configure()
    (path := tmp_path / name).write_text("rent,800\n")
    assert "--force" in run("export", path).err and path.read_text() == "rent,800\n"
    assert run("export", path, "--force").status == run("export", path).status == 0
    path.write_bytes(b"mine" + path.read_bytes() + b"mine")
    assert run("export", path).status == 1
