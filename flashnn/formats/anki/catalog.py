"""A collection's note types, decks and settings, from the old schema or the new."""

import json
import sqlite3
from operator import methodcaller
from pathlib import Path
from typing import Any, NamedTuple

from flashnn.formats.anki import protobuf


class Template(NamedTuple):
    name: str
    front: str
    back: str


class NoteType(NamedTuple):
    name: str
    is_cloze: bool
    fields: list[str]
    templates: dict[int, Template]


class Catalog(NamedTuple):
    note_types: dict[int, NoteType]
    decks: dict[int, list[str]]  # each name, level by level
    settings: dict[str, Any]
    created: int  # the Unix second from which due days are counted


def open_database(path: Path) -> sqlite3.Connection:
    """Immutable, so that one in WAL mode needs no files beside it."""
    db = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
    try:
        db.create_collation("unicase", _compare_folded)
        db.text_factory = methodcaller("decode", "utf-8", "replace")
        db.execute("PRAGMA trusted_schema = OFF")
        if db.execute("SELECT 1 FROM sqlite_master WHERE type = 'view'").fetchone():
            raise ValueError("its database has views")  # which could run for ever
    except BaseException:
        db.close()
        raise
    return db


def _compare_folded(a: str, b: str) -> int:
    return (a.casefold() > b.casefold()) - (a.casefold() < b.casefold())


def read_catalog(db: sqlite3.Connection) -> Catalog:
    created, settings, models, decks = db.execute(
        "SELECT crt, conf, models, decks FROM col"
    ).fetchone()
    if db.execute("SELECT 1 FROM sqlite_master WHERE name = 'notetypes'").fetchone():
        return _from_tables(db, int(created))
    return Catalog(
        {int(key): _from_json(model) for key, model in dict(json.loads(models)).items()},
        {int(key): str(deck["name"]).split("::") for key, deck in dict(json.loads(decks)).items()},
        dict(json.loads(settings or "{}")),
        int(created),
    )


def _from_json(model: dict[str, Any]) -> NoteType:
    templates = (
        Template(*(str(t[key]) for key in ("name", "qfmt", "afmt"))) for t in model["tmpls"]
    )
    fields = [str(field["name"]) for field in model["flds"]]
    return NoteType(str(model["name"]), model.get("type") == 1, fields, dict(enumerate(templates)))


def _from_tables(db: sqlite3.Connection, created: int) -> Catalog:
    types = {
        key: NoteType(str(name), dict(protobuf.fields(config)).get(1) == 1, [], {})
        for key, name, config in db.execute("SELECT id, name, config FROM notetypes")
    }
    known = "WHERE ntid IN (SELECT id FROM notetypes)"  # rows can outlive their note type
    for key, name in db.execute(f"SELECT ntid, name FROM fields {known} ORDER BY ntid, ord"):
        types[key].fields.append(str(name))
    query = f"SELECT ntid, ord, name, config FROM templates {known}"
    for key, number, name, config in db.execute(query):
        sides = (protobuf.text_field(config, side) for side in (1, 2))
        types[key].templates[number] = Template(str(name), *sides)
    decks = {key: str(name).split("\x1f") for key, name in db.execute("SELECT id, name FROM decks")}
    query = "SELECT key, val FROM config WHERE key IN ('schedVer', 'creationOffset', 'rollover')"
    return Catalog(types, decks, {k: json.loads(value) for k, value in db.execute(query)}, created)
