"""What a workbook's cells show: `25%` for 0.25, and 10³ for a text with a raised 3.

The library that reads the values knows nothing of their formats, so each kind of workbook has a
module here that asks for them.
"""

from pathlib import Path
from xml.etree.ElementTree import ParseError

import xlrd  # type: ignore[import-untyped]

from flashnn.formats.tables.displays import ods, xls, xlsx
from flashnn.formats.tables.displays.values import Shown, Values
from flashnn.formats.zips import ZipInput

BROKEN = (ParseError, LookupError, ValueError, xlrd.XLRDError, xlrd.compdoc.CompDocError)


def shown_cells(path: Path, sheets: dict[str, Values], *, is_zipped: bool) -> Shown:
    """The cells of these sheets that may show something else than their value."""
    if not is_zipped:
        yield from xls.shown_cells(path, sheets)
        return
    with ZipInput(path) as archive:
        if "xl/workbook.xml" in archive.namelist():
            yield from xlsx.shown_cells(archive, sheets)
        else:
            yield from ods.shown_cells(archive, sheets)
