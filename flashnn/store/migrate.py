"""Brings a database up to this release's schema. Imported only when one is behind."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, StaticPool, create_engine
from sqlalchemy.exc import DBAPIError

from flashnn.store.database import transaction
from flashnn.system.errors import FlashnnError
from flashnn.system.home import bundled


def alembic_config() -> Config:
    config = Config()
    config.set_main_option("script_location", str(bundled("alembic")).replace("%", "%%"))
    return config


def require_known(revision: str, path: Path) -> None:
    scripts = ScriptDirectory.from_config(alembic_config()).walk_revisions()
    if revision not in {script.revision for script in scripts}:
        raise FlashnnError(
            f"{path} was written by a newer flashnn and is left untouched. "
            "Upgrade flashnn to open it."
        )


def upgrade(db: sqlite3.Connection, progress: Callable[[float], None]) -> None:
    """One transaction: a kill leaves the old schema."""
    config = alembic_config()
    with _engine_on(db) as connection, connection.begin(), transaction(db):
        config.attributes.update(connection=connection, progress=progress)
        command.upgrade(config, "head")


def old_log_size(db: sqlite3.Connection, revision: str) -> tuple[int, int] | None:
    """Its entries and answers, if its log has a format that only a later migration can read."""
    scripts = list(ScriptDirectory.from_config(alembic_config()).walk_revisions())
    if revision not in (revisions := [script.revision for script in scripts]):
        return 0, 0  # a newer flashnn wrote it
    for script in reversed(scripts[: revisions.index(revision)]):
        if log_size := getattr(script.module, "log_size", None):
            with _engine_on(db) as connection:
                return tuple(log_size(connection))
    return None


@contextmanager
def _engine_on(db: sqlite3.Connection) -> Iterator[Connection]:
    try:
        with create_engine(
            "sqlite://", creator=lambda: db, poolclass=StaticPool
        ).connect() as found:
            yield found
    except DBAPIError as error:  # such as a full disk, which is told by the driver's error
        raise error.orig or error from None
