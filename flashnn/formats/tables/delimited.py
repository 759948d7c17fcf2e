"""Reads CSV, TSV and lists of terms such as Quizlet exports."""

import re

from flashnn.formats.escaping import escape_plain
from flashnn.formats.source import Claim, Options, Source, SourceFile
from flashnn.formats.tables import cells, markdown_tables, separators
from flashnn.formats.tables.columns import UnclearColumns
from flashnn.formats.tables.records import split_records, unfenced
from flashnn.formats.tables.table import Table, add_table
from flashnn.system.errors import FlashnnError

_SUFFIXES = (".csv", ".tsv", ".tab")
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
_OUR_HEADER = re.compile(r'(?:[" ]*+\w++[" ]*+[,;\t]){2,}[" ]*+flashnn\b', re.IGNORECASE)
_COMMENT = re.compile(r"#(?: ?\w[\w ]*+: .*| [^\t,;|\n]*+[,;\t]*+)\n")
_ANSWER_LINE = re.compile(r"^(?:A|Ans|Answer|Back) ?[:：]", re.MULTILINE)
_MARKDOWN = re.compile(r"^(?:#{2,6} |```).*", re.MULTILINE)


def claim(file: SourceFile) -> Claim:
    suffix = file.path.suffix.lower()
    text = unfenced(file.text)
    found = separators.fits(text)
    if _EXCEL_HINT.match(text):
        return Claim.CERTAIN
    if suffix in _SUFFIXES:
        return Claim.CERTAIN if found and found[0].separator != ": " else Claim.MAYBE
    if not found:
        return Claim.NO
    best = found[0]
    if _OUR_HEADER.match(text):
        return Claim.CERTAIN
    if 4 * len(_ANSWER_LINE.findall(text, 0, separators.SAMPLE)) > best.rows:
        return Claim.NO  # `Q:` and `A:` are labels, and no column
    if best.separator == "|" and markdown_tables.has_table(text):
        return Claim.NO
    if signs := _MARKDOWN.findall(text, 0, separators.SAMPLE):
        is_asking = any(sign.rstrip().endswith("?") for sign in signs)
        if is_asking or best.splits < 0.9 or best.rows < 3 * len(signs):
            return Claim.NO
    if (best.has_header and best.splits >= 0.5) or best.separator == "\t":
        return Claim.LIKELY
    if best.in_prose and best.separator != ": ":
        return Claim.MAYBE if best.even >= 0.9 and best.rows > 2 else Claim.NO
    return Claim.MAYBE if best.splits >= (0.75 if best.rows > 3 else 0.65) else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    source = Source(file.path, why_empty="no row has both a question and an answer")
    text, separator = unfenced(file.text), separators.separator_named(options.separator)
    start, line = 0, 1
    if hint := _EXCEL_HINT.match(text):
        start, line, separator = hint.end(), 2, separator or hint[1]
    while (comment := _COMMENT.match(text, start)) and "\t" not in comment[0].rstrip():
        source.skip(line, "it is a comment")
        start, line = comment.end(), line + 1
    text = text[start:]
    if not text.strip():
        source.why_empty = "it is empty"
        return source
    separator = separator or guess_separator(file, text)
    if separator == "|" and markdown_tables.has_table(text):
        return markdown_tables.read(file, options)
    if separator not in text and "{{" not in text:
        raise _no_separator(file, f"no line holds a {separators.name_of(separator)}")
    if separator not in ("\t", ",", ";") and not options.separator:
        source.notices.append(f"Lines were split at {separator!r}. --separator sets another.")
    records = separators.cut(text, separator, line)
    convert = cells.from_either if cells.shows_html(text) else escape_plain
    try:
        add_table(source, Table(records.rows, records.lines, separator, convert), options)
    except UnclearColumns as error:
        raise FlashnnError(f"{file.path}: {error}.") from None
    return source


def guess_separator(file: SourceFile, text: str) -> str:
    found = separators.fits(text)
    if cells.NUMBERED_GAP.search(text, 0, 1000) and all(fit.in_prose for fit in found):
        quoted = split_records(text[: separators.SAMPLE], ",").rows
        return "," if all(len(row) < 2 for row in quoted) else "\t"  # a single column
    if not found:
        raise _no_separator(file, "no tab, comma or other separator divides most of its lines")
    best, *others = separators.rivals(found)
    if others:
        first, second = map(separators.name_of, (best, others[0]))
        raise FlashnnError(
            f"{file.path}: its lines can be split at the {first} or at the {second}."
            f" Say which, as in --separator {second}."
        )
    return best


def _no_separator(file: SourceFile, cause: str) -> FlashnnError:
    return FlashnnError(
        f"{file.path}: {cause}. Give what stands between question and answer with --separator."
    )
