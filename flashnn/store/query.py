"""Runs statements that are written in SQLAlchemy Core.

Importing SQLAlchemy takes as long as the rest of a launch. So a statement is compiled once, and its
SQL is kept in `__pycache__` like bytecode, until the source changes.
"""

import json
import sqlite3
from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

lazy from sqlalchemy import ClauseElement, Select
lazy from sqlalchemy.dialects import sqlite

from flashnn.memory import progress
from flashnn.system.files import write_whole

_STORE = Path(__file__).parent
_KEPT = _STORE / "__pycache__" / "queries.json"

type Statement = Select[*tuple[Any, ...]]

declared: dict[str, Query] = {}


class Query:
    """`build(*options)` makes the statement. It must depend on nothing but the source."""

    def __init__(self, build: Callable[..., ClauseElement], *options: Hashable) -> None:
        self._build, self._options = build, options
        self._name = f"{build.__module__}:{build.__code__.co_firstlineno} {options}"
        declared[self._name] = self

    def __call__(self, db: sqlite3.Connection, **values: object) -> sqlite3.Cursor:
        """The values are those of `schema.given`. A list or a set is one for `schema.among`."""
        for name, value in values.items():
            if isinstance(value, list | set | frozenset):
                values[name] = json.dumps(list(value))
        return db.execute(self.sql, values)

    def column(self, db: sqlite3.Connection, **values: object) -> list[Any]:
        return [row[0] for row in self(db, **values)]

    def value(self, db: sqlite3.Connection, **values: object) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(db, **values)), None)

    def each(self, db: sqlite3.Connection, rows: Iterable[Sequence[object]]) -> None:
        """Runs it once for each row, whose values `schema.nth` names."""
        db.executemany(self.sql, rows)

    @property
    def sql(self) -> str:
        stamp, known = _kept()
        if self._name not in known:
            # Compiling the others now spares later launches the import.
            missing = {name: query for name, query in [*declared.items()] if name not in known}
            known |= {name: query.compile() for name, query in missing.items()}
            with suppress(OSError):  # a read-only installation only starts more slowly
                write_whole(_KEPT, json.dumps({stamp: known}).encode())
        return known[self._name]

    def compile(self) -> str:
        # SQLite uses a partial index only if the constants stand in the text.
        statement, dialect = self._build(*self._options), sqlite.dialect()
        return str(statement.compile(dialect=dialect, compile_kwargs={"literal_binds": True}))


@cache
def _kept() -> tuple[str, dict[str, str]]:
    sources = [*_STORE.glob("*.py"), *_STORE.glob("[!_]*/*.py"), Path(progress.__file__)]
    stamp = str(sum(path.stat().st_mtime_ns + path.stat().st_size for path in sources))
    with suppress(OSError, ValueError, KeyError):
        return stamp, json.loads(_KEPT.read_bytes())[stamp]
    return stamp, {}
