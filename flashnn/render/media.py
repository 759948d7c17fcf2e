"""The pictures and sounds that a card names. They are only ever local files of known types."""

import os
import re
import sys
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it.token import Token

from flashnn.errors import FlashnnError
from flashnn.marks import GAP_CLOSE, GAP_OPEN, unmarked
from flashnn.render.formulas import Formula, put_back
from flashnn.render.parse import parse
from flashnn.text import inert

_SUFFIXES = {
    "picture": ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .avif .svg",
    "sound": ".mp3 .ogg .oga .opus .wav .flac .m4a .aac",
    "video": ".mp4 .webm .mkv .mov .avi .ogv .mpg .mpeg",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# An address, or a network share, which Windows would contact just to see whether it exists.
_REMOTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2}")
_ATTACHMENT_FOLDERS = ("", "attachments", "assets", "images", "media")


class Media(NamedTuple):
    name: str  # as the card writes it
    alt: str
    kind: str  # picture, sound, video, or file for anything else
    path: Path | None  # absolute; None if it is missing, remote or of another type

    @property
    def remote(self) -> bool:
        return bool(_REMOTE.match(unquote(self.name)))

    def label(self, problem: str = "") -> str:
        name = "embedded data" if self.name.startswith("data:") else inert(unquote(self.name))
        title = f"{self.alt} ({name})" if self.alt and self.alt != name else name
        if self.remote:
            problem = "not fetched"
        elif self.path is None and self.kind != "file":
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
    if source.count(GAP_CLOSE) > source.count(GAP_OPEN):
        alt += GAP_CLOSE
    name = inert(unmarked(source))
    kind = _KINDS.get(PurePosixPath(name).suffix.lower(), "file")
    media = Media(name, alt, kind, None)
    if kind == "file" or media.remote or folder is None:
        return media
    return media._replace(path=_find(name, folder))


def open_media(media: Media) -> None:
    """Hands the file to the system's viewer and returns without waiting for it."""
    import subprocess

    if media.remote:
        raise FlashnnError(f"flashnn fetches nothing. Save {media.name} beside the deck.")
    if media.kind == "file":
        raise FlashnnError(f"{media.name} is not a picture, sound or video, so it is not opened.")
    if media.path is None or not _is_media_file(media.path):
        raise FlashnnError(f"{media.name} is missing. Put it beside the deck file.")
    try:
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
        where = inert(str(media.path))
        raise FlashnnError(f"No viewer could be started. Open {where} yourself.") from error


def _find(name: str, folder: Path) -> Path | None:
    for place in _ATTACHMENT_FOLDERS:
        for spelling in dict.fromkeys((name, unquote(name))):
            try:
                path = (folder / place / spelling).resolve()
                if _is_media_file(path):
                    return path
            except (OSError, ValueError, RuntimeError):  # too long, a null byte, a loop of links
                continue
    return None


def _is_media_file(path: Path) -> bool:
    """Asked of the resolved path, so that a link called cat.png cannot stand for a program."""
    return path.suffix.lower() in _KINDS and path.is_file()
