"""What the cells of an .ods file show. It holds each cell's text beside its value."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, fromstring, iterparse
from zipfile import ZipFile

from flashnn.formats.tables.displays.values import (
    Run,
    Shown,
    Values,
    has_numbers,
    is_number,
    scripted,
)

_OFFICE, _STYLE, _TABLE, _TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text")
)
_BLANKS = {f"{_TEXT}s": " ", f"{_TEXT}tab": " ", f"{_TEXT}line-break": "\n"}

_Scripts = dict[tuple[str | None, str | None], str]  # the tag, by a style's family and name


def shown_cells(archive: ZipFile, sheets: dict[str, Values]) -> Shown:
    scripts: _Scripts = {}
    if "styles.xml" in archive.namelist():
        _add_scripts(scripts, fromstring(archive.read("styles.xml")).iterfind("{*}styles/{*}style"))
    name, row = "", 0
    with archive.open("content.xml") as data:
        for event, element in iterparse(data, ("start", "end")):
            if event == "start" and element.tag == f"{_TABLE}table":
                name, row = element.get(f"{_TABLE}name", ""), 0
            elif event == "end" and element.tag == f"{_OFFICE}automatic-styles":
                _add_scripts(scripts, element.iterfind("{*}style"))
                if not any(scripts.values()) and not any(map(has_numbers, sheets.values())):
                    return
            elif event == "end" and element.tag == f"{_TABLE}table-row":
                rows, first = sheets.get(name, []), row
                row += int(element.get(f"{_TABLE}number-rows-repeated", 1))
                for at in range(first, min(row, len(rows))):
                    yield from ((name, at, *cell) for cell in _of_row(element, rows[at], scripts))
                element.clear()


def _add_scripts(scripts: _Scripts, styles: Iterator[Element]) -> None:
    for style in styles:
        family = style.get(f"{_STYLE}family")
        key, parent = ((family, style.get(f"{_STYLE}{x}")) for x in ("name", "parent-style-name"))
        font = style.find("{*}text-properties")
        if font is not None and (position := font.get(f"{_STYLE}text-position", "").split()):
            scripts[key] = _script(position[0])
        elif parent in scripts:
            scripts[key] = scripts[parent]


def _script(position: str) -> str:
    """Of `super`, `sub`, or a height such as `33%`, `0%` or `-8%`."""
    height = {"super": 1, "sub": -1}.get(position) or float(position.removesuffix("%"))
    return "sup" if height > 0 else "sub" if height < 0 else ""


def _of_row(cells: Element, values: list[object], scripts: _Scripts) -> Iterator[tuple[int, str]]:
    column, has_scripts = 0, any(scripts.values())
    for cell in cells:
        first = column
        column += int(cell.get(f"{_TABLE}number-columns-repeated", 1))
        for at in range(first, min(column, len(values))):
            if is_number(values[at]):
                shown = " ".join("".join(text for text, _ in _cell_runs(cell, {})).split())
                if cell.find("{*}p") is not None and not shown.startswith("###"):
                    yield at, shown
            elif (
                has_scripts
                and values[at]
                and isinstance(values[at], str)
                and (html := scripted(_cell_runs(cell, scripts)))
            ):
                yield at, html


def _cell_runs(cell: Element, scripts: _Scripts) -> Iterator[Run]:
    tag = scripts.get(("table-cell", cell.get(f"{_TABLE}style-name")), "")
    for number, line in enumerate(cell.iterfind("{*}p")):
        if number:
            yield "\n", ""
        yield from _runs(line, tag, scripts)


def _runs(element: Element, around: str, scripts: _Scripts) -> Iterator[Run]:
    tag = scripts.get(("text", element.get(f"{_TEXT}style-name")), around)
    yield _BLANKS.get(element.tag) or element.text or "", tag
    for child in element:
        yield from _runs(child, tag, scripts)
        if child.tail:
            yield child.tail, tag
