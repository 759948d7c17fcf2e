from datetime import date

import pytest

from flashnn.formats.source import Schedule


def day(text):
    return date.fromisoformat(text).toordinal()


def test_every_kind_of_card(read):
    found = read(
        "#flashcards/ml\n# Title\nProse that is no card.\n\n"
        "- a::b\nc ::: d\n\nlong\nquestion\n?\n```py\n# comment\n\nx[::-1]\n```\n\n"
        "e\n??\nf\n\nThe ==first== and ==$x^2$==^[a power].\n",
        "note.md",
    )
    assert found.format == "obsidian"
    assert found.fronts == [
        *("a", "c", "d", "long\nquestion", "e", "f"),
        *("The […] and $x^2$.", "The first and [a power]."),
    ]
    assert found.cards[3].back == "```py\n# comment\n\nx[::-1]\n```"


def test_the_first_sibling_is_due_and_the_second_is_new(read):
    found = read("==a== and ==b==\n<!--SR:!2027-01-09,4,270!2000-01-01,1,250-->\n")
    assert found.fronts == ["[…] and b", "a and […]"]
    assert found.source.drafts[0].schedules == [Schedule(0, 1, day("2027-01-09"), 4)]


@pytest.mark.parametrize(
    "comment",
    [
        " <!--SR:!2027-01-09,4,270-->",
        "\n<!--SR:2027-01-09,4,270-->",
        "\n\n<!--SR:!2027-01-09,4,270-->",
        "\n> [!sr|card-metadata] \n>  <!--SR:!2027-01-09,4,270-->",
        "\n<!--SR:!fsrs,2027-01-09T11:30:00.000Z,4,4.1,5.2,2,2,0,0,2027-01-05T11:30:00.000Z-->",
    ],
)
@pytest.mark.parametrize("card", ["c::d", "c\n?\nd"])
def test_a_schedule_belongs_to_the_card_before_it(read, card, comment):
    found = read(f"a::b\n\n{card}{comment}\ne::f\n")
    assert found.pairs == [("a", "b"), ("c", "d"), ("e", "f")]
    assert found.source.drafts[0].schedules == [Schedule(1, 1, day("2027-01-09"), 4)]


def test_a_schedule_that_cannot_be_used_is_reported(read):
    text = "a::b\n<!--SR:!soon,4,270-->\n\nc;;d\n<!--SR:!2027-01-09,4,270-->\n"
    assert list(read(text).skips) == [2, 5]
    assert read(text, separator=";;").pairs == [("c", "d")]


def test_tags_choose_decks(read):
    found = read(
        "---\ntags:\n  - flashcards/top\n---\na::1\n#flashcards/x/y\nb::2\n#flashcards/z c::3\nd::4"
    )
    topics = {d.topic: [note.question for note in d.notes] for d in found.source.drafts}
    assert topics == {"top": ["a"], "x/y": ["b", "d"], "z": ["c"]}


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("q\n?\na\n\nb\n+++\nprose", [("q", "a\n\nb")]),
        ("q\n\n?\n\na", [("q", "a")]),
        ("q\n?\na\nr\n?\nb", [("q", "a"), ("r", "b")]),
        ("## q\n?\nstd::move", [("q", "std::move")]),
        ("[[ReLU|It]] is::==not== [[linear]] ^abc123", [("It is", "**not** linear")]),
        ("==a==[^1] ==b==[^2] ==c==[^1]", [("{{c1::a}} {{c2::b}} {{c1::c}}", "")]),
        ("A {{c1::gap::hint}}", [("A {{c1::gap::hint}}", "")]),
        ("A **gap**\n<!--SR:!2027-01-09,4,270-->", [("A {{gap}}", "")]),
        ("<!-- a::b -->\n<!--\nc::d\n-->\ne::f", [("e", "f")]),
    ],
)
def test_the_plugins_finer_points(read, text, pairs):
    assert read(f"#flashcards\n\n{text}\n").pairs == pairs


