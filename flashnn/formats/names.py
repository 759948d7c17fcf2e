"""File names made from a stranger's words, safe on every system."""

import re
from unicodedata import normalize

from flashnn.system.files import is_passed_over

MAX_DEPTH = 8  # folders; a deeper topic is named in the front matter

_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff<>:"/\\|?*]+')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)", re.IGNORECASE)


def safe_name(name: str, limit: int = 80) -> str:
    """One part of a path, of at most `limit` bytes: never passed over, never `..`."""
    name = _UNSAFE.sub("-", normalize("NFC", name)).encode()[:limit].decode(errors="ignore")
    name = name.strip(". ") or "unnamed"
    return f"_{name}" if _DEVICE.match(name) or is_passed_over(name) else name


def safe_file_name(name: str) -> str:
    stem, dot, suffix = re.split(r"[/\\]", name)[-1].rpartition(".")
    return f"{safe_name(stem, 100)}.{safe_name(suffix, 10)}" if dot else safe_name(suffix)


def deck_key(topic: str, copy: int) -> str:
    path = "/".join(safe_name(part) for part in topic.split("/")[:MAX_DEPTH])
    return f"decks/{path}{f'-{copy}' if copy > 1 else ''}.md"
