"""Whether one note is an edit of another. A wrong yes is worse than a wrong no."""

import re
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from flashnn.cards import gaps, lists
from flashnn.cards.card import Card, Kind, cloze_of

COMPARED_CHARACTERS = 2000

_WORD = re.compile(r"[\u3040-\u9fff]|[^\W_\u3040-\u9fff]+|[-+*/^=<>\u2190-\u22ff]")
_PICTURE = re.compile(r"!\[[^\][]*\]\((?:[^()]*/)?([^()/]*)\)")
_NEGATIONS = frozenset({"not", "no", "never", "without", "cannot", "except", "t"})
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an the of in on at to for by with as and or is are was were be do does did it its s "
        "this that these those what which how why name give state explain describe define tell "
        "me we you one us say mean means meant called please briefly exactly",
    )
)
_STOCK_ANSWERS = frozenset({"yes", "no", "true", "false", "none", "both", "neither", "all"})


class Sides(NamedTuple):
    """A note as it is compared. A cloze note's question is its whole text, filled in."""

    kind: Kind
    question: str
    answer: str
    outline: str = ""  # a cloze note's text with its gaps left out
    remark: str = ""  # the explanation after gaps or options


def sides_of(card: Card) -> Sides:
    note = card.note
    if card.kind is Kind.CLOZE:
        parts, extra = cloze_of(note)
        hidden = "\n".join(_tidy(gap.text) for gap in gaps.all_gaps(parts))
        filled, outline = gaps.fill(parts, lambda _: None), gaps.fill(parts, lambda _: "_")
        return Sides(card.kind, _tidy(filled), hidden, _tidy(outline), _tidy(extra))
    if card.kind is Kind.CHOICE:
        choice = lists.parse_choice(note)
        options = " ".join(sorted(option.text for option in choice.options))
        return Sides(
            card.kind, _tidy(choice.stem), _tidy(options), remark=_tidy(choice.explanation)
        )
    return Sides(card.kind, _tidy(note.question), _tidy(note.answer or note.exercise))


def similarity(old: str, new: str) -> float:
    """From 0 to 100."""
    return fuzz.ratio(old[:COMPARED_CHARACTERS], new[:COMPARED_CHARACTERS])


def is_edit(old: Sides, new: Sides, *, same_deck: bool, answer_is_shared: bool) -> bool:
    if old.question == new.question and not (old.outline and new.outline):
        return _same_question_suffices(old, new, same_deck)
    if old.remark and new.remark and not only_typos(old.remark, new.remark):
        # The explanation is the other side, and it has changed too.
        return only_typos(old.question, new.question) and only_typos(old.answer, new.answer)
    if old.question == new.question:
        return True
    if old.answer == new.answer:
        return _same_answer_suffices(old, new, same_deck, answer_is_shared)
    if same_deck and old.outline and new.outline and _is_reworded_cloze(old, new):
        return True
    if len(old.question) + len(old.answer) < 20:
        return False  # too short to tell `gato, cat` from `pato, bat`
    if only_typos(old.question, new.question):
        alike = similarity(old.answer, new.answer) >= 70 and len(_words(old.question)) > 3
        return alike or only_typos(old.answer, new.answer)
    return (
        only_typos(old.answer, new.answer)
        and _is_distinctive(old.answer)
        and similarity(old.question, new.question) >= 70
    )


def only_typos(old: str, new: str) -> bool:
    """Whether the texts differ by no more than slips of one letter, case and punctuation."""
    before, after = _words(old), _words(new)
    if len(before) != len(after):
        return len(old) > 10 and OSA.distance("".join(before), "".join(after), score_cutoff=1) <= 1
    slips = [(a, b) for a, b in zip(before, after, strict=True) if a != b]
    return len(slips) <= 1 + len(before) // 6 and all(_is_slip(a, b) for a, b in slips)


def _is_reworded_cloze(old: Sides, new: Sides) -> bool:
    before, after = old.answer.split("\n"), new.answer.split("\n")
    if old.outline == new.outline and len(_key_words(old.outline)) >= 2:
        return len(before) == 1 or 2 * len(set(before) & set(after)) >= len(before)
    if min(similarity(old.question, new.question), similarity(old.answer, new.answer)) < 60:
        return False
    if _keeps_own_remark(old, new):
        return True
    # A gap of a word or two, reworded, is more likely another fact: encoder for decoder.
    return (
        len(_words(old.answer)) >= 5
        and _decisive_marks(old.answer) == _decisive_marks(new.answer)
        and similarity(old.outline, new.outline) >= 65
    )


def _same_question_suffices(old: Sides, new: Sides, same_deck: bool) -> bool:
    if similarity(old.answer, new.answer) >= (55 if same_deck else 75):
        return True
    if Kind.CHOICE in (old.kind, new.kind):  # "Which is true?" heads many a card
        return same_deck and len(_key_words(old.question)) > 2
    return same_deck or Kind.CLOZE in (old.kind, new.kind) or len(_key_words(old.question)) > 3


def _same_answer_suffices(old: Sides, new: Sides, same_deck: bool, answer_is_shared: bool) -> bool:
    if only_typos(old.question, new.question):
        return True
    if _PICTURE.findall(old.question) != _PICTURE.findall(new.question) and answer_is_shared:
        return False
    if same_deck and _keeps_own_remark(old, new) and similarity(old.question, new.question) >= 60:
        return True
    if _is_distinctive(old.answer) and not answer_is_shared:
        stock_options = old.kind is Kind.CHOICE  # one set of options serves many questions
        return (same_deck and not stock_options) or similarity(old.question, new.question) >= 55
    fewer, more = sorted((_key_words(old.question), _key_words(new.question)), key=len)
    if not fewer or fewer & _NEGATIONS != more & _NEGATIONS:
        return False
    kept = sum(word in more or any(_is_slip(word, other) for other in more) for word in fewer)
    answer = old.answer.casefold().strip(".!$")
    wordless = len(answer) < 2 or not re.search(r"[^\W\d]", answer)
    stock = wordless or answer in _STOCK_ANSWERS or (answer_is_shared and bool(old.outline))
    # One word swapped in "Which language is spoken in Peru?" makes another card.
    return kept == len(fewer) or (not stock and len(fewer) >= 6 and kept >= 0.65 * len(fewer))


def _keeps_own_remark(old: Sides, new: Sides) -> bool:
    """Whether both have an explanation that is about this card, and not a stock one."""
    if not new.remark or not _is_distinctive(old.remark):
        return False
    return any(len(word) > 3 for word in _key_words(old.remark) & _key_words(old.question))


def _decisive_marks(text: str) -> list[str]:
    """What no rewording changes: numbers, operators such as ∩ and ∪, and a yes or no."""
    return re.findall(r"(?mi)\d+|[\u2190-\u22ff]|^(?:yes|no|true|false)$", text)


def _is_slip(old: str, new: str) -> bool:
    if re.findall(r"\d", old) != re.findall(r"\d", new) or max(len(old), len(new)) < 2:
        return False
    return OSA.distance(old, new, score_cutoff=1) <= 1


def _is_distinctive(answer: str) -> bool:
    return len(answer) >= 20 and len(_words(answer)) >= 4


def _words(text: str) -> list[str]:
    return _WORD.findall(text[:COMPARED_CHARACTERS].casefold())


def _key_words(text: str) -> set[str]:
    return set(_words(text)) - _FILLER


def _tidy(text: str) -> str:
    return " ".join(text.split())
