from datetime import date

import pytest


@pytest.mark.parametrize("indent", ["\t", "  ", "    "])
@pytest.mark.parametrize("tag", ["#card", "[[card]]", "#[[card]]"])
def test_child_blocks_are_the_answer(read, indent, tag):
    text = f"- Why pool? {tag}\n{indent}- To shrink.\n- {tag} Why pad?\n{indent}- To keep size.\n"
    found = read(text, "a.md")
    assert found.format == "logseq"
    assert found.pairs == [("Why pool?", "To shrink."), ("Why pad?", "To keep size.")]


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("- Why? #card\n  card-repeats:: 2\n\t- So.\n\t  id:: 64\n", [("Why?", "So.")]),
        ("title:: x\n\n- Nets\n\t- ## [[Pool]]? #card\n\t\t- a\n\t- prose\n", [("Pool?", "a")]),
        ("- Kinds\n  of it\n  #card\n\t- a\n\t- b\n\t-\n", [("Kinds\nof it", "- a\n- b")]),
        ("- Code #card\n\t- ```\n\t  - x:: 1\n\t  ```\n", [("Code", "```\n- x:: 1\n```")]),
        ("- {{cloze a \\\\ hint}} and {{cloze $x^{2}$}}\n", [("{{a::hint}} and {{$x^{2}$}}", "")]),
        ("- Look #card\n\t- ![](a.png){:height 1, :width 2}\n", [("Look", "![](a.png)")]),
        ("- Alone #card\n- Why? #card\n\t- So.\n", [("Why?", "So.")]),
    ],
)
def test_what_serves_the_editor_is_left_out(read, text, pairs):
    assert read(text, "a.md").pairs == pairs


def test_a_card_keeps_its_due_date(read):
    card = "- {}? #card\n  card-last-interval:: 4.2\n  card-next-schedule:: {}\n\t- So.\n"
    found = read(card.format("Why", "nil") + card.format("How", "2027-01-09T11:30:00.000Z"), "a.md")
    [schedule] = found.source.drafts[0].schedules
    assert schedule[:4] == (1, 1, date(2027, 1, 9).toordinal(), 4)
