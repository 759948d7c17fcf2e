"""Reads plain study notes, in which a question or a term is followed by its answer.

An answer under the wrong question is worse than a missing card, so what is unclear is reported.
"""

import re
from dataclasses import dataclass, field
from itertools import pairwise
from statistics import median_low
from textwrap import dedent

from flashnn.cards.card import plain_note
from flashnn.cards.note import CardError, Note
from flashnn.formats.escaping import escape_plain
from flashnn.formats.pages.lines import SAMPLE, Line, excerpt, is_plain_text, joined, split_lines
from flashnn.formats.pages.questions import ends_asking, is_worded_as_question
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.tables import delimited
from flashnn.formats.texts.answer_key import with_key_in_place
from flashnn.formats.texts.answers import note_of, split_at_label
from flashnn.formats.texts.footers import is_closing, without_footers
from flashnn.formats.texts.markdown import NO_ANSWERS
from flashnn.formats.texts.prose import Entry, Kind, definition_in, entries_of

_SUFFIXES = (".txt", ".text", ".md", ".markdown", "")
_POINTS_BACK = re.compile(r"\b(?:this|that|these) (?:mean|imply|happen|matter|so|case)|\bthis\?")
_ODD_BULLET = re.compile(r"^([ \t]*)[•◦▪‣–●○·][ \t\xa0]+", re.MULTILINE)
_ANSWER_ON_THE_LINE = re.compile(r"(.+?[?？])\s++(?:[-–—:=>→]++ )?([^\s(\[].*)")


@dataclass
class _Block:
    head: Entry | None  # None for text that belongs to no question
    body: list[Entry] = field(default_factory=list)
    lead: list[str] = field(default_factory=list)  # what the question refers to
    is_closing: bool = False


def claim(file: SourceFile) -> Claim:
    entries = entries_of(with_key_in_place(split_lines(file.text[:SAMPLE])[1]))
    heads = [block.head for block in _Grouping(entries).blocks if block.head and block.body]
    asking = sum(head.kind is Kind.QUESTION for head in heads)
    titles = sum(e.kind is Kind.TITLE or e.text.startswith("**") for e in entries)
    if asking > max(titles / 2, 1):
        return Claim.LIKELY
    if len(heads) > max(titles, 1):
        return Claim.MAYBE
    is_text = file.path.suffix.lower() in _SUFFIXES or asking
    return Claim.LAST_RESORT if is_text and "\0" not in file.text[:1000] else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    if options.separator or options.front or options.back:
        return delimited.read(file, options)  # the user knows that it is a table
    draft = Draft()
    source = Source(file.path, [draft], why_empty="no question or term is followed by an answer")
    is_markdown = not is_plain_text(file)
    lines = with_key_in_place(split_lines(file.text)[1])
    entries, footers = without_footers(entries_of(lines))
    for block in _Grouping(entries).blocks:
        if block.is_closing:
            footers += block.body
            continue
        if block.head is None:
            _take_definitions(source, block.body, is_markdown=is_markdown)
            continue
        try:
            draft.add(_note(block, block.head, is_markdown=is_markdown), block.head.line.number)
        except CardError as error:
            source.skip(block.head.line.number, f"{excerpt(block.head.text)}: {error}")
    for entry in footers:
        source.skip(
            entry.line.number, f"{excerpt(entry.line.text)}: it is a page's header or footer"
        )
    if any(entry.kind is Kind.QUESTION for entry in entries):
        source.why_empty = NO_ANSWERS
    elif not entries:
        source.why_empty = "it is empty"
    return source


