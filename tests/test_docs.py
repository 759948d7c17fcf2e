"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
from datetime import date, timedelta
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from flashnn.cli import COMMANDS

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
NEEDS_A_TERMINAL = [["add"]]


def examples(page, *languages):
    tokens = MarkdownIt().parse(page.read_text("utf-8"))
    return [token.content for token in tokens if token.type == "fence" and token.info in languages]


def command_lines(page):
    lines = "".join(examples(page, "console", "sh")).splitlines()
    return [
        line for line in (one.removeprefix("$ ") for one in lines) if line.startswith("flashnn")
    ]


def pages_with(find):
    return pytest.mark.parametrize("page", list(filter(find, PAGES)), ids=lambda page: page.name)


@pytest.fixture
def examples_folder(tmp_path, monkeypatch):
    folder = tmp_path / "examples"
    (folder / "decks").mkdir(parents=True)
    (folder / "decks" / "mine.md").write_text("## One?\nYes.")
    (folder / "cards").mkdir()
    (folder / "cards" / "more.md").write_text("## Two?\nYes.")
    (folder / "flashcards.json").write_text('[{"question": "Three?", "answer": "Yes"}]')
    monkeypatch.chdir(folder)
    monkeypatch.setenv("HOME", str(folder))
    return folder


@pages_with(command_lines)
def test_the_commands_run_in_the_order_shown(page, run, examples_folder):
    run("add", "A card to find?", "Yes", "--tag", "exam")
    for line in command_lines(page):
        arguments = as_typed_today(line, examples_folder)
        if arguments not in NEEDS_A_TERMINAL:
            result = run(*arguments)
            assert result.status == 0, f"{line}\n{result.err}"


def as_typed_today(line, folder):
    """An exam lies ahead, a backup was made today, and no path leads out of the folder."""
    day = date.today() + timedelta(days=21 * (" exam " in line))
    words = shlex.split(re.sub(r"\b20\d\d-\d\d-\d\d\b", str(day), line), comments=True)[1:]
    return [re.sub("^~?/", f"{folder}/", word) for word in words]


@pytest.mark.parametrize("deck", examples(ROOT / "docs/deck-format.md", "markdown"))
def test_the_decks_make_a_card_of_each_section(deck, run, configure, write_deck):
    configure()
    write_deck(deck)
    assert run("check", "--json").json == []
    assert len({card["line"] for card in run("cards", "--json").json}) == deck.count("## ") > 0


@pages_with(PAGES.__contains__)
def test_links_lead_to_a_file_and_a_heading(page):
    inline = [
        child
        for token in MarkdownIt().parse(page.read_text("utf-8"))
        for child in token.children or ()
    ]
    for link in filter(None, (token.attrGet("href") or token.attrGet("src") for token in inline)):
        if "://" not in link:
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), link
            assert not anchor or anchor in anchors(target), link


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text("utf-8"))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


def test_the_readme_leads_to_every_page_and_every_command_has_an_example():
    readme = PAGES[0].read_text("utf-8")
    assert [page.name for page in PAGES[1:] if f"{page.name})" not in readme] == []
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    assert [command for command in COMMANDS if f"flashnn {command}" not in manual] == []
