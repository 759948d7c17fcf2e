"""Cards look as they did in Anki."""

from io import BytesIO

import pytest
from PIL import Image

from flashnn.formats.html import to_markdown
from flashnn.render.markdown import plain
from flashnn.render.media import media_in

BACK = "{{FrontSide}}<hr id=answer>{{B}}"


@pytest.fixture
def shown(anki, imported):
    """Both sides of each card of one note, as text."""

    def sides(*fields, front="{{A}}", back=BACK, **settings):
        anki.add(*fields, kind=anki.note_type("ABC", front, back, **settings))
        return [(plain(card["front"]), plain(card["back"])) for card in imported(anki.export())]

    return sides


def png(colour="blue"):
    Image.new("RGB", (200, 100), colour).save(data := BytesIO(), "PNG")
    return data.getvalue()


@pytest.mark.parametrize(
    ("field", "css"),
    [
        ("dog<span hidden>Hund</span>", ""),
        ('dog<span style="DISPLAY : None">Hund</span>', ""),
        ('dog<div style="visibility:hidden"><p hidden>Hund</p></div>', ""),
        ("<pre>dog<span hidden>Hund</span></pre>", ""),
        ("dog<span class=h>Hund</span>", ".h{display:none}"),
        ("<style>.h{display:none}</style>dog<span class=h>Hund</span>", ""),
        ("dog[anki:tts lang=de_DE]Hund[/anki:tts]", ""),
    ],
)
def test_what_a_field_hides_moves_to_the_back(shown, field, css):
    [(front, back)] = shown(field, "noun", css=css)
    assert (front.strip(), back) == ("dog", "noun\n\nHund")


@pytest.mark.parametrize(
    ("css", "is_hidden"),
    [
        (".h{display:none}", True),
        ("/* { */ @import 'a.css'; a::before, .card .h { color: red; display: none }", True),
        (".card1 #i { visibility: hidden }", True),
        ("@media screen { .h { display: none } }", True),
        ("#i { display: none } .h { display: block }", True),
        (".h { display: none !important } #i { display: block }", True),
        (".h { display: none } .h:hover { display: block }", True),
        (".h { display: none } .h { display: block }", False),
        (".card2 .h, .mobile .h, .h::after { display: none }", False),
        ("@media print { .h { display: none } }", False),
        ("/* .h { display: none } */ .h { backface-visibility: hidden }", False),
        (".card { display: none } }} {{", False),
    ],
)
def test_the_style_sheet_decides_what_a_front_shows(shown, css, is_hidden):
    sides = shown("dog", "Hund", front="{{A}}<div class=h id=i>{{B}}</div>", css=css)
    assert sides == [("dog" if is_hidden else "dog\nHund", "Hund")]


def test_a_sheet_in_the_template_hides_a_hint_that_the_back_keeps(shown):
    front = "<style>.h{display:none}</style>{{A}}<button>Hint</button><p class=h>{{C}}</p>"
    assert shown("dog", "Hund", "und", front=front) == [("dog", "Hund\n\nund")]


def test_a_hidden_sound_still_plays_on_the_front(anki, imported):
    anki.add("Which? <p hidden>dog[sound:a.mp3]</p>", "Hund")
    [card] = imported(anki.export())
    assert (card["front"], card["back"]) == ("Which? ![](a.mp3)", "Hund\n\ndog")


def test_a_question_that_only_a_script_shows_is_asked(shown):
    front = "Say: <span class=h>{{A}}</span><script>show()</script>"
    assert shown("dog", "Hund", front=front, css=".h{display:none}") == [("Say: dog", "Hund")]


def test_a_hidden_gap_is_still_asked_and_the_rest_stays_hidden(shown):
    front = "<p hidden>{{cloze:A}}</p><p hidden>{{B}}</p>"
    sides = shown("a {{c1::b}}", "why", front=front, back="{{cloze:A}}", cloze=True)
    assert sides == [("a […]", "a b\n\nwhy")]


