"""Which names stand for local media. Apart from `media.py`, which loads the Markdown parser."""

import re

_SUFFIXES = {
    "picture": ".png .jpg .jpeg .gif .webp .bmp .tif .tiff .avif .svg",
    "sound": ".mp3 .ogg .oga .opus .wav .flac .m4a .aac",
    "video": ".mp4 .webm .mkv .mov .avi .ogv .mpg .mpeg",
}
KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
# An address, or a network share, which Windows would contact just to see whether it exists.
REMOTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]+:|[/\\]{2}")
