"""Reads an Anki package, .apkg or .colpkg, of any generation."""

from flashnn.formats.source import Claim, SourceFile


def claim(file: SourceFile) -> Claim:
    return Claim.CERTAIN if file.path.suffix.lower() in (".apkg", ".colpkg") else Claim.NO
