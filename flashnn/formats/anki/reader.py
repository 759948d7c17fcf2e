"""Recognises an Anki package, .apkg or .colpkg, of any generation. `transfer` reads it."""

lazy from zipfile import BadZipFile

from flashnn.formats.source import Claim, SourceFile
from flashnn.system.errors import FlashnnError
lazy from flashnn.formats.zips import ZipInput


def claim(file: SourceFile) -> Claim:
    if file.head.startswith(b"PK"):
        try:
            with ZipInput(file.path) as package:
                if any(name.startswith("collection.anki2") for name in package.namelist()):
                    return Claim.CERTAIN
        except FlashnnError, BadZipFile, NotImplementedError, ValueError:
            pass
    # Named as one, it is a damaged one, and never text to be made into cards.
    return Claim.CERTAIN if file.path.suffix.lower() in (".apkg", ".colpkg") else Claim.NO
