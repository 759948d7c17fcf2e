import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flashnn.cards.card import Kind, cards_of, plain_note
from flashnn.cards.deck import parse_deck, read_deck
from flashnn.cards.note import Note, trim
from flashnn.cards.writer import write_note

EXAMPLE = """\
---
topic: ml / cnn
aliases: [cnns, no]
---
# Title
An introduction.

## What is a kernel?
A small grid.

### Why
It is shared.
<!-- demo: conv-filter kernel=sobel-x -->
<!-- Tags: a, b c -->

---

## Which have no weights?
- [x] Pooling
- [ ] Convolution
  > Its kernel is learned.

Pooling is fixed.

# Another section
More prose.

## Equivariance
To {{translation}}, not to {{rotation::another motion}}.

## What is the shape?
```python
## a comment
# another
?
```
?
24 × 24
<!-- accept: 24x24; (24, 24) -->

## Epoch
One pass.
<!-- reverse -->
"""


def load(text):
    deck = parse_deck(text)
    return deck, [(s.line, card) for s, cards in deck.cards(deck.sections) for card in cards]


def faces(text):
    deck, cards = load(text)
    assert deck.problems == []
    return [(card.front, card.back) for _, card in cards]


def test_every_kind_is_read_with_its_line():
    deck, cards = load(EXAMPLE)
    assert (deck.topic, deck.aliases, deck.problems) == ("ml/cnn", ("cnns", "no"), [])
    assert [(line, card.kind) for line, card in cards] == [
        (8, "basic"),
        (18, "choice"),
        (28, "cloze"),
        (28, "cloze"),
        (31, "basic"),
        (41, "basic"),
        (41, "reversed"),
    ]
    kernel, choice, _, rotation, shape, _, epoch = (card for _, card in cards)
    assert kernel.back == "A small grid.\n\n### Why\nIt is shared."
    assert (kernel.note.demo, kernel.note.tags) == ("conv-filter kernel=sobel-x", ("a", "b", "c"))
    assert choice.front == "Which have no weights?\n\n- **A** Pooling\n- **B** Convolution"
    assert choice.back.endswith("✗ Convolution\n  > Its kernel is learned.\n\nPooling is fixed.")
    assert rotation.front == "Equivariance\n\nTo translation, not to [another motion]."
    assert shape.front == "What is the shape?\n```python\n## a comment\n# another\n?\n```"
    assert (shape.back, shape.note.accept) == ("24 × 24", ("24x24", "(24, 24)"))
    assert (epoch.front, epoch.back) == ("One pass.", "Epoch")


@pytest.mark.parametrize(
    ("text", "fronts"),
    [
        (r"Scale by {{c1::\(\frac{1}{\sqrt{d}}\)}}.", ["Scale by […]."]),
        (r"By {{$\frac{1}{\sqrt{d}}$::a factor}}.", ["By [a factor]."]),
        (r"By {{c1::\frac{1}{\sqrt{d}}}}.", ["By […]."]),
        ("{{c1::a}} {{c2::b}} {{c1::c}}", ["[…] b […]", "a […] c"]),
        ("{{c1::a {{c2::b}}}} z", ["[…] z", "a […] z"]),
        ("{{c2::a}} {{b}}", ["[…] b", "a […]"]),
        ("{{`x[::-1]`}} reverses", ["[…] reverses"]),
        ("It costs {{$5}} and {{$10}}", ["It costs […] and $10", "It costs $5 and […]"]),
        ("{{$HOME}} or {{$PATH}}", ["[…] or $PATH", "$HOME or […]"]),
        ("$x^{{{c1::2}}} + 1$", ["$x^{[…]} + 1$"]),
        ("`a {{c1::b}}`\n<!-- cloze -->", ["`a […]`"]),
    ],
)
def test_gaps(text, fronts):
    assert [front for front, _ in faces(f"## {text}")] == fronts


@pytest.mark.parametrize(
    "answer",
    [
        "$e^{{x}^{2}}$",
        r"\({{a}}\) and $${{b}}$$",
        "`x[::-1]`, `y == 1 and p == 1`, `x[0]`, `{{ name }}`, `{{c1::x}}`",
        "```\n{{x}}\n- [x] a\n- [ ] b\n<!-- reverse -->\n```",
        "1. Step\n   ```\n   ## not a card\n   ```",
        r"\{\{x\}\}",
    ],
)
def test_code_and_math_hold_no_structure(answer):
    assert faces(f"## Q\n{answer}") == [("Q", answer)]


def test_text_after_the_question_mark_waits_for_a_gaps_answer():
    assert faces("## T\nA {{b}}.\n?\nWhy.") == [("T\nA […].", "T\nA b.\n\nWhy.")]