class _Grouping:
    """Puts each line under its question or term, or under none."""

    def __init__(self, entries: list[Entry]) -> None:
        self.entries = entries
        self.blocks = [_Block(None)]
        self.last_number = 0  # of the last numbered question
        self.last_item = 0  # of the last numbered item in its answer
        questions = sum(e.kind is Kind.QUESTION and not e.is_bulleted for e in entries)
        terms = sum(self._is_defined(at) for at in range(len(entries)))
        # Among questions, a line that looks like a term is a heading inside an answer.
        self.takes_terms = terms > questions
        self.card_gap, self.answer_gap = _usual_gaps(entries)
        for at, entry in enumerate(entries):
            if self._starts_card(at):
                self._start(entry)
            elif self._is_stray(at):
                self.blocks.append(_Block(None, [entry]))
            else:
                self.blocks[-1].body.append(entry)
                self.last_item = entry.number or self.last_item
        self._cut_closing()

    def _cut_closing(self) -> None:
        """Where every other answer is one paragraph, a few words further down are a footer."""
        *others, last = [block for block in self.blocks if block.head] or [self.blocks[0]]
        starts = [at for at, entry in enumerate(last.body) if at and entry.starts_block]
        if not others or len(starts) != 1 or last.body[starts[0] - 1].text.endswith(":"):
            return
        has_paragraphs = any(entry.starts_block for block in others for entry in block.body[1:])
        if not has_paragraphs and is_closing(closing := last.body[starts[0] :]):
            del last.body[starts[0] :]
            self.blocks.append(_Block(None, closing, is_closing=True))

    def _next(self, at: int) -> Entry | None:
        return self.entries[at + 1] if at + 1 < len(self.entries) else None

    def _is_defined(self, at: int) -> bool:
        """Whether the line is a term, and what follows can only be its answer."""
        entry, following = self.entries[at], self._next(at)
        if entry.kind is not Kind.TERM or not following:
            return False
        if following.kind is Kind.TERM:  # two lines that stand alone are a pair
            after = self._next(at + 1)
            return (
                entry.starts_block
                and not following.starts_block
                and (not after or after.starts_block)
            )
        if (
            at == 0
            and (following.starts_block or definition_in(following))
            and not following.is_bulleted
        ):
            return False  # the title
        if following.number == 1 and (after := self._next(at + 1)):
            return following.kind is Kind.ITEM and after.kind is not Kind.TEXT
        return following.kind in (Kind.TEXT, Kind.ITEM) or (
            following.kind is Kind.QUESTION and following.is_bulleted and at > 0
        )

    def _starts_card(self, at: int) -> bool:
        entry, following, block = self.entries[at], self._next(at), self.blocks[-1]
        head = block.head
        if entry.is_bulleted:
            is_answered = following is not None and following.indent > entry.indent
            is_peer = head.is_bulleted and entry.indent <= head.indent if head else is_answered
            return entry.kind is Kind.QUESTION and is_peer
        if head and entry.indent > head.indent + 1:
            return False
        if entry.number is not None:
            return self._continues_numbering(entry, following)
        if entry.kind is Kind.QUESTION:
            return True
        if head and not block.body:
            return False
        return self._is_set_apart(at) or (self.takes_terms and self._is_defined(at))

    def _is_set_apart(self, at: int) -> bool:
        """Whether the line stands where the questions do, though it is worded as none."""
        entry, following = self.entries[at], self._next(at)
        if not at or not following or entry.line.fenced or entry.kind is Kind.TITLE:
            return False
        if not following.gap < self.card_gap <= entry.gap or following.kind is Kind.QUESTION:
            return False
        # After one empty line it may be the next paragraph of an answer.
        is_brief = len(entry.text) <= 50 and entry.text[:1].isupper() and " " in entry.text
        return self.card_gap > 1 or (is_brief and ":" not in entry.text)

    def _continues_numbering(self, entry: Entry, following: Entry | None) -> bool:
        head = self.blocks[-1].head
        is_labelled = entry.line.text.lstrip()[:1].isalpha()
        in_list = entry.number == self.last_item + 1 and head is not None
        if entry.kind is Kind.QUESTION:
            is_next = entry.number == self.last_number + 1 and head and head.number
            return bool(
                is_labelled
                or is_next
                or not in_list
                or (
                    entry.starts_block
                    and self.blocks[-1].body
                    and following
                    and following.number is None
                )
            )
        if in_list or entry.number != self.last_number + 1 or (head and head.number is None):
            return False
        return head is not None or (following is not None and following.number is None)

    def _is_stray(self, at: int) -> bool:
        """A title between cards, or short lines that could be terms as well as answers."""
        entry, following, block = self.entries[at], self._next(at), self.blocks[-1]
        if block.head is None:
            return False
        if entry.kind is Kind.TITLE or entry.gap > max(self.answer_gap, 2):
            return True
        if entry.kind is not Kind.TERM or not block.body or entry.indent > block.head.indent:
            return False
        if self.takes_terms:
            return block.body[-1].kind is not Kind.TERM and not block.body[-1].text.endswith(":")
        return entry.starts_block and following is not None and following.kind is Kind.QUESTION

    def _start(self, entry: Entry) -> None:
        last, lead = self.blocks[-1], []
        if entry.number is None and not entry.starts_block and last.body:
            before = last.body[-1]
            is_spare = before.kind is Kind.TEXT and (len(last.body) > 1 or last.head is None)
            is_wrapped = (
                entry.text[:1].islower() and before.text[-1:] not in ".!?:" and before.starts_block
            )
            if is_spare and (_POINTS_BACK.search(entry.text) or is_wrapped):
                lead = [last.body.pop().text]
        elif (
            entry.number is None
            and not entry.starts_block
            and last.head
            and _follows_up(last.head, entry)
        ):
            self.blocks.pop()
            lead, entry = [*last.lead, last.head.text], last.head._replace(text=entry.text)
        self.blocks.append(_Block(entry, lead=lead[-5:]))
        self.last_number, self.last_item = entry.number or self.last_number, 0


