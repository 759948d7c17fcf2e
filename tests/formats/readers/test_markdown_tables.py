import pytest

TABLE = "| Term | Definition |\n|---|---|\n| a | b |\n| c | d |\n| e | f |\n"


def test_each_row_of_each_table_of_questions_is_a_card(read):
    found = read(
        "# Week 3\n\nCover the right side.\n\n## Shell\n\n| # | Question | Answer |\n|-|-|-|\n"
        "| 1 | A pipe | `a \\| b` is **one** |\n| 2 | Home | `~` |\n\n---\n\n## Sizes\n\n"
        "Answer | Question\n:-- | --:\n8 | Bits in a byte\n4 | Bits in a nibble\n\n"
        "| Day | Pages |\n|---|---|\n| Monday | 3 |\n",
        "cards.md",
    )
    assert found.format == "markdown-table"
    assert found.pairs == [
        ("A pipe", "`a | b` is **one**"),
        ("Home", "`~`"),
        ("Bits in a byte", "8"),
        ("Bits in a nibble", "4"),
    ]
    assert list(found.skips) == [21]
    assert "1 line, from line 3" in found.source.notices[0]


def test_the_first_row_is_a_header_whatever_it_says(read):
    text = "# Birds\n| Welsh | Manx |\n|---|---|\n| dryw | drean |\n"
    assert read(text, "cards.md").pairs == [("dryw", "drean")]
    assert read(text, "cards.md", front="manx").pairs == [("drean", "dryw")]


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (f"### Which terms?\n{TABLE}", "cards.md"),
        (f"Q: Which terms?\nA:\n{TABLE}", "cards.md"),
        (f'front,back\nTerms,"\n{TABLE}"\n', "cards.csv"),
    ],
)
def test_a_table_under_a_question_is_its_answer(read, text, name):
    assert [back for _, back in read(text, name).pairs] == [TABLE.strip()]
