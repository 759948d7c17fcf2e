"""Whether one note is an edit of another. A wrong yes is worse than a wrong no.

Each side's change gets a grade. A note stays itself while one side holds still enough to vouch
for the other. A look-alike changes both, or trades a number, sign or name in its question.
"""

import re
from collections import Counter
from enum import IntEnum, auto
from itertools import product
from typing import NamedTuple

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA, Indel, Postfix, Prefix

from flashnn.cards import gaps, lists
from flashnn.cards.card import Card, Kind, cloze_of

COMPARED_CHARACTERS = 2000
_COMPARED_WORDS = 25  # of those that a side lost, and of those that it gained

_EMPHASIS = re.compile(r"(?<![\w*])(\*{1,3}|_{1,3})(?=[^\s*_])([^*_]+)\1(?![\w*])")
_LAYOUT = re.compile(r"[`$]|\\[][()]|(?<=\n)[ \t]*[-*+>] |(?<=\w)[.?:]\Z")
_STOPS = r"][.,;:!?¿¡'\"‘’“”(){}\\—、。？"
_WORD = re.compile(
    rf"""(?<!\w)[-−]\d+                      # a negative number
    | [^\W_\u3040-\u9fff]+
    | (?!(?<=[^\W\d]{{2}})-[^\W\d]{{2}})[^{_STOPS}\s_]  # a sign or CJK character, but no hyphen
    | (?<!\S)[{_STOPS}]++(?!\S)              # punctuation that stands by itself
    """,
    re.VERBOSE,
)
_MARK = re.compile(
    r".*\d.*|[IVXLC]+|[ivx]+|[^\u3040-\u9fff]|\W\W+"
    r"|(?i:(?:sin|cos|tan)h?|(?:max|min)(?:imum)?|left|right|upper|lower|first|second|third|last"
    r"|before|after|positive|negative|north|south|east|west|largest|smallest|highest|lowest)"
)
_NEGATIONS = frozenset({"not", "no", "non", "never", "without", "cannot", "except", "t"})
_NAME = re.compile(r"(?<=[\w,] )[A-Z]\w+")
_FILLER = frozenset(
    re.findall(
        r"\w+",
        "a an the of is are was were be do does did it its s "
        "this that these those what which name give state explain describe define tell "
        "me we you us say mean means meant called please briefly exactly",
    )
)
_STOCK_ANSWERS = frozenset({"yes", "no", "true", "false", "none", "both", "neither", "all"})


class Change(IntEnum):
    """How far one side of a note has moved."""

    NONE = auto()  # or only its formatting
    TYPO = auto()  # case, punctuation, or letters that were swapped, doubled or left out
    SLIP = auto()  # one letter in a way that often makes another word: alkane, alkene
    FILLER = auto()  # small words: "What is" for "Define"
    DETAIL = auto()  # key words were only added, or only dropped
    WORDING = auto()
    TRADE = auto()  # a key word or two gave way to others
    FACT = auto()  # another number, sign, name or prefix, or a negation


class Sides(NamedTuple):
    """A note as it is compared. A cloze note asks with its outline, and its gaps answer."""

    kind: Kind
    question: str
    answer: str
    remark: str = ""  # the explanation after gaps or options
    filled: str = ""  # a cloze note's whole text


def sides_of(card: Card) -> Sides:
    note = card.note
    if card.kind is Kind.CLOZE:
        parts, extra = cloze_of(note)
        hidden = "\n".join(_tidy(gap.text) for gap in gaps.all_gaps(parts))
        filled, outline = gaps.fill(parts, lambda _: None), gaps.fill(parts, lambda _: "_")
        return Sides(card.kind, _tidy(outline), hidden, _tidy(extra), _tidy(filled))
    if card.kind is Kind.CHOICE:
        stem, options, explanation = lists.parse_choice(note)
        ticked = " ".join(sorted(f"{'✓' * option.right} {option.text}" for option in options))
        remark = " ".join([*sorted(option.why for option in options), explanation]).strip()
        return Sides(card.kind, _tidy(stem), _tidy(ticked), _tidy(remark))
    return Sides(card.kind, _tidy(note.question), _tidy(note.answer or note.exercise))


