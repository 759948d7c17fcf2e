"""The pictures and sounds of all the backups in a folder, each kept once under its digest."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from flashnn.store.backups.archive import Backup, Pooled, Unreadable, pooled_in
from flashnn.system.files import scratch_beside, sha256_of

POOL = "media"


def digest_of(path: Path) -> str:
    with suppress(OSError):
        return sha256_of(path)
    return ""


def pooled_by(backups: Iterable[Backup]) -> list[tuple[str, Pooled]]:
    """A damaged backup is passed over: it cannot be restored in any case."""
    pooled: list[tuple[str, Pooled]] = []
    for backup in backups:
        with suppress(Unreadable):
            pooled += pooled_in(backup).items()
    return pooled


def holds(pool: Path, digest: str, file: Path) -> bool:
    """The size shows a copy that a power cut has left short."""
    return (pool / digest).is_file() and (pool / digest).stat().st_size == file.stat().st_size


def add(pool: Path, file: Path) -> str:
    """The digest is that of the copy, since the file may be changing."""
    with scratch_beside(pool / POOL) as copy:
        digest = digest_of(file.copy(copy))
        copy.replace(pool / digest)
    return digest


def gone_from_pool(backup: Backup) -> list[str]:
    pool = backup.path.parent / POOL
    present = set(os.listdir(pool) if pool.is_dir() else ())  # noqa: PTH208
    return [name for name, one in pooled_by([backup]) if one.digest not in present]


def prune(pool: Path, backups: Iterable[Backup]) -> None:
    needed = {one.digest for backup in backups for _, one in pooled_by([backup])}
    for file in pool.glob("[0-9a-f]" * 64):
        if file.name not in needed:
            file.unlink()
