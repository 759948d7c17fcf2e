"""Whole columns as arrays. A Python object for each of a million rows would take seconds."""

import sqlite3

import numpy as np
from numpy.typing import NDArray

type Integers = NDArray[np.int64]


def arrays_of(found: sqlite3.Cursor) -> list[Integers]:
    """The result of a query that `schema.as_lists` began."""
    return [np.fromstring(text or "", np.int64, sep=",") for text in found.fetchone()]
