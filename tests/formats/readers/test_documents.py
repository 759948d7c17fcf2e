from pathlib import Path

import pytest

PROJECT = Path(__file__).parents[3]
README = (
    "# Tool\nIt sorts.\n\n## Why Tool?\nSpeed.\n\n## Installation\nRun pip.\n\n## Usage\nCall it.\n"
)
CHANGES = "# News\n## 1.1.0\n- Faster.\n## [1.0.0] - 2024-01-01\n- First.\n"
ESSAY = "On Walking\n\nI walk.\n\nWhy do we walk?\nNobody knows.\n\nWe went on.\n\nIt rained.\n"


@pytest.fixture
def source(tmp_path, configure):
    configure()

    def write(text, name):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


@pytest.mark.parametrize(
    ("text", "name", "reason"),
    [
        ("## Nets\nWhy pool?\n\n## Loss\nWhat is MSE?\n", "a.md", "no answers"),
        ("Nets\nWhy pool?\nWhy pad?\nLoss\nWhat is MSE?\nWhy log?\n", "a.txt", "no answers"),
        (README, "a.md", "README"),
        (CHANGES, "a.md", "README"),
        (
            "".join(f"## {title}\n{'We went on. ' * 60}\n" for title in ("Dawn", "Dusk")),
            "a.md",
            "prose",
        ),
        (ESSAY, "a.txt", "prose"),
        ("Shopping\n- milk\n- eggs\n\nHardware\n- nails\n- glue\n", "a.txt", "list"),
        ("milk\neggs\nbread\nbutter\n", "a.txt", "list"),
        ("flask==3.0.1\nnumpy==2.1.0\n", "requirements.txt", "no question"),
        ("root:x:0:0:root:/root:/bin/sh\nbin:x:2:2::/bin:/bin/false\n", "a.txt", "system data"),
        ("echo\t\t7/tcp\ndiscard\t\t9/udp\nftp\t\t21/tcp\n", "a.txt", "system data"),
        ("a/b.py,sha256=zuuue4kn,4\na/c.py,sha256=tNPxgP6x,18\n", "a.txt", "system data"),
    ],
)
def test_text_that_is_no_cards_is_refused_by_name(run, source, text, name, reason):
    result = run("import", source(text, name), "--dry-run")
    assert (result.status, reason in result.err, "--format" in result.err) == (1, True, True)


@pytest.mark.parametrize("name", ["README.md", "docs/architecture.md"])
def test_our_own_manual_is_refused(run, name):
    result = run("import", PROJECT / name, "--dry-run")
    assert (result.status, "seems to be" in result.err) == (1, True)


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("ssh\t22/tcp\ndns\t53/udp\nftp\t21/tcp\n", "a.txt"),
        ("# Terms\nFor the exam.\n## Epoch\nOne pass.\n## Batch\nSome examples.\n", "a.md"),
        ("## Colours\n- red\n- blue\n## Metals\n- tin\n- iron\n", "a.md"),
        ("### Peru?\nLima\n### Chad?\n### Togo?\n### Mali?\nBamako\n", "a.md"),
        ("Capital of Peru?\nLima\nCapital of Chad?\nCapital of Mali?\nBamako\n", "a.txt"),
    ],
)
def test_cards_that_resemble_such_text_are_read(run, source, text, name):
    assert run("import", source(text, name), "--dry-run", "--json").json["added"] > 1


def test_naming_the_format_reads_a_document_all_the_same(read):
    assert "Usage" in read(README, "a.md", format="markdown").fronts


def test_a_readme_of_questions_is_cards(run, source):
    text = "# Quiz\n### Why pad?\nFor size.\n### Why pool?\nTo shrink.\n## License\nMIT\n"
    cards = run("import", source(text, "README.md"), "--dry-run", "--json").json["cards"]
    assert [card["front"] for card in cards] == ["Why pad?", "Why pool?"]
