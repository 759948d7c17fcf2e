"""What the cells of an .xls file show."""

import io
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import xlrd  # type: ignore[import-untyped]

from flashnn.formats.tables.displays.values import (
    LOCAL_DATES,
    Run,
    Shown,
    Values,
    formatted,
    has_numbers,
    is_number,
    scripted,
)

_SCRIPTS = {1: "sup", 2: "sub"}  # by a font's escapement


def shown_cells(path: Path, sheets: dict[str, Values]) -> Shown:
    log = io.StringIO()
    with xlrd.open_workbook(path, formatting_info=True, on_demand=True, logfile=log) as book:
        codes = {key: found.format_str or "" for key, found in book.format_map.items()}
        codes |= LOCAL_DATES
        fonts = enumerate(font.escapement for font in book.font_list)
        scripts = {font: _SCRIPTS[position] for font, position in fonts if position in _SCRIPTS}
        for name, rows in sheets.items():
            if not scripts and not has_numbers(rows):
                continue
            sheet = book.sheet_by_name(name)
            for row, column, value in _filled(rows):
                style = book.xf_list[sheet.cell_xf_index(row, column)]
                if is_number(value):
                    yield name, row, column, formatted(value, codes.get(style.format_key, ""))
                elif scripts and isinstance(value, str):
                    changes = sheet.rich_text_runlist_map.get((row, column), [])
                    if html := scripted(_runs(value, [(0, style.font_index), *changes], scripts)):
                        yield name, row, column, html


def _filled(rows: Values) -> Iterator[tuple[int, int, object]]:
    for row, values in enumerate(rows):
        yield from ((row, column, value) for column, value in enumerate(values) if value != "")


def _runs(text: str, fonts: list[tuple[int, int]], scripts: dict[int, str]) -> Iterator[Run]:
    """`fonts` says where each starts, in units of UTF-16: an emoji or 𝑥 counts twice."""
    units = text.encode("utf-16-le")
    for (start, font), (end, _) in pairwise([*fonts, (len(units), 0)]):
        yield units[2 * start : 2 * end].decode("utf-16-le", "replace"), scripts.get(font, "")
