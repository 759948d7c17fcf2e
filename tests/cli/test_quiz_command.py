import os
import re
import subprocess
import sys

import pytest

SUM = "## Six times seven?\n42\n\nSix sevens.\n<!-- demo: slope -->\n"
ORDER = "## Count up.\n1. one\n2. two\n3. three\n<!-- order -->\n"
CHOICE = "## Pick.\n- [x] True\n- [ ] False\n  > A reason.\n"


@pytest.fixture
def quiz(run, configure, write_deck):
    def take(deck, typed, *options):
        configure()
        write_deck(deck)
        result = run("quiz", "--seed", 1, *options, typed=typed)
        assert result.status == 0, result.err
        return result.out

    return take


@pytest.mark.parametrize(
    ("deck", "typed", "score"),
    [
        (SUM, "84/2\n", "1/1"),
        (SUM, "9**9**9\n", "0/1"),
        (SUM, "\x1b[2J`[bold]\n", "0/1"),
        (SUM, "\n", "0/1"),
        (SUM, "", "0/0"),
        (SUM, "q\n", "0/0"),
        (SUM, "42 cats\ny\n", "1/1"),
        (SUM, "42 cats\n", "0/1"),
        (CHOICE, "7\n1 2\n1\n", "1/1"),
        (CHOICE, "true\n", "1/1"),
        (CHOICE, "x\n" * 50, "0/1"),
        ("## The letter after p?\nq\n", "q\n", "1/1"),
    ],
)
def test_the_score(quiz, deck, typed, score):
    out = quiz(deck, typed)
    assert f"\nScore: {score}\n" in out and "\x1b" not in out


def test_steps_are_ordered_by_number(quiz):
    numbers = {word: n for n, word in re.findall(r"(\d)\. (\w+)", quiz(ORDER, ""))}
    assert "Score: 1/1" in quiz(ORDER, "{one}, {two} {three}\n".format(**numbers))


def test_feedback_demo_override_and_retry(quiz):
    out = quiz(SUM, "41\nd\nr\n40\no\n")
    expected = ["only 1 question", "Wrong.", "Six sevens.", "Score: 0/1", "deck: 0 of 1"]
    expected += ["next study session", "tanh is steeper", "Retry: 0/1", "Retry: 1/1"]
    assert re.search(".*".join(map(re.escape, expected)), out, re.DOTALL), out


def test_an_exam_holds_feedback_to_the_end(quiz):
    asking, _, review = quiz(SUM + CHOICE, "d\n2\no\n2\n", "--exam").partition("[Answer 1")
    assert "[Question 2" in asking and not re.search("Wrong|sevens|reason|42", asking)
    assert "Six sevens." in review and "A reason." in review and "Score: 0/2" in review


@pytest.mark.parametrize(
    ("options", "said"),
    [(["-t", "cnnn"], "Did you mean 'cnn'"), (["-n", 0], "-n"), (["--minutes", "nan"], "above 0")],
)
def test_wrong_usage(run, options, said):
    result = run("quiz", *options)
    assert result.status == 2 and said in result.err


def in_new_process(home, typed, hash_seed=0, code=""):
    program = f"import atexit, sys; {code}\nfrom flashnn.cli import main; main()"
    command = [sys.executable, "-c", program, "quiz", "--seed", "7", "-n", "25"]
    env = {**os.environ, "FLASHNN_HOME": str(home), "PYTHONHASHSEED": str(hash_seed)}
    return subprocess.run(command, input=typed, env=env, capture_output=True, text=True).stdout


def test_weighing_studied_cards_does_not_load_numpy(run, configure, write_deck, home_folder):
    configure()
    write_deck("## One?\n1\n")
    assert "1 answer" in run("study", typed="\n4\n").out
    loaded = "atexit.register(lambda: print('numpy' in sys.modules))"
    out = in_new_process(home_folder, "", code=loaded)
    assert "[Question 1" in out and out.endswith("False\n")


def test_a_seed_gives_the_same_quiz_in_any_process(tmp_path):
    first, second = (in_new_process(tmp_path / f"{n}", "\n" * 30, n) for n in (1, 2))
    assert first == second and "Score: 0/25" in first
    loaded = "atexit.register(lambda: print({'numpy', 'pydantic', 'sqlalchemy'} & {*sys.modules}))"
    out = in_new_process(tmp_path / "1", "", code=loaded)
    assert "[Question 1" in out and out.endswith("set()\n")
