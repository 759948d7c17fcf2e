"""Copies the pictures and sounds that cards name, and points the cards at the copies."""

import os
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path, PurePosixPath
from urllib.parse import unquote
lazy from base64 import b64decode

from flashnn.formats.links import link_target, relink
from flashnn.formats.names import safe_file_name, safe_name
from flashnn.formats.source import Opener, Source
from flashnn.render.media_kinds import is_media, is_remote, spellings
from flashnn.system.files import is_vault, sha256_of
from flashnn.transfer.importing.staging import Staged, Staging

_EMBEDDED = re.compile(r"data:image/(png|jpeg|gif|webp);base64,([\w+/=\s]+)")


class MediaStore:
    """One name stands for one content throughout decks/, so no copy ever replaces another."""

    def __init__(self, staging: Staging) -> None:
        self.staging = staging
        self.staged: dict[str, Staged] = {}  # by the path that cards give
        self._digests: dict[str, str] = {}  # by folded file name
        self._used: set[str] = set()
        self.placed: list[str] = []  # keys

    def add(self, opener: Opener, path: PurePosixPath) -> str | None:
        """The path, relative to a deck, that the file is given, unless it is empty."""
        staged = self.staging.stage(opener())
        if staged.digest == sha256().hexdigest():
            return None
        if not self._is_free(path.name.casefold(), staged.digest):
            path = PurePosixPath("media", f"{path.stem}-{staged.digest[:10]}{path.suffix}")
        self._digests[path.name.casefold()] = staged.digest
        self.staged[str(path)] = staged
        return str(path)

    def place(self, paths: Iterable[str], deck_key: str) -> None:
        """Puts the files beside a deck, unless they are there."""
        for path in paths:
            key, name = f"{deck_key.rpartition('/')[0]}/{path}", self.staged[path].name
            if not self.staging.has(key):
                if name in self._used:
                    name = self.staging.copy(name)
                self._used.add(name)
                self.staging.place(name, key)
                self.placed.append(key)

    def _is_free(self, name: str, digest: str) -> bool:
        if name in self._digests:
            return self._digests[name] == digest
        paths = self._existing.get(name, ())
        return all(path.is_file() and sha256_of(path) == digest for path in paths)

    @cached_property
    def _existing(self) -> dict[str, list[Path]]:
        paths = defaultdict(list)
        for folder, _, names in os.walk(self.staging.home.decks):
            for name in names:
                paths[name.casefold()].append(Path(folder, name))
        return paths


class SourceMedia:
    """The media of one source. `root` is the folder outside which nothing is taken."""

    def __init__(self, store: MediaStore, source: Source, root: Path) -> None:
        self.store, self.source, self.root = store, source, root
        self.missing: set[str] = set()
        self._paths: dict[str, str | None] = {}

    def relinked(self, text: str, used: set[str], *, keep_paths: bool = False) -> str:
        def target(name: str) -> str | None:
            if is_remote(name) and not _EMBEDDED.fullmatch(unquote(name)):
                return None
            if name not in self._paths:
                self._paths[name] = self._copy(name, keep_paths)
            if path := self._paths[name]:
                used.add(path)
            else:
                self.missing.add(unquote(name))
                path = (
                    unquote(name) if _stays_inside(unquote(name)) else safe_file_name(unquote(name))
                )
            return None if path in (name, unquote(name)) else link_target(path)

        return relink(text, target)

    def copied(self, name: str, used: set[str]) -> str | None:
        """For a file that a note in Anki names, though its cards here may not show it."""
        name = link_target(name)
        if name not in self._paths:
            self._paths[name] = None if is_remote(name) else self._copy(name, False)
        used.update(filter(None, [self._paths[name]]))
        return self._paths[name]

    def _copy(self, name: str, keep_path: bool) -> str | None:
        if embedded := _EMBEDDED.fullmatch(unquote(name)):
            try:
                data = b64decode(embedded[2] + "==")
            except ValueError:
                return None
            return self.store.add(lambda: [data], PurePosixPath(f"media/picture.{embedded[1]}"))
        for spelling in spellings(name):
            if is_media(spelling) and (opener := (self.source.media or self._beside)(spelling)):
                as_it_is = keep_path and all(safe_name(p) == p for p in spelling.split("/"))
                path = spelling if as_it_is else f"media/{safe_file_name(spelling)}"
                return self.store.add(opener, PurePosixPath(path))
        return None

    def _beside(self, name: str) -> Opener | None:
        """Beside the file, or from the top of its folder, or anywhere in an Obsidian vault."""
        name = name.replace("\\", "/").removeprefix("@/")
        folder = self.source.path.resolve().parent
        folders = [above for above in (folder, *folder.parents) if above.is_relative_to(self._top)]
        for path in (*(above / name.lstrip("/") for above in folders), None):
            path = path or self._by_name.get(name.rpartition("/")[2])
            if path and "\0" not in name and os.path.isfile(path):  # noqa: PTH113
                real = path.resolve()
                if real.is_relative_to(self._top) and is_media(real.name):
                    return partial(_pieces_of, real)
        return None

    @cached_property
    def _top(self) -> Path:
        root = self.root.resolve()
        return next((up for up in (root, *root.parents) if is_vault(up)), root)

    @cached_property
    def _by_name(self) -> dict[str, Path]:
        usual = ("attachments", "assets", "images", "media", "collection.media")
        for_all = is_vault(self._top)
        tops = [self._top] if for_all else [self.source.path.parent / name for name in usual]
        walked = (found for top in tops for found in os.walk(top))
        return {name: Path(folder, name) for folder, _, names in walked for name in names}


def _pieces_of(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, 2**20), b"")


def _stays_inside(name: str) -> bool:
    return not name.startswith(("/", "\\")) and ".." not in re.split(r"[/\\]", name)