def is_edit(old: Sides, new: Sides, *, same_deck: bool, shared: bool) -> bool:
    """With `shared`, other changed notes have the side that these two have in common."""
    if old.filled and old.filled == new.filled and old.remark == new.remark:
        return True  # wherever the gaps are now
    asked, answered = change(old.question, new.question), change(old.answer, new.answer)
    # The explanation is a side too, unless the question alone names the card.
    explained = old.remark and new.remark and (old.filled or asked is not Change.NONE)
    if explained and change(old.remark, new.remark) > Change.DETAIL:
        return max(asked, answered) <= Change.TYPO
    if old.filled and new.filled and change(old.filled, new.filled) <= Change.TYPO:
        asked, answered = min(asked, Change.TYPO), min(answered, Change.TYPO)
    if asked is Change.NONE:
        if same_deck and not shared and _stands_alone(old, new):
            return True
        # In another deck the question may well be answered in another language.
        telling = _is_distinctive(old.answer) and answered is not Change.SLIP
        return answered <= Change.DETAIL and (same_deck or telling)
    if answered is Change.NONE:
        return _answer_vouches(old, new, asked, same_deck=same_deck, shared=shared)
    may_have_moved = _is_distinctive(old.question) and _is_distinctive(old.answer)
    return (same_deck or may_have_moved) and _both_changed_lightly(old, new, asked, answered)


def _stands_alone(old: Sides, new: Sides) -> bool:
    """Whether the question names its card, so that any other answer is a correction."""
    subject = len(key_words(old.question))
    if old.filled and new.filled:
        before, after = old.answer.split("\n"), new.answer.split("\n")
        return subject >= 2 and (len(before) == 1 or 2 * len({*before} & {*after}) >= len(before))
    return subject > 2 or Kind.CHOICE not in (old.kind, new.kind)  # not "Which is true?"


def _answer_vouches(
    old: Sides, new: Sides, asked: Change, *, same_deck: bool, shared: bool
) -> bool:
    """Whether an answer that is just the same makes up for the change in its question."""
    fewer, more = sorted(({*key_words(old.question)}, {*key_words(new.question)}), key=len)
    if asked <= Change.FILLER:
        return same_deck or asked is Change.TYPO or len(fewer) > 1
    alike = similarity(old.question, new.question)
    other_subject = asked is Change.TRADE and fewer and not fewer & more and alike >= 60
    if other_subject or (asked is Change.FACT and alike >= 75):
        return False
    if _is_distinctive(old.answer) and not shared:
        # One set of options can serve many questions.
        return alike >= 55 or (same_deck and old.kind is not Kind.CHOICE)
    if same_deck and alike >= 60 and _keeps_own_remark(old, new):
        return True
    if asked is Change.FACT or not fewer:
        return False
    if asked is Change.DETAIL or fewer <= more:
        return True
    if asked is Change.TRADE:
        return False  # "Which language is spoken in Peru?" has the answer that Chile's has
    answer = old.answer.casefold()
    stock = shared or answer in _STOCK_ANSWERS or not re.search(r"[^\W\d].", answer)
    return not stock and len(fewer) >= 5 and len(fewer & more) >= 0.65 * len(fewer)


def _keeps_own_remark(old: Sides, new: Sides) -> bool:
    """Whether both have an explanation that is about this card, and not a stock one."""
    cited = {*key_words(old.remark)} & {*key_words(old.filled or old.question)}
    return bool(new.remark) and _is_distinctive(old.remark) and any(len(w) > 3 for w in cited)


def _both_changed_lightly(old: Sides, new: Sides, asked: Change, answered: Change) -> bool:
    if len(old.question + old.answer + old.remark) < 20 or Change.FACT in (asked, answered):
        return False  # a short `gato, cat` cannot be told from `pato, bat`
    if asked is answered is Change.SLIP:
        # Two typos are seldom the same one, as it is from "abducts, abductor" to "adducts".
        return _letters(old.question, new.question) != _letters(old.answer, new.answer)
    if Change.TYPO in (asked, answered) and max(asked, answered) <= Change.FILLER:
        return True
    if asked is Change.TYPO and answered is Change.DETAIL:
        return True
    if not _is_distinctive(old.answer) or similarity(old.answer, new.answer) < 60:
        return False
    same_subject = asked is Change.FILLER or (asked is Change.TYPO and answered < Change.TRADE)
    if same_subject or answered is Change.TYPO:
        return similarity(old.question, new.question) >= 55
    # A cloze is one sentence, so rewording it touches the gaps and the rest alike.
    reworded = asked is Change.WORDING or (asked is Change.DETAIL and answered < Change.TRADE)
    return reworded and bool(old.filled) and similarity(old.filled, new.filled) >= 65


