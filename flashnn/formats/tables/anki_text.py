"""Reads Anki's text exports, whose `#key:value` lines say how the rows are laid out."""

import re

from flashnn.cards.lists import paragraphs
from flashnn.cards.note import Note
from flashnn.formats.escaping import escape_plain
from flashnn.formats.source import Claim, Options, Place, Source, SourceFile
from flashnn.formats.tables import cells, separators
from flashnn.formats.tables.columns import UnclearColumns, column_called
from flashnn.formats.tables.delimited import guess_separator
from flashnn.formats.tables.headers import Role, named_header, role_of
from flashnn.formats.tables.records import Row, split_records, unfenced
from flashnn.formats.tables.table import add_to_topics
from flashnn.system.errors import FlashnnError
lazy from flashnn.formats.anki.sides import FOLDED, is_tricky
lazy from flashnn.formats.html import seen_and_hidden, to_markdown

_ABOUT = ("guid", "notetype", "deck", "tags")
_SETTING = re.compile(
    r'"?# ?(separator|html|columns|if matches|(?:tags|deck|notetype|guid)(?: column)?) *:(.*)',
    re.IGNORECASE,
)
_PREAMBLE = re.compile(r'(?:(?:"?#.*|[ \t,;]*+)(?:\n|\Z))*+')


def claim(file: SourceFile) -> Claim:
    keys = _settings(unfenced(file.text)[:10_000])[0].keys()
    if keys - {"tags", "deck"}:
        return Claim.CERTAIN
    return Claim.LIKELY if keys and not file.text.startswith("# ") else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    source = Source(file.path, why_empty="no row has both a question and an answer")
    whole = unfenced(file.text)
    settings, start = _settings(whole)
    text = whole[start:]
    if not text.strip():
        return source
    separator = _separator(file, text, settings, options)
    records = split_records(text, separator, whole.count("\n", 0, start) + 1)
    header = split_records(settings.get("columns", ""), separator).rows[0]
    if not any(header) and named_header(records.rows[:1]) == 0:
        header, records = records.rows[0], records.after(1)
    try:
        layout = _Layout(settings, header, max(map(len, records.rows), default=0), options)
    except UnclearColumns as error:
        raise FlashnnError(f"{file.path}: {error}.") from None
    by_setting: dict[str, cells.Convert] = {"true": to_markdown, "false": escape_plain}
    convert = by_setting.get(_value(settings, "html").lower(), cells.from_either)
    notes, topics = [], []
    places: list[Place] = []
    for row, line in zip(*records, strict=True):
        if "image-occlusion:" in "".join(row):
            source.skip(line, "an image occlusion cannot be shown as text")
        elif row and row[0].startswith("#") and not any(row[1:]) and "{{" not in row[0]:
            source.skip(line, "it is a comment")
        elif "".join(row).strip():
            for note in layout.notes(row, convert):
                notes.append(cells.settled(note, gaps_in_code=True))
                topics.append(layout.about(row, "deck"))
                places.append(line)
    add_to_topics(source, notes, places, topics)
    return source


class _Layout:
    """Note types are not in the file, so fields count by position and gaps by their braces."""

    def __init__(self, settings: dict[str, str], header: Row, width: int, options: Options) -> None:
        self.given = {key: _value(settings, key) for key in _ABOUT}
        numbers = {key: _value(settings, f"{key} column") for key in _ABOUT}
        header = header + [""] * (width - len(header)) if any(header) else []
        self.at = {key: column_called(n, [], 10_000) for key, n in numbers.items() if n.strip("0")}
        roles = [role_of(name)[0] for name in header]
        for key, role in (("tags", Role.TAGS), ("deck", Role.TOPIC)):
            if role in roles:
                self.at.setdefault(key, roles.index(role))
        fields = [at for at in range(max(width, 2)) if at not in self.at.values()]
        sides = [
            column_called(name, header, width)
            if name
            else roles.index(role)
            if role in roles
            else None
            for name, role in ((options.front, Role.FRONT), (options.back, Role.BACK))
        ]
        rest = [at for at in fields if at not in sides]
        chosen = [at if at is not None else rest.pop(0) if rest else width for at in sides]
        self.fields = chosen if options.back else chosen + rest

    def about(self, row: Row, key: str) -> str:
        return _cell(row, self.at.get(key)) or self.given[key]

    def notes(self, row: Row, convert: cells.Convert) -> list[Note]:
        """What a front hides moves to the back, so then each direction needs a note of its own."""
        first, *others = (_cell(row, at) for at in self.fields)
        kind = self.about(row, "notetype").casefold()
        reverse = "reversed" in kind and "{{c" not in first
        if "optional reversed" in kind:
            reverse, others = reverse and any(map(convert, others[1:2])), others[:1] + others[2:]
        tags = _tags(f"{self.given['tags']} {_cell(row, self.at.get('tags'))}")
        (front, hidden), back = _as_front([first], convert), paragraphs(*map(convert, others))
        forward = Note(front, paragraphs(back, *hidden), tags=tags)
        if not reverse:
            return [forward]
        other_front, other_hidden = _as_front(others, convert)
        if not (hidden or other_hidden):
            return [forward._replace(reverse=True)]
        return [forward, Note(other_front, paragraphs(convert(first), *other_hidden), tags=tags)]


def _as_front(fields: list[str], convert: cells.Convert) -> tuple[str, list[str]]:
    """What they show, and each piece that they hide. A gap is never hidden, nor is everything."""
    shown, hidden = [], []
    for field in fields:
        is_html = convert is to_markdown or (
            convert is not escape_plain and cells.shows_html(field)
        )
        may_hide = is_html and is_tricky(field)
        seen, pieces = seen_and_hidden(field, FOLDED, r"\{\{c") if may_hide else ("", [])
        shown.append(seen or convert(field))
        hidden += pieces if seen else []
    return paragraphs(*shown), hidden


def _tags(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(text.replace(",", " ").split()))


def _cell(row: Row, at: int | None) -> str:
    return row[at].strip() if at is not None and at < len(row) else ""


def _settings(text: str) -> tuple[dict[str, str], int]:
    """With the position after the last of them."""
    preamble = _PREAMBLE.match(text)
    settings, position, end = {}, 0, 0
    for line in (preamble[0] if preamble else "").split("\n"):
        position += len(line) + 1
        if setting := _SETTING.match(line):
            settings[setting[1].lower()] = setting[2]
            end = position
    return settings, end


def _value(settings: dict[str, str], key: str) -> str:
    """Without the empty cells that a spreadsheet adds to the line."""
    return settings.get(key, "").strip(' \t,;|"')


def _separator(file: SourceFile, text: str, settings: dict[str, str], options: Options) -> str:
    if options.separator:
        return separators.separator_named(options.separator)
    declared = settings.get("separator", "")
    name = declared.strip(' \t,;|"').casefold()
    separator = separators.NAMES.get(name, declared.strip(" ")[:1] if len(name) < 2 else "")
    # A spreadsheet that saves the file with its own separator leaves this line as it was.
    is_stale = separator not in text and separators.fits(text) and not _is_one_field(text, settings)
    return separator if separator and not is_stale else guess_separator(file, text)


def _is_one_field(text: str, settings: dict[str, str]) -> bool:
    """Sentences with gaps need no second field, so their commas are only commas."""
    lines = [line for line in text[:10_000].split("\n") if line.strip()]
    has_columns = any(
        key.endswith(" column") and _value(settings, key).strip("0") for key in settings
    )
    return not has_columns and 2 * sum("{{c" in line for line in lines) > len(lines)
