"""Tables: ruled columns where they fit, and one record under another where they do not."""

from itertools import zip_longest

from markdown_it.tree import SyntaxTreeNode
from rich.cells import cell_len
from rich.text import Text

from flashnn.render.inline import Pen
from flashnn.render.wrap import wrap

_BETWEEN = " │ "
_LONG_WORD = 18  # cells; a column narrower than this never splits a word


def table_lines(table: SyntaxTreeNode, width: int, pen: Pen) -> list[Text]:
    nodes = [row.children for section in table.children for row in section.children]
    rows = [[_cell(cell, width // len(row), pen) for cell in row] for row in nodes]
    if pen.plain:
        return [Text(" | ".join(cell.plain.replace("\n", " ") for cell in row)) for row in rows]
    for heading in rows[0]:
        heading.stylize_before("bold")
    widths = _column_widths(rows, width - len(_BETWEEN) * (len(rows[0]) - 1))
    if widths is None:
        return _records(rows, width)
    sides = [str(cell.attrs.get("style", "")).partition(":")[2] for cell in nodes[0]]
    drawn = [_row(row, widths, sides, pen) for row in rows]
    rule = "─┼─".join("─" * size for size in widths)
    ruled = any(len(row) > 1 for row in drawn[1:])
    lines = drawn[0] if any(rows[0]) else []
    for index, row in enumerate(drawn[1:]):
        if lines and (ruled or index == 0):
            lines.append(Text.styled(rule.replace("─", "╌") if index else rule, pen.palette.faint))
        lines += row
    return lines


def _cell(cell: SyntaxTreeNode, width: int, pen: Pen) -> Text:
    inline = cell.children[0].token
    assert inline is not None
    return pen.line(inline.children or [], width)


def _column_widths(rows: list[list[Text]], room: int) -> list[int] | None:
    """Each column gets its longest word; what is left goes to the narrowest that want more."""
    columns = ["\n".join(cell.plain for cell in column) for column in zip(*rows, strict=True)]
    wanted = [max(1, *map(cell_len, column.split("\n"))) for column in columns]
    widths = [
        min(_LONG_WORD, max(1, *map(cell_len, column.replace("\n", " ").split(" "))))
        for column in columns
    ]
    if sum(wanted) <= room:
        return wanted
    if sum(widths) > room:
        return None
    for _ in range(room - sum(widths)):
        hungry = (index for index, size in enumerate(widths) if size < wanted[index])
        widths[min(hungry, key=widths.__getitem__)] += 1
    return widths


def _row(cells: list[Text], widths: list[int], sides: list[str], pen: Pen) -> list[Text]:
    lines = []
    wrapped = [wrap(cell, size) for cell, size in zip(cells, widths, strict=True)]
    for pieces in zip_longest(*wrapped, fillvalue=Text()):
        line = Text()
        for index, (piece, size, side) in enumerate(zip(pieces, widths, sides, strict=True)):
            spare = size - piece.cell_len
            left = {"right": spare, "center": spare // 2}.get(side, 0)
            line.append(_BETWEEN if index else "", pen.palette.faint)
            line.append(" " * left).append_text(piece).append(" " * (spare - left))
        line.rstrip()
        lines.append(line)
    return lines


def _records(rows: list[list[Text]], width: int) -> list[Text]:
    headings, *body = rows
    lines: list[Text] = []
    for row in body or [[Text() for _ in headings]]:
        for heading, cell in zip(headings, row, strict=True):
            lines += wrap(Text.assemble(heading, ": " if heading else "", cell), width)
        lines.append(Text())
    return lines[:-1]
