import pytest


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("1. What is A?\n2. What is B?\n\nAnswers:\n1. One.\n2. Two.\n", "notes.txt"),
        ("Q1. What is A?\nQ2. What is B?\nAnswer key\nA1. One.\nA2. Two.\n", "notes.txt"),
        ("## Quiz\n### 1. What is A?\n### 2. What is B?\n## Answers\n1. One.\n2. Two.\n", "q.md"),
        ("## Quiz\n1. What is A?\n2. What is B?\n## Answers\n1. One.\n2. Two.\n", "q.md"),
    ],
)
def test_a_key_at_the_end_answers_the_questions_with_its_numbers(read, text, name):
    assert read(text, name).pairs == [("What is A?", "One."), ("What is B?", "Two.")]


def test_each_part_of_a_quiz_has_its_own_key(read):
    part = "## Part\n**1. Pick {0}?**\na) x\nb) y\n\n**2. And {0}?**\na) x\nb) y\n### Key\n{1}\n"
    found = read(part.format("P", "1. a\n2. b") + part.format("R", "1. b\n2. a"), "quiz.md")
    x, y = "- [x] x\n- [ ] y", "- [ ] x\n- [x] y"
    assert found.pairs == [("Pick P?", x), ("And P?", y), ("Pick R?", y), ("And R?", x)]


@pytest.mark.parametrize("label", ["", "Q", "### "])
def test_a_key_that_does_not_fit_answers_nothing(read, label):
    found = read(f"{label}1. What is A?\n{label}2. What is B?\n\nAnswers\n1. x\n2. y\n3. z\n")
    assert found.pairs == []
    assert {1, 2} <= set(found.skips)


def test_a_list_of_solutions_in_an_answer_is_no_key(read):
    text = "### 1. Why?\nSo.\n### 2. How?\nSolutions:\n1. Clip\n2. Scale\n"
    assert read(text, "notes.md").pairs[1] == ("How?", "Solutions:\n1. Clip\n2. Scale")


def test_two_lists_in_one_answer_are_no_quiz_and_key(read):
    answer = "1. Depth\n2. Sigmoids\n\nSolutions:\n1. Skips\n2. ReLU"
    assert read(f"### Why do they vanish?\n{answer}", "notes.md").pairs[0][1] == answer
