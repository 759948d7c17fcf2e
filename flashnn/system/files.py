"""Finding, reading and writing the user's files."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple
lazy from hashlib import file_digest

lazy import chardet

from flashnn.system.errors import FlashnnError

MAX_TEXT_BYTES = 512 * 2**20
PRIVATE = 0o600

PLACEHOLDER = re.compile(r"\.(.+)\.icloud")  # iCloud leaves it in place of a file
_DATE = r"20\d\d-?[01]\d-?[0-3]\d"
# What sync programs put before the suffix of a file that was changed in two places.
CONFLICT_MARK = re.compile(
    rf"""(?: \.sync-conflict-.*  # Syncthing
        | [ ]?[(\[][^()]*(?:conflicted|case[ ]conflict|[ck]onfli.*{_DATE}).*[)\]]  # Dropbox and kin
        | [-_.]conflict[-_]{_DATE}.*  # ownCloud
        | _[^_]+_[^_]+\d_\w*conflict(?:_\d+)?  # Synology
        | _(?:BACKUP|BASE|LOCAL|REMOTE)_\d{{3,}}  # git mergetool
    )(?=\.md$)""",
    re.IGNORECASE | re.VERBOSE,
)

# The detector takes UTF-8 with one stray byte for an older encoding if it may choose one.
# So it may only for what Excel and its kind write, and never for a deck.
_UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_CODE_PAGES = ["cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256"]
_ANY = [*_UNICODE, *_CODE_PAGES, "cp932", "cp949", "gb18030", "big5", "euc-jp", "koi8-r"]
_MARKDOWN = (".md", ".markdown")


class Decoded(NamedTuple):
    text: str  # every line ends in a line feed
    codec: str
    bad_lines: list[int]  # where a byte is no character, and stands as U+FFFD


def decode(data: bytes, path: Path, encoding: str = "") -> Decoded:
    """The one place where a user's bytes become text."""
    found = chardet.detect(
        b"" if encoding else data,
        max_bytes=len(data) + 1,
        include_encodings=_UNICODE if path.suffix.lower() in _MARKDOWN else _ANY,
        no_match_encoding="utf-8",
    )
    codec = encoding or found["encoding"] or "utf-8"
    text = data.decode(codec, "replace").removeprefix("\ufeff")
    text = text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
    if "\ufffd" not in text or text.count("\ufffd") == data.count("\ufffd".encode()):
        return Decoded(text, codec, [])
    if not found["encoding"]:
        kind = found["mime_type"] or "binary data"
        raise FlashnnError(f"{path} is not text, and seems to be {kind}. Save it as UTF-8 text.")
    lines = enumerate(text.split("\n"), 1)
    return Decoded(text, codec, [number for number, line in lines if "\ufffd" in line])


def read_decoded(path: Path, encoding: str = "") -> Decoded:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise FlashnnError(f"{path} is larger than {MAX_TEXT_BYTES >> 20} MiB. Split it.")
    return decode(path.read_bytes(), path, encoding)


def read_text(path: Path) -> str:
    return read_decoded(path).text


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def is_passed_over(name: str) -> bool:
    """Whether a walk for decks leaves out a file or folder of this name."""
    return name.startswith(".") or name == "node_modules"


def why_skipped(path: Path) -> str:
    """Empty unless the path holds no cards for a reason that the user should hear of."""
    original = path.parent / CONFLICT_MARK.sub("", path.name)
    if original != path and original.exists():
        return f"this conflict copy adds no cards: merge it into {original.name}, then delete it"
    if path.is_symlink() and _is_loop(path):
        return "this link leads round in a loop, so it is skipped"
    if not path.exists() and (path.parent / f".{path.name}.icloud").exists():
        return f"{path.name} is not there yet: download it from iCloud. Its progress is kept"
    return ""


def _is_loop(link: Path) -> bool:
    """Also a link to a folder from which a walk would come back to the link."""
    try:
        way_back = link.parent.resolve().relative_to(link.resolve(strict=True))
    except (OSError, ValueError) as error:
        return getattr(error, "errno", 0) == errno.ELOOP
    return not any(map(is_passed_over, way_back.parts))


def is_vault(folder: Path) -> bool:
    """Whether it is the top of an Obsidian vault."""
    return os.access(folder / ".obsidian", os.F_OK)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


@contextmanager
def replacing(path: Path, mode: int = 0o777) -> Iterator[Path]:
    """A file to write, which then replaces `path` in one step: a crash leaves the old one."""
    path = path.resolve()
    with scratch_beside(path, PRIVATE if path.exists() else mode & 0o666) as partial:
        with partial.open("ab") as file:
            yield partial
            os.fsync(file.fileno())
        if path.exists():
            partial.chmod(mode & _mode_of(path))
        partial.replace(path)


@contextmanager
def scratch_beside(path: Path, mode: int = PRIVATE) -> Iterator[Path]:
    """An empty hidden file on the same disk, which is deleted afterwards."""
    make_parents(path)
    partial = path.with_name(f".{os.getpid()}-{os.urandom(4).hex()}.partial")
    partial.touch(mode, exist_ok=False)
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """The target appears in one step, also on another disk. It is as private as either file."""
    make_parents(target)
    try:
        if target.exists():
            source.chmod(_mode_of(source) & _mode_of(target))
            source.replace(target)
        else:
            source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        with replacing(target, _mode_of(source)) as partial:
            source.copy(partial)
        source.unlink()


def make_parents(path: Path) -> None:
    """`mkdir(parents=True)` is recursive, and so fails on a very deep path."""
    for folder in reversed(list(takewhile(lambda folder: not folder.is_dir(), path.parents))):
        folder.mkdir(exist_ok=True)


def _mode_of(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode)
