import pytest

from flashnn.cards.card import Kind

TWO = [("What is A?", "One."), ("What is B?", "Two.")]
CONTENTS = "# Notes\n\nWelcome.\n\n## Contents\n\n- [What is A?](#a)\n- [What is B?](#b)\n\n"


@pytest.mark.parametrize(
    "body",
    [
        "## Basics\n\n**What is A?**\n\nOne.\n\n<br/>\n\n**What is B?**\nTwo.\n",
        "## 1. What is A?\nOne.\n\n#### 2) What is B?\nTwo.\n\n[Back to top](#notes)\n",
        "## Basics\n### Q1: What is A? ###\nAnswer:\n\nOne.\n\n---\n## More\n### Q2: What is B?\n"
        "**Answer:** Two.\n\n## License\nMIT\n",
        "## Basics\nWhat is A?\n<details><summary>Show answer</summary>One.</details>\n\n"
        "What is B?\n\n<details>\n<summary><b>Answer</b></summary>\n<p>\n\nTwo.\n</p>\n</details>",
        "<details><summary>What is A?</summary>\n\nOne.\n</details>\n\n"
        "<details>\n  <summary><b>2. What is B?</b></summary>\n\n  Two.\n</details>\n",
        "## Question 1\n\n**What is A?**\n\n**Answer:** One.\n\n## Question 2\nWhat is B?\n\nTwo.",
        "## Basics\n1. **What is A?**\n\n   One.\n2. **What is B?**\n   Two.\n",
        "## Basics\n**Q1.** What is A?\n\nOne.\n\n**Q2.** What is B?\n\nTwo.\n",
        "## What is A?\n### Answer\nOne.\n## What is B?\n### Answer\nTwo.\n",
        "What is A?\n----------\nOne.\n\nWhat is B?\n----------\nTwo.\n",
        "### **What is A?** [[src](https://a.org/?x)]\nOne.\n<h3>What is B?</h3>\nTwo.\n",
        "## Basics\n\n1. What is A?\n\nOne.\n\n2. What is B?\n\nTwo.\n",
        "## Basics\n1. ### What is A?\n\n    One.\n\n   **[Top](#top)**\n2. ### What is B?\n Two.",
        "## Basics\n**What is A?** One.\n\n- **What is B?** – Two.\n",
        "## Basics\nQ. What is A?\nA. One.\n\nQue 2: What is B?\nAns- Two.\n",
        "<details>\n<summary>What is A?</summary><br><b>\n\nOne.\n</b></details>\n### What is B?\n"
        'Two.\n<p align="right">(<a href="#top">up</a>)</p>\n',
        "## Basics\n- What is A?\n  - One.\n- What is B?\n  - Two.\n",
    ],
)
def test_questions_are_cards_and_titles_and_contents_are_not(read, body):
    found = read(CONTENTS + body, "notes.md")
    assert [(front, back.removeprefix("- ")) for front, back in found.pairs] == TWO


def test_what_only_looks_like_a_question_stays_in_the_answer(read):
    first = "One.\n\n```python\n# comment\n## What is C?\n```\n\n#### Example\n**Why so?**\nThus."
    found = read(f"### 1. What is A?\n{first}\n### 2. Dropout\nTwo.\n", "notes.md")
    assert found.pairs == [("What is A?", first), ("Dropout", "Two.")]


def test_a_bold_line_is_a_card_only_where_it_is_set_off(read):
    text = (
        "**What is A?**\n\nOne.\n\n**Pros**\n\nFast.\n\n---\n\n**A and B**\n\nTwo.\n\n**Why?**\nSo"
    )
    assert read(text, "notes.md").pairs == [
        ("What is A?", "One.\n\n**Pros**\n\nFast."),
        ("A and B", "Two."),
        ("Why?", "So"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "# Glossary\n## Training\n### Epoch\nOne pass.\n### Batch\nSome examples.\n",
        "# Glossary\n\n**Epoch**\nOne pass.\n\n**Batch**\nSome examples.\n",
        "# Epoch\nOne pass.\n\n# Batch\nSome examples.\n",
    ],
)
def test_on_a_page_without_questions_terms_are_cards(read, text):
    assert read(text, "notes.md").pairs == [("Epoch", "One pass."), ("Batch", "Some examples.")]


def test_bold_terms_numbered_through_the_chapters_are_cards(read):
    text = "## One\n1. **Epoch**\n  A pass.\n2. **Batch**\n  Some.\n## Two\n3. **Step**\n  A move."
    assert read(text, "notes.md").fronts == ["Epoch", "Batch", "Step"]


def test_a_template_in_one_answer_does_not_make_the_page_our_own(read):
    text = "## Vue\n" + "".join(f"### What is {n}?\nText.\n" for n in "ABCD") + "As in {{name}}.\n"
    assert read(text, "notes.md").pairs[3] == ("What is D?", "Text.\nAs in {{name}}.")


def test_markup_or_a_link_to_the_answer_is_no_answer(read):
    text = (
        "<details><summary>Why?</summary><br><b>\n</b></details>\n\n"
        "### How?\n[[Answer]](https://a.org/b)\n"
    )
    found = read(text, "notes.md")
    assert (found.cards, list(found.skips)) == ([], [1, 4])


def test_sections_become_tags_and_missing_answers_are_reported(read):
    text = "# T\n## Neural nets\nIntro.\n### Why?\nSo.\n### How?\n\n### When?\nAnswer here\n"
    found = read(text, "notes.md")
    assert [note.tags for note in found.notes] == [("neural-nets",)]
    assert list(found.skips) == [2, 6, 8]


