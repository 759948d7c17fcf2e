"""Finding, reading and writing the user's files."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import takewhile
from pathlib import Path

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
