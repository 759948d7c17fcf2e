import sqlite3
from contextlib import closing

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from flashnn.store.bulk import indexes_rebuilt, insert_columns, read_columns

ROWS = st.lists(st.tuples(st.integers(-(2**61), 2**61), st.integers(0, 7), st.integers(0, 2**40)))


@given(ROWS, st.sampled_from([1, 251]))
def test_columns_are_stored_and_read_as_their_rows(rows, copies):
    rows = rows[:4] * copies
    a, b, c = np.array(rows, np.int64).reshape(-1, 3).T
    with closing(sqlite3.connect(":memory:")) as db:
        db.execute("CREATE TABLE t (a, b, fixed, c)")
        insert_columns(db, "t", {"a": a, "b": b, "fixed": -5, "c": c})
        assert db.execute("SELECT a, b, c FROM t WHERE fixed = -5").fetchall() == rows
        read = read_columns(db, "t", [("b", 3), ("c", 41), ("a", 64), ("c", 41)])
    assert [column.tolist() for column in read] == [column.tolist() for column in (b, c, a, c)]


def test_indexes_are_back_after_a_large_insert(collection):
    db, query = collection.db, "SELECT sql FROM sqlite_master WHERE tbl_name = 'log' ORDER BY 1"
    before = db.execute(query).fetchall()
    with indexes_rebuilt(db, "log", 10**6):
        assert len(db.execute(query).fetchall()) < len(before)
    assert db.execute(query).fetchall() == before
