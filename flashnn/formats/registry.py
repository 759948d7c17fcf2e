"""The formats that can be imported. `source.py` says what a reader is."""

from importlib import import_module
from typing import Protocol, cast

from flashnn.formats.source import Claim, Options, Source, SourceFile
from flashnn.system.errors import FlashnnError, UsageError, did_you_mean

# The name for `--format` and the report, and the reader's module in this package.
FORMATS = {
    "document": "documents.converted",
    "anki": "anki.reader",
    "xlsx": "tables.workbook",
    "json": "documents.records",
    "anki-text": "tables.anki_text",
    "logseq": "texts.logseq",
    "markdown-table": "tables.markdown_tables",
    "csv": "tables.delimited",
    "obsidian": "texts.obsidian",
    "hashcards": "texts.hashcards",
    "markdown": "texts.markdown",
    "flashnn": "own",
    "notes": "texts.notes",
    "tsv": "tables.delimited",
    "repeater": "texts.hashcards",
}
# What an import of a folder picks up.
SUFFIXES = (
    *(".md", ".markdown", ".txt", ".text", ".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson"),
    *(".xlsx", ".xls", ".xlsm", ".ods", ".apkg", ".colpkg", ".docx", ".pdf", ".ipynb"),
)


class Reader(Protocol):
    def claim(self, file: SourceFile) -> Claim: ...
    def read(self, file: SourceFile, options: Options) -> Source: ...


def reader_of(name: str) -> Reader:
    if name not in FORMATS:
        hint = did_you_mean(name, FORMATS) or f" The formats are {', '.join(FORMATS)}."
        raise UsageError(f"There is no format {name!r}.{hint}")
    return cast(Reader, import_module(f"flashnn.formats.{FORMATS[name]}"))


def best_claim(file: SourceFile) -> tuple[str, Claim]:
    """With the name of the format that makes it; empty if none does."""
    best, highest = "", Claim.NO
    for name in FORMATS:
        try:
            claim = reader_of(name).claim(file)
        except FlashnnError:
            continue
        if claim is Claim.CERTAIN:
            return name, claim
        if claim > highest:
            best, highest = name, claim
    return best, highest
