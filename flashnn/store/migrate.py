"""Brings the database up to this release's schema. Imported only when it is behind."""

import sqlite3
import time
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from flashnn.store import database
from flashnn.store.backups.catalog import Reason, free_path, newest_good
from flashnn.store.backups.making import back_up
from flashnn.store.damage import Damaged
from flashnn.store.database import revision_of, transaction
from flashnn.store.locks import exclusive
from flashnn.system.errors import FlashnnError
from flashnn.system.home import Home, bundled


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    return config


def migrate(db: sqlite3.Connection, home: Home, existed: bool) -> None:
    with exclusive(home.backup_lock):  # a second launch waits its turn
        if (revision := revision_of(db)) == database.REVISION:
            return
        if revision is not None:
            require_known(revision, home.database)
            now = time.time()
            back_up(home, db, free_path(home.backups, Reason.BEFORE_UPGRADE, now), now)
        elif db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise Damaged(home)
        elif existed and newest_good(home):  # with no backup, a first launch was cut short
            raise Damaged(home, "empty")
        _upgrade(db)


def require_known(revision: str, path: Path) -> None:
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    if revision not in {script.revision for script in scripts}:
        raise FlashnnError(
            f"{path} was written by a newer flashnn and is left untouched. "
            "Upgrade flashnn to open it."
        )


def _upgrade(db: sqlite3.Connection) -> None:
    """One transaction: a kill leaves the old schema."""
    config = alembic_config()
    engine = create_engine("sqlite://", creator=lambda: db, poolclass=StaticPool)
    try:
        with engine.connect() as connection, connection.begin(), transaction(db):
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    except DBAPIError as error:  # such as a full disk, which is told by the driver's error
        raise error.orig or error from None
