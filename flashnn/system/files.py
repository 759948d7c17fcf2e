"""Finding, reading and writing the user's files."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

lazy import chardet

from flashnn.system.errors import FlashnnError

MAX_TEXT_BYTES = 512 * 2**20

# Plain ASCII such as `+AGE-` or `~{ab~}` is never taken for one of these.
_SEVEN_BIT = ["utf-7", "hz", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext", "iso2022_kr"]


def read_text(path: Path) -> str:
    """The file's text, whatever its encoding, with every line ending in a line feed."""
    return text_and_encoding(path)[0]


def text_and_encoding(path: Path) -> tuple[str, str]:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise FlashnnError(f"{path} is larger than {MAX_TEXT_BYTES >> 20} MiB. Split it.")
    data = path.read_bytes()
    encoding = encoding_of(data)
    return decoded(data, path, encoding), encoding


def encoding_of(data: bytes) -> str:
    found = chardet.detect(
        data,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(data) + 1,
        exclude_encodings=_SEVEN_BIT,
    )
    return found["encoding"] or "utf-8"


def decoded(data: bytes, path: Path, encoding: str) -> str:
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise FlashnnError(f"{path} is not text. Save it as UTF-8.") from None
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def is_passed_over(name: str) -> bool:
    """Whether a walk for decks leaves out a file or folder of this name."""
    return name.startswith(".") or name == "node_modules"


def is_vault(folder: Path) -> bool:
    """Whether it is the top of an Obsidian vault."""
    return os.access(folder / ".obsidian", os.F_OK)


def write_whole(path: Path, data: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(data)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A file to write, which then replaces `path` in one step: a crash leaves the old one."""
    path = path.resolve()
    with scratch_beside(path) as partial:
        with partial.open("xb") as file:
            yield partial
            os.fsync(file.fileno())
        _replace(partial, path)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """A hidden name on the same disk, for a file that is deleted afterwards."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{os.getpid()}-{os.urandom(4).hex()}.partial")
    try:
        yield partial
    finally:
        partial.unlink(missing_ok=True)


def move(source: Path, target: Path) -> None:
    """The target appears in one step, also on another disk."""
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        if target.exists():
            _replace(source, target)
        else:
            source.rename(target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        write_whole(target, source.read_bytes())
        source.unlink()


def _replace(source: Path, target: Path) -> None:
    if target.exists():
        source.chmod(stat.S_IMODE(target.stat().st_mode))
    source.replace(target)