@pytest.mark.parametrize(
    ("front", "expected"),
    [
        ("{{tts de_DE:A}}", ("Hund", "dog")),
        ("Listen: {{tts de_DE voices=x:A}}<p hidden>{{B}}</p>", ("Listen: Hund", "dog")),
        ("[anki:tts lang=de_DE]{{A}}[/anki:tts]", ("Hund", "dog")),
        ("{{A}}[anki:tts lang=de_DE]{{A}}[/anki:tts]", ("Hund", "dog")),
        ("{{C}}{{tts de_DE:A}}", ("c", "dog\n\nHund")),
    ],
)
def test_what_anki_speaks_is_shown_if_nothing_else_asks(shown, front, expected):
    assert shown("Hund", "dog", "c", front=front) == [expected]


@pytest.mark.parametrize("name", ["kana", "kanji"])
def test_readings_are_those_of_anki(anki, shown, name):
    [(front, _)] = shown("私[わたし]は&nbsp;本[ほん]", "b", front=f"{{{{{name}:A}}}}")
    assert front == anki.cards()[0].render_output().question_text


@pytest.mark.parametrize(
    ("latex", "expected"),
    [
        ("A set is open if x = y holds", "A set is open if x = y holds"),
        (r"\textbf{Open}: $ x^2 &lt; 1 $, 5\% \\ a\_b", "Open: x² < 1, 5%\na_b"),
        (r"\begin{itemize}\item one \item $\{x\}$\end{itemize}", "- one\n- {x}"),
        (r"So \begin{displaymath}x^2\end{displaymath} it is", "So x² it is"),
        (r"\frac{a}{b}", "a/b"),
    ],
)
def test_a_latex_passage_is_prose(shown, latex, expected):
    assert shown(f"[latex]{latex}[/latex]", "b") == [(expected, "b")]


def test_direction_marks_are_dropped(anki, imported):
    anki.add("\u202bשלום\u202c", "<b>\u2068peace\u2069</b>")
    [card] = imported(anki.export())
    assert (card["front"], card["back"]) == ("שלום", "**peace**")
    assert plain("\u202ba&#x202c;") == "a"


@pytest.mark.parametrize(
    "preamble",
    [
        r"\(\newcommand{\foo}{x^2}\)",
        r'<div style="display:none">\[\def\sq#1{#1^2}<br>\newcommand\foo{\sq x}\]</div>',
    ],
)
def test_macros_of_a_template_are_applied_and_not_shown(shown, preamble):
    assert shown(r"\(\foo\)", r"\(\foo+1\)", front=preamble + "{{A}}") == [("x²", "x² + 1")]


def test_macros_of_a_note_type_are_applied(shown):
    preamble = "\\DeclareMathOperator{\\tr}{tr}\n\\def\\who{Euler}\n% \\def\\who{nobody}"
    sides = shown(r"[$]\tr A[/$]", r"[latex]\who[/latex]", latexPre=preamble)
    assert sides == [("tr A", "Euler")]


def test_macros_reach_into_gaps(shown):
    front = r"\(\newcommand{\sq}[1]{#1^2}\){{cloze:A}}"
    assert shown(r"is {{c1::\(\sq{y}\)}}", front=front, back=front, cloze=True) == [
        ("is […]", "is y²")
    ]


def test_a_field_may_define_macros(shown):
    assert shown(r"\(\def\a{x^2}\)What is \(\a\)?", r"\(\a\)") == [("What is x²?", "x²")]


def test_each_name_with_a_percent_sign_gets_its_own_file(anki, imported, home_folder):
    names = {"caf%C3%A9.png": b"1", "a%20b.png": b"2", "a b.png": b"3", "c d.png": b"4"}
    for name, content in names.items():
        (anki.folder / "collection.media" / name).write_bytes(content)
        anki.add(f'<img src="{name}">', "b")
    anki.add('<img src="c%20d.png">', "quoted")
    cards = imported(anki.export())
    folder = home_folder / "decks"
    found = [media_in(card["front"], folder)[0].path.read_bytes() for card in cards]
    assert found == [b"1", b"2", b"3", b"4", b"4"]


def test_a_picture_hides_its_alt(anki, imported, run):
    anki.col.media.write_data("eiffel.png", png())
    anki.add('<img src="eiffel.png" alt="Eiffel Tower">', "Paris")
    imported(anki.export())
    for command in (["show"], ["study", "--plain"], ["quiz", "--plain"]):
        out = run(*command, typed="q\n").out
        assert "[picture]" in out and "eiffel" not in out.lower()


