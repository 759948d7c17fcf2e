"""Which names stand for local media. Apart from `media.py`, which loads the Markdown parser."""

import re
from urllib.parse import unquote

_SUFFIXES = {
    "picture": ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .avif .svg",
    "sound": ".mp3 .ogg .oga .opus .wav .flac .m4a .aac",
    "video": ".mp4 .webm .mkv .mov .avi .ogv .mpg .mpeg",
}
KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# Never the formats that Pillow reads by running another program, such as EPS.
PICTURE_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP", "TIFF")
MAX_PIXELS = 50_000_000
# An address, or a network share, which Windows would contact just to see whether it exists.
_REMOTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2}")


def is_remote(name: str) -> bool:
    return bool(_REMOTE.match(unquote(name)))


def is_media(name: str) -> bool:
    return f".{name.rpartition('.')[2].lower()}" in KINDS and "." in name


def spellings(link: str) -> list[str]:
    """The names that a link may mean, the likeliest first. HTML may have quoted it once already."""
    twice = unquote(once := unquote(link))
    return list(dict.fromkeys((once, link, once if _REMOTE.match(twice) else twice)))