def test_steps_and_pairs_are_never_shown_solved():
    [(front, back)] = faces("## Order\n1. a\n2. b\n\nBecause:\n- c\n<!-- order -->")
    assert (front, back) == ("Order\n\n- b\n- a", "1. a\n2. b\n\nBecause:\n- c")
    [(front, back)] = faces("## Match\n- a → 1\n- b -> 2\n<!-- match -->")
    assert front == "Match\n\n1. a\n2. b\n\n- **A** 2\n- **B** 1"
    assert back == "Match\n\n- a → 1\n- b → 2"


def test_invisible_characters_do_not_hide_structure():
    clean = "## A\nB\n\n## Pick one\n- [x] a\n- [ ] b"
    pasted = "## A\nB\n\n\ufeff##\xa0Pick one\n-\xa0[x]\xa0a\n-\xa0[\xa0]\xa0b"
    assert faces(pasted) == faces(clean)


def test_a_card_in_a_long_comment_is_switched_off():
    assert [front for front, _ in faces("<!--\n## Old\nx\n-->\n\n## New\ny")] == ["New"]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("## No answer", "no answer"),
        ("## Only a remark\n<!-- later -->", "no answer"),
        ("##\nAnswer", "no question"),
        ("## Q\nA {{gap", "never closed"),
        ("## Q\nA {{ }}", "empty"),
        ("## Q\n- [ ] a\n- [ ] b", "no option is marked"),
        ("## Q\n- [x] a", "2 to 26"),
        ("## Q\n- a\n- b\n<!-- match -->", "→"),
        ("## Q\n{{a}}\n<!-- reverse -->", "cannot be reversed"),
        ("## Q\n```python\nx = 1", "never closed"),
        ("## Q\n```\nx = 1", "never closed"),
        ("## Q\nA\n<!-- demo: slope", "never closed"),
        ("## Q\nA\n<!-- id: a -->\n<!-- id: b -->", "two 'id'"),
        pytest.param("## Q\n" + "{{a}} " * 1001, "1,000 gaps", id="many gaps"),
        pytest.param("## Q\n" + "{{c1::" * 50 + "a" + "}}" * 50, "nested", id="deep gaps"),
        pytest.param("## Q\n" + "a" * 1_000_001, "1,000,000", id="long"),
    ],
)
@pytest.mark.parametrize("fence", ["```", "```python"])
def test_a_broken_card_is_reported_and_the_rest_loads(broken, cause, fence):
    deck, cards = load(f"## First\n1\n\n{broken}\n\n## Next\n2\n\n## Last\n{fence}\n3\n```\n")
    assert [card.front for _, card in cards] == ["First", "Next", "Last"]
    [problem] = deck.problems
    assert problem.line == 4
    assert cause in problem.message


@pytest.mark.parametrize("front_matter", ["topic: [a", "topic: [a, b]", "order: soon", "topic:cnn"])
def test_bad_front_matter_is_reported_and_the_cards_load(front_matter):
    deck, cards = load(f"---\n{front_matter}\n---\n## Q\nA")
    assert (len(deck.all_problems), len(cards)) == (1, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding, line_end):
    text = "---\ntopic: café\n---\n## What’s a résumé?\nA “short” account – it costs 5 €.\n"
    (tmp_path / "a.md").write_bytes(text.replace("\n", line_end).encode(encoding))
    assert read_deck(tmp_path / "a.md") == parse_deck(text)


PIECES = [
    *["\n", "\n", "\n\n", " ", "    ", "\t", "\\", "a", "é", "## ", "##", "# ", "?", "---"],
    *["```", "```py", "~~~", "<!--", "-->", "<!-- reverse -->", "<!-- id: x -->", "- [x] ", "- "],
    *["{{", "}}", "{{c1::", "::", "$", "$$", "`", "> ", "1. ", "\xa0", "\x0c", "\u2028"],
]
tricky_text = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
sides = (tricky_text | st.text(st.characters(codec="utf-8", exclude_characters="\r"))).map(trim)


@settings(max_examples=600)
@given(st.lists(st.tuples(sides, sides, st.booleans()), min_size=1, max_size=3))
def test_any_text_is_read_back_unchanged(triples):
    notes = [plain_note(Note(q or "q", a or "a", reverse=both)) for q, a, both in triples]
    deck, cards = load("\n\n".join(map(write_note, notes)))
    assert deck.problems == []
    assert [card.note for _, card in cards if card.kind is Kind.BASIC] == notes


@settings(max_examples=400)
@given(st.lists(tricky_text, max_size=5))
def test_every_section_gives_cards_or_a_problem(bodies):
    deck, cards = load("".join(f"## Q\n{body}\n\n" for body in bodies))
    accounted = {line for line, _ in cards} | {problem.line for problem in deck.problems}
    assert accounted == {section.line for section in deck.sections}
    assert all(card.front.strip() and card.back.strip() for _, card in cards)


def test_comments_are_written_and_read_back():
    note = Note("Q", "A", demo="slope x=3", look="Here", tags=("a", "b"), accept=("x", "y, z"))
    assert [card for _, card in load(write_note(note))[1]] == cards_of(note)