def test_a_note_without_cards_says_why(read):
    found = read("#review\n\nSee [[Backpropagation]].\n", "note.md")
    assert (found.format, found.cards) == ("obsidian", [])
    assert "'::'" in found.source.why_empty


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("%%\na::b\n\nq\n?\nr\n%%\nprose", [("a", "b"), ("q", "r")]),
        ("%%a::b%%\n%% q\n?\nr %%", [("a", "b"), ("q", "r")]),
        ("q\n?\na\n%%\nask Tom,\n\n50% sure\n%%\nb", [("q", "a\nb")]),
        ("a::b %% or\nelse %%\nprose %% x::y ==z== %%", [("a", "b")]),
        ("a::b %% or\nelse %%c::d", [("a", "b"), ("c", "d")]),
        ("%%\nq\n?\n```\n%%\n```\n%%", [("q", "```\n%%\n```")]),
        ("a%% x::y %%::b%% z %%c", [("a", "bc")]),
        (
            "`%%time`::times a cell\n`%%bash`::runs",
            [("`%%time`", "times a cell"), ("`%%bash`", "runs")],
        ),
        ("Modulo in R::%%", [("Modulo in R", "%%")]),
        ("Modulo in R::%%\nA percent sign::%%", [("Modulo in R", "%%"), ("A percent sign", "%%")]),
    ],
)
def test_comments_are_hidden_but_their_cards_are_asked(read, text, pairs):
    assert read(f"#flashcards\n\n{text}\n").pairs == pairs


def test_a_comment_is_counted_as_left_out(read):
    found = read("#flashcards\na::b\n%%\none\ntwo\n%%\n")
    assert "2 lines, from line 4" in found.source.notices[0]


def test_dataview_fields_are_no_cards(read):
    found = read(
        "#flashcards\nstatus:: draft\n**Up**:: [[ML]]\nmood:: good\n\n"
        "I read it (rating:: 4) with [friend:: [[Ann]]].\n\n"
        "dog:: Hund\nauthor:: Autor\ncat:: Katze\n\n"
        "type :: Art\n\ndate:: Datum\n<!--SR:!2027-01-09,4,270-->\n"
    )
    assert found.fronts == ["dog", "author", "cat", "type", "date"]
    assert list(found.skips) == [2, 3, 4]


def test_dataview_fields_do_not_make_a_page_one_of_the_plugins(read):
    found = read("status:: draft\nsource:: book\n\n### Why pad?\nFor size.\n", "note.md")
    assert found.pairs == [("Why pad?", "For size.")]


@pytest.mark.parametrize("tag", ["", "#flashcards\n\n"])
@pytest.mark.parametrize(
    "card",
    [
        "> [!question]- {}\n> {}\n",
        "> [!QUESTION]- {}\n> [!answer]- {}\n",
        "> [!tip]- {}\n> {}\n",
        "> [!question] {}\n> > [!answer]-\n> > {}\n",
        "> [!question]\n> {}\n\n> [!success]- Answer\n> {}\n",
        "{} #card\n{}\n^1650000000000\n",
        "## {} #card\n\n{}\n",
        "{}\n#card\n{}\n",
    ],
)
def test_callouts_and_tagged_lines_are_cards(read, tag, card):
    pairs = [("Why pool?", "To shrink."), ("Why pad?", "To keep {size}.")]
    assert read(tag + "\n".join(card.format(*pair) for pair in pairs), "a.md").pairs == pairs


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        (
            "A ==1;;cat;;pet== and a ==1;;dog== ran.",
            [("A {{c1::cat::pet}} and a {{c1::dog}} ran.", "")],
        ),
        ("==cat;;pet== and {{dog}}", [("{{cat::pet}} and {{dog}}", "")]),
        ("cat::Katze\n\n> ```\n> a:::b\n> ==c==\n> ```", [("cat", "Katze")]),
        ("> [!question]- Why?\n> a::b\n>\n> c\n\n> [!note] Aside\n> d", [("Why?", "a::b\n\nc")]),
        ("Printed?\n\n```\nprint(1)\n```\n?\n1", [("Printed?\n\n```\nprint(1)\n```", "1")]),
    ],
)
def test_hints_quotes_and_code(read, text, pairs):
    assert read(f"#flashcards\n\n{text}\n", "a.md").pairs == pairs


def test_two_question_marks_under_a_heading_need_no_tag(read):
    assert read("## Pets\ncat\n??\nKatze\n", "a.md").fronts == ["cat", "Katze"]


def test_the_flashcards_plugin(read):
    found = read(
        "---\ncards-deck: ML::Nets\n---\ncat #card-reverse #pets\nKatze\n\nReread #card/spaced\n\n"
        "a::b #easy\n^1650000000000\n\n{2:One} and {1:two} in $x^{2}$\n",
        "a.md",
    )
    assert found.fronts == ["cat", "Katze", "a", "One and […] in $x^{2}$", "[…] and two in $x^{2}$"]
    assert [note.tags for note in found.notes] == [("pets",), ("easy",), ()]
    assert (found.source.drafts[0].topic, list(found.skips)) == ("ML/Nets", [7])
