"""Reads the notes of Obsidian's Spaced Repetition plugin, with their schedules."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from flashnn.cards.card import cards_of, plain_note
from flashnn.cards.note import CardError, Note
from flashnn.formats.pages.lines import (
    BULLET,
    HEADING,
    RULE,
    SAMPLE,
    Line,
    joined,
    masked,
    replace_in_prose,
    split_lines,
)
from flashnn.formats.pages.markup import (
    report,
    report_text_outside_cards,
    without_comments,
    without_wiki_links,
)
from flashnn.formats.pages.questions import asks
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.texts import vault
from flashnn.formats.texts.cloze import spans_of, with_gaps
from flashnn.formats.texts.schedules import COMMENT, schedules_in

_DECK_TAG = re.compile(r"(?<!\S)#flashcards?(?:/([^\s#,]*+)|(?![\w-]))", re.IGNORECASE)
_DECK_IN_FRONT_MATTER = re.compile(r"(?<![\w/])flashcards(?:/([^\s,\]\"']++)|(?![\w-]))")
_TAGS_FIELD = re.compile(r"^tags?:.*(?:\n[ \t]*-.*)*", re.MULTILINE)
_ONLY_TAGS = re.compile(r"\s*+(?:#[^\s#]++\s*+)++")
_OF_THE_PLUGIN = re.compile(r"^(?:sr-due:|#review\b)", re.MULTILINE)
_CALLOUT = re.compile(r">\s*+(?:\[!sr\|card-metadata\]\s*+)?")
_BLOCK_ID = re.compile(r"(?:^| )\^[a-z0-9-]{4,}$", re.MULTILINE)
_HIGHLIGHT = re.compile(
    r"(?<!=)==(?![\s=])(?:(?:(?P<number>\d{1,4})|[ahs]{2,}+);;)?(?P<text>(?:(?!==|;;).)++)"
    r"(?:;;(?P<hint>(?:(?!==).)*+))?(?<!\s)=="
    r"(?:\^\[(?P<hint_>[^][]*+)\])?(?:\[\^(?:(?P<number_>\d{1,4})|[ahs]++)\])?"
)
_BOLD = re.compile(r"\*\*(?P<text>[^*\n]++)\*\*")
_GAP = re.compile(
    _HIGHLIGHT.pattern + r"|\{\{(?:c?(?P<number__>\d{1,4})(?:::|;;))?"
    r"(?P<text_>(?:(?!\{\{|\}\}|::|;;).)++)(?:(?:::|;;)(?P<hint__>(?:(?!\}\}).)*+))?\}\}"
)
_NOT_SEPARATORS = re.compile(
    r"\{\{(?:(?!\{\{|\}\}).)*+\}\}|<!--(?:(?!<!--|-->).)*+-->"
    r"|\[(?:[^][]++|\[\[[^][]*+\]\])*+\]|\([\w -]++::[^()]*+\)"  # links, and Dataview's fields
)
_SIDES = {"?": False, "??": True}  # whether the card is reversed
_END_MARKER = "+++"


@dataclass
class _Block:
    """Lines that hold one card at most."""

    topic: str
    lines: list[Line] = field(default_factory=list)
    divider: int | None = None  # the index of its `?` line
    is_inline: bool = False
    is_title: bool = False
    is_field: bool = False  # of the Dataview plugin
    schedule: Line | None = None


def claim(file: SourceFile) -> Claim:
    front_matter, written = split_lines(file.text[:SAMPLE])
    lines = vault.in_one_syntax(written, front_matter)
    prose = masked("\n".join(line.prose for line in lines))
    blocks = _blocks(lines, "", "::")[0]
    count = sum(_is_card(block) for block in blocks)
    is_tagged = _DECK_TAG.search(prose) or _front_matter_topic(front_matter) is not None
    asking = sum(asks(line.text) for line in written if HEADING.match(line.prose))
    headings = [line.text for line in lines if line.prose.startswith("## ")]
    marked = count - sum(line.prose.strip() == "?" for line in written)  # our decks have `?` too
    if "<!--SR:" in prose or (is_tagged and count):
        return Claim.CERTAIN
    if len(lines) > len(written) and marked >= asking and "topic:" not in front_matter:
        return Claim.LIKELY
    is_ours = any(asks(heading[3:]) for heading in headings) or "{{" in prose or marked < 1
    is_our_deck = headings and is_ours and count <= len(headings) * 2
    if count and 3 * count >= len(blocks) and not is_our_deck:
        return Claim.MAYBE if re.search(r"^[QC]:", prose, re.MULTILINE) else Claim.LIKELY
    if (is_tagged or _OF_THE_PLUGIN.search(front_matter + prose)) and not headings:
        return Claim.MAYBE
    return Claim.LAST_RESORT if count else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    front_matter, lines = split_lines(file.text)
    lines, separator = vault.in_one_syntax(lines, front_matter), options.separator or "::"
    source = Source(file.path, why_empty="it has no line with '::' or '?', and no ==gap==")
    drafts: dict[str, Draft] = {}
    blocks, outside = _blocks(lines, _front_matter_topic(front_matter) or "", separator)
    for block in blocks:
        if block.is_field:
            reason = "it looks like a Dataview field; a space before its '::' makes it a card"
            report(source, block.lines[0], reason)
        elif note := _note(block, separator):
            draft = drafts.setdefault(block.topic, Draft(block.topic))
            tags = tuple(tag for line in block.lines for tag in line.tags)
            draft.add(note._replace(tags=tags), block.lines[0].number)
            if block.schedule:
                _add_schedule(source, draft, block.schedule)
        elif block.schedule:
            reason = "a schedule follows text that is no card; --separator sets another '::'"
            source.skip(block.schedule.number, reason)
        elif not block.is_title:
            outside += block.lines
    report_text_outside_cards(source, sorted(outside))
    source.drafts = list(drafts.values())
    return source


def split_inline(line: str, separator: str = "::") -> Note | None:
    """`question::answer`, or with one more colon a card that is asked both ways."""
    if separator not in line:
        return None
    mask = _NOT_SEPARATORS.sub(lambda found: "\0" * len(found[0]), masked(line))
    at = mask.find(separator)
    if at < 0:
        return None
    reverse = mask.startswith(separator + separator[-1], at)
    lead = BULLET.match(line, 0, at) or HEADING.match(line, 0, at)
    question, answer = line[lead.end() if lead else 0 : at], line[at + len(separator) + reverse :]
    return Note(question.strip(), answer.strip(), reverse=reverse)


def _blocks(lines: list[Line], topic: str, separator: str) -> tuple[list[_Block], list[Line]]:
    """With the lines of the comments that hold no card."""

    def scan(lines: list[Line]) -> list[_Block]:
        blocks = _Scanner(lines, topic, separator).blocks
        fields = vault.fields_among([block.lines[0] for block in blocks if block.is_inline])
        for block in blocks:  # what was studied is a card
            block.is_field = block.lines[0] in fields and not block.schedule
        return blocks

    lines, comments = vault.uncommented(lines, lambda inner: any(map(_is_card, scan(inner))))
    return scan(lines), comments


class _Scanner:
    def __init__(self, lines: list[Line], topic: str, separator: str) -> None:
        self.topic, self.separator = topic, separator
        self.blocks: list[_Block] = []
        self.open: _Block | None = None
        self.has_end_markers = any(line.prose.strip() == _END_MARKER for line in lines)
        for line, following in pairwise([*lines, vault.GAP]):
            comment = COMMENT.search(masked(line.prose))
            if comment:
                line = line._replace(text=line.text[: comment.start()] + line.text[comment.end() :])
            if not ((comment or "[!sr" in line.prose) and _CALLOUT.fullmatch(line.prose)):
                self._take(line, is_question=following.prose.strip() in _SIDES)
            if comment and self.blocks:
                last = self.blocks[-1]
                last.schedule = last.schedule or line._replace(text=comment[1])
                self.open = None

    def _take(self, line: Line, *, is_question: bool) -> None:
        topic, line = self._untagged(line)
        text, block = line.prose.strip(), self.open
        in_answer = block is not None and block.divider is not None
        awaits_answer = block is not None and block.divider == len(block.lines) - 1
        if line.is_empty:
            if block and in_answer and self.has_end_markers:
                block.lines.append(line)
            elif not awaits_answer:
                self.open = None
        elif text == _END_MARKER or RULE.match(line.prose):
            self.open = None
        elif text in _SIDES:
            self._divide(line)
        elif self._is_inline(line, block if awaits_answer else None) and not is_question:
            self.blocks.append(_Block(topic, [line], is_inline=True))
            self.open = None
        elif HEADING.match(line.prose) and not in_answer:
            self.blocks.append(
                _Block(topic, [line._replace(text=text.lstrip("# "))], is_title=True)
            )
            self.open = self.blocks[-1] if is_question else None
        elif block and not (in_answer and is_question):
            block.lines.append(line)
        else:
            self.open = _Block(topic, [line])
            self.blocks.append(self.open)

    def _is_inline(self, line: Line, unanswered: _Block | None) -> bool:
        """The line right under a `?` is the answer, whatever it holds."""
        if unanswered and unanswered.lines[-1].number == line.number - 1:
            return False
        return split_inline(line.prose, self.separator) is not None

    def _divide(self, line: Line) -> None:
        last = self.blocks[-1] if self.blocks else None
        if not last or last.is_inline or last.divider is not None or last.schedule:
            last = _Block(self.topic)
            self.blocks.append(last)
        elif last.lines[0].text.startswith(("```", "~~~", "![", "$$")) and len(self.blocks) > 1:
            before = self.blocks[-2]  # code or a picture alone asks nothing
            if not (_is_card(before) or before.is_field or before.is_title):
                last.lines[:0] = [*self.blocks.pop(-2).lines, vault.GAP]
        last.divider, self.open = len(last.lines), last
        last.lines.append(line)

    def _untagged(self, line: Line) -> tuple[str, Line]:
        """A deck's tag on a line of its own holds from there on, and in a card for that card."""
        tag = _DECK_TAG.search(masked(line.prose)) if "#" in line.prose else None
        topic = (tag[1] or "") if tag else self.topic
        if _ONLY_TAGS.fullmatch(line.prose) and (tag or not self.open):
            self.topic, self.open = topic, None
            return topic, line._replace(text="")
        if tag:
            line = line._replace(text=replace_in_prose(_DECK_TAG, line.text, lambda _: "").strip())
        return topic, line


