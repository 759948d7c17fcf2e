"""Each stated limit, just past it and far past it, in a process with capped memory and time."""

import os
import resource
import struct
from functools import partial
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from PIL import Image

from flashnn.cards import gaps, lists, reader
from flashnn.cards.front_matter import MAX_FRONT_MATTER
from flashnn.demos import knobs, presets
from flashnn.formats import html, zips
from flashnn.formats.anki import occlusion, package, templates
from flashnn.formats.tables import workbook
from flashnn.practice.grading import grade
from flashnn.render import blocks, code, markdown, parse, picture
from flashnn.render.math import formula, parser
from flashnn.system.errors import FlashnnError
from flashnn.system.files import MAX_TEXT_BYTES
from flashnn.transfer.importing import finding
from tests.safety.processes import flashnn, limit

MORE_MEMORY = 300 * 2**20
CPU_SECONDS = 10


def cap():
    in_use = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    limit(resource.RLIMIT_AS, in_use + MORE_MEMORY)
    limit(resource.RLIMIT_CPU, CPU_SECONDS)


capped = partial(flashnn, setup=[cap])

REFUSED_CARDS = [
    (reader.MAX_CARD_CHARACTERS, lambda n: "## Q\n" + "a" * (n - 5), "longer than 1,000,000"),
    (gaps.MAX_GAPS, lambda n: "## Q\n" + "{{a}} " * n, "more than 1,000 gaps"),
    (gaps.MAX_NESTING, lambda n: "## Q\n" + "{{c1::a" * n + "}}" * n, "more than 20 deep"),
    (lists.MAX_ITEMS, lambda n: "## Q\n" + "".join(f"- [x] {i}\n" for i in range(n)), "26"),
    (
        MAX_FRONT_MATTER,
        lambda n: f"---\na: {'b' * (n - 4)}\n---\n## Q\nA",
        "than 20,000",
    ),
]


@pytest.mark.parametrize(("most", "text", "cause"), REFUSED_CARDS)
def test_a_deck_past_a_limit_is_named_and_the_rest_loads(home, most, text, cause):
    for name, size in {"at": most, "past": most + 1, "far": 10 * most}.items():
        (home / f"decks/{name}.md").write_text(text(size))
    ended = capped(home, "topics", "--json")
    assert {"at", "deck"} <= {topic["name"] for topic in ended.json}
    far, past = sorted(ended.err.splitlines())
    assert "far.md" in far and cause in far and "past.md" in past and cause in past


def hollow(path, size):
    path.touch()
    os.truncate(path, size)


def zipped(path, members, claimed=None):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
        archive.infolist()[-1].file_size = claimed or len(data)


def far_cell(path):
    zipped(path, {"xl/worksheets/sheet1.xml": '<c r="A1"/><c r="XFD1048576"/>'})


def zstd_bomb(path):
    zipped(path, {"collection.anki21b": package.zstd.compress(bytes(2**20)) * 5000})