def test_a_cloze_note_in_two_decks_is_reported(anki, run):
    note = anki.add("{{c1::a}} {{c2::b}}", kind="Cloze")
    anki.col.set_deck(note.card_ids()[1:], anki.col.decks.id("Other"))
    notices = run("import", anki.export(), "--json").json["notices"]
    assert any(f"nid:{note.id}" in notice and "different decks" in notice for notice in notices)


def test_siblings_of_two_templates_do_not_come_in_one_sitting(anki, imported, run):
    model = anki.col.models.by_name("Basic (and reversed card)")
    model["tmpls"][1]["qfmt"] = "Say: {{Back}}"
    anki.col.models.save(model)
    anki.add("dog", "Hund", kind=model["name"])
    assert [card["front"] for card in imported(anki.export())] == ["dog", "Say: Hund"]
    out = run("study", "--plain", typed="\n4\n\n4\n").out
    assert "Answer: Hund" in out and "Say:" not in out


@pytest.mark.parametrize("code", ["`[sound:x.mp3]`", "```\n[sound:x.mp3] [latex]a[/latex]\n```"])
def test_ankis_tags_in_code_stay_code(anki, run, write_deck, tmp_path, code):
    write_deck(f"## q\n{code}\n")
    run("export", tmp_path / "a.apkg")
    [card] = anki.load(tmp_path / "a.apkg")
    assert not card.answer_av_tags() and "<img" not in card.answer()
    assert to_markdown(card.note().fields[1]) == code


def test_a_gap_of_two_numbers_makes_ankis_cards(anki, imported, write_deck, tmp_path):
    text = "{{c1,2::x::hint}} and "
    assert len(anki.add(f"{text}y", kind="Cloze").cards()) == 2
    write_deck(f"## {text}z\n")
    (tmp_path / "t.txt").write_text(f"#separator:tab\n#html:true\n{text}w\textra\n")
    imported(tmp_path / "t.txt")
    fronts = sorted(card["front"] for card in imported(anki.export()))
    assert fronts == [f"[hint] and {last}" for last in "wwyyzz"]


OVERLAY = '{{C}}<div id="over">{{%s}}</div><div id="under">{{A}}</div><script>show()</script>'
OVERLAY_CSS = "#over { position: absolute; top: 0 } #under { visibility: hidden }"


def overlaid(anki, shapes):
    """A note as Image Occlusion Enhanced makes it. The second shape stays on the back."""
    other = '<rect x="0" y="80" width="20" height="20" fill="#FFEBA2"/>'
    for name, inside in (("q.svg", shapes + other), ("a.svg", other)):
        svg = f'<svg width="200" height="100"><g>{inside}</g></svg>'
        anki.col.media.write_data(name, svg.encode())
    anki.col.media.write_data("the map.png", png())
    kind = anki.note_type("ABCD", OVERLAY % "B", OVERLAY % "D", css=OVERLAY_CSS)
    anki.add('<img src="the map.png">', '<img src="q.svg">', "Map", '<img src="a.svg">', kind=kind)
    return anki.export()


@pytest.mark.parametrize(
    "shape",
    [
        '<rect class="qshape" x="100" y="0" width="100" height="50" rx="5"/>',
        '<ellipse fill="#FF7E7E" cx="150" cy="25" rx="40" ry="20"/>',
        '<g class="qshape"><circle cx="150" cy="25" r="20"/></g>',
        '<polygon class="qshape" points="110,5 190,5 150,60"/>',
    ],
)
def test_an_svg_that_is_laid_over_a_picture_masks_it(anki, imported, home_folder, shape):
    [card] = imported(overlaid(anki, shape))

    def colours(side):
        [media] = media_in(card[side], home_folder / "decks")
        with Image.open(media.path) as picture:
            pixels = [picture.getpixel(point) for point in ((150, 25), (10, 90), (50, 25))]
        return ["blue" if r < 30 else "yellow" if g > 200 else "red" for r, g, _ in pixels]

    assert colours("front") == ["red", "yellow", "blue"]
    assert colours("back") == ["blue", "yellow", "blue"]


@pytest.mark.parametrize(
    "shape", ['<path d="M0 0h9v9z"/>', '<rect transform="rotate(9)"/>', '<rect width="50%"/>']
)
def test_a_mask_that_cannot_be_drawn_skips_its_note(anki, run, shape):
    report = run("import", overlaid(anki, shape), "--json").json
    assert report["added"] == 0 and "its mask" in report["skipped"][0]["reason"]
