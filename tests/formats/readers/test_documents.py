import pytest

README = (
    "# Tool\nIt sorts.\n\n## Why Tool?\nSpeed.\n\n## Installation\nRun pip.\n\n## Usage\nCall it.\n"
)
CHANGES = "# News\n## 1.1.0\n- Faster.\n## [1.0.0] - 2024-01-01\n- First.\n"
ESSAY = "On Walking\n\nI walk.\n\nWhy do we walk?\nNobody knows.\n\nWe went on.\n\nIt rained.\n"


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("## Nets\nWhy pool?\n\n## Loss\nWhat is MSE?\n", "a.md", "questions but no answers"),
        ("Nets\nWhy pool?\nWhy pad?\nLoss\nWhat is MSE?\nWhy log?\n", "a.txt", "but no answers"),
        (README, "a.md", "README"),
        (CHANGES, "a.md", "README"),
        (
            "".join(f"## {title}\n{'We went on. ' * 60}\n" for title in ("Dawn", "Dusk")),
            "a.md",
            "article",
        ),
        (ESSAY, "a.txt", "prose"),
        ("Shopping\n- milk\n- eggs\n\nHardware\n- nails\n- glue\n", "a.txt", "list"),
        ("milk\neggs\nbread\nbutter\n", "a.txt", "list"),
        ("flask==3.0.1\nnumpy==2.1.0\n", "requirements.txt", "no question"),
    ],
)
def test_text_that_is_no_cards_gives_none_and_says_why(read, text, name, reason):
    found = read(text, name)
    assert found.format == "notes"
    assert (found.cards, reason in found.source.why_empty) == ([], True)


def test_naming_the_format_reads_a_document_all_the_same(read):
    assert "Usage" in read(README, "a.md", format="markdown").fronts


def test_a_readme_of_questions_is_cards(read):
    text = "# Quiz\n### Why pad?\nFor size.\n### Why pool?\nTo shrink.\n## License\nMIT\n"
    assert read(text, "README.md").fronts == ["Why pad?", "Why pool?"]