def crowded(path):
    """One file that is listed again and again, which is far quicker to write than as many."""
    zipped(path, {"collection.anki2": ""})
    data = path.read_bytes()
    start, end = data.index(b"PK\1\2"), data.index(b"PK\5\6")
    listed = data[start:end] * (zips.MAX_DIRECTORY_BYTES // (end - start) + 1)
    last = data[end : end + 12] + struct.pack("<I", len(listed)) + data[end + 16 :]
    path.write_bytes(data[:start] + listed + last)


def long_media_list(path):
    media = package.zstd.compress(bytes(2**20)) * ((package.MAX_LIST_BYTES >> 20) + 1)
    zipped(path, {"collection.anki21b": "", "media": media})


REFUSED_FILES = {
    "crowded.apkg": (crowded, "too many files"),
    "crowded.xlsx": (crowded, "too many files"),
    "media.apkg": (long_media_list, "past the limit"),
    "long.csv": (partial(hollow, size=MAX_TEXT_BYTES + 1), "512 MiB"),
    "wide.xlsx": (far_cell, "20,000,000 cells"),
    "packed.xlsx": (
        partial(zipped, members={"xl/a": ""}, claimed=workbook.MAX_UNPACKED_BYTES + 1),
        "512 MiB",
    ),
    "packed.apkg": (
        partial(zipped, members={"collection.anki2": ""}, claimed=package.MAX_TOTAL_BYTES + 1),
        "past the limit",
    ),
    "zstd.apkg": (zstd_bomb, "past the limit"),
}


@pytest.mark.parametrize("name", REFUSED_FILES)
def test_a_file_past_a_limit_is_not_imported(home, tmp_path, name):
    make, cause = REFUSED_FILES[name]
    make(tmp_path / name)
    assert capped(home, "import", tmp_path / name).says(name, cause)


def test_a_folder_of_too_many_files_is_refused_whatever_they_are(home, tmp_path):
    (folder := tmp_path / "crowd").mkdir()
    for number in range(finding.MAX_FILES + 1):
        if number % 10_000 == 0:  # links are quicker to make than files, but one takes only so many
            (first := folder / f"{number}.c").touch()
        else:
            os.link(first, f"{folder}/{number}.c")
    assert capped(home, "import", folder).says("over 100,000 files")


def test_a_huge_deck_and_a_backup_larger_than_the_disk_are_not_read(home, tmp_path):
    with ZipFile(*home.glob("backups/*.zip")) as good:
        members = {name: good.read(name) for name in good.namelist()}
    zipped(tmp_path / "huge.zip", members, claimed=2**60)
    assert capped(home, "restore", tmp_path / "huge.zip").says("huge.zip", "MiB")
    hollow(home / "decks/huge.md", MAX_TEXT_BYTES + 1)
    assert "huge.md:1: is larger than 512 MiB" in capped(home, "topics").err


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        (["demo", "plot", "y=" + "x+" * knobs.MAX_TEXT + "x", "--json"], "300 characters"),
        (["demo", "plot", "y=" + "x;" * 5, "--json"], "1 to 4 formulas"),
        (["demo", "plot", "y=a+b+c+d+f+g+h", "--json"], "6"),
        (["add", "Q?", "A", "--demo", "x" * (presets.MAX_SPEC + 1)], "2,000 characters"),
        (["add", "Q?", "A", "--topic", "x" * 10**6], "200 bytes"),
        (["quiz", "--minutes", "1e300"], "1440"),
        (["exam", "9999-12-31"], "two years"),
        (["exam", "tomorrow", "--minutes", 10**30], "720"),
    ],
)
def test_an_argument_past_a_limit_is_refused(home, command, cause):
    assert capped(home, *command).says(cause)


def test_a_quiz_is_cut_to_500_questions(home):
    (home / "decks/more.md").write_text("".join(f"## {n}?\nYes\n" for n in range(600)))
    assert "only 500 questions" in capped(home, "quiz", "-n", 10**18).out


def texts_past_their_limits():
    def shown_as_typed(text):
        return markdown.plain(text).split() == text.split()

    for times in (1, 5):
        assert shown_as_typed("*a* " * (times * parse.MAX_CHARACTERS // 4 + 1))
        assert shown_as_typed("> " * times * parse.MAX_NESTING + "*a*")
        assert shown_as_typed("*a*\n\n" * (times * parse.MAX_TOKENS // 3 + 1))
        for latex in ("x" * times * formula.MAX_LENGTH, "\\sqrt{" * times * parser.MAX_DEPTH):
            assert formula.inline(latex + "x") == f"${latex}x$"
        assert "300 characters" in grade.grade("9^" * times * grade.MAX_TYPED, ["1"]).remark
        with pytest.raises(ValueError, match="50 deep"):
            templates.parse_template("{{#a}}" * times * templates.MAX_NESTING, ["a"])
    with pytest.raises(FlashnnError, match="5,000,000 characters"):
        html.to_markdown("<" * (html.MAX_CHARACTERS + 1))
    assert not grade.grade("9^9^9^9^9", ["2^x"]).verdict
    short, long = (f"```python\n{'def f(): 1' * n}\n```" for n in (9, code.MAX_HIGHLIGHTED // 9))
    styles = [{span.style for span in markdown.render(t, 80)[1].spans} for t in (short, long)]
    assert len(styles[0]) > len(styles[1])


def pictures_past_their_limits(folder):
    def shown(text):
        return "\n".join(line.plain for line in markdown.render(text, 80, folder=folder))

    hollow(folder / "heavy.png", picture.MAX_BYTES + 1)
    Image.new("1", (10_000, picture.MAX_PIXELS // 10_000 + 1)).save(folder / "wide.png")
    Image.new("1", (1, 1)).save(folder / "dot.png")
    assert shown("![](heavy.png)\n\n![](wide.png)").count("too large to draw") == 2
    assert shown("![](dot.png)\n\n" * 500).count("▀") == blocks.MAX_PICTURES
    for name, is_masked in (("dot.png", True), ("wide.png", False)):
        pieces = [(folder / name).read_bytes()]
        mask = occlusion.Mask(name, [], "1", True)
        assert bool(occlusion.masked({name: pieces.copy}.get, mask)) == is_masked


def test_a_text_past_a_limit_is_shown_plainly_or_refused(tmp_path):
    assert capped(tmp_path, texts_past_their_limits) == (0, "", "")


def test_a_picture_past_a_limit_is_not_drawn(tmp_path):
    assert capped(tmp_path, pictures_past_their_limits, tmp_path) == (0, "", "")
