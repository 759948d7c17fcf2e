"""Reads JSON and JSON Lines: any object that names two sides is a card, however deep it lies."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from flashnn.cards.deck import front_matter_for
from flashnn.cards.lists import paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats.documents import fields
from flashnn.formats.documents.fields import Record, named, sides, text_of
from flashnn.formats.pages.questions import asks
from flashnn.formats.source import Claim, Draft, Options, Source, SourceFile
from flashnn.formats.tables.cells import settled, split_tags
from flashnn.system.errors import FlashnnError

MAX_BYTES = 256 * 2**20

_OPENING = re.compile(r'\s*(?:```\w*\s+)?(?=(?:\[\s*)*\{\s*"|\[\s*\[\s*")')
_BETWEEN = re.compile(r"[\s,`]*")
_WRAPPER = re.compile(r"(flash ?)?cards?|.*questions|data|items|results|decks?|words|terms|\d*")
_GROUPS = re.compile(r"(sub ?)?(categories|topics|sets|chapters|sections|entries|quiz(zes)?|notes)")
_DECK_NAME = re.compile(r"card|vocab|word|gloss|deck|quiz|term|question", re.IGNORECASE)


def claim(file: SourceFile) -> Claim:
    is_named = file.path.suffix.lower() in (".json", ".jsonl", ".ndjson")
    return Claim.CERTAIN if is_named or _OPENING.match(file.text) else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    file.refuse_above(MAX_BYTES)
    try:
        values = list(_values(file.text))
        if not values:
            return Source(file.path, why_empty="it is empty")
        if len(values) == 1 and _is_our_export(values[0]):
            return Source(file.path, _exported(values[0]["cards"]))
        is_deck = bool(options.front or _DECK_NAME.search(file.path.stem))
        found = list(_records(values[0] if len(values) == 1 else values, "", options, is_deck))
        return _source_of(file, found, options)
    except (ValueError, RecursionError) as error:
        raise FlashnnError(f"{file.path} is not valid JSON ({error}). Mend it first.") from None


def _values(text: str) -> Iterator[Any]:
    decoder = json.JSONDecoder(parse_float=fields.Fraction, strict=False)
    at = opening.end() if (opening := _OPENING.match(text)) else 0
    while (gap := _BETWEEN.match(text, at)) and gap.end() < len(text):
        value, at = decoder.raw_decode(text, gap.end())
        yield value


def _is_our_export(value: Any) -> bool:
    cards = value.get("cards") if isinstance(value, dict) and "flashnn" in value else None
    return isinstance(cards, list) and all(isinstance(c, dict) and "source" in c for c in cards)


def _exported(cards: list[Record]) -> list[Draft]:
    notes: dict[str, dict[str, None]] = defaultdict(dict)  # a note is there once for each card
    for card in cards:
        notes[str(card.get("topic", ""))][f"{card['source']}\n"] = None
    return [Draft(text=front_matter_for(name) + "\n".join(notes[name])) for name in notes]


def _records(node: Any, topic: str, options: Options, is_deck: bool) -> Iterator[tuple[str, Any]]:
    """Each card with its topic, and each object that holds none."""
    if isinstance(node, list):
        for item in node:
            if is_deck and isinstance(item, list) and [*map(type, item)] == [str, str]:
                item = {options.front or "front": item[0], options.back or "back": item[1]}
            yield from _records(item, topic, options, is_deck)
    elif isinstance(node, dict):
        record = named(node)
        if all(sides(record, options)):
            yield topic, record
        elif fields.are_pairs(node, is_deck=is_deck or all(map(asks, node))):
            keys = (options.front or "front", options.back or "back")
            yield from ((topic, dict(zip(keys, pair, strict=True))) for pair in node.items())
        else:
            title = fields.first(record, f"{fields.TOPIC}, title, name")
            inside: list[tuple[str, Any]] = []
            for key, value in node.items():
                name = fields.plain_name(key)
                is_card = isinstance(value, dict) and all(sides(named(value), options))
                is_mute = is_card or _WRAPPER.fullmatch(name) or _GROUPS.fullmatch(name)
                part = title or ("" if is_mute else key)
                inside += _records(value, f"{topic}/{part}", options, is_deck)
            has_cards = any(all(sides(one, options)) for _, one in inside)
            yield from inside if has_cards else [(topic, record)]


def _source_of(file: SourceFile, found: list[tuple[str, Record]], options: Options) -> Source:
    keys = ", ".join(repr(key[:30]) for _, record in found[:1] for key in list(record)[:8])
    why = f"it is JSON in which nothing names a question and an answer{keys and f' (only {keys})'}"
    source = Source(file.path, why_empty=f"{why}. Name their keys with --front and --back")
    cards = [(topic, record, *sides(record, options)) for topic, record in found]
    usual = {front for _, _, front, back in cards if front and back}
    key = fields.AnswerKey([(record, back) for _, record, _, back in cards if back])
    drafts: dict[str, Draft] = {}
    for number, (topic, record, front, back) in enumerate(cards, 1):
        try:
            if front and back:
                note = _note(record, front, back, key)
                own = fields.first(record, fields.TOPIC)
                path = dict.fromkeys(f"{topic}/{own}".replace("::", "/").split("/"))
                name = "/".join(filter(None, path))
                drafts.setdefault(name, Draft(name)).add(note, f"card {number}")
            elif usual & set(record):
                raise CardError("it has only one side")
        except CardError as error:
            source.skip(f"card {number}", str(error))
    source.drafts = list(drafts.values())
    if usual:
        source.why_empty = ""
    if key.is_guessed:
        source.notices.append("Its answers were taken to count the options from 0. Check one.")
    return source


def _note(record: Record, front: str, back: str, key: fields.AnswerKey) -> Note:
    question, tasks = text_of(record[front]), key.task_list(record, back)
    code, picture = (fields.first(record, names) for names in (fields.CODE, fields.PICTURE))
    extras = [text_of(record[name]) for name in fields.extras(record) if name not in (front, back)]
    shown = f"![](<{picture}>)" if "." in picture else ""
    question = paragraphs(question, code and f"```\n{code}\n```", shown * asks(question))
    answer = tasks or text_of(record[back])
    answer = paragraphs(answer, *extras, shown * (shown not in question)) if answer else ""
    tags = record.get("tags") or ""
    tags = split_tags(",".join([*map(str, tags), ""]) if isinstance(tags, list) else str(tags))
    note = Note(question, answer, tags=tags)
    return note if tasks else settled(note)
