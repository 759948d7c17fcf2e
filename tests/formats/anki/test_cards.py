import json
import sqlite3
import zipfile
from base64 import b64encode
from compression import zstd
from contextlib import closing
from io import BytesIO

import pytest
from PIL import Image

from flashnn.formats.anki import package


def sides(cards):
    return [(card["front"], card["back"]) for card in cards]


def rewritten(path, change):
    """The package with its entries, a dict, changed in place."""
    with zipfile.ZipFile(path) as old:
        entries = {name: old.read(name) for name in old.namelist()}
    change(entries)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as new:
        for name, data in entries.items():
            new.writestr(name, data)
    return path


@pytest.mark.parametrize("generation", ["anki2", "anki21", "anki21b"])
def test_each_generation_gives_cards_decks_tags_and_media(anki, imported, home_folder, generation):
    anki.col.media.write_data("a cat.png", b"cat")
    anki.add('<img src="a cat.png">', "cat", deck="Words::Pets/Farm", tags=["a::b", "c"])
    anki.add("perro", "dog", kind="Basic (and reversed card)", deck="Words")
    path = anki.export(legacy=generation != "anki21b")
    if generation == "anki2":
        rewritten(path, lambda zip: zip.update({"collection.anki2": zip.pop("collection.anki21")}))
    cards = imported(path)
    assert [(c["topic"], c["kind"], c["front"], c["back"], c["tags"]) for c in cards] == [
        ("Words", "basic", "perro", "dog", []),
        ("Words", "reversed", "dog", "perro", []),
        ("Words/Pets-Farm", "basic", "![](media/a%20cat.png)", "cat", ["a::b", "c"]),
    ]
    assert (home_folder / "decks/Words/media/a cat.png").read_bytes() == b"cat"


def test_a_whole_collection_in_wal_mode_with_a_stray_template_is_read(anki, imported, tmp_path):
    anki.add("front", "back")
    anki.col.db.execute("INSERT INTO templates VALUES (5, 0, 'stray', 0, 0, x'')")
    path = tmp_path / "named like nothing"
    anki.col.export_collection_package(str(path), include_media=True, legacy=False)
    with zipfile.ZipFile(path) as archive:
        assert zstd.decompress(archive.read("collection.anki21b"))[18:20] == b"\2\2"  # WAL
    assert sides(imported(path)) == [("front", "back")]


@pytest.mark.parametrize(
    ("front", "back", "expected"),
    [
        ("{{A}}{{#C}} c{{/C}}{{^C}}?{{/C}}", "{{FrontSide}}<hr id=answer>{{B}}", ("a?", "**b**")),
        ("Say {{A}}", "Say {{A}}<br>{{text:B}}", ("Say a", "b")),
        ("{{A}} {{hint:B}}", "{{FrontSide}}<hr id=answer>x", ("a", "x\n\n**b**")),
        ("{{A}}<details><summary>Tip</summary>{{B}}</details>", "x", ("a", "x\n\nTip\n**b**")),
        ("{{A}}<details open>{{B}}</details>", "x", ("a\n**b**", "x")),
        ("<details>{{A}}</details>", "x", ("a", "x")),
        ("{{A}} {{type:B}}", "{{A}}<hr id=answer>{{type:B}}", ("a", "**b**")),
        ("{{kanji:D}}", "{{kana:D}} {{furigana:D}}", ("日本", "にほん 日本(にほん)")),
        ("{{A}}<script>x = 1</script>{{tts en:A}}", "{{Deck}}: {{Tags}}", ("a", "Deck: t")),
    ],
)
def test_templates_are_rendered(anki, imported, front, back, expected):
    kind = anki.note_type("ABCD", front, back)
    anki.add("a", "<b>b</b>", "<br>", "日本[にほん]", kind=kind, tags=["t"])
    assert sides(imported(anki.export())) == [expected]


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        ("{{c1::a::hint}} {{c3::b}} {{c1::c}}", ["[hint] b […]", "a […] c"]),
        ("{{c1::a {{c2::b}}}}", ["[…]", "a […]"]),
        ("{{c1,2::a}} {{c2::b}}", ["[…] b", "[…] […]"]),
        (r"{{c1::\(\frac{1}{\sqrt{d}}\)}} b", ["[…] b"]),
        ("<code>x = {{c1::1}}</code>", ["`x = […]`"]),
        ("{{c1::a}} so {{c1::b}<br>", ["[…] so […]"]),
        ("{{c1::a}} {{c1:typo}}", [r"[…] \{\{c1:typo}}"]),
        ("{{name}} is {{c1::a}}", [r"\{\{name}} is […]"]),
    ],
)
def test_gaps_are_those_of_anki(anki, imported, text, fronts):
    anki.add(text, "extra", kind="Cloze")
    cards = imported(anki.export())
    assert [card["front"] for card in cards] == fronts
    assert all(card["back"].endswith("\n\nextra") for card in cards)