def _letters(old: str, new: str) -> tuple[set[str], set[str]]:
    """The letters that went, and those that came."""
    had, has = Counter(old.casefold()), Counter(new.casefold())
    return set(had - has), set(has - had)


def change(old: str, new: str) -> Change:
    if old == new:
        return Change.NONE
    before, after = _WORD.findall(old), _WORD.findall(new)
    marks = [[word for word in words if _is_mark(word)] for words in (before, after)]
    if not _one_within_other(*marks):
        return Change.FACT
    before, after = ([word.casefold() for word in words] for words in (before, after))
    if "".join(before) == "".join(after):
        return Change.TYPO
    had, has = Counter(before), Counter(after)
    lost, gained = list(had - has)[:_COMPARED_WORDS], list(has - had)[:_COMPARED_WORDS]
    grade, mended = Change.TYPO, {}
    for was, now in product(lost, gained):
        if was not in mended and (slip := _slip(was, now)):
            grade, mended[was] = max(grade, slip), now
    before, after = ([mended.get(word, word) for word in words] for words in (before, after))
    if grade is Change.FACT or _NEGATIONS.isdisjoint(before) != _NEGATIONS.isdisjoint(after):
        return Change.FACT
    if before == after:
        return grade if len(mended) <= 1 + len(before) // 4 else Change.TRADE
    before, after = ([word for word in words if word not in _FILLER] for words in (before, after))
    if before and after and _one_within_other(before, after):
        return Change.FILLER if before == after and grade is Change.TYPO else Change.DETAIL
    gone, come = Counter(before) - Counter(after), Counter(after) - Counter(before)
    if _names(old) & gone.keys() and _names(new) & come.keys():
        return Change.FACT
    ends = Prefix.similarity(before, after) + Postfix.similarity(before, after)
    in_one_place = max(len(before), len(after)) - ends <= 2
    one_for_one = len(before) == len(after) and len(gone) <= 2
    return Change.TRADE if in_one_place or one_for_one else Change.WORDING


def _slip(old: str, new: str) -> Change | None:
    """The grade of a change from one word to another, if they are nearly the same."""
    shorter, longer = sorted((old, new), key=len)
    if len(longer) < 3 or not longer.isalpha():
        return None
    one_letter = OSA.distance(old, new, score_cutoff=1) == 1
    if one_letter and set(old) == set(new) and (len(old) != len(new) or sorted(old) == sorted(new)):
        return Change.TYPO
    if not one_letter or old[0] != new[0]:
        # One stem under two prefixes, as in hypertonic and hypotonic, often makes opposites.
        if Postfix.similarity(old, new) >= max(5, len(longer) - 6):
            return Change.FACT
        return Change.SLIP if one_letter else None
    return Change.SLIP if len(old) == len(new) or shorter == longer[:-1] else Change.TYPO


def similarity(old: str, new: str) -> float:
    """From 0 to 100."""
    return fuzz.ratio(old[:COMPARED_CHARACTERS], new[:COMPARED_CHARACTERS])


def key_words(text: str) -> list[str]:
    return [word for word in _WORD.findall(text.casefold()) if word not in _FILLER]


def _is_mark(word: str) -> bool:
    """A number, numeral, sign, variable or opposite: what no rewording trades for another."""
    return word not in ("a", "A", "s", "t") and bool(_MARK.fullmatch(word))


def _one_within_other(old: list[str], new: list[str]) -> bool:
    return Indel.distance(old, new) == abs(len(old) - len(new))


def _names(text: str) -> set[str]:
    return {name.casefold() for name in _NAME.findall(text)}


def _is_distinctive(text: str) -> bool:
    return len(text) >= 20 and len(_WORD.findall(text[:200])) >= 4


def _tidy(text: str) -> str:
    """Without formatting, and without the stop at its end."""
    return " ".join(_EMPHASIS.sub(r"\2", _LAYOUT.sub("", text)).split()) or text
