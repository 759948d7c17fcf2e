"""Finds the deck files on disk, and which of them differ from the index.

A deck's key names its file wherever the home or the package is moved: `builtin/cnn.md`,
`decks/ml/cnn.md`, or the absolute path of a file in one of the `deck_folders`.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from flashnn.system.files import is_passed_over, is_vault
from flashnn.system.home import Home, bundled
from flashnn.system.settings import Settings

BUILTIN = "builtin/"
# What a repository holds besides its decks.
_PROJECT_FILES = ("readme", "changelog", "contributing", "license", "code_of_conduct", "security")


class DeckFile(NamedTuple):
    path: str
    stamp: str
    topic: str  # unless its front matter says otherwise
    may_be_ordinary: bool = False  # it lies among notes that are not decks; see `cards.ordinary`


def find_deck_files(home: Home, settings: Settings) -> dict[str, DeckFile]:
    roots = {"decks/": home.decks}
    for folder in deck_folders(home, settings):
        roots[f"{folder.as_posix()}/"] = folder
    if settings.builtin_decks:
        roots[BUILTIN] = bundled("decks")
    seen: set[str] = set()
    files = {}
    for prefix, root in roots.items():
        is_listed = prefix not in ("decks/", BUILTIN)
        in_vault = is_listed and is_vault(root)
        for name, file in markdown_files(str(root), seen):
            doubt = in_vault or (
                is_listed and name.rpartition("/")[2][:-3].lower() in _PROJECT_FILES
            )
            files[prefix + name] = file._replace(may_be_ordinary=True) if doubt else file
    return files


def deck_folders(home: Home, settings: Settings) -> list[Path]:
    return [home.root / os.path.expanduser(name) for name in settings.deck_folders]  # noqa: PTH111


def missing_folders(home: Home, settings: Settings) -> list[str]:
    """A sentence for each listed or linked folder that is not there. Its cards' progress waits."""
    folders = dict.fromkeys(deck_folders(home, settings), "see deck_folders in config.toml")
    if home.decks.is_symlink():
        folders[Path(os.path.realpath(home.decks))] = f"{home.decks} is a link to it"
    return [
        f"The folder {folder} is missing; {remark}."
        for folder, remark in folders.items()
        if not os.path.isdir(folder)  # noqa: PTH112
    ]


def path_of(key: str, home: Home) -> Path:
    if key.startswith(BUILTIN):
        return bundled("decks") / key.removeprefix(BUILTIN)
    return home.root / key


def markdown_files(folder: str, seen: set[str], prefix: str = "") -> Iterator[tuple[str, DeckFile]]:
    """Every `.md` file below the folder, by relative name. Hidden ones are passed over."""
    real = os.path.realpath(folder)
    if real in seen or not os.path.isdir(real):  # noqa: PTH112
        return
    seen.add(real)
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError:
        # Read as a deck, the folder gives the error that the user should see.
        yield prefix.rstrip("/"), DeckFile(folder, "unreadable", prefix.rstrip("/"))
        return
    for entry in entries:
        name = prefix + entry.name
        if not name.isascii():  # SQLite takes only valid Unicode
            name = name.encode(errors="backslashreplace").decode()
        if is_passed_over(entry.name):
            continue
        if entry.is_dir():
            yield from markdown_files(entry.path, seen, f"{name}/")
        elif name[-3:].lower() == ".md" and (entry.is_file() or entry.is_symlink()):
            yield name, DeckFile(entry.path, stamp_of(entry), name[:-3])


def stamp_of(entry: os.DirEntry[str] | Path) -> str:
    try:
        stat = entry.stat()
    except OSError:
        return "unreadable"
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
