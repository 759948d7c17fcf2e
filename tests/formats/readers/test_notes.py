import pytest


def test_questions_with_and_without_question_marks(read):
    found = read(
        "Week 3\n\nWhat is momentum\nA running mean of gradients.\nWhen it is high, steps grow.\n"
        "Uses\n- How to damp noise\n- Is it free?\n"
        "State the chain rule.\nMultiply the derivatives.\nState of the art since 1676.\n"
        "Saddle points outnumber minima.\nWhat does this mean for SGD?\nNoise helps.\n"
        "\nWeek 4\nWhy pool? To shrink the map.\n"
    )
    assert found.format == "notes"
    assert found.pairs == [
        (
            "What is momentum",
            "A running mean of gradients.\nWhen it is high, steps grow.\n"
            "Uses\n- How to damp noise\n- Is it free?",
        ),
        ("State the chain rule.", "Multiply the derivatives.\nState of the art since 1676."),
        ("Saddle points outnumber minima.\nWhat does this mean for SGD?", "Noise helps."),
        ("Why pool?", "To shrink the map."),
    ]
    assert list(found.skips) == [1, 16]


def test_terms_followed_by_their_meaning(read):
    found = read(
        "My cards\nKinds of pooling\n• max\n• mean\nStride\nis the step of the kernel\n"
        "A kernel is ____ across positions\n- shared\nPadding\nZeros are added at the edge.\n"
    )
    assert found.pairs == [
        ("Kinds of pooling", "- max\n- mean"),
        ("Stride", "is the step of the kernel"),
        ("A kernel is ____ across positions", "shared"),
        ("Padding", "Zeros are added at the edge."),
    ]
    assert list(found.skips) == [1]


def test_numbers_inside_an_answer_start_no_card(read):
    found = read(
        "1. What are the steps?\n1. Forward\n2. Backward\n\n2. Dropout\nAns: Zeroes units.\n"
        "3. What is a batch?\nGive an example.\nSome examples, such as 32.\n"
    )
    assert found.pairs == [
        ("What are the steps?", "1. Forward\n2. Backward"),
        ("Dropout", "Zeroes units."),
        ("What is a batch?\nGive an example.", "Some examples, such as 32."),
    ]


FOUR = ["Why pad?\nFor size.", "Why pool?\nTo shrink.", "Why clip?\nCalm.", "Why mask?\nTo hide."]


@pytest.mark.parametrize(
    ("gap", "card"),
    [
        ("\n\n", ("Uses of dropout.", "Less overfitting.")),
        ("\n\n\n", ("to see the log, type", "git log")),
    ],
)
def test_where_empty_lines_set_cards_apart_any_wording_starts_one(read, gap, card):
    found = read(gap.join([*FOUR, "\n".join(card)]))
    assert found.pairs[3:] == [("Why mask?", "To hide."), card]


def test_a_second_paragraph_stays_in_its_answer(read):
    more = "To hide.\n\nThe later tokens would otherwise give the answer away to the\nearlier ones."
    assert read("\n\n".join([*FOUR[:3], f"Why mask?\n{more}"])).pairs[3] == ("Why mask?", more)


def test_text_far_below_a_question_is_not_its_answer(read):
    found = read("\n".join(FOUR) + "\nWhy wait?\n\n\n\nbuy milk, call home.\n")
    assert (len(found.cards), list(found.skips)) == (4, [9, 13])


def test_a_question_in_brackets_is_part_of_the_answer(read):
    answer = 'A lookup.\nIt answers a query ("who has key 13?")'
    assert read(f"What is a hash table?\n{answer}\n").pairs == [("What is a hash table?", answer)]


def test_a_bold_term_needs_no_long_meaning(read):
    found = read("- **Epoch**: one pass\n- **ReLU:** max(0, x)\n", "terms.md", format="notes")
    assert found.pairs == [("Epoch", "one pass"), ("ReLU", "max(0, x)")]


def test_pairs_of_lines_between_empty_lines(read):
    found = read("France\nParis\n\nPeru\nLima\n\ncat\nKatze\n")
    assert found.pairs == [("France", "Paris"), ("Peru", "Lima"), ("cat", "Katze")]


def test_short_lines_that_could_be_either_are_put_under_nothing(read):
    found = read("Stride\nIt is the step.\nFrance\nParis\nPadding\nIt is a border.\n")
    assert found.pairs == [("Stride", "It is the step."), ("Padding", "It is a border.")]
    assert list(found.skips) == [3]


@pytest.mark.parametrize(
    "text",
    [
        "It was a long day, and the loss did not fall.\nWe went home, tired.\n",
        "import numpy as np\n\nx = np.zeros(3)\nprint(x)\n",
    ],
)
def test_other_text_gives_no_cards_and_is_reported(read, text):
    found = read(text)
    assert (found.cards, list(found.skips)) == ([], [1])


@pytest.mark.parametrize(
    "footer",
    [
        "\nPage 1 of 1",
        "\nML 101 | Page 3",
        "\n- 3 -",
        "\n\n3",
        "\n© 2024 Example University. All rights reserved.",
        "\nLast updated: 3 May 2024",
        "\n\nML 101, Spring 2024\nExample University",
        "\n-----\nMade with a notes app",
    ],
)
def test_a_footer_is_no_part_of_the_last_answer(read, footer):
    found = read("\n".join(FOUR) + footer + "\n")
    assert found.pairs == [tuple(card.split("\n")) for card in FOUR]
    assert found.skips


@pytest.mark.parametrize("end", ["ML 101\nPage {}\n", "\nML 101\n\n{}\n\f"])
def test_an_answer_goes_on_after_a_page_break(read, end):
    first, second = "Why pad?\nFor size.\nWhy pool?\nTo shrink,\n", "and to blur.\n"
    found = read(first + end.format(1) + second + end.format(2))
    assert found.pairs == [("Why pad?", "For size."), ("Why pool?", "To shrink,\nand to blur.")]
    assert len(found.skips) == 4


@pytest.mark.parametrize(
    "answer", ["Page 3", "12", "It is this:\n\n12", "A line.\n\ny = Wx + b", "Proved.\nSee page 3"]
)
def test_an_answer_that_only_resembles_a_footer_stays(read, answer):
    assert read("\n".join([*FOUR, f"What now?\n{answer}"])).pairs[-1] == ("What now?", answer)