def test_a_cloze_field_is_shown_only_on_its_own_cards(anki, imported):
    both = "{{cloze:A}} {{cloze:B}}"
    anki.add("one {{c1::1}}", "two {{c2::2}}", kind=anki.note_type("AB", both, both, cloze=True))
    assert sides(imported(anki.export())) == [("one […]", "one 1"), ("two […]", "two 2")]


def test_braces_and_task_lists_in_a_basic_note_stay_text(anki, imported):
    anki.add("What is {{x}}?", "- [x] a<br>- [ ] b")
    assert [card["kind"] for card in imported(anki.export())] == ["basic"]


def test_an_empty_card_is_skipped_with_its_place(anki, run):
    note = anki.add("{{c1::a}} {{c2::b}}", kind="Cloze")
    note.fields[0] = "{{c1::a}} b"
    anki.col.update_note(note)
    report = run("import", anki.export(), "--json").json
    [skip] = report["skipped"]
    assert report["added"] == 1
    assert f"note {note.id}" in skip["where"] and "no gap c2" in skip["reason"]


def test_an_occlusion_is_masked_on_the_front_only(anki, imported, home_folder):
    Image.new("RGB", (100, 100), "blue").save(data := BytesIO(), "PNG")
    anki.col.media.write_data("map.png", data.getvalue())
    anki.col.add_image_occlusion_notetype()
    masks = "{{c1::image-occlusion:rect:left=.5:top=0:width=.5:height=.5}}"
    anki.add(masks, '<img src="map.png">', kind="Image Occlusion")
    [card] = imported(anki.export())

    def is_blue(side, point):
        with Image.open(home_folder / "decks" / card[side][4:-1]) as picture:
            return picture.getpixel(point)[0] < 30

    assert not is_blue("front", (75, 25))
    assert is_blue("front", (25, 25)) and is_blue("back", (75, 25))


def test_a_hint_folded_into_a_field_moves_to_the_back(anki, imported):
    anki.add("q<details><summary>Tip</summary>t</details>", "a")
    assert sides(imported(anki.export())) == [("q", "a\n\nTip\nt")]


@pytest.mark.parametrize("has_links", [True, False])
def test_each_folder_gets_the_picture(anki, imported, home_folder, monkeypatch, has_links):
    def refuse(*_):
        raise PermissionError

    if not has_links:
        monkeypatch.setattr("os.link", refuse)
    anki.col.media.write_data("cat.png", b"cat")
    for deck in "AB":
        anki.add(f'{deck} <img src="cat.png">', "cat", deck=f"{deck}::Pets")
    imported(anki.export())
    assert [path.read_bytes() for path in home_folder.glob("decks/*/media/*")] == [b"cat"] * 2


def test_embedded_pictures_become_files_of_their_own(anki, imported, home_folder):
    contents = [bytes(range(250, 256)), b"another"]
    for content in contents:
        anki.add(f'<img src="data:image/png;base64,{b64encode(content).decode()}">', "a")
    names = [card["front"].removeprefix("![](")[:-1] for card in imported(anki.export())]
    assert [(home_folder / "decks" / name).read_bytes() for name in names] == contents


