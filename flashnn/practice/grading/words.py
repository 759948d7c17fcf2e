"""Words: a typo passes, an opposite never does, and what lies between is left to the learner."""

import re
from unicodedata import normalize

from rapidfuzz import fuzz
from rapidfuzz.distance import OSA

from flashnn.practice.grading.verdict import RIGHT, WRONG, Judgement, Verdict

# A hyphen inside a word is spelling. Any other is a sign.
_HYPHEN = re.compile(r"(?<=[^\W\d]{3})-(?=\w)|(?<=\w)-(?=[^\W\d]{3})")
_TOKEN = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d]+(?:'[^\W\d]+)?|!=|[^\s.,;:!?\"'“”¿¡()。、]")
_ASIDE = re.compile(r"(?<=\w) \([^()]*\)")
_NEGATIONS = frozenset({"not", "no", "non", "never", "without", "cannot", "neither", "nor"})
_NEGATING = ("a", "an", "ab", "anti", "de", "dis", "il", "im", "in", "ir", "mis", "non", "un")
# Words that differ by two parts of one group are different words, however alike they look.
_CONTRASTS = (
    *("en de", "in de ex out", "im ex", "as des", "max min", "over under", "up down", "pre post"),
    *("hyper hypo", "micro macro", "inter intra", "sub super", "homo hetero", "endo exo ecto"),
    *("ab ad", "af ef", "con di", "for back", "vex cave", "ful less", "uni bi multi", "more less"),
    *("ate ite ide", "ane ene yne", "ase ose", "er ee", "blast clast", "high low", "equi in"),
)


def judge_words(typed: str, expected: str) -> Judgement:
    """What stands in brackets after a word, as in "kernel (filter)", may be left out."""
    forms = (expected, _ASIDE.sub("", expected))
    return max((_judge(typed, form) for form in forms), key=lambda j: (j.verdict, j == RIGHT))


def _judge(typed: str, expected: str) -> Judgement:
    given, wanted = _tokens(typed), _tokens(expected)
    if not given or not wanted:
        return WRONG
    if _joined(given) == _joined(wanted):
        return RIGHT
    extra, missing = [w for w in given if w not in wanted], [w for w in wanted if w not in given]
    if _negations(given) != _negations(wanted) or _figures(given) != _figures(wanted):
        return WRONG
    if len(given) != len(wanted):  # "back propogation"
        extra, missing = [*extra, _joined(given)], [*missing, _joined(wanted)]
    if any(_opposed(a, b) for a in extra for b in missing):
        return WRONG
    pairs = list(zip(given, wanted, strict=False))
    if len(given) != len(wanted):
        pairs = [(_joined(given), _joined(wanted))] if min(map(len, given + wanted)) > 2 else []
    if pairs and all(a == b or _is_typo(a, b) for a, b in pairs):
        return Judgement(Verdict.RIGHT, "Mind the spelling.", expected)
    alike = fuzz.token_set_ratio(" ".join(given), " ".join(wanted)) >= 75
    return Judgement(Verdict.UNSURE, "It is close.", expected) if alike else WRONG


def _tokens(text: str) -> list[str]:
    tokens: list[str] = _TOKEN.findall(_HYPHEN.sub(" ", text.casefold()))
    has_article = len(tokens) > 1 and tokens[0] in ("a", "an", "the") and len(tokens[1]) > 2
    return tokens[has_article:]


def _joined(tokens: list[str]) -> str:
    return "".join(f" {token} " if token[0].isdigit() else token for token in tokens)


def _negations(tokens: list[str]) -> int:
    """Whether "non" is followed by a hyphen or not is spelling."""
    return sum(t in _NEGATIONS or t.endswith("n't") or t.startswith("non") for t in tokens)


def _figures(tokens: list[str]) -> list[str]:
    """Numbers, signs and Roman numerals, in which no slip is a typo."""
    return [t for t in tokens if t[0].isdigit() or re.fullmatch(r"[-+*/<>=#^≤≥≠]|!=|i{2,3}", t)]


def _opposed(a: str, b: str) -> bool:
    short, long = sorted((a, b), key=len)
    for prefix in _NEGATING:
        if long.startswith(prefix) and not short.startswith(prefix):
            rest = long.removeprefix(prefix)
            if rest == short or (rest[:2] == short[:2] and _is_typo(rest, short)):
                return True
    for parts in map(str.split, _CONTRASTS):
        for mine in (part for part in parts if part in a):
            swapped = {
                a[: found.start()] + other + a[found.end() :]
                for found in re.finditer(mine, a)
                if len(mine) > 2 or found.start() == 0 or found.end() == len(a)
                for other in parts
                if other != mine
            }
            if b in swapped:
                return True
    return False


def _is_typo(typed: str, word: str) -> bool:
    typed, word = (re.sub("[\u0300-\u036f]", "", normalize("NFD", w)) for w in (typed, word))
    if typed == word or (len(word) > 3 and f"{min(typed, word, key=len)}s" in (typed, word)):
        return True
    if len(word) < 5 or not word.isascii():
        return False
    edits = OSA.distance(typed, word)
    if edits == 1 and (sorted(typed) == sorted(word) or _undoubled(typed) == _undoubled(word)):
        return True
    # Another start, or another letter in a short word, is too often another word.
    return typed[:2] == word[:2] and edits <= (len(word) > 5) + (len(word) > 11)


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)
