"""Which files a backup takes, and which it can only name."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from flashnn.cards.deck import read_deck
from flashnn.render.media_kinds import is_media
from flashnn.store.backups.archive import DECKS
from flashnn.store.deck_files import BUILTIN, deck_folders, find_deck_files
from flashnn.system.files import PLACEHOLDER, is_passed_over
from flashnn.system.home import Home
from flashnn.system.settings import peek_settings
lazy from flashnn.render.media import media_in

_PLAIN_LINK = re.compile(r"!\[[^][]*\]\(([^()]*)\)")


def own_files(home: Home) -> tuple[dict[str, Path], list[Path]]:
    """The files in decks/ by name, and then what is a link, unreadable or not downloaded."""
    if not os.access(home.decks, os.R_OK | os.X_OK):
        return {}, [home.decks] if os.path.lexists(home.decks) else []
    files, others, folders = {}, [], [(home.decks.name, home.decks)]
    for prefix, folder in folders:
        for entry in folder.iterdir():
            name = f"{prefix}/{entry.name}".encode(errors="backslashreplace").decode()
            if placeholder := PLACEHOLDER.fullmatch(entry.name):
                others.append(folder / placeholder[1])
            elif is_passed_over(entry.name):
                continue
            elif entry.info.is_symlink() or not os.access(entry, os.R_OK):
                others.append(entry)
            elif entry.info.is_dir():
                folders.append((name, entry))
            elif entry.info.is_file():
                files[name] = entry
    return files, others


def left_out(home: Home, own: dict[str, Path], others: list[Path]) -> tuple[list[Path], bool]:
    """What the cards need besides the home's own files, and whether no media are among it."""
    settings = peek_settings(home)
    strays: set[Path] = set()
    has_all_media = True
    for key, file in find_deck_files(home, settings).items():
        if key in own:
            strays.update(_stray_media(home, key, own))
        elif has_all_media and not key.startswith(BUILTIN):
            has_all_media = "![" not in read_deck(Path(file.path)).text
    has_all_media = has_all_media and not strays and not any(is_media(p.name) for p in others)
    return sorted({*deck_folders(home, settings), *others, *strays}), has_all_media


def _stray_media(home: Home, key: str, own: dict[str, Path]) -> Iterator[Path]:
    def unless_own(link: re.Match[str]) -> str:
        return "" if f"{key.rpartition('/')[0]}/{unquote(link[1])}" in own else link[0]

    decks = home.decks.resolve()
    for section in read_deck(own[key]).sections:
        # Parsing is slow, so the links that plainly name an own file are taken out first.
        if "![" in (rest := _PLAIN_LINK.sub(unless_own, section.source)):
            for path in filter(None, (media.path for media in media_in(rest, own[key].parent))):
                inside = path.is_relative_to(decks)
                if not inside or DECKS + path.relative_to(decks).as_posix() not in own:
                    yield path
