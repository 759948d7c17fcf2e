"""Brings the database up to this release's schema. Imported only when it is behind."""

import sqlite3
from contextlib import closing
from datetime import datetime

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import StaticPool, create_engine

from flashnn.errors import FlashnnError
from flashnn.home import Home, bundled
from flashnn.store.database import revision_of, transaction


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    return config


def migrate(db: sqlite3.Connection, home: Home) -> None:
    config = alembic_config()
    if (revision := revision_of(db)) is not None:
        known = {script.revision for script in ScriptDirectory.from_config(config).walk_revisions()}
        if revision not in known:
            raise FlashnnError(
                f"{home.database} was written by a newer flashnn and is left untouched. "
                "Upgrade flashnn to open it."
            )
        _back_up(db, home, revision)
    engine = create_engine("sqlite://", creator=lambda: db, poolclass=StaticPool)
    # One transaction: a kill leaves the old schema, and a second launch waits its turn.
    with engine.connect() as connection, connection.begin(), transaction(db):
        config.attributes["connection"] = connection
        command.upgrade(config, "head")


def _back_up(db: sqlite3.Connection, home: Home, revision: str) -> None:
    home.backups.mkdir(exist_ok=True)
    name = f"{datetime.now():%Y-%m-%d-%H%M%S}-schema-{revision}.db"
    with closing(sqlite3.connect(home.backups / name)) as copy:
        db.backup(copy)
