"""Chooses the columns that hold the two sides, the tags and the topic."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from flashnn.formats.source import Options
from flashnn.formats.tables.headers import Role, is_number, plain_name, role_of
from flashnn.formats.tables.records import Row
from flashnn.system.errors import FlashnnError

_TAGS = re.compile(r"\s*+(?:[\w:/#+&-]{1,40}+[ ,;]*+){0,6}+")


class UnclearColumns(FlashnnError):
    """The message goes after the name of the file or sheet."""


@dataclass
class Columns:
    """Indexes from 0."""

    front: int | None = None
    back: int | None = None
    tags: int | None = None
    topic: int | None = None
    extras: list[int] = field(default_factory=list)  # shown after the answer
    options: list[int] = field(default_factory=list)  # of a choice; a single one holds them all
    left_out: list[int] = field(default_factory=list)


def choose_columns(header: Row, rows: list[Row], options: Options) -> Columns:
    """`header` is empty if there is none. All rows have the same length."""
    values = [[cell.strip() for cell in column] for column in zip(*rows[:1000], strict=True)]
    columns = _by_name(header)
    if options.front:
        columns.front = column_called(options.front, header, len(values))
    if options.back:
        columns.back = column_called(options.back, header, len(values))
    if columns.front == columns.back is not None:
        if options.front and options.back:
            raise UnclearColumns("--front and --back name the same column")
        named = _by_name(header)  # one side was given the other's column, so they swap
        columns.front = columns.front if options.front else named.back
        columns.back = columns.back if options.back else named.front
    if columns.front is None or columns.back is None:
        _by_position(columns, header, values)
        _keep_tags(columns, header, values, options)
    sides = (columns.front, columns.back)
    columns.extras = [at for at in columns.extras if at not in sides]
    columns.tags = None if columns.tags in sides else columns.tags
    columns.topic = None if columns.topic in sides else columns.topic
    used = {*sides, columns.tags, columns.topic, *columns.extras, *columns.options}
    used |= {at for at, name in enumerate(header) if name == "#"}
    columns.left_out = [
        at for at in _filled(values) if at not in used and not _counts_rows(values[at])
    ]
    return columns


def column_called(name: str, header: Row, width: int) -> int:
    names = [plain_name(cell) for cell in header]
    if plain_name(name) in names:
        return names.index(plain_name(name))
    if re.fullmatch(r"[0-9]{1,5}", name) and 1 <= int(name) <= width:
        return int(name) - 1
    choices = f"{listed(header, list(range(width)))}, or " if header else ""
    raise UnclearColumns(f"there is no column {name!r}. Give {choices}a number from 1 to {width}")


def listed(header: Row, indexes: list[int]) -> str:
    names = [repr(header[at].strip()[:30]) if header and header[at] else at + 1 for at in indexes]
    return ", ".join(map(str, names[:12])) + (", …" if len(names) > 12 else "")


def _by_name(header: Row) -> Columns:
    named: dict[Role | None, list[int]] = {role: [] for role in (*Role, None)}
    roles = [role_of(name) for name in header]
    for at in sorted(range(len(header)), key=lambda at: roles[at][1]):
        named[roles[at][0]].append(at)
    backs, options = named[Role.BACK], named[Role.OPTION]
    lettered = [at for at in backs if plain_name(header[at]) == ("a" if options else "answers")]
    if lettered and len(backs) > 1:
        backs.remove(lettered[0])
        options.append(lettered[0])
    options.sort(key=lambda at: plain_name(header[at])[-1])  # the key names them, not their places
    are_options = len(options) > 1 or any(len(plain_name(header[at])) > 1 for at in options)
    extras = sorted(named[Role.EXTRA])
    front, back, tags, topic = (
        next(iter(found), None)
        for found in (named[Role.FRONT], backs, named[Role.TAGS], named[Role.TOPIC])
    )
    return Columns(front, back, tags, topic, extras, options if are_options else [])


def _by_position(columns: Columns, header: Row, values: list[list[str]]) -> None:
    free = _free(columns, header, values)
    if columns.front is None and columns.back is None:
        asking = [at for at in free[:-1] if _share_asking(values[at]) > 0.5]
        columns.front = next(iter(asking or free), 0)
        later = [at for at in free if at > columns.front]
        if _find_key(columns, later, values):
            return
        if _is_data(
            [values[at] for at in free],
            [values[at] for at in (columns.front, *later[:1])],
            bool(header),
            bool(asking),
        ):
            raise UnclearColumns(
                f"it is not clear which of the columns {listed(header, free)} are the question and"
                " the answer. Name them with --front and --back"
            )
        free = later
    if columns.front is None:
        columns.front = free.pop(0) if free else columns.topic
    if columns.back is None and not _find_key(columns, free, values):
        if len(columns.options) > 1:
            raise UnclearColumns("no column says which option is right. Name it with --back")
        later = [at for at in free if at > (columns.front or 0)]
        explained = columns.extras if not later else []
        columns.back = next(iter(later or explained or free), None)
    rest = [at for at in free if at > (columns.back or 0)]
    if not header and len(rest) == 1:  # as Anki exports notes
        if _are_tags(values[rest[0]]):
            columns.tags = rest[0]
        else:
            columns.extras = rest


def _find_key(columns: Columns, later: list[int], values: list[list[str]]) -> bool:
    """Takes the column that names one of its neighbours in each row, and them as its options."""
    for key in (*later[:-3:-1], *later[:1]):
        options = columns.options or [at for at in later if at < key] or later[1:]
        labels = {
            *"ABCDEFGH"[: len(options)],
            *"012345678"[: len(options) + 1] * (len(options) > 2),
        }
        rows = zip(values[key], *(values[at] for at in options), strict=True)
        hits = sum(cell.upper() in labels or cell in filter(None, row) for cell, *row in rows)
        if len(options) > 1 and key not in options and hits >= 0.9 * len(values[key]):
            columns.back, columns.options = key, options
            return True
    return False


def _is_data(free: list[list[str]], sides: list[list[str]], has_header: bool, asks: bool) -> bool:
    """Whether taking the first two columns would be a guess."""
    are_numbers = all(is_number(cell) for side in sides for cell in side)
    repeats = [4 * len(set(side)) < len(side) for side in sides]
    if len(free) < 3:
        return has_header and are_numbers
    is_wide = not asks and (has_header or len(free) > 4)
    return is_wide or are_numbers or repeats[0] or (repeats[-1] and len(free) > 3)


def _are_tags(column: list[str]) -> bool:
    """Tags come one to a row or come again; the words of a sentence do neither."""
    words = " ".join(column).split()
    return all(map(_TAGS.fullmatch, column)) and len(set(words)) <= len(column) + 1


def _keep_tags(columns: Columns, header: Row, values: list[list[str]], options: Options) -> None:
    """A column called `Tags` does not stand in for a side that was deleted."""
    tags = [at for at, name in enumerate(header) if plain_name(name) == "tags"]
    if columns.front in tags and not options.front:
        raise _only_tags("front")
    if columns.back in tags and not options.back:
        if not any("{{" in cell for cell in values[columns.front or 0]):
            raise _only_tags("back")
        columns.back = None


def _only_tags(side: str) -> UnclearColumns:
    return UnclearColumns(
        f"only its tags are left for the {side} of the cards. Add that column, or name one with"
        f" --{side}"
    )


def _free(columns: Columns, header: Row, values: list[list[str]]) -> list[int]:
    """The columns that could be a side."""
    taken = {columns.front, columns.back, *columns.options}
    free = [at for at in _filled(values) if at not in taken]
    needed = [columns.front, columns.back].count(None)
    if len(free) < needed:  # an empty side is still a side, and its rows are reported
        return [at for at in range(len(values)) if at not in taken]
    aside = (Role.BOOKKEEPING, Role.TAGS, Role.TOPIC, Role.EXTRA)
    likely = [
        at
        for at in free
        if not _counts_rows(values[at]) and not (header and role_of(header[at])[0] in aside)
    ]
    if len(likely) >= needed:
        return likely
    return [
        at for at in free if at in likely or at in columns.extras or len(free) == needed
    ] or free


def _filled(values: list[list[str]]) -> list[int]:
    return [at for at, column in enumerate(values) if any(column)]


def _counts_rows(column: list[str]) -> bool:
    numbers = [cell.rstrip(".") for cell in column if cell]
    if not all(is_number(cell) and cell.isdecimal() and len(cell) < 20 for cell in numbers):
        return False
    steps = pairwise(numbers)
    return len(numbers) > 1 and all(int(a) < int(b) for a, b in steps) and int(numbers[0]) <= 1


def _share_asking(column: list[str]) -> float:
    return sum(cell.endswith(("?", "？")) for cell in column) / len(column)
