"""Makes decks of a table's rows, whether they come from text or from a workbook."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from flashnn.cards.lists import paragraphs
from flashnn.cards.note import CardError, Note
from flashnn.formats import csv_export
from flashnn.formats.escaping import escape_plain
from flashnn.formats.source import Draft, Options, Place, Source
from flashnn.formats.tables import cells, choices
from flashnn.formats.tables.columns import Columns, UnclearColumns, choose_columns, listed
from flashnn.formats.tables.headers import find_header
from flashnn.formats.tables.records import Row, usual_width
from flashnn.formats.tables.separators import mended, name_of


class Table(NamedTuple):
    rows: list[Row]
    places: Sequence[Place]
    separator: str = ""  # empty for a sheet
    convert: cells.Convert = escape_plain
    topic: str = ""
    name: str = ""  # of the sheet, for the report
    has_header: bool = False  # the first row is one, whatever it says
    unformatted: list[Row] | None = None  # a sheet's values, in which numbers show a header


def add_table(source: Source, table: Table, options: Options) -> None:
    """Raises UnclearColumns, before anything is added, if the sides cannot be told."""
    found = Source(source.path)
    header, table = _without_header(found, table, options)
    table = _evened(found, table, header, at_first=bool(options.separator))
    names = [name.casefold() for name in header]
    is_export = "flashnn" in names and len(set(names) & set(csv_export.COLUMNS)) > 2
    if is_export:
        table = table._replace(convert=csv_export.unguarded)
    if table.rows and is_export and not any(options[:2]):
        _add_exported(found, table, names)
    elif table.rows:
        header = header and header + [""] * (len(table.rows[0]) - len(header))
        columns = choose_columns(header, table.rows, options)
        _add_rows(found, table, header, columns)
        if columns.left_out:
            found.notices.append(
                f"Columns left out: {listed(header, columns.left_out)}."
                " --front and --back choose others."
            )
    source.drafts += found.drafts
    source.skipped += found.skipped
    source.notices += [f"{table.name}: {text}" if table.name else text for text in found.notices]


def add_to_topics(
    source: Source, notes: list[Note], places: Sequence[Place], topics: list[str]
) -> None:
    drafts: dict[str, Draft] = {}
    for note, place, topic in zip(notes, places, topics, strict=True):
        if topic not in drafts:
            drafts[topic] = Draft(topic.replace("::", "/"))
        drafts[topic].add(note, place)
    source.drafts += drafts.values()


def _without_header(source: Source, table: Table, options: Options) -> tuple[Row, Table]:
    wanted = [name for name in (options.front, options.back) if name and not name.isdecimal()]
    at = 0 if table.has_header else find_header(table.unformatted or table.rows, wanted)
    if at is None:
        return [], table
    for row, place in zip(table.rows[:at], table.places, strict=False):
        if "".join(row).strip():
            source.skip(place, "it stands above the header")
    header = [cell.strip() for cell in table.rows[at]]
    return header, table._replace(rows=table.rows[at + 1 :], places=table.places[at + 1 :])


def _evened(source: Source, table: Table, header: Row, *, at_first: bool) -> Table:
    """Without empty rows, and with the same number of cells in each."""
    width = len(header) or _width(table)
    rows, places = [], []
    for row, place in zip(table.rows, table.places, strict=True):
        if len(row) != width or not row[0] or row[0][0] in " \t\xa0" or row == header:
            if not "".join(row).strip() or row == header:
                continue
            if len(row) > width:
                fewer = mended(row, table.separator, width, at_first=at_first)
                if fewer is None:
                    source.skip(place, _too_wide(len(row), width, table.separator))
                    continue
                if any(fewer[width:]):
                    source.skip(place, f"cells after the first {width} are left out")
                row = fewer[:width]
            row = row + [""] * (width - len(row))
        rows.append(row)
        places.append(place)
    return table._replace(rows=rows, places=places)


def _width(table: Table) -> int:
    """Of a table without a header, in which commas of the text may pass for more columns."""
    if len(table.separator) > 1:
        return 2
    top = table.rows[:1000]
    if table.separator in (",", ";"):
        top = [[cell for cell in row if cell[:1] != " "] if len(row) > 2 else row for row in top]
    if table.separator == "\t" and 10 * sum(len(row) > 2 for row in top) >= 3 * len(top):
        top = [row for row in top if len(row) > 2]  # editors drop the tab before an empty cell
    return max(usual_width(top), 2)


def _too_wide(count: int, width: int, separator: str) -> str:
    return (
        f"the row has {count} cells and the table {width}; put quotation marks around a cell that"
        f" holds a {name_of(separator)}"
    )


def _add_rows(source: Source, table: Table, header: Row, columns: Columns) -> None:
    """Column by column, which takes half the time for a long table."""

    def column(at: int | None) -> list[str]:
        return [""] * len(table.rows) if at is None else [row[at] for row in table.rows]

    def converted(at: int | None) -> list[str]:
        return [
            cell.markdown if isinstance(cell, cells.Scripted) else table.convert(cell.strip())
            for cell in column(at)
        ]

    fronts, backs = converted(columns.front), converted(columns.back)
    lists = [""] * len(backs)
    if columns.options:
        rows = zip(*map(converted, columns.options), strict=True)
        options = [list(row) if len(row) > 1 else choices.options_in(row[0]) for row in rows]
        are_numbered = bool(header) and header[columns.options[0]].endswith("1")
        keys = choices.Keys(options, backs, are_numbered=are_numbered)
        lists = list(map(keys.task_list, options, backs, strict=False))
        backs = [  # a letter that names no option is no answer
            tasks or ("" if any(row) and choices.is_label(key) else key)
            for tasks, row, key in zip(lists, options, backs, strict=True)
        ]
    for extra in columns.extras:
        backs = [
            paragraphs(back, more) if back or "{{" in front else ""
            for front, back, more in zip(fronts, backs, converted(extra), strict=True)
        ]
    tags = map(cache(cells.split_tags), column(columns.tags))
    notes = [
        cells.settled(Note(front, back, tags=tagged))
        if ("{{" in front or "{{" in back or "]" in back or "]" in front) and not tasks
        else Note(front, back, "", "", "", tagged)
        for front, back, tagged, tasks in zip(fronts, backs, tags, lists, strict=True)
    ]
    if columns.topic is None:
        source.drafts.append(Draft(table.topic, notes, list(table.places)))
    else:
        topics = [topic.strip() or table.topic for topic in column(columns.topic)]
        add_to_topics(source, notes, table.places, topics)


def _add_exported(source: Source, table: Table, header: Row) -> None:
    if missing := [side for side in ("front", "back") if side not in header]:
        raise UnclearColumns(
            f"it is flashnn's own export, but its column {missing[0]!r} is gone. Put it back, or"
            f" name another with --{missing[0]}"
        )
    notes, places, topics = [], [], []
    for row, place in zip(table.rows, table.places, strict=True):
        named = dict(zip(header, row, strict=True))
        front, back, topic, tags, comments = (named.get(name, "") for name in csv_export.COLUMNS)
        try:
            notes.append(csv_export.note_of(front, back, tags, comments))
        except CardError as error:
            source.skip(place, str(error))
        else:
            places.append(place)
            topics.append(csv_export.unguarded(topic))
    add_to_topics(source, notes, places, topics)
