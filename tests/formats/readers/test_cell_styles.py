import io
import zipfile
from html import escape

import pytest
import xlsxwriter
import xlwt

from flashnn.system.errors import FlashnnError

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
    (0.75, "?/?", "3/4"),
    (0.5, "# ?/8", "4/8"),
    (-0.125, "0.0%", "-12.5%"),
    (25, '0"%"', "25%"),
    (1.5, "0.0##", "1.5"),
    (2_500_000, '0.0,," M"', "2.5 M"),
    (5551234, "000-0000", "555-1234"),
    (3, '_("£"* #,##0.00_);_("£"* (#,##0.00);_(@_)', "£3.00"),
    (150, '[>100]"many";0', "150"),
    (JUNE_12, "[$-409]dddd, mmm d", "Monday, Jun 12"),
    (JUNE_12 + 0.5625, "m/d/yy hh:mm:ss", "6/12/17 13:30:00"),
    (1e300, "0.00", "1e+300"),
    (1234.5, "#,##0.00 €", "1,234.50 €"),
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


@pytest.mark.parametrize("number", [7, 8, 44])
def test_a_built_in_currency_keeps_its_sign(read, number):
    found = read(xlsx(column_of([(1234.5, number), (0, number)])), "a.xlsx")
    assert answers(found) == ["$1,234.50", "$0.00"]


def test_dates_counted_from_1904(read):
    data = xlsx(column_of([(JUNE_12 - 1462, "d mmm yyyy")]), date_1904=True)
    assert answers(read(data, "a.xlsx")) == ["12 Jun 2017"]


def test_formatted_numbers_still_show_a_header(read):
    data = xlsx(column_of([(5, '0" kg"'), (7, '0" kg"')], header=("Item", "Weight")))
    assert read(data, "a.xlsx").pairs == [("q2", "5 kg"), ("q3", "7 kg")]


def ods(rows, styles="", named_styles=""):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "style", "table", "text")
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "styles.xml",
            f"<office:document-styles {spaces}><office:styles>{named_styles}</office:styles>"
            "</office:document-styles>",
        )
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:automatic-styles>{styles}"
            "</office:automatic-styles><office:body><office:spreadsheet>"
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


PLAIN, RAISED, LOWERED = range(3)  # as Excel numbers them
# The font of a cell, its runs, and the card's answer. A run with None has the cell's font.
SCRIPTED = [
    (PLAIN, [("10", None), ("3", RAISED)], "10<sup>3</sup>"),
    (PLAIN, [("H", None), ("2", LOWERED), ("O", PLAIN)], "H<sub>2</sub>O"),
    (RAISED, [("14", None), ("C", PLAIN)], "<sup>14</sup>C"),
    (LOWERED, [("low", None)], "<sub>low</sub>"),
    (PLAIN, [("e", None), ("-", RAISED), ("x", RAISED)], "e<sup>-x</sup>"),
    (PLAIN, [("𝑥𝑦", None), ("2", RAISED), (" a<b\nc", PLAIN)], "𝑥𝑦<sup>2</sup> a<b\nc"),
    (PLAIN, [("103", None)], "103"),
    (PLAIN, [("&lt; as typed", None)], r"\&lt; as typed"),
]


def scripted_xlsx(**options):
    def fill(sheet, style):
        for row, (of_cell, runs, _) in enumerate(SCRIPTED):
            sheet.write(row, 0, f"q{row}")
            parts = []
            for text, font in runs:
                parts += [text] if font is None else [style({"font_script": font}), text]
            write = sheet.write_rich_string if len(runs) > 1 else sheet.write_string
            write(row, 1, *parts, style({"font_script": of_cell}))

    return xlsx(fill, **options)


def scripted_inline_xlsx():
    return scripted_xlsx(in_memory=False, constant_memory=True)


def scripted_xls():
    def font(script):
        return xlwt.easyfont(f"escapement {('none', 'superscript', 'subscript')[script]}")

    def fill(sheet, _):
        for row, (of_cell, runs, _) in enumerate(SCRIPTED):
            sheet.write(row, 0, f"q{row}")
            style = xlwt.XFStyle()
            style.font = font(of_cell)
            parts = [text if script is None else (text, font(script)) for text, script in runs]
            sheet.write_rich_text(row, 1, parts, style)

    return xls(fill)


def scripted_ods():
    def style(family, name, position):
        return (
            f'<style:style style:family="{family}" style:name="{name}">'
            f'<style:text-properties style:text-position="{position}"/></style:style>'
        )

    def span(text, font):
        text = escape(text).replace("\n", "<text:line-break/>")
        return text if font is None else f'<text:span text:style-name="{font}">{text}</text:span>'

    rows = "".join(
        f'<table:table-row><table:table-cell office:value-type="string"><text:p>q{row}</text:p>'
        f'</table:table-cell><table:table-cell table:style-name="{of_cell}"'
        ' office:value-type="string"><office:annotation><text:p>A comment</text:p>'
        f"</office:annotation><text:p>{''.join(span(*run) for run in runs)}</text:p>"
        "</table:table-cell></table:table-row>"
        for row, (of_cell, runs, _) in enumerate(SCRIPTED)
    )
    styles = [style("text", *each) for each in enumerate(("0% 100%", "33% 58%", "-8% 58%"))]
    styles += [
        style("table-cell", RAISED, "super 58%"),
        f'<style:style style:family="table-cell" style:name="{LOWERED}"'
        ' style:parent-style-name="Low"/>',
    ]
    return ods(rows, "".join(styles), style("table-cell", "Low", "sub"))


@pytest.mark.parametrize("write", [scripted_xlsx, scripted_inline_xlsx, scripted_ods])
def test_raised_and_lowered_characters_stay_so(read, write):
    found = read(write(), f"cards.{write.__name__.rpartition('_')[2]}")
    assert answers(found) == [shown for *_, shown in SCRIPTED]


def test_an_xls_file_with_raised_characters_is_refused(read):
    with pytest.raises(FlashnnError, match=r"raised or lowered.*Save it as \.xlsx"):
        read(scripted_xls(), "cards.xls")


def test_a_raised_character_leaves_no_markup_in_a_name(read):
    def fill(sheet, style):
        low = style({"font_script": LOWERED})
        sheet.write_row(0, 0, ["Question", "Tags", "Topic"])
        sheet.write(1, 0, "q")
        for row, column in ((0, 3), (1, 1), (1, 2), (1, 3)):
            sheet.write_rich_string(row, column, "CO", low, "2")

    found = read(xlsx(fill), "a.xlsx", back="CO2")
    assert found.pairs == [("q", "CO<sub>2</sub>")]
    assert (found.source.drafts[0].topic, found.notes[0].tags) == ("CO2", ("CO2",))


def test_a_windows_line_end_beside_a_raised_character(read):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(scripted_xlsx())) as old, zipfile.ZipFile(data, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"b\nc", b"b_x000D_\nc"))
    assert answers(read(data.getvalue(), "a.xlsx")) == [shown for *_, shown in SCRIPTED]


def test_an_xlsb_file_is_refused(read):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    with pytest.raises(FlashnnError, match=r"formats cannot be read.*Save it as \.xlsx"):
        read(data.getvalue(), "a.xlsb")


def test_a_broken_xls_file_is_refused(read):
    with pytest.raises(FlashnnError, match="cannot be read as a workbook"):
        read(xls(column_of(SHOWN))[:700], "a.xls")
