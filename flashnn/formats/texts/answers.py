"""Makes a note of a question and the lines under it, which may hold more of the question."""

import re
from textwrap import dedent

from flashnn.cards.card import plain_note
from flashnn.cards.lists import has_options, paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats.pages.lines import Line

ANSWER_LABEL = re.compile(
    r"[\s>#*_✅👉-]{0,9}(?:(?:correct |short |model |right )?answers?|ans"
    r"|solution(?= ?[:*_])|a(?=\**:))"
    r"(?: ?\d{1,4}(?=[*_]*[:.]))?"
    r"(?:[*_ ]{0,3}(?::-?|\.(?= )|[-–—](?= ))(?:[*_]{1,2}(?=\s|$))?|[*_ ]{0,3}$)",
    re.IGNORECASE,
)
TASK = re.compile(r" {0,3}(?:[-*+]|\d{1,3}[.)])[ \t]+\[[ xX]\](?:[ \t]|$)")

LETTERED = re.compile(r"\s*+(?:[-*+] +)?(?:\*\*)?\(?([a-hA-H])[.):](?:\*\*)?[ \t]+(?=\S)")
_KEY = re.compile(
    r"\b(?i:answers?|ans|correct(?: option| choice)?|solution)(?: is| are)?[\s:*_.-]{1,9}"
    r"(?i:option )?\(?((?:[a-hA-H]\)?(?:, ?| and | & )\(?)*[a-hA-H]|[A-H]{2,4})"
    r"(?:[).:*_]| [-–—(]|[ \t]*+$)",
    re.MULTILINE,
)
_TICK = re.compile(r"[✅✓✔]\ufe0f?|\(correct\)", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\W_]*+(?:(?:(?:put |write )?your )?answer(?: goes)? here|to ?do|tb[ad]|wip|coming soon"
    r"|to be \w+|(?:answer|solution)\]++\([^()\s]*+)[\W_]*+",
    re.IGNORECASE,
)
_CHOOSING = re.compile(r"\b(?:which|following|choose|select)\b", re.IGNORECASE)
_ABOUT_CODE = re.compile(
    r"\b(?:this|following) (?:\w+ )?(?:code|program|snippet|function|query|print|output|return)"
    r"|\bbelow\b|^what\b.*\b(?:output|print(?:s|ed)?|logged)\W*$",
    re.IGNORECASE,
)
_CODE_FIRST = re.compile(r"((```+|~~~+).*?\n\2)\s*\n(.+)", re.DOTALL)
_EXPLANATION = re.compile(r"[\s*_]*+(?:explanation|note|reference|source)\b", re.IGNORECASE)


def split_at_label(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """What stands before and after `Answer:`. Without that label, all is the answer."""
    for at, line in enumerate(lines):
        label = ANSWER_LABEL.match(line.prose)
        if label and not (at + 1 < len(lines) and re.match(r"\s*B:", lines[at + 1].prose)):
            before = lines[:at]
            if _continues_question(before):
                indent = line.text[: len(line.text) - len(line.text.lstrip())]
                rest = line._replace(text=indent + line.text[label.end() :].strip())
                return before, [rest, *lines[at + 1 :]]
            break
    return [], lines


def note_of(question: str, answer: str) -> Note:
    """Raises CardError if what follows the question only looks like an answer."""
    if _PLACEHOLDER.fullmatch(answer):
        raise CardError(f"the answer is only the placeholder {answer[:30]!r}")
    if has_options(question) or has_options(answer):
        return Note(question, _with_whole_options(answer))
    if choice := _lettered_choice(question, answer):
        return choice
    code = _CODE_FIRST.match(answer)
    if code and _ABOUT_CODE.search(question) and code[2] not in question:
        question, answer = paragraphs(question, code[1]), code[3]
    if "{{c" in question or (not answer and "{{" in question):
        return Note(question, answer)
    return plain_note(Note(question, answer))


def _continues_question(lines: list[Line]) -> bool:
    """Not so a long explanation that merely ends with its result."""
    prose = [line for line in lines if line.prose.strip() and not LETTERED.match(line.prose)]
    return sum(not line.text.lstrip().startswith(("|", "!", "- [")) for line in prose) <= 4


def _with_whole_options(answer: str) -> str:
    """Quizzes put an option's code under it, and their explanation close to the last option."""
    lines = answer.split("\n")
    tasks = [at for at, line in enumerate(lines) if TASK.match(line)]
    if len(tasks) < 2:
        return answer
    last, rest = lines[: tasks[-1] + 1], "\n".join(lines[tasks[-1] + 1 :])
    between = "\n".join(lines[tasks[-2] + 1 : tasks[-1]]).strip()
    if between.startswith(("```", "![")) and rest.lstrip().startswith(between[:2]):
        rest = rest.strip("\n")
        end = rest.find("\n", rest.find("```", rest.find("```") + 3) if between[0] == "`" else 0)
        own, rest = (rest, "") if end < 0 else (rest[:end], rest[end:])
        last += ["", *(f"  {line}" for line in dedent(own).split("\n"))]
    elif not (_EXPLANATION.match(rest) or (rest[:1] == "\n" and not between)):
        return answer
    if rest.lstrip().startswith(">"):
        return "\n".join([*last, rest])
    return paragraphs("\n".join(last), rest.strip())


def _lettered_choice(question: str, answer: str) -> Note | None:
    """`a) … b) …` and a line that names the right letter."""
    stem, options, after = _lettered(question)
    if options:
        stem, explanation = paragraphs(stem, after), answer
        key = _KEY.search(f"Answer: {answer}")
    else:
        before, options, explanation = _lettered(answer)
        stem = paragraphs(question, before)
        key = _KEY.search(explanation) or re.match(r"([A-H]{1,4})[ \t]*+$", explanation, re.M)
    right = {at for at, option in enumerate(options) if _TICK.search(option)}
    if key and not right:
        letters = re.findall("[a-h]", key[1].replace(" and ", "").lower())
        right = {ord(letter) - ord("a") for letter in letters}
    if options and right and max(right) < len(options):
        tasks = [
            f"- [{'x' if at in right else ' '}] {_TICK.sub('', option).strip()}"
            for at, option in enumerate(options)
        ]
        first, _, rest = explanation.partition("\n")
        if key and first.strip("*_(). ") == key[1]:
            explanation = rest.strip()
        return Note(stem, paragraphs("\n".join(tasks), explanation))
    if len(options) > 2 and not explanation and _CHOOSING.search(question):
        raise CardError("it has options, but nothing says which is right")
    return None


def _lettered(text: str) -> tuple[str, list[str], str]:
    """The text before a list lettered from a, its items, and the text after it."""
    lines = text.split("\n")
    options: list[str] = []
    start = end = 0
    for at, line in enumerate(lines):
        found = LETTERED.match(line)
        if found and ord(found[1].lower()) - ord("a") == len(options):
            start, end = start if options else at, at + 1
            options.append(line[found.end() :].strip())
        elif options and line.strip():
            break
    if len(options) < 2:
        return text, [], ""
    return "\n".join(lines[:start]), options, "\n".join(lines[end:]).strip()
