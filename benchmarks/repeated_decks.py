"""`python -m benchmarks.repeated_decks PACKAGE...` times the import of a large collection whose
notes are those of real packages, over and over."""

import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import cycle
from pathlib import Path
from random import Random

from anki.collection import Collection, ImportAnkiPackageRequest

from benchmarks.large import CARDS
from benchmarks.large_anki import Stored, fill
from benchmarks.transfer import anki, anki_import, compared, own_import


def repeated(notes: list[Stored]) -> Iterator[Stored]:
    left = CARDS
    for kind, fields, ordinals in cycle(notes):
        if left <= 0:
            return
        yield kind, fields, ordinals[:left]
        left -= len(ordinals)


def build(folder: Path, packages: list[str]) -> Path:
    col = Collection(str(folder / "collection.anki2"))
    for package in packages:
        col.import_anki_package(ImportAnkiPackageRequest(package_path=str(Path(package).resolve())))
    notes = [
        (kind, fields, col.db.list("SELECT ord FROM cards WHERE nid = ?", note))
        for note, kind, fields in col.db.all("SELECT id, mid, flds FROM notes")
    ]
    for table in ("cards", "notes", "revlog"):
        col.db.execute(f"DELETE FROM {table}")
    fill(col, repeated(notes), Random(1))
    anki("export", folder, folder / "large.apkg")
    return folder / "large.apkg"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        package = build(scratch, sys.argv[1:])
        trials = (
            partial(own_import, scratch, package),
            partial(anki_import, "import", scratch, package),
        )
        print(*compared("Import a large .apkg of repeated decks", *trials), sep="\n")
