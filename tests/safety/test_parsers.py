"""A result or a clear error, in time that grows with the input alone."""

import os
import time
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.safety.parsers import PARSERS

PATTERNS = int(os.environ.get("PATTERNS", 10))  # for each parser; `make soak` tries more
# A start, two pieces that are each repeated, and an end.
HARD_CASES = {
    "latex": [("", "&\\over", "", "")],
    "markdown": [("", "_a ", "a_ ", "")],
    "field": [
        ("", "\\\\(", "", ""),
        ("\\[", "a\\\\", "", ""),
        ("", "\\\\[", "", ""),
        ("{{c1::{{", "{{}}", "", "}}"),
    ],
}


@pytest.mark.parametrize("name", PARSERS)
@given(data=st.data())
def test_any_text_gives_a_result_or_a_clear_error(name, data):
    parser = PARSERS[name]
    piece = st.sampled_from(parser.pieces) | st.text(max_size=2)
    try:
        parser.read("".join(data.draw(st.lists(piece, max_size=30))))
    except parser.refusal as error:
        assert len(str(error).split()) > 3


def outgrows_its_input(parser, start, first, second, end):
    """Four times the text takes sixteen times as long, not four, at each of three sizes."""
    before = 0.0
    for size in (750, 3_000, 12_000, 48_000):  # the renderer stops at 50,000
        text = start + first * (times := size // len(first + second)) + second * times + end
        began = time.thread_time()
        parser.try_on(text)
        seconds = time.thread_time() - began
        if seconds < 7 * before:
            return False
        before = seconds
    return before > 0.1


@pytest.mark.parametrize("name", PARSERS)
def test_no_pattern_outgrows_its_input(name):
    parser, random = PARSERS[name], Random(name)
    parser.try_on("warm")

    def some(least, most):
        return "".join(random.choices(parser.pieces, k=random.randint(least, most)))

    patterns = [
        *HARD_CASES.get(name, ()),
        *(("a", piece, "", "a") for piece in parser.pieces),
        *((some(0, 2), some(1, 2), some(0, 1), some(0, 2)) for _ in range(PATTERNS)),
    ]
    assert [pattern for pattern in patterns if outgrows_its_input(parser, *pattern)] == []
