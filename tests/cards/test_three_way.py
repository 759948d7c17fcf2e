import pytest

from flashnn.cards.three_way import merge

DOG = "## dog\nHund"


@pytest.mark.parametrize(
    ("base", "theirs", "ours", "merged"),
    [
        (DOG, f"{DOG}\n<!-- tags: a -->", "## dog\nder Hund", "## dog\nder Hund\n<!-- tags: a -->"),
        (DOG, "## dog\nder Hund", f"{DOG}\n<!-- reverse -->", "## dog\nder Hund\n<!-- reverse -->"),
        (
            f"{DOG}\n<!-- tags: a, b -->",
            f"{DOG}\n<!-- tags: b, c -->",
            f"{DOG}\n<!-- tags: a, d -->",
            f"{DOG}\n<!-- tags: d, c -->",
        ),
        (DOG, "## dog\nder Hund", "##  dog\n\nder Hund", "##  dog\n\nder Hund"),
    ],
)
def test_changes_to_different_parts_are_both_kept(base, theirs, ours, merged):
    assert merge(base, theirs, ours) == (merged, "")


@pytest.mark.parametrize(
    ("base", "theirs", "ours"),
    [
        (DOG, "## dog\nder Hund", "## dog\nein Hund"),
        (DOG, "## dog\nder Hund", "## dogs\nHund"),
        (DOG, "## {{dog}}\nHund", f"{DOG}\n<!-- reverse -->"),
        ("", "## dog\nder Hund", DOG),
    ],
)
def test_changes_that_do_not_go_together_make_two_notes(base, theirs, ours):
    assert merge(base, theirs, ours) == (ours, f"{theirs}\n<!-- tags: conflict -->")
