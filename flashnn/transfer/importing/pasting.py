"""Imports text that was pasted or piped."""

from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from flashnn.formats.source import Skip
from flashnn.system.errors import FlashnnError
from flashnn.system.files import MAX_TEXT_BYTES
from flashnn.transfer.importing.report import Report

NAME = "pasted text"


def import_pasted(data: bytes, import_file: Callable[[Path], Report]) -> Report:
    """Each paste gets a path that is never used again, so it replaces no earlier one."""
    if len(data) > MAX_TEXT_BYTES:
        raise FlashnnError(f"The {NAME} is larger than {MAX_TEXT_BYTES >> 20} MiB. Split it.")
    with TemporaryDirectory(prefix="flashnn-") as folder:
        (path := Path(folder, "pasted.txt")).write_bytes(data)

        def named(text: str) -> str:
            return text.replace(str(path), NAME)

        try:
            report = import_file(path)
        except FlashnnError as error:
            raise type(error)(named(str(error))) from None
    report.files = [file._replace(path=named(file.path)) for file in report.files]
    report.skipped = [Skip(*map(named, skip)) for skip in report.skipped]
    report.notices = list(map(named, report.notices))
    return report
