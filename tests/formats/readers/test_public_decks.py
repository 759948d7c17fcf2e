import json

import pytest

FORMATS = {
    "anki-text": {"anki-text", "csv"},
    "table": {"xlsx"},
    "hashcards": {"hashcards"},
    "repeater": {"hashcards"},
    "obsidian-sr": {"obsidian"},
    "markdown-headings": {"markdown", "flashnn"},
    "plain-text": {"notes"},
    "quiz": {"markdown"},
}
# The manifest counts these files' records, of which its own notes say that some are no cards.
SKIPPED = {"anki-text/anki-2fields.txt": 3, "anki-text/image-occlusion.txt": 1}

# Model-labelled: the line on which each card starts, and its answer too if that is not the next.
EXAM = [1, 10, 12, 19, 24, 26, 28, 32, (34, 36), 39, 45, 51, 54, 58, 67, 69, 76]
PERCEPTRONS = [2, 8, 12, 16, 22, 25, 27, 29, 31, 33, 35, 38, 42, 44, 46]


@pytest.mark.parametrize("folder", FORMATS)
def test_each_sample_gives_its_count(shared, folder, read_path, run, configure):
    configure()
    manifest = json.loads((shared / "samples/manifest.json").read_text())
    samples = [sample for sample in manifest if sample["file"].startswith(f"{folder}/")]
    assert samples
    for sample in samples:
        path = shared / "samples" / sample["file"]
        assert read_path(path).format in FORMATS[folder]
        if sample["cards"] is not None:
            added = run("import", path, "--dry-run", "--json").json["added"]
            assert added == sample["cards"] - SKIPPED.get(sample["file"], 0), sample["file"]


@pytest.mark.parametrize(
    ("name", "labels"), [("exam-questions", EXAM), ("multilayer-perceptrons", PERCEPTRONS)]
)
def test_study_notes_give_the_cards_of_a_careful_reader(shared, read_path, name, labels):
    path = shared / "notes" / f"{name}.txt"
    lines = path.read_text().splitlines()
    starts = [label if isinstance(label, tuple) else (label, label + 1) for label in labels]
    ends = [start for start, _ in starts[1:]] + [len(lines) + 1]

    def letters(text):
        return "".join(filter(str.isalnum, text))

    expected = [
        (
            letters("".join(lines[start - 1 : answer - 1])),
            letters("".join(lines[answer - 1 : end - 1])),
        )
        for (start, answer), end in zip(starts, ends, strict=True)
    ]
    assert [tuple(map(letters, pair)) for pair in read_path(path).pairs] == expected


def test_an_outline_gives_what_is_clear_and_reports_the_rest(shared, read_path):
    found = read_path(shared / "notes/overview.txt")
    cards = dict(found.pairs)
    assert cards["Disadvantages of neural networks"].endswith("local minima")
    assert cards["How does the model learn?"].startswith("using gradient descent")
    assert list(found.skips) == [1, 5]
