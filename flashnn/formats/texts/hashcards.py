"""Reads cards that start with `Q:` and `A:` or with `C:`, as hashcards and repeater write them."""

import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from flashnn.cards.card import plain_note
from flashnn.cards.note import CardError, Note
from flashnn.formats.escaping import escape_plain
from flashnn.formats.pages.lines import (
    CODE,
    HEADING,
    MATH,
    RULE,
    SAMPLE,
    Line,
    is_plain_text,
    joined,
    masked,
    split_lines,
)
from flashnn.formats.pages.markup import report_text_outside_cards, without_comments, without_ending
from flashnn.formats.pages.questions import asks
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.texts.answers import note_of
from flashnn.formats.texts.cloze import Span, with_gaps
from flashnn.formats.texts.obsidian import split_inline

_LABEL = re.compile(
    r"(?P<lead> {0,3}(?:[-*] |\d{1,4}[.)] )?(?P<bold>\*\*)?)"
    r"(?:(?P<front>(?i:q|question|front)|T)|(?P<back>(?i:a|ans|answer|back)|D)|(?P<cloze>C))"
    r"(?: ?\d{1,5})?(?(bold)(?:\*\*)?) ?[:：](?![:\\])(?:\*\*)?[ \t\xa0]*"
)
_ANSWER_ON_THE_LINE = re.compile(r"(.+?[?？.])[ |/–—-]++(?:\*\*)?(?:A|Ans|Answer):(?:\*\*)? ++(.+)")
_BRACKET = re.compile(r"\\.|[][]", re.DOTALL)
_SIGNS = re.compile(r">[^\s>]\S*")  # such as `>=`, which is no quotation
_INDEXED = re.compile(r"[\w})\]\\]")
_ESCAPED_BRACKET = re.compile(r"\\\\|\\([][])")
_OPTION = re.compile(r"\s*(?:[-*] )?B:")


@dataclass
class _Card:
    kind: str  # "front", "back", "cloze" or "inline": what its first line is
    line: int
    front: list[Line] = field(default_factory=list)
    back: list[Line] | None = None
    is_term: bool = False


def claim(file: SourceFile) -> Claim:
    lines = split_lines(file.text[:SAMPLE])[1]
    cards = [card for card in _cards(lines)[0] if card.kind in ("front", "cloze")]
    whole = sum(bool(card.back) or "]" in joined(card.front) for card in cards)
    headings = [line.text for line in lines if HEADING.match(line.prose)]
    if whole > sum(asks(heading.lstrip("# ")) for heading in headings):
        return Claim.LIKELY
    return Claim.LAST_RESORT if cards else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    front_matter, lines = split_lines(file.text)
    draft = Draft(_deck_name(front_matter))
    source = Source(file.path, [draft])
    source.why_empty = "it has no 'Q:' with an 'A:', and no 'C:' with a [gap]"
    cards, outside = _cards(lines)
    report_text_outside_cards(source, outside)
    convert = escape_plain if is_plain_text(file) else str
    for card in cards:
        try:
            draft.add(_note(card, convert), card.line)
        except CardError as error:
            source.skip(card.line, str(error))
    return source


def _deck_name(front_matter: str) -> str:
    try:
        name = tomllib.loads(front_matter.strip().strip("-")).get("name", "")
    except tomllib.TOMLDecodeError, RecursionError:
        return ""  # repeater passes over front matter, so it may be anything
    return name if isinstance(name, str) else ""


def _cards(lines: list[Line]) -> tuple[list[_Card], list[Line]]:
    """With the lines that are in none."""
    cards: list[_Card] = []
    outside: list[Line] = []
    title_level = 0  # the deepest of a heading outside the cards
    card: _Card | None = None  # the one that is still open
    for at, line in enumerate(lines):
        kind, rest = _label(lines, at, card)
        heading = HEADING.match(line.prose)
        if kind == "back" and card and card.kind == "front" and card.back is None:
            card.back = [rest]
        elif kind and not (kind == "back" and card):
            card = _Card(kind, line.number, [rest], is_term=line.text.startswith("T:"))
            cards.append(card)
            both = kind == "front" and _ANSWER_ON_THE_LINE.fullmatch(rest.text)
            if both and " B:" not in rest.text:
                card.front, card.back = ([rest._replace(text=side)] for side in both.groups())
        elif heading and (not card or (len(heading[1]) <= title_level and card.back)):
            card, title_level = None, max(title_level, len(heading[1]))
        elif RULE.match(line.prose) and "-" in line.text:
            card = None
        elif card:
            (card.front if card.back is None else card.back).append(line)
        elif split_inline(line.prose):
            cards.append(_Card("inline", line.number, [line]))
        else:
            outside.append(line)
    return cards, outside


