"""Records what each source holds, as the base for its next import."""

import json
import sqlite3
from collections.abc import Container

from flashnn.store.origins import Origin, SourceNote, load_origins, remember, save_origins
from flashnn.transfer.importing.offer import Offer


class Ledger:
    """`batch` names the import."""

    def __init__(self, db: sqlite3.Connection, batch: int) -> None:
        self.db, self.batch = db, batch
        self.origins = load_origins(db)
        self.outdated: list[int] = []  # the ids of source notes that are to go

    def new_origin(self, offer: Offer) -> Origin:
        return Origin(next(reversed(self.origins), 0) + 1, "", "", offer.name, offer.topic)

    def save(self, origin: Origin) -> None:
        self.origins[origin.id] = origin
        save_origins(self.db, [origin])

    def release(self, deck: str) -> None:
        """A new deck has taken this key, so it is no earlier source's."""
        for origin in [origin for origin in self.origins.values() if origin.deck == deck]:
            self.save(origin._replace(deck=""))

    def record(self, offer: Offer, origin: Origin, but: Container[int]) -> None:
        """`but` has the ids of notes that are not the source's to update."""
        rows = []
        for text, (note_id, _) in offer.stored.items():
            if note_id in but or offer.is_older(text):
                continue
            (family, has_id, _), anki = offer.outlines[text], offer.originals.get(text)
            about = (anki.changed_at, anki.layout_at, json.dumps(anki)) if anki else ()
            row = SourceNote(0, origin.id, note_id, family if has_id else 0, text, *about)
            base = offer.bases.get(text)
            if not base or not base.id or base[1:] != row[1:]:
                rows.append(row)
                self.outdated += [base.id] if base else []
        remember(self.db, self.batch, rows, self.outdated)
        self.outdated = []
