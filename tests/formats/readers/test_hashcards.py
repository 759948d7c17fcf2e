import pytest

from flashnn.cards.note import Note
from flashnn.render.markdown import one_line


def test_brackets_are_gaps_unless_escaped(read):
    found = read(r"C: There are [$n!$] orders of [$n$] items in \[0, 1\].", "deck.md")
    assert found.format == "hashcards"
    assert found.fronts == [
        "There are […] orders of $n$ items in [0, 1].",
        "There are $n!$ orders of […] items in [0, 1].",
    ]


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        (r"[a] $E[X] \in [0, 1], \sqrt[3]{x}$", [r"[…] $E[X] \in [0, 1], \sqrt[3]{x}$"]),
        (r"$m \times [n]$", [r"$m \times […]$"]),
        ("[$[0, 1)$] holds it", ["[…] holds it"]),
        ("[a] ![pic](a.png) [site](https://a.org)", ["[…] ![pic](a.png) [site](https://a.org)"]),
        ("Use [std::move]", ["Use […]"]),
        ("`git [stash]` hides work", ["`git […]` hides work"]),
        ("It costs $5 and [ten] or $10", ["It costs $5 and […] or $10"]),
        ("{{x}} is [a tag]", [r"\{\{x}} is […]"]),
    ],
)
def test_which_brackets_are_gaps(read, text, fronts):
    assert read(f"C: {text}").fronts == fronts


def test_cards_among_notes(read):
    found = read(
        '---\nname = "Deep learning"\n---\nSome notes.\n\n'
        "Q: Code?\n\nA: ```python\n# comment\nQ: no\n---\n```\n\n<!-- next -->\n## Part 2\n"
        "Q: i\nA:one\n\ntwo\n---\nMore notes.\nI::the identity\n"
        "Q: Picture?\n![](@/a.png)\nA: ReLU\n",
        "deck.md",
    )
    assert found.pairs == [
        ("Code?", "```python\n# comment\nQ: no\n---\n```"),
        ("i", "one\n\ntwo"),
        ("I", "the identity"),
        ("Picture?\n![](a.png)", "ReLU"),
    ]
    assert (found.source.drafts[0].topic, found.skips) == ("Deep learning", {})


def test_a_chapter_ends_a_card_and_a_smaller_heading_does_not(read):
    text = "## One\nQ: a\nA: b\n### More\nc\n## Two\nAbout it.\n\nQ: d\nA: e\n"
    assert read(text, "deck.md").pairs == [("a", "b\n### More\nc"), ("d", "e")]


@pytest.mark.parametrize("gap", [" ", "\t"])
def test_keys_and_signs_are_sides(read, gap):
    sides = ["A", "#", ">=", "*", "<C-v>", "-", ">G"]
    found = read("".join(f"Q:{gap}{side}\nA:{gap}{side}\n\n" for side in sides), "deck.md")
    shown = [(one_line(card.front), one_line(card.back)) for card in found.cards]
    assert (found.format, shown) == ("hashcards", list(zip(sides, sides, strict=True)))


def test_half_cards_are_reported(read):
    found = read("A: lost\n---\nQ: alone\nQ: ok\nA: fine\nC: no gap\n")
    assert found.pairs == [("ok", "fine")]
    assert list(found.skips) == [1, 3, 6]


@pytest.mark.parametrize(
    "text",
    [
        "q: Why?\na: So",
        "**Q:** Why?\n**A:** So",
        "**Q1: Why?**\n\nA1: So",
        "1. Question: Why?\n   Answer: So",
        "Q: Why? A: So",
        "Front: Why?\nBack: So",
        "---\nQ: Why?\nA: So\n---\n",
    ],
)
def test_labels_as_people_write_them(read, text):
    assert read(text).notes == [Note("Why?", "So")]


def test_letters_inside_a_card_are_no_labels(read):
    text = "Q: Pick\nA: x\nB: y\nC: z\nAnswer: B\n\nQ: Name them\nA: Three:\nQ: query\nK: key\n"
    assert read(text).pairs == [
        ("Pick", "- [ ] x\n- [x] y\n- [ ] z"),
        ("Name them", "Three:\nQ: query\nK: key"),
    ]