def _label(lines: list[Line], at: int, card: _Card | None) -> tuple[str, Line]:
    """What the line starts, if anything, and the line without its label."""
    line = lines[at]
    label = _LABEL.match(line.prose)
    if not label:
        return "", line
    kind = next(kind for kind in ("front", "back", "cloze") if label[kind])
    before, after = lines[max(at - 1, 0)], lines[min(at + 1, len(lines) - 1)]
    is_text = {
        "A": _OPTION.match(after.prose),
        "C": _OPTION.match(before.prose) or label["lead"].strip(),
        "D": not (card and card.is_term),
        "T": not any(other.prose.startswith("D:") for other in lines[at + 1 : at + 6]),
        # Attention's Q, K and V, in a list inside an answer.
        "Q": re.match(r"\W*K\W{0,2}:", after.prose),
    }
    if is_text.get(label[kind]):
        return "", line
    text = line.text[label.end() :].rstrip()
    if label["bold"] and label[0].count("**") == 1:
        text = "".join(text.rsplit("**", 1))
    return kind, line._replace(text=text)


def _note(card: _Card, convert: Callable[[str], str]) -> Note:
    front = _side(card.front)
    if card.kind == "back":
        raise CardError("an 'A:' has no 'Q:' before it")
    if card.kind == "cloze":
        return _cloze(front)
    if inline := card.kind == "inline" and split_inline(front):
        return plain_note(inline)
    if card.back is None:
        raise CardError("a 'Q:' has no 'A:' after it")
    front, back = (
        escape_plain(side) if _SIGNS.fullmatch(side) else convert(side)
        for side in (front, _side(card.back))
    )
    if card.is_term:
        return plain_note(Note(front, back, reverse=True))
    return note_of(front, back) if "\n" in front else plain_note(Note(front, back))


def _side(lines: list[Line]) -> str:
    text = without_comments(joined(lines))
    first, *rest = split_lines(f"\0\n{text}")[1][1:]
    return joined([first, *without_ending(rest)]).replace("](@/", "](")


def _cloze(text: str) -> Note:
    mask = masked(text.replace("\\[", "\\ ").replace("\\]", "\\ "))
    spans = list(_bracketed(text, mask))
    outside_code = [span for span in spans if mask[span.start] != CODE]
    if not spans:
        raise CardError("a 'C:' card has no [gap]")
    cloze = with_gaps(text, outside_code or spans)
    plain = _ESCAPED_BRACKET.sub(lambda sign: sign[1] or sign[0], cloze)
    return Note(plain, cloze=not outside_code)


def _pairs(text: str, mask: str) -> list[tuple[int, int]]:
    """The outermost pairs of brackets. One in code or a formula pairs with no other outside."""
    opened: dict[str, list[int]] = {"": [], CODE: [], MATH: []}
    pairs: list[tuple[int, int]] = []
    seen = 0
    for sign in _BRACKET.finditer(text):
        kind = _kind(mask, sign.start())
        if kind and mask[seen : sign.start()].strip(kind):
            opened[kind].clear()
        seen = sign.start()
        if sign[0] == "[":
            opened[kind].append(sign.start())
        elif sign[0] == "]" and opened[kind]:
            start = opened[kind].pop()
            while pairs and pairs[-1][0] > start:
                pairs.pop()
            pairs.append((start, sign.end()))
    return pairs


def _bracketed(text: str, mask: str) -> Iterator[Span]:
    """The brackets that are not a link, a picture, an index or an interval."""
    for start, end in _pairs(text, mask):
        inner, before = text[start + 1 : end - 1], text[max(start - 1, 0) : start]
        if _kind(mask, start):
            is_gap = not _INDEXED.match(before) and "," not in inner
        else:
            is_link = text[end : end + 1] == "(" and re.match(
                r"\([^()]*[./#]", text[end : end + 300]
            )
            is_gap = before != "!" and not is_link and not re.fullmatch(r"\[[^][,]*\]", inner)
        if is_gap and inner.strip():
            yield Span(start, end, inner)


def _kind(mask: str, position: int) -> str:
    return mask[position] if mask[position] in (CODE, MATH) else ""
