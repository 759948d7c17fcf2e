"""A collection's note types, decks and settings, from the old schema or the new."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

from flashnn.formats.anki import protobuf

SLASH_IN_NAME = "\N{DIVISION SLASH}"  # tells the deck A/B from the deck A-B

type Rows = Callable[..., list[Any]]  # given the names of a table and of some columns


class Template(NamedTuple):
    name: str
    front: str
    back: str


class NoteType(NamedTuple):
    name: str
    is_cloze: bool
    fields: list[str]
    templates: dict[int, Template]
    css: str = ""
    latex_before: str = ""  # Anki puts these around each [latex] passage
    latex_after: str = ""
    changed_at: int = 0  # Unix seconds


def note_type_in(text: str) -> NoteType:
    """From what `json.dumps` makes of one."""
    kind = NoteType._make(json.loads(text))
    return kind._replace(templates={int(n): Template(*t) for n, t in kind.templates.items()})


class Catalog(NamedTuple):
    note_types: dict[int, NoteType]
    decks: dict[int, list[str]]  # each name, level by level
    settings: dict[str, Any]
    created: int  # the Unix second from which due days are counted

    @property
    def is_first_scheduler(self) -> bool:
        return bool(self.settings.get("schedVer", 1) == 1)


def read_catalog(rows: Rows) -> Catalog:
    [(created, settings, models, decks), *_] = rows("col", "crt", "conf", "models", "decks")
    if ("notetypes",) in rows("sqlite_master", "name"):
        return _from_tables(rows, int(created))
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
    texts = (str(model.get(key, "")) for key in ("css", "latexPre", "latexPost"))
    kind = NoteType(str(model["name"]), model.get("type") == 1, fields, dict(enumerate(templates)))
    return NoteType._make((*kind[:4], *texts, int(model.get("mod", 0))))


def _from_message(name: str, config: bytes, changed_at: int) -> NoteType:
    is_cloze = dict(protobuf.fields(config)).get(1) == 1
    texts = (protobuf.text_field(config, number) for number in (3, 5, 6))
    return NoteType._make((str(name), is_cloze, [], {}, *texts, int(changed_at)))


def _from_tables(rows: Rows, created: int) -> Catalog:
    found = rows("notetypes", "id", "name", "config", "mtime_secs")
    types = {key: _from_message(*rest) for key, *rest in found}
    for key, _, name in sorted(rows("fields", "ntid", "ord", "name")):
        if key in types:  # rows can outlive their note type
            types[key].fields.append(str(name))
    for key, number, name, config in sorted(rows("templates", "ntid", "ord", "name", "config")):
        if key in types:
            sides = (protobuf.text_field(config, side) for side in (1, 2))
            types[key].templates[number] = Template(str(name), *sides)
    decks = {key: str(name).split("\x1f") for key, name in rows("decks", "id", "name")}
    wanted = ("schedVer", "creationOffset", "rollover")
    settings = {
        key: json.loads(text) for key, text in rows("config", "key", "val") if key in wanted
    }
    return Catalog(types, decks, settings, created)