def _is_card(block: _Block) -> bool:
    if block.is_inline or block.divider is not None:
        return not block.is_field
    return bool(_HIGHLIGHT.search(masked(joined(block.lines))))


def _note(block: _Block, separator: str) -> Note | None:
    if block.divider is not None:
        before, after = block.lines[: block.divider], block.lines[block.divider + 1 :]
        reverse = _SIDES[block.lines[block.divider].text.strip()]
        return _two_sided(Note(joined(before), joined(after), reverse=reverse))
    if block.is_inline and (note := split_inline(block.lines[0].text, separator)):
        return _two_sided(note)
    text = _cleaned(joined(block.lines))
    # Bold text is a gap only by a setting of the plugin, which a schedule gives away.
    spans = spans_of(_GAP, text) or (block.schedule and spans_of(_BOLD, text))
    return Note(with_gaps(text, spans)) if spans else None


def _two_sided(note: Note) -> Note:
    question, answer = (
        replace_in_prose(_HIGHLIGHT, _cleaned(side), lambda text: text.replace("==", "**"))
        for side in (note.question, note.answer)
    )
    return plain_note(note._replace(question=question, answer=answer))


def _cleaned(text: str) -> str:
    return without_wiki_links(without_comments(replace_in_prose(_BLOCK_ID, text, lambda _: "")))


def _front_matter_topic(front_matter: str) -> str | None:
    if named := re.search(r"^cards-deck: *(.*)", front_matter, re.MULTILINE):
        return named[1].strip("\"' ").replace("::", "/")
    tags = _TAGS_FIELD.search(front_matter)
    deck = _DECK_IN_FRONT_MATTER.search(tags[0]) if tags else None
    return (deck[1] or "") if deck else None


def _add_schedule(source: Source, draft: Draft, comment: Line) -> None:
    try:
        siblings = [card.gap or n for n, card in enumerate(cards_of(draft.notes[-1]), 1)]
        draft.schedules += list(schedules_in(comment.text, len(draft.notes) - 1, siblings))
    except CardError:
        return  # the import reports the note
    except ValueError:
        source.skip(comment.number, "the schedule cannot be read, so the card starts as new")
