"""Reads a spreadsheet: a deck for each sheet of cards."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

lazy from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from flashnn.formats.escaping import escape_plain
from flashnn.formats.source import Claim, Options, Source, SourceFile
from flashnn.formats.tables import cells
from flashnn.formats.tables.columns import UnclearColumns
from flashnn.formats.tables.headers import is_number, named_header
from flashnn.formats.tables.records import Row
from flashnn.formats.tables.table import Table, add_table
from flashnn.formats.zips import ZipInput
from flashnn.system.errors import FlashnnError
lazy from flashnn.formats.tables import cell_styles
lazy from flashnn.formats.tables.number_formats import formatted

MAX_UNPACKED_BYTES = 512 * 2**20
MAX_CELLS = 20_000_000  # in the rectangle that a sheet's cells span

_SUFFIXES = (".xlsx", ".xlsm", ".xls", ".xlsb", ".ods")
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_ABOUT_THE_BOOK = re.compile(
    r"index|(?:table of )?contents|toc|read ?me|about|instructions|cover|info|settings", re.I
)
_CELL_NAME = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]{1,3})([0-9]{1,7})"')


class _Sheet(NamedTuple):
    shown: list[Row]
    unformatted: list[Row]  # in which `$5` and `12 June` can be told from words


def claim(file: SourceFile) -> Claim:
    if file.head.startswith(_ZIP) and (b"xl/" in file.head or b".spreadsheet" in file.head):
        return Claim.CERTAIN
    if file.path.suffix.lower() in _SUFFIXES:  # if it is text, another reader does better
        return Claim.CERTAIN if file.head.startswith((_ZIP, _OLD_EXCEL)) else Claim.LAST_RESORT
    return Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    source = Source(file.path, why_empty="no sheet has rows with a question and an answer")
    sheets, hidden = _sheets(file)
    for name in hidden:
        source.skip(f"sheet {name}", "it is hidden")
    tables = {}
    for name, sheet in sheets.items():
        if len(sheets) > 1 and (reason := _why_not_cards(name, sheet.unformatted, set(sheets))):
            source.skip(f"sheet {name}", reason)
        else:
            tables[name] = sheet
    unclear = []
    for name, (rows, raw) in tables.items():
        places = [f"{name}, row {number}" for number in range(1, len(rows) + 1)]
        has_html = cells.shows_html("\n".join(map("\t".join, raw)))
        convert = cells.from_either if has_html else escape_plain
        table = Table(rows, places, convert=convert, unformatted=raw)
        if len(tables) > 1:
            table = table._replace(topic=f"{file.path.stem}/{name}", name=f"Sheet {name}")
        try:
            add_table(source, table, options)
        except UnclearColumns as error:
            unclear.append(f"{file.path}, sheet {name}: {error}.")
            source.skip(f"sheet {name}", str(error))
    if unclear and not source.drafts:
        raise FlashnnError(unclear[0])
    return source


def _sheets(file: SourceFile) -> tuple[dict[str, _Sheet], list[str]]:
    """The visible sheets that hold anything, and the names of the hidden ones."""
    try:
        if file.head.startswith(_ZIP):
            _check_archive(file)
        values, hidden = _values(file)
        sheets = {}
        for name, rows in values.items():
            texts = [[x if isinstance(x, str) else formatted(x) for x in row] for row in rows]
            sheets[name] = _Sheet([row.copy() for row in texts], texts)
        for name, row, column, code, runs in _styles(file, values):
            if row < len(rows := values.get(name, [])) and column < len(rows[row]):
                sheets[name].shown[row][column] = _shown(rows[row][column], code, runs)
    except FlashnnError:
        raise
    except Exception as error:  # each library has many errors of its own for a damaged file
        raise FlashnnError(
            f"{file.path} cannot be read as a workbook ({error})."
            " Save it again as .xlsx, with no password."
        ) from None
    return sheets, hidden


def _styles(file: SourceFile, values: dict[str, list[list[Any]]]) -> Iterator[cell_styles.Style]:
    if not file.head.startswith(_ZIP):
        yield from cell_styles.of_xls(file.path)
        return
    sizes = {name: (len(rows), len(rows[0])) for name, rows in values.items()}
    with ZipInput(file.path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from cell_styles.of_xlsx(archive, file.path, sizes)
        else:
            yield from cell_styles.of_ods(archive, sizes)


def _shown(value: object, number_format: str, runs: list[cell_styles.Run]) -> str:
    if isinstance(value, str):
        return cells.with_scripts(value, runs)
    held = " ".join("".join(text for text, _ in runs).split())
    return held if held.strip("#") else formatted(value, number_format)  # ### is a narrow column


def _values(file: SourceFile) -> tuple[dict[str, list[list[Any]]], list[str]]:
    sheets, hidden = {}, []
    with file.path.open("rb") as data, CalamineWorkbook.from_filelike(data) as book:
        for about in book.sheets_metadata:
            if about.visible != SheetVisibleEnum.Visible:
                hidden.append(about.name)
            elif about.typ == SheetTypeEnum.WorkSheet:
                sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
                rows = sheet.to_python(skip_empty_area=False)
                if any(value != "" for row in rows for value in row):
                    sheets[about.name] = rows
    return sheets, hidden


def _check_archive(file: SourceFile) -> None:
    with ZipInput(file.path) as archive:
        if "xl/workbook.bin" in archive.namelist():
            raise FlashnnError(
                f"{file.path} is a binary workbook, whose formats cannot be read: 25% would become"
                " 0.25, and 10³ would become 103. Save it as .xlsx."
            )
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise FlashnnError(
                f"{file.path} unpacks to more than {MAX_UNPACKED_BYTES >> 20} MiB. Split it."
            )
        # The library holds a sheet as one rectangle, and ends the program if that does not fit.
        for name in archive.namelist():
            found = _CELL_NAME.findall(archive.read(name)) if "worksheets/" in name else []
            width = max(map(_column_number, {letters for letters, _ in found}), default=0)
            if found and width * max(int(row) for _, row in found) > MAX_CELLS:
                raise FlashnnError(
                    f"{file.path} has a sheet that spans more than {MAX_CELLS:,} cells."
                    " Delete the rows and columns beyond the cards."
                )


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _why_not_cards(name: str, rows: list[Row], names: set[str]) -> str:
    if named_header(rows) is not None:
        return ""
    filled = [texts for row in rows[:1000] if (texts := [cell for cell in row if cell.strip()])]
    listed = sum(any(cell.strip() in names - {name} for cell in row) for row in filled)
    if _ABOUT_THE_BOOK.fullmatch(name.strip()) or 3 * listed >= len(filled):
        return "it is about the workbook, and holds no cards"
    if 2 * sum(len(row) > 1 or "{{" in row[0] for row in filled) < len(filled):
        return "most of its rows have only one cell"
    if all(is_number(cell) for row in filled[1:] for cell in row) and len(filled) > 1:
        return "it holds only numbers"
    return ""
