"""Finds the deck files on disk, and which of them differ from the index.

A deck's key names its file wherever the home or the package is moved: `builtin/cnn.md`,
`decks/ml/cnn.md`, or the absolute path of a file in one of the `deck_folders`.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from flashnn.system.files import CONFLICT_MARK, PLACEHOLDER, is_passed_over, is_vault, why_skipped
from flashnn.system.home import Home, bundled
from flashnn.system.settings import Settings

BUILTIN = "builtin/"
SKIPPED = "skipped"  # the stamp of a file for which `read_deck` gives only a warning
# What a repository holds besides its decks.
_PROJECT_FILES = ("readme", "changelog", "contributing", "license", "code_of_conduct", "security")


class DeckFile(NamedTuple):
    path: str
    stamp: str
    topic: str  # unless its front matter says otherwise
    may_be_ordinary: bool = False  # it lies among notes that are not decks; see `cards.ordinary`


def find_deck_files(home: Home, settings: Settings) -> dict[str, DeckFile]:
    seen: set[str] = set()
    files = {}
    for prefix, root in deck_roots(home, settings).items():
        is_listed = prefix not in ("decks/", BUILTIN)
        in_vault = is_listed and is_vault(root)
        for name, file in markdown_files(str(root), seen):
            doubt = in_vault or (
                is_listed and name.rpartition("/")[2][:-3].lower() in _PROJECT_FILES
            )
            doubt = doubt and file.stamp != SKIPPED
            files[prefix + name] = file._replace(may_be_ordinary=True) if doubt else file
    return files


def deck_roots(home: Home, settings: Settings) -> dict[str, Path]:
    """The folders that hold decks, by how their decks' keys start."""
    roots = {"decks/": home.decks}
    for folder in deck_folders(home, settings):
        roots[f"{folder.as_posix()}/"] = folder
    if settings.builtin_decks:
        roots[BUILTIN] = bundled("decks")
    return roots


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


def markdown_files(root: str, seen: set[str]) -> Iterator[tuple[str, DeckFile]]:
    """Every `.md` file below the folder, by relative name. Hidden ones are passed over."""
    folders = [("", root, os.path.realpath(root))] if os.path.isdir(root) else []  # noqa: PTH112
    while folders:  # not by recursion, which deep folders would exhaust
        prefix, folder, real = folders.pop()
        if real in seen:
            continue
        seen.add(real)
        try:
            entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
        except OSError:
            # Read as a deck, the folder gives the error that the user should see.
            yield prefix.rstrip("/"), DeckFile(folder, "unreadable", prefix.rstrip("/"))
            continue
        below = []
        for entry in entries:
            placeholder = PLACEHOLDER.fullmatch(entry.name)
            own_name = placeholder[1] if placeholder else entry.name
            name = prefix + own_name.encode(errors="backslashreplace").decode()  # for SQLite
            is_deck = name[-3:].lower() == ".md"
            if is_passed_over(own_name) or (placeholder and not is_deck):
                continue
            unusual = placeholder or entry.is_symlink() or CONFLICT_MARK.search(own_name)
            if unusual and why_skipped(path := Path(folder, own_name)):
                yield name, DeckFile(str(path), SKIPPED, name[:-3] if is_deck else "")
            elif Path(entry).is_dir() if unusual else entry.is_dir():
                below.append((f"{name}/", entry.path, _real_path(entry, real)))
            elif is_deck and not placeholder and (entry.is_symlink() or entry.is_file()):
                yield name, DeckFile(entry.path, stamp_of(entry), name[:-3])
        folders += reversed(below)


def _real_path(entry: os.DirEntry[str], real_parent: str) -> str:
    """Only a link is resolved, since that looks at every folder above it."""
    is_link = entry.is_symlink() or entry.is_junction()
    return os.path.realpath(entry) if is_link else str(Path(real_parent, entry.name))


def stamp_of(entry: os.DirEntry[str] | Path) -> str:
    try:
        stat = entry.stat()
    except OSError:
        return "unreadable"
    return f"{stat.st_size} {stat.st_mtime_ns} {stat.st_ctime_ns}"
