"""The FSRS parameters that are in force."""

import sqlite3

from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.store.database import get_meta


def parameters(db: sqlite3.Connection) -> tuple[float, ...]:
    return tuple(get_meta(db, "parameters", DEFAULT_PARAMETERS))