def test_an_occlusion_without_its_picture_is_skipped(anki, run):
    anki.col.add_image_occlusion_notetype()
    masks = "{{c1::image-occlusion:rect:left=.5:top=0:width=.5:height=.5}}"
    anki.add(masks, '<img src="map.png">', kind="Image Occlusion")
    anki.add("q", "a")
    report = run("import", anki.export(), "--json").json
    assert report["added"] == 1 and "picture that it masks" in report["skipped"][0]["reason"]


def test_a_card_that_its_template_leaves_empty_is_skipped(anki, run):
    note = anki.add("a", "b", kind=anki.note_type("AB", "{{#B}}{{A}}{{/B}}", "{{B}}"))
    note.fields[1] = ""
    anki.col.update_note(note)
    report = run("import", anki.export(), "--json").json
    assert report["added"] == 0 and "empty in Anki too" in report["skipped"][0]["reason"]


def test_names_in_a_package_cannot_leave_the_decks(anki, imported, home_folder, tmp_path):
    anki.add("q", "a", deck="..::..::out")
    field = '<img src="../../../out.png"><img src="run.sh">\x1fa'
    path = anki.export(legacy=True)

    def plant(entries):
        (database := tmp_path / "planted").write_bytes(entries["collection.anki21"])
        with closing(sqlite3.connect(database)) as db, db:
            db.execute("UPDATE notes SET flds = ?", (field,))
        names = json.dumps({"0": "../../../out.png", "1": "run.sh"})
        entries |= {"collection.anki21": database.read_bytes(), "media": names, "0": "x", "1": "y"}

    imported(rewritten(path, plant))
    made = [p for p in tmp_path.rglob("*") if p.name in ("out.png", "out.md", "run.sh")]
    assert sorted(p.name for p in made) == ["out.md", "out.png"]
    assert all(p.resolve().is_relative_to(home_folder / "decks") for p in made)


DAMAGE = {
    "no collection": lambda entries: entries.clear(),
    "no database": lambda entries: entries.update(
        {"collection.anki21b": zstd.compress(b"x" * 999)}
    ),
    "cut short": lambda e: e.update({"collection.anki21b": e["collection.anki21b"][:500]}),
    "bad media list": lambda entries: entries.update(media=zstd.compress(b"\x0a\x7f")),
    "bad media file": lambda entries: entries.update({"0": b"not zstd"}),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_package_is_refused_and_changes_nothing(anki, run, home_folder, damage):
    anki.col.media.write_data("a.png", b"a")
    anki.add('<img src="a.png">', "a")
    result = run("import", rewritten(anki.export(), DAMAGE[damage]))
    assert result.status == 1 and "deck.apkg is damaged" in result.err
    assert run("cards", "--json").json == [] and not (home_folder / "decks").exists()


def test_a_package_that_unpacks_past_the_limit_is_refused(anki, run, monkeypatch):
    monkeypatch.setattr(package, "SMALL_BYTES", 2**20)
    anki.add("q", "a")
    bomb = {"collection.anki21b": zstd.compress(bytes(2**23))}
    result = run("import", rewritten(anki.export(), lambda entries: entries.update(bomb)))
    assert result.status == 1 and "past the limit" in result.err


# Anki's count less the cards that it finds empty, except where docs/import.md says otherwise.
OWN_COUNTS = {"ankidroid-templates.apkg": 141}


def test_public_packages_give_their_counts(shared, run, configure):
    configure()
    samples = json.loads((shared / "samples/manifest.json").read_text())
    packages = [sample for sample in samples if sample["file"].startswith("anki-package")]
    assert len(packages) > 10
    for sample in packages:
        path = shared / "samples" / sample["file"]
        expected = OWN_COUNTS.get(path.name, sample["cards"] - sample.get("empty_cards", 0))
        assert run("import", path, "--dry-run", "--json").json["added"] == expected, path.name


def test_a_bare_collection_is_refused_with_the_way_to_export_it(anki, run):
    anki.add("q", "a")
    result = run("import", anki.folder / "collection.anki2")
    assert result.status == 1 and "File > Export" in result.err


def test_a_search_in_ankis_words_is_told_the_filters(anki, imported, run):
    anki.add("q", "a")
    imported(anki.export())
    assert "topic:" in run("cards", "deck:Deck").err
