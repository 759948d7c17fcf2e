import pytest

DECK = r"""
## Is 2*3*4 < `a<b>` in List<int>?
**Yes**: $x_1 < y_1$<script>alert(1)</script>
![](https://example.invalid/a.png)

## Scale by {{$\frac{1}{\sqrt{d}}$}} in {{c1::`a::b`::a name}}.

## Pick one
- [x] Right
- [ ] Wrong

## Listen ![](a.mp3)
![](one/a.png) ![](two/a.png)
"""


@pytest.fixture
def exported(anki, write_deck, run):
    write_deck(DECK)
    for name in ("a.mp3", "one/a.png", "two/a.png"):
        write_deck(name, name)
    assert run("export", anki.folder / "out.apkg").out.startswith("Wrote 5 cards")
    return anki.load(anki.folder / "out.apkg")


def test_text_stays_text_and_math_becomes_mathjax(exported):
    assert exported[0].note().fields == [
        "Is 2*3*4 &lt; <code>a&lt;b&gt;</code> in List&lt;int&gt;?",
        r"<strong>Yes</strong>: \(x_1 &lt; y_1\)&lt;script&gt;alert(1)&lt;/script&gt;<br>"
        "[picture: https://example.invalid/a.png]",
        "",
    ]


def test_anki_hides_the_whole_of_each_gap(exported):
    name, formula = exported[1:3]
    assert ">[a name]</span>." in name.question()
    assert ">[...]</span> in " in formula.question()
    assert r"\(\frac{1}{\sqrt{d} }\)</span>" in formula.answer()


def test_a_choice_shows_its_options_and_not_which_is_right(exported):
    front, back, _ = exported[3].note().fields
    assert "Wrong" in front and "✓" not in front and "✓ Right" in back


def test_media_of_one_name_stay_apart(exported, anki):
    note = exported[4].note()
    names = anki.col.media.files_in_str(note.mid, " ".join(note.fields))
    contents = {(anki.folder / "collection.media" / name).read_text() for name in names}
    assert contents == {"a.mp3", "one/a.png", "two/a.png"}


def test_exporting_again_makes_no_duplicates_in_anki(exported, anki, run):
    run("export", anki.folder / "out.apkg")
    assert len(anki.load(anki.folder / "out.apkg")) == 5


def test_an_empty_collection_is_a_package_too(anki, run):
    assert run("export", anki.folder / "out.apkg").status == 0
    assert anki.load(anki.folder / "out.apkg") == []


def test_a_decks_macros_are_written_out(anki, write_deck, run):
    write_deck("---\nmacros:\n  R: \\mathbb{R}\n---\n## Reals?\n$\\R$\n")
    run("export", anki.folder / "out.apkg")
    assert anki.load(anki.folder / "out.apkg")[0].note().fields[1] == r"\(\mathbb{R}\)"
