import shutil
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import create_engine

from flashnn.store import database, migrate, schema
from flashnn.store.connecting import connect
from flashnn.system.errors import FlashnnError
from flashnn.system.home import bundled

NEXT_RELEASE = """
from alembic import op
revision, down_revision = "next", {previous!r}
def upgrade():
    op.execute("ALTER TABLE meta ADD COLUMN added TEXT")
    {then}
"""


def test_the_migrations_make_the_schema(collection):
    head = ScriptDirectory.from_config(migrate.alembic_config()).get_current_head()
    assert database.revision_of(collection.db) == head == database.REVISION
    engine = create_engine(f"sqlite:///{collection.home.database}")
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), schema.metadata) == []
    engine.dispose()


@pytest.fixture
def next_release(tmp_path, monkeypatch):
    def release(then):
        folder = shutil.copytree(bundled("alembic"), tmp_path / "alembic")
        script = NEXT_RELEASE.format(previous=database.REVISION, then=then)
        (folder / "versions/next.py").write_text(script)
        monkeypatch.setattr(migrate, "bundled", lambda _: folder)
        monkeypatch.setattr(database, "REVISION", "next")

    return release


def test_an_old_database_is_backed_up_and_migrated(collection, next_release, tmp_path):
    database.set_meta(collection.db, "kept", 7)
    old = database.REVISION
    next_release("pass")
    with closing(connect(collection.home)) as db:
        assert (database.revision_of(db), database.get_meta(db, "kept")) == ("next", 7)
    [backup] = collection.home.backups.glob("*-before-upgrade.zip")
    with ZipFile(backup) as archive:
        saved = archive.extract("flashnn.db", tmp_path)
    with closing(sqlite3.connect(saved)) as db:
        assert (database.revision_of(db), database.get_meta(db, "kept")) == (old, 7)


def test_a_failed_migration_changes_nothing(collection, next_release):
    before = list(collection.db.iterdump())
    next_release("raise OSError('no room')")
    with pytest.raises(OSError, match="no room"):
        connect(collection.home)
    assert list(collection.db.iterdump()) == before


def test_a_newer_database_is_refused_untouched(collection):
    collection.db.execute("UPDATE alembic_version SET version_num = '9999'")
    collection.db.close()
    before = collection.home.database.read_bytes()
    with pytest.raises(FlashnnError, match="newer flashnn"):
        connect(collection.home)
    assert collection.home.database.read_bytes() == before
