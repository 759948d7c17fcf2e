import pytest

from flashnn.cards.note import Note


@pytest.mark.parametrize(
    "head", ["#separator:Comma,,\n#html:false,,", "\ufeff#separator:comma", "#SEPARATOR: ,"]
)
def test_the_header_is_honoured_as_a_spreadsheet_saves_it(read, head):
    found = read(f"{head}\na;b\tc,d;e,\n", "cards.csv")
    assert (found.format, found.pairs) == ("anki-text", [("a;b\tc", "d;e")])


def test_an_unknown_note_type_is_read_by_position(read):
    found = read(
        "#separator:tab\n#html:true\n#guid column:1\n#notetype column:2\n#deck column:3\n"
        "#tags column:7\n"
        "g1\tMine\tML::CNN\tWhy?\t<b>So</b>\tSee p. 3\tx y\n"
        '"#g2"\tMine\tML\t{{c1::A}} and {{c2::B}}\t\t\t\n'
    )
    assert found.notes[0] == Note("Why?", "**So**\n\nSee p. 3", tags=("x", "y"))
    assert found.fronts[1:] == ["[…] and B", "A and […]"]
    assert [draft.topic for draft in found.source.drafts] == ["ML/CNN", "ML"]


def test_the_stock_note_types_say_what_is_reversed(read):
    found = read(
        "#separator:tab\n#notetype column:1\n"
        "Basic (and reversed card)\ta\tb\t\n"
        "Basic (optional reversed card)\tc\td\ty\n"
        "Basic (optional reversed card)\te\tf\t\n"
    )
    assert found.fronts == ["a", "b", "c", "d", "e"]


@pytest.mark.parametrize("html", ["#html:true\n", ""])
@pytest.mark.parametrize(
    ("front", "pair"),
    [
        ("dog<span hidden>Hund</span>", ("dog", "noun\n\nHund")),
        ("<div>dog</div><div style='display: none'>Hund</div>", ("dog", "noun\n\nHund")),
        ("<div>dog</div><details><p>Hund</p></details>", ("dog", "noun\n\nHund")),
        ("<span hidden>dog</span>", ("dog", "noun")),
        ("a <span hidden>{{c1::dog}}</span>", ("a {{c1::dog}}", "noun")),
    ],
)
def test_what_a_front_hides_moves_to_the_back(read, html, front, pair):
    assert read(f"#separator:tab\n{html}{front}\tnoun\n").pairs == [pair]


def test_a_reversed_note_hides_on_both_of_its_fronts(read):
    row = "Basic (and reversed card)\tdog\tHund <span hidden>barks</span>"
    found = read(f"#separator:tab\n#html:true\n#notetype column:1\n{row}\n")
    assert found.pairs == [("dog", "Hund barks"), ("Hund", "dog\n\nbarks")]


def test_without_html_nothing_is_hidden(read):
    assert "Hund" in read("#separator:tab\n#html:false\na<p hidden>Hund</p>\tb\n").fronts[0]


def test_settings_for_the_whole_file_and_named_columns(read):
    found = read(
        "#separator:semicolon\n#html:false\n#deck:A::B\n#tags:all\n#columns:Back;Front;Tags\n"
        "<b>x</b>;Why?;one\n"
    )
    assert found.notes == [Note("Why?", "\\<b>x\\</b>", tags=("all", "one"))]
    assert found.source.drafts[0].topic == "A/B"


def test_what_cannot_be_a_card_is_reported_at_its_line(read):
    found = read(
        '#separator:tab\n#html:true\n"a\nb"\tc\n# a remark\n'
        "{{c1::image-occlusion:rect:left=.1}}\t<img src=x.png>\nlonely\t\n"
    )
    assert len(found.cards) == 1
    assert list(found.skips) == [5, 6, 7]
    assert "occlusion" in found.skips[6]


def test_anki_itself_writes_what_is_read(tmp_path, read_path):
    from anki.collection import Collection

    collection = Collection(str(tmp_path / "c.anki2"))
    fields = [('say "hi"', "a\tb"), ("#hash", "1;2,3"), ("x<br>y", "\\(a &lt; b\\)")]
    for front, back in fields:
        note = collection.new_note(collection.models.by_name("Basic"))
        note.fields, note.tags = [front, back], ["t"]
        collection.add_note(note, collection.decks.id("A::B"))
    collection.export_note_csv(
        out_path=str(tmp_path / "notes.txt"),
        limit=None,
        **dict.fromkeys(
            ["with_html", "with_tags", "with_deck", "with_notetype", "with_guid"], True
        ),
    )
    collection.close()
    found = read_path(tmp_path / "notes.txt")
    assert found.pairs == [('say "hi"', "a b"), ("#hash", "1;2,3"), ("x\ny", "$a < b$")]
    assert {(found.source.drafts[0].topic, note.tags) for note in found.notes} == {("A/B", ("t",))}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("a;b\nc;d\n{{c1::e}} f;\n", [("a", "b"), ("c", "d"), ("{{c1::e}} f", "")]),
        (
            "#deck column:1\nML,{{c1::a}} b\nML,{{c1::c}} d\n",
            [("{{c1::a}} b", ""), ("{{c1::c}} d", "")],
        ),
        ("{{c1::a}},b\n{{c1::c}},d\n", [("{{c1::a}},b", ""), ("{{c1::c}},d", "")]),
    ],
    ids=["among other notes", "with columns", "one field"],
)
def test_gaps_in_a_file_that_does_not_use_its_declared_separator(read, text, pairs):
    assert read(f"#separator:tab\n{text}").pairs == pairs
