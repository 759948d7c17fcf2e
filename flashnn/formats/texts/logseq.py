"""Reads Logseq's pages, in which a block tagged `#card` is asked and its children answer."""

import re
from contextlib import suppress
from textwrap import dedent

from flashnn.cards.card import plain_note
from flashnn.cards.note import Note
from flashnn.formats.pages.lines import SAMPLE, Line, joined, masked, replace_in_prose, split_lines
from flashnn.formats.pages.markup import report_text_outside_cards, without_wiki_links
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.texts.cloze import spans_of, with_gaps
from flashnn.formats.texts.schedules import schedules_in

_BLOCK = re.compile(r"\s*+-(?:\s(?:#{1,6} )?|$)")
_TAG = re.compile(r" ?(?:#card(?![\w/-])|#?\[\[card\]\])", re.IGNORECASE)
_PROPERTY = re.compile(r"\s*+(?:- )?([\w.-]++)::(?: (.*)|$)|\s*+(?::LOGBOOK:|CLOCK: \[|:END:)")
_CLOZE = re.compile(r"\{\{cloze (?P<text>.+?)(?: ?\\\\ ?(?P<hint>[^\\{}]*+))?\}\}(?!\})")
_FOR_THE_EDITOR = re.compile(r"\{:(?:height|width) [^{}]*+\}|(?<!\S)#(?=\[\[)")


def claim(file: SourceFile) -> Claim:
    lines = split_lines(file.text[:SAMPLE])[1]
    is_outline = all(re.match(r"[-#\s]|$|\S+::", line.prose) for line in lines)
    is_tagged = any(_is_card(line) and line.text[0] != "#" for line in lines)
    return Claim.CERTAIN if is_outline and is_tagged else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    lines = split_lines(file.text)[1]
    lines = [line._replace(text=line.text.expandtabs(4)) for line in lines]
    draft, taken = Draft(), set[Line]()
    source = Source(file.path, [draft], why_empty="no block has '#card' and an answer under it")
    starts = [at for at, line in enumerate(lines) if _BLOCK.match(line.prose or _opener(line))]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        own, depth = lines[start:end], lines[start].text.index("-") + 1
        if not any(map(_is_card, own)):
            continue
        outside = (at for at in range(end, len(lines)) if lines[at].text[:depth].strip())
        children = lines[end : next(outside, None)]
        taken.update(own, children)
        front, back = _text(own, is_one_block=True), _text(children)
        spans = spans_of(_CLOZE, front)
        note = Note(with_gaps(front, spans), back) if spans else plain_note(Note(front, back))
        draft.add(note, own[0].number)
        known = {found[1]: found[2] for line in own if (found := _PROPERTY.match(line.text))}
        with suppress(KeyError, ValueError):  # a card that was never asked has none, or `nil`
            entry = f"{known['card-next-schedule']},{known['card-last-interval']}"
            siblings = list(range(1, len(spans) + 1)) or [1]
            entries = "!".join([entry] * len(siblings))
            draft.schedules += schedules_in(entries, len(draft.notes) - 1, siblings)
    report_text_outside_cards(source, [line for line in lines if line not in taken])
    return source


def _is_card(line: Line) -> bool:
    return bool(_TAG.search(masked(line.prose)) or _CLOZE.search(masked(line.prose)))


def _opener(line: Line) -> str:
    return line.text if "- ```" in line.text else ""


def _text(lines: list[Line], *, is_one_block: bool = False) -> str:
    """A single block needs no bullet."""
    kept = [x for x in lines if not _PROPERTY.match(x.prose) and x.prose.strip() != "-"]
    text = dedent(joined(kept))
    if (bullet := _BLOCK.match(text)) and (is_one_block or "\n-" not in text):
        first, _, rest = text[bullet.end() :].partition("\n")
        text = f"{first}\n{dedent(rest)}"
    for mark in (_TAG, _FOR_THE_EDITOR):
        text = replace_in_prose(mark, text, lambda _: "")
    if not is_one_block:
        text = _CLOZE.sub(r"\g<text>", text)
    return without_wiki_links(text).strip()
