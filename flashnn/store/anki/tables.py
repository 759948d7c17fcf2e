"""Anki's tables as its schema 11 has them. Import it lazily: it loads SQLAlchemy."""

from sqlalchemy import Column, Index, Integer, MetaData, Table, Text

metadata = MetaData()


def _table(name: str, columns: str, texts: str = "") -> Table:
    kinds = {each: Text if each in texts.split() else Integer for each in columns.split()}
    rest = (Column(each, kind, nullable=False) for each, kind in kinds.items())
    return Table(name, metadata, Column("id", Integer, primary_key=True), *rest)


_DOCUMENTS = "conf models decks dconf tags"
col = _table("col", f"crt mod scm ver dty usn ls {_DOCUMENTS}", _DOCUMENTS)
notes = _table("notes", "guid mid mod usn tags flds sfld csum flags data", "guid tags flds data")
cards = _table(
    "cards",
    "nid did ord mod usn type queue due ivl factor reps lapses left odue odid flags data",
    "data",
)
revlog = _table("revlog", "cid usn ease ivl lastIvl factor time type")
revlog_by_card = Index("revlog_by_card", revlog.c.cid)
graves = Table("graves", metadata, *(Column(name, Integer) for name in ("usn", "oid", "type")))
