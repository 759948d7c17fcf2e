import io
import zipfile
from html import escape

import pytest

from flashnn.system.errors import FlashnnError

MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"'
RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
PACKAGE = 'xmlns="http://schemas.openxmlformats.org/package/2006/relationships"'


def cell(name, value):
    if isinstance(value, str):
        return f'<c r="{name}" t="inlineStr"><is><t>{escape(value)}</t></is></c>' * bool(value)
    return f'<c r="{name}"><v>{value}</v></c>'


def row(number, values):
    cells = (cell(f"{'ABCDE'[at]}{number}", value) for at, value in enumerate(values))
    return f'<row r="{number}">{"".join(cells)}</row>'


def workbook(sheets, hidden=(), stray=""):
    data = io.BytesIO()
    listed = linked = ""
    with zipfile.ZipFile(data, "w") as archive:
        for n, (name, rows) in enumerate(sheets.items(), 1):
            state = "hidden" if name in hidden else "visible"
            listed += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
            linked += (
                f'<Relationship Id="r{n}" Type="{RELATIONS}/worksheet"'
                f' Target="worksheets/sheet{n}.xml"/>'
            )
            body = "".join(row(number, values) for number, values in enumerate(rows, 1))
            archive.writestr(
                f"xl/worksheets/sheet{n}.xml",
                f"<worksheet {MAIN}><sheetData>{body}{stray}</sheetData></worksheet>",
            )
        archive.writestr(
            "xl/workbook.xml",
            f'<workbook {MAIN} xmlns:r="{RELATIONS}"><sheets>{listed}</sheets></workbook>',
        )
        archive.writestr(
            "xl/_rels/workbook.xml.rels", f"<Relationships {PACKAGE}>{linked}</Relationships>"
        )
        archive.writestr(
            "_rels/.rels",
            f'<Relationships {PACKAGE}><Relationship Id="r" Type="{RELATIONS}/officeDocument"'
            ' Target="xl/workbook.xml"/></Relationships>',
        )
    return data.getvalue()


def test_each_sheet_of_cards_is_a_deck_and_the_rest_is_reported(read):
    sheets = {
        "Start": [["Sheet", "Cards"], ["CNN", 2], ["RNN", 1]],
        "CNN": [["Week 1"], [], ["", "Answer", "Question"], ["", 42, "6 × 7?"], ["", "", "Why?"]],
        "RNN": [["Gates", 0.1 + 0.2]],
        "Ideas": [["read more"], ["sleep"]],
        "Old": [["a", "b"]],
    }
    found = read(workbook(sheets, hidden=["Old"]), "exam.xlsx")
    assert found.pairs == [("6 × 7?", "42"), ("Gates", "0.3")]
    assert [draft.topic for draft in found.source.drafts] == ["exam/CNN", "exam/RNN"]
    places = {"sheet Start", "sheet Ideas", "sheet Old", "CNN, row 1", "CNN, row 5"}
    assert set(found.skips) == places


def test_a_workbook_is_known_whatever_its_name(read):
    found = read(workbook({"S": [["Country", "Capital"], ["Peru", "Lima"]]}), "download")
    assert (found.format, found.pairs) == ("xlsx", [("Peru", "Lima")])


def test_a_broken_workbook_is_refused(read):
    with pytest.raises(FlashnnError, match="cannot be read as a workbook"):
        read(workbook({"S": [["a", "b"]]})[:-60], "cards.xlsx")


def test_a_stray_cell_in_the_far_corner_is_refused_before_the_sheet_is_laid_out(read):
    stray = f'<row r="1048576">{cell("XFD1048576", 1)}</row>'
    with pytest.raises(FlashnnError, match="spans more than"):
        read(workbook({"S": [["a", "b"]]}, stray=stray), "cards.xlsx")
