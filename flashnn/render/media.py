"""The pictures and sounds that a card names. They are only ever local files of known types."""

import os
import sys
from contextlib import suppress
from itertools import product
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote
lazy import subprocess

from markdown_it.token import Token

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.formulas import Formula, put_back
from flashnn.render.media_kinds import KINDS, is_remote, spellings
from flashnn.render.parse import parse
from flashnn.system.errors import FlashnnError
from flashnn.system.files import is_vault
from flashnn.system.text import inert

_ATTACHMENTS = ("", "attachments", "assets", "images", "media")


class Media(NamedTuple):
    name: str  # as the card writes it
    alt: str
    kind: str  # picture, sound, video, or file for anything else
    path: Path | None  # absolute; None if it is missing, remote or of another type
    missing: bool = False  # looked for and not found

    @property
    def remote(self) -> bool:
        return is_remote(self.name)

    def label(self, problem: str = "") -> str:
        """A file that is in order goes unnamed, since its name may give the answer away.

        So may a picture's `alt`, which stays only if the card's gap is in it.
        """
        if self.path and not problem:
            has_gap = unmarked(self.alt) != self.alt
            alt = self.alt if has_gap or self.kind != "picture" else ""
            return f"[{self.kind}: {alt}]" if alt else f"[{self.kind}]"
        name = "embedded data" if self.name.startswith("data:") else inert(unquote(self.name))
        title = f"{self.alt} ({name})" if self.alt and self.alt != name else name
        if self.remote:
            problem = "not fetched"
        elif self.missing:
            problem = "missing"
        return f"[{self.kind}{', ' if problem else ''}{problem}: {title}]"


def media_in(markdown: str, folder: Path | None) -> list[Media]:
    """In reading order, each once. `folder` is the deck file's."""
    if "![" not in markdown:
        return []
    document = parse(markdown)
    found = [
        named_by(node.token, document.formulas, folder)
        for block in document.blocks
        for node in block.walk()
        if node.type == "image" and node.token
    ]
    return list({media.name: media._replace(alt=unmarked(media.alt)) for media in found}.values())


def named_by(image: Token, formulas: list[Formula], folder: Path | None) -> Media:
    source = put_back(str(image.attrs["src"]), formulas)
    words = "".join(child.content or " " * (child.tag == "br") for child in image.children or [])
    alt = inert(put_back(words, formulas))
    alt += GAP_CLOSE * (source.count(GAP_CLOSE) > source.count(GAP_OPEN))
    name = inert(unmarked(source))
    kind = KINDS.get(PurePosixPath(name).suffix.lower(), "file")
    media = Media(name, alt, kind, None)
    if kind == "file" or media.remote or folder is None:
        return media
    path = find_media(name, folder)
    return media._replace(path=path, missing=path is None)


def open_media(media: Media) -> None:
    """Hands the file to the system's viewer and returns without waiting for it."""
    if media.remote:
        raise FlashnnError(f"flashnn fetches nothing. Save {media.name} beside the deck.")
    if media.kind == "file":
        raise FlashnnError(f"{media.name} is not a picture, sound or video, so it is not opened.")
    if media.path is None or not _is_media_file(media.path):
        raise FlashnnError(f"{media.name} is missing. Put it beside the deck file.")
    where = inert(str(media.path))
    try:
        if _may_hold_code(media.path):
            raise FlashnnError(f"{where} could hold a script. Open it yourself if you trust it.")
        if sys.platform == "win32":
            os.startfile(media.path)
        else:
            subprocess.Popen(
                ["open" if sys.platform == "darwin" else "xdg-open", media.path],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
    except OSError as error:
        raise FlashnnError(f"No viewer could be started. Open {where} yourself.") from error


def find_media(name: str, folder: Path) -> Path | None:
    vaults = filter(is_vault, folder.parents)
    for root, place, spelling in product([folder, *vaults], _ATTACHMENTS, spellings(name)):
        # A name that is too long, holds a null byte or leads into a loop of links.
        with suppress(OSError, ValueError, RuntimeError):
            if _is_media_file(path := (root / place / spelling).resolve()):
                return path
    return None


def _may_hold_code(path: Path) -> bool:
    """Viewers go by content too, and would run a web page or a launcher that is named cat.png."""
    with path.open("rb") as file:
        return path.suffix.lower() == ".svg" or b"\0" not in file.read(4096)


def _is_media_file(path: Path) -> bool:
    """Asked of the resolved path, so that a link called cat.png cannot stand for a program."""
    return path.suffix.lower() in KINDS and path.is_file()
