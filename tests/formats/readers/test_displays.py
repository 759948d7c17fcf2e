import io
import zipfile

import pytest
import xlsxwriter
import xlwt

from flashnn.errors import FlashnnError

JUNE_12 = 42898  # of 2017
SHOWN = [
    (0.25, "0%", "25%"),
    (2.675, "0.00", "2.68"),
    (3.5, "0.00", "3.50"),
    (7, "000", "007"),
    (1234.5, '"$"#,##0.00', "$1,234.50"),
    (1234.5, r"#,##0.00\ [$€-407]", "1,234.50 €"),
    (-5, "#,##0;[Red](#,##0)", "(5)"),
    (1.5, "# ??/??", "1 1/2"),
    (6.022e23, "0.00E+00", "6.02E+23"),
    (9.81, '0.0" m/s²"', "9.8 m/s²"),
    (JUNE_12, "d mmmm yyyy", "12 June 2017"),
    (JUNE_12, "dd.mm.yyyy", "12.06.2017"),
    (0.5625, "h:mm AM/PM", "1:30 PM"),
    (1.5, "[h]:mm", "36:00"),
    (123456789012, "General", "123456789012"),
    (1e300, "0.00", "1e+300"),
]


def xlsx(fill, **options):
    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"in_memory": True, **options}) as book:
        book.add_worksheet("Empty")
        fill(book.add_worksheet("Cards"), book.add_format)
    return data.getvalue()


def xls(fill):
    data, book = io.BytesIO(), xlwt.Workbook()
    fill(book.add_sheet("Cards"), lambda style: xlwt.easyxf(num_format_str=style["num_format"]))
    book.save(data)
    return data.getvalue()


def column_of(cells, header=("Question", "Answer")):
    def fill(sheet, style):
        sheet.write(1, 2, header[0])
        sheet.write(1, 3, header[1])
        for row, (value, code, *_) in enumerate(cells, 2):
            sheet.write(row, 2, f"q{row}")
            sheet.write(row, 3, value, style({"num_format": code}))

    return fill


def answers(found):
    return [answer for _, answer in found.pairs]


@pytest.mark.parametrize("write", [xlsx, xls])
def test_a_card_says_what_its_cell_shows(read, write):
    found = read(write(column_of(SHOWN)), f"cards.{write.__name__}")
    assert answers(found) == [shown for *_, shown in SHOWN]


def test_a_date_whose_order_depends_on_the_computer_is_unambiguous(read):
    assert answers(read(xlsx(column_of([(JUNE_12, 14)])), "a.xlsx")) == ["2017-06-12"]


def test_dates_counted_from_1904(read):
    data = xlsx(column_of([(JUNE_12 - 1462, "d mmm yyyy")]), date_1904=True)
    assert answers(read(data, "a.xlsx")) == ["12 Jun 2017"]


def test_formatted_numbers_still_show_a_header(read):
    data = xlsx(column_of([(5, '0" kg"'), (7, '0" kg"')], header=("Item", "Weight")))
    assert read(data, "a.xlsx").pairs == [("q2", "5 kg"), ("q3", "7 kg")]


def test_raised_and_lowered_characters_stay_so(read):
    def fill(sheet, style):
        sheet.write_column(0, 0, ["kilo", "water", "List<int>"])
        sheet.write_rich_string(0, 1, "10", style({"font_script": 1}), "3")
        sheet.write_rich_string(1, 1, "H", style({"font_script": 2}), "2", "O")
        sheet.write(2, 1, "103")

    assert read(xlsx(fill), "a.xlsx").pairs == [
        ("kilo", "10<sup>3</sup>"),
        ("water", "H<sub>2</sub>O"),
        ("List<int>", "103"),
    ]


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Cards">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def test_an_ods_file_gives_the_text_that_it_holds(read):
    def row(question, kind, value, shown):
        return (
            '<table:table-row><table:table-cell table:number-columns-repeated="2"/>'
            f'<table:table-cell office:value-type="string"><text:p>{question}</text:p>'
            f'</table:table-cell><table:table-cell office:value-type="{kind}"'
            f' office:value="{value}"><text:p>{shown}</text:p></table:table-cell></table:table-row>'
        )

    gap = '<table:table-row table:number-rows-repeated="3"><table:table-cell/></table:table-row>'
    rows = gap + row("a", "percentage", 0.25, "25%") + gap + row("b", "currency", 3, "3,00 €")
    assert read(ods(rows), "a.ods").pairs == [("a", "25%"), ("b", "3,00 €")]


def test_a_broken_xls_file_is_refused(read):
    with pytest.raises(FlashnnError, match="cannot be read as a workbook"):
        read(xls(column_of(SHOWN))[:700], "a.xls")