@pytest.mark.parametrize(
    "text",
    [
        "# Exam\n\n1. What is A?\n2. What is B?\n3. Explain C.\n",
        "# Exam\n## Part 1\n- What is A?\n- What is B?\n## Part 2\n- Why C?\n- Why D?\n",
        "### What is A?\n### What is B?\n",
        "**What is A?**\n\n**What is B?**\n",
        "What is A?\nWhat is B?\nExplain C.\n",
    ],
)
def test_questions_without_answers_give_no_cards_and_say_why(read, text):
    found = read(text, "notes.md")
    assert (found.cards, found.source.why_empty) == ([], "it has questions but no answers")
    assert found.skips


@pytest.mark.parametrize(
    "text",
    [
        "#### Q1. Pick one\n\n- [ ] x\n- [x] y\n\n**Explanation**: So.",
        "#### Q1. Pick one\n\n- [ ] x\n- [x] y\n**Explanation**: So.",
        "#### Q1. Pick one\n\n- [ ] x\n- [x] y\n\n  **Explanation**: So.",
        "#### Q1. Pick one\n\na) x\nb) y\n\nThe correct answer is b) y. So.",
        "#### Q1. Pick one\n\nA. x\nB. y\n\n**Answer: B.** So.",
        "#### Q1. Pick one\n- A: x\n- B: y\n<details><summary>Answer</summary>\n\n#### Answer: B\n"
        "So.\n</details>",
        "#### Q1. Pick one\n\na) x\nb) y ✅\n\nSo.",
        "# Quiz\n\n1. Pick one\n   - [ ] x\n   - [x] y\n\nSo.",
    ],
)
def test_quizzes_make_choice_cards(read, text):
    from flashnn.cards.lists import parse_choice

    [card] = read(text, "quiz.md").cards
    choice = parse_choice(card.note)
    assert (card.kind, choice.stem) == (Kind.CHOICE, "Pick one")
    assert [(option.text, option.right) for option in choice.options] == [("x", False), ("y", True)]
    assert choice.explanation.endswith("So.")


@pytest.mark.parametrize("key", ["AC", "A, C", "a and c"])
def test_a_hidden_key_may_name_several_options(read, key):
    text = (
        "1. Which two?\n    - A. x\n    - B. y\n    - C. z\n\n"
        f"    <details><summary>Answer</summary>\n\n    Correct Answer: {key}\n\n"
        "    So.\n\n    Thus.\n    </details>\n"
    )
    answer = "- [x] x\n- [ ] y\n- [x] z\n\nSo.\n\nThus."
    assert read(text, "quiz.md").pairs == [("Which two?", answer)]


def test_code_under_an_option_belongs_to_it(read):
    text = "#### Q1. Which?\n\n- [x] A\n\n```\none\n```\n\n- [ ] B\n\n```\ntwo\n```\n\nSo.\n"
    [card] = read(text, "quiz.md").cards
    assert "two" in card.front
    assert "So." not in card.front


def test_a_quiz_without_a_key_is_reported(read):
    text = "### 1. Which is it?\na) x\nb) y\nc) z\n### 2. Which now?\n- [ ] x\n- [ ] y\n"
    found = read(text, "quiz.md")
    assert (found.cards, list(found.skips)) == ([], [1, 5])


def test_code_before_a_hidden_answer_is_part_of_the_question(read):
    text = (
        "###### 1. Output?\n\n```js\nf('<details>')\n```\n\n<details><summary>Answer</summary>\n\n"
        '<p align="center"><img src="a b.png"></p>\n</details>\n'
    )
    assert read(text, "quiz.md").pairs == [
        ("Output?\n\n```js\nf('<details>')\n```", "![](a%20b.png)")
    ]


@pytest.mark.parametrize(
    ("picture", "formula"),
    [
        (
            r'<img src="https://render.githubusercontent.com/render/math?math=x_{i+1} > \beta">',
            r"$x_{i+1} > \beta$",
        ),
        (
            "![f](https://render.githubusercontent.com/render/math?math=%5Cbeta%20(1))",
            r"$\beta (1)$",
        ),
        (
            r'<img src="https://latex.codecogs.com/gif.latex?\inline&space;a&plus;b" alt="a>b">',
            "$a+b$",
        ),
    ],
)
def test_a_formula_written_as_a_picture_is_math_again(read, picture, formula):
    found = read(f"### What is it?\nIt is {picture} here.\n", "page.md")
    assert found.pairs == [("What is it?", f"It is {formula} here.")]


def test_the_footer_under_the_last_link_back_is_reported(read):
    cards = "".join(f"### Why {verb}?\nSo.\n\n[top](#top)\n\n" for verb in ("pad", "pool"))
    found = read(f"{cards}Pictures are mine.\n", "page.md")
    assert found.pairs == [("Why pad?", "So."), ("Why pool?", "So.")]
    assert list(found.skips) == [11]


@pytest.mark.parametrize(
    ("question", "is_on_the_front"),
    [("What is printed?", True), ("What does this code do?", True), ("How do you print?", False)],
)
def test_code_that_the_question_speaks_of_is_on_the_front(read, question, is_on_the_front):
    [(front, back)] = read(f"### {question}\n```\nprint(1)\n```\nIt prints 1.\n", "a.md").pairs
    assert ("print(1)" in front, "print(1)" in back) == (is_on_the_front, not is_on_the_front)


def test_a_bare_letter_is_a_key_and_a_fenced_placeholder_is_no_answer(read):
    found = read("### Which?\nA. x\nB. y\nB\n### Why?\n```\n[Put Your Answer Here]\n```\n", "a.md")
    assert (found.pairs, list(found.skips)) == ([("Which?", "- [ ] x\n- [x] y")], [5])
