"""What holds in every format, and how the formats are told apart."""

from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashnn.cards.card import Kind
from flashnn.formats.registry import best_claim
from flashnn.formats.source import SourceFile
from flashnn.render.formulas import lift
from flashnn.render.markdown import one_line
from flashnn.system.errors import FlashnnError

DIALECTS = {
    "csv": "front\tback\n{0}\t{1}\n",
    "anki-text": "#separator:tab\n#html:false\n{0}\t{1}\n",
    "markdown-table": "front | back\n---|---\n{0} | {1}\n",
    "hashcards": "Q: {0}\nA: {1}\n",
    "obsidian": "#flashcards\n\n{0}::{1}\n",
    "markdown": "### {0}\n{1}\n",
    "notes": "{0}\n{1}\n",
}
NOT_STRUCTURE = ["$e^{{x}^{2}}$", "`x[::-1]`", "`y == 1 and p == 1`", "`x[0]`", "`a==b==c`"]


@pytest.mark.parametrize("name", DIALECTS)
@pytest.mark.parametrize("text", [*NOT_STRUCTURE, "It costs $5 and $10"])
def test_code_math_and_prices_come_through_unchanged(read, name, text):
    found = read(DIALECTS[name].format(f"What is {text}?", f"See {text}."))
    assert (found.format, found.pairs) == (name, [(f"What is {text}?", f"See {text}.")])
    assert [card.kind for card in found.cards] == [Kind.BASIC]
    assert len(lift(found.cards[0].back)[1]) == text.startswith("$")


@pytest.mark.parametrize("text", NOT_STRUCTURE)
@pytest.mark.parametrize("cloze", ["C: [a] {}", "#flashcards\n==a== {}"])
def test_code_and_math_beside_a_gap_are_no_gaps(read, cloze, text):
    assert read(cloze.format(text)).fronts == [f"[…] {text}"]


@pytest.mark.parametrize("name", DIALECTS)
def test_cards_that_differ_a_little_are_different_cards(name, tmp_path, run, configure):
    configure()
    rows = [("What is i?", "One."), ("What is I?", "One."), ("What is I?", "Two.")]
    rows += [(f"What is ![]({picture})?", "One.") for picture in ("a.png", "b.png")]
    head, _, row = DIALECTS[name].partition("{0}")
    if name in ("hashcards", "markdown"):
        head, row = "", DIALECTS[name]
    else:
        row = "{0}" + row
    (tmp_path / "cards.txt").write_text(head + "".join(row.format(*pair) for pair in rows))
    assert run("import", tmp_path / "cards.txt", "--json").json["added"] == 5
    assert len({card["id"] for card in run("cards", "--json").json}) == 5


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("C: Paris lies in [France].", "C: [Paris] lies in [France]."),
        ("Paris lies in ==France==.", "==Paris== lies in ==France==."),
    ],
)
def test_a_gap_added_in_front_leaves_the_older_gap_its_history(old, new, tmp_path, run, configure):
    configure()
    ids = []
    for text in (old, new):
        (tmp_path / "cards.md").write_text(text)
        run("import", tmp_path / "cards.md")
        ids.append({card["front"]: card["id"] for card in run("cards", "--json").json})
    assert len(ids[1]) == 2
    assert ids[1]["Paris lies in […]."] == ids[0]["Paris lies in […]."]


@pytest.mark.parametrize("layout", ["{}\n{}\n", "Q: {}\nA: {}\n", "Q1. {}\nAns: {}\n"])
def test_a_plain_text_file_is_shown_as_typed(read, layout):
    sides = ("What does __init__ do?", "It sets 2*3*4 in List<int>.")
    [card] = read(layout.format(*sides)).cards
    assert (one_line(card.front), one_line(card.back)) == sides


@pytest.mark.parametrize("card", ["Q: Why?\nA: So", "#flashcards\nWhy?::So", "### Why?\nSo"])
def test_text_in_no_card_is_counted(read, card):
    found = read(f"\nSome words.\nAnd more.\n\n{card}\n", "cards.md")
    assert found.pairs == [("Why?", "So")]
    assert found.source.notices == ["Left out, as part of no card: 2 lines, from line 2 on."]


def test_an_obsidian_schedule_reaches_the_collection(tmp_path, run, configure):
    configure()
    text = "a:::b\n<!--SR:!2027-01-09,4,270!2000-01-01,1,250-->\n"
    (tmp_path / "cards.md").write_text(text)
    run("import", tmp_path / "cards.md")
    due = {card["front"]: card["due"] for card in run("cards", "--json").json}
    assert (due["a"][:10], due["b"]) == ("2027-01-09", None)


@pytest.mark.parametrize(
    "text",
    [
        "## What is A?\nOne.\n### Why does this hold?\nSo.\n\n## What is B?\nTwo.\n",
        "## Epoch\nOne pass.\n### Detail\nMore.\n\n## Batch\nSome examples.\n",
        "## Shape\n```\nf(x)\n```\n?\n3\n\n## Size\nof x\n?\n4\n",
        "## What moves?\nstd::move\nstd::swap\n\n## What copies?\nstd::copy\n",
        "## Gaps\nA {{c1::gap}} and {{more::hint}}.\n",
        "## Attention?\nQ: queries\nA: weights\n\n## Why?\nSo.\n",
        "## Terms?\n| Term | Definition |\n|---|---|\n| a | b |\n",
        "## Pick\n- [x] a\n- [ ] b\n",
        "## 1. Step\nOne.\n<!-- reverse -->\n",
    ],
)
def test_our_own_decks_are_left_as_they_are(read, text):
    assert read(text, "deck.md").format == "flashnn"


def test_the_built_in_decks_are_our_own():
    decks = list((Path(__file__).parents[3] / "decks").rglob("*.md"))
    assert {best_claim(SourceFile(path))[0] for path in decks} == {"flashnn"}


PIECES = [
    *("\n", "\n", "\n\n", " ", "\t", ",", ";", '"', "|", " - ", "a", "Why", "?", "1. ", "2. ", "²"),
    *("Q: ", "A: ", "C: ", "[", "]", "::", "==", "{{", "}}", "{{c1::", "$", "`", "```", "\\", "**"),
    *("# ", "## ", "### ", "---", "- ", "- [x] ", "- [ ] ", "a) ", "b) ", "Answer: ", "Question 1"),
    *("<details>", "</details>", "<summary>", "</summary>", "<br>", "<!--", "-->", "#flashcards"),
    *("<!--SR:!2027-01-09,4,270-->", "#separator:", "#tags column:", "3", "front,back", "\0", "??"),
    *("\n|-|-|\n", "\nAnswers\n", "q,a,b,answer\n"),
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_gives_cards_or_a_clear_error(tmp_path_factory, read_path, text):
    path = tmp_path_factory.getbasetemp() / "any.txt"
    path.write_text(text, encoding="utf-8")
    best_claim(SourceFile(path))
    for name in DIALECTS:
        with suppress(FlashnnError):
            found = read_path(path, format=name)
            assert found.cards or found.source.why_empty
            assert all(1 <= line <= text.count("\n") + 1 for line in found.skips)