def _usual_gaps(entries: list[Entry]) -> tuple[int, int]:
    """The empty lines that set cards apart (0 if none do), and those before an answer."""
    pairs = [(a.gap, b.gap) for a, b in pairwise(entries[1:]) if a.kind is Kind.QUESTION]
    if len(pairs) < 2:
        return 0, max((entry.gap for entry in entries), default=0)
    before, after = map(median_low, zip(*pairs, strict=True))
    wide = sum(entry.gap >= before for entry in entries[1:])
    is_telling = before > after and (before > 1 or len(pairs) >= 0.7 * wide)
    return before if is_telling else 0, after


def _follows_up(first: Entry, second: Entry) -> bool:
    """Whether a line right under an unanswered question is more of that question."""
    if first.is_bulleted or second.kind is not Kind.QUESTION or len(first.text) > 500:
        return False
    return first.number is not None or second.text[:1].islower()


def _note(block: _Block, head: Entry, *, is_markdown: bool) -> Note:
    body = block.body
    if len(body) > 1 and body[-1].text.endswith(":") and len(body[-1].text.split()) == 1:
        body = body[:-1]  # it announces the cards that follow
    title = head.text if head.kind is Kind.QUESTION else head.text.removesuffix(":")
    if not title and body:  # "Question 3" stood alone
        title, body = body[0].text, body[1:]
    lines: list[Line] = []
    for entry in body:
        lines += [Line(0, "", False), entry.line] if entry.starts_block else [entry.line]
    more, rest = split_at_label(lines)
    question, answer = "\n".join([*block.lead, title, joined(more)]).strip(), dedent(joined(rest))
    if not answer and (both := _ANSWER_ON_THE_LINE.fullmatch(question)):
        is_more = (
            ends_asking(both[2]) or is_worded_as_question(both[2]) or not re.search(r"\w", both[2])
        )
        question, answer = (question, "") if is_more else (both[1], both[2])
    if not answer:
        raise CardError("the question has no answer")
    return note_of(*(_as_markdown(side, is_markdown=is_markdown) for side in (question, answer)))


def _take_definitions(source: Source, entries: list[Entry], *, is_markdown: bool) -> None:
    """Of text under no question, only `Term - meaning` lines are clear."""
    rest: list[Entry] = []
    for entry in [*entries, None]:
        pair = definition_in(entry) if entry else None
        if entry and not pair and entry.kind is not Kind.QUESTION:
            rest += [entry] if entry.kind is not Kind.TITLE else []
            continue
        if rest:
            more = f" and {len(rest) - 1} more lines" if len(rest) > 2 else " and the next line"
            what = excerpt(rest[0].line.text) + more * (len(rest) > 1)
            source.skip(rest[0].line.number, f"{what}: under no clear question or term")
            rest = []
        if entry and pair:
            term, meaning = (_as_markdown(side, is_markdown=is_markdown) for side in pair)
            source.drafts[0].add(plain_note(Note(term, meaning)), entry.line.number)
        elif entry:
            source.skip(entry.line.number, f"{excerpt(entry.text)}: the question has no answer")


def _as_markdown(text: str, *, is_markdown: bool) -> str:
    listed = _ODD_BULLET.sub(r"\1- ", text)
    if is_markdown:
        return listed
    lone = "\n" not in listed and listed.startswith("- ")  # one item needs no bullet
    return escape_plain(listed[2:] if lone else listed)
