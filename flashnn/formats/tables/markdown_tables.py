"""Reads a Markdown page whose cards are the rows of its tables."""

import re
from collections.abc import Iterator
from itertools import groupby

from flashnn.formats.pages.lines import HEADING, SAMPLE, Line, excerpt, split_lines
from flashnn.formats.pages.markup import is_divider, report_text_outside_cards
from flashnn.formats.pages.questions import asks
from flashnn.formats.source import Claim, Options, Source, SourceFile
from flashnn.formats.tables.columns import UnclearColumns
from flashnn.formats.tables.headers import named_header
from flashnn.formats.tables.records import Row
from flashnn.formats.tables.table import Table, add_table
from flashnn.system.errors import FlashnnError

_UNDER_HEADER = re.compile(r" *+\|?(?: *+:?-++:? *+(?:\||$))++\s*+")
_BORDER = re.compile(r"(?<!\\)\|")


def claim(file: SourceFile) -> Claim:
    if "|" not in file.text[:SAMPLE]:
        return Claim.NO
    front_matter, lines = split_lines(file.text[:SAMPLE])
    tables = list(_tables(lines))
    rest = _outside(tables, lines)
    text = [line for line in rest if not HEADING.match(line.prose)]
    chapters = sum(line.prose.startswith("## ") for line in rest)
    is_page = file.path.suffix.lower() in (".md", ".markdown", ".txt")
    if not tables or "topic:" in front_matter or (text and not is_page):
        return Claim.NO
    cards = sum(len(table) - 1 for table in tables if _names_sides(table))
    if len(tables) == 1 and not chapters and len(text) < 2:
        cards = len(tables[0]) - 1
    # Under a question, a table is its answer.
    asking = sum(asks(line.prose.lstrip("# ")) for line in rest)
    if cards <= max(len(text), 20 * asking) or chapters > 2 * len(tables) + 1:
        return Claim.NO
    return Claim.LIKELY if chapters else Claim.CERTAIN


def read(file: SourceFile, options: Options) -> Source:
    source = Source(file.path, why_empty="no table has rows with a question and an answer")
    lines = split_lines(file.text)[1]
    tables = list(_tables(lines))
    has_named = any(map(_names_sides, tables)) and not (options.front or options.back)
    for table in tables:
        if has_named and not _names_sides(table):
            source.skip(table[0].number, f"{excerpt(table[0].text)}: no question and answer")
            continue
        rows, places = list(map(_cells, table)), [line.number for line in table]
        try:
            add_table(source, Table(rows, places, convert=str, has_header=True), options)
        except UnclearColumns as error:
            raise FlashnnError(f"{file.path}:{table[0].number}: {error}.") from None
    source.notices = list(dict.fromkeys(source.notices))
    report_text_outside_cards(source, _outside(tables, lines))
    return source


def has_table(text: str) -> bool:
    return any(_tables(split_lines(text[:SAMPLE])[1]))


def _outside(tables: list[list[Line]], lines: list[Line]) -> list[Line]:
    taken = {n for table in tables for n in range(table[0].number, table[-1].number + 1)}
    return [x for x in lines if not (x.number in taken or x.is_empty or is_divider(x))]


def _tables(lines: list[Line]) -> Iterator[list[Line]]:
    """Each as its header and its rows."""
    for is_piped, group in groupby(lines, key=lambda line: "|" in line.prose):
        run = list(group)
        if is_piped and len(run) > 1 and _UNDER_HEADER.fullmatch(run[1].text):
            yield [run[0], *run[2:]]


def _names_sides(table: list[Line]) -> bool:
    return named_header([_cells(table[0])]) == 0


def _cells(line: Line) -> Row:
    cells = _BORDER.split(line.text.strip().removeprefix("|"))
    return [cell.strip().replace("\\|", "|") for cell in (cells if cells[-1] else cells[:-1])]
