"""Draws a picture with half blocks: two pixels to a cell."""

import warnings
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps
from rich.color import Color
from rich.style import Style
from rich.text import Span, Text

from flashnn.render.media_kinds import MAX_PIXELS, PICTURE_FORMATS

MAX_BYTES = 30_000_000
MAX_COLUMNS, MAX_ROWS = 80, 16


class NotDrawn(Exception):
    """The message says why, in a few words for the caption."""


def picture_lines(path: Path, width: int, paper: str) -> list[Text]:
    if path.suffix.lower() in (".svg", ".avif"):
        raise NotDrawn("not drawn")
    try:
        status = path.stat()
        if status.st_size > MAX_BYTES:
            raise NotDrawn("too large to draw")
        lines = _drawn(path, status.st_mtime_ns, min(width, MAX_COLUMNS), paper)
    except Image.DecompressionBombError as error:
        raise NotDrawn("too large to draw") from error
    except (OSError, ValueError, SyntaxError, EOFError) as error:
        raise NotDrawn("unreadable") from error
    return [line.copy() for line in lines]


@lru_cache(maxsize=16)
def _drawn(path: Path, _modified: int, columns: int, paper: str) -> list[Text]:
    with (
        warnings.catch_warnings(action="ignore"),
        Image.open(path, formats=PICTURE_FORMATS) as file,
    ):
        if file.width * file.height > MAX_PIXELS:
            raise NotDrawn("too large to draw")
        file.draft("RGB", (4 * MAX_COLUMNS, 4 * MAX_COLUMNS))
        image = ImageOps.exif_transpose(file).convert("RGBA")
    image.thumbnail((columns, 2 * MAX_ROWS))
    sheet = Image.new("RGB", image.size, paper)
    sheet.paste(image, mask=image)
    data = sheet.tobytes()
    colours = [Color.from_rgb(*data[at : at + 3]) for at in range(0, len(data), 3)]
    lines = []
    for row in range(0, len(colours), 2 * sheet.width):
        spans = []
        for column in range(sheet.width):
            below = row + sheet.width + column
            lower = colours[below] if below < len(colours) else None
            spans.append(Span(column, column + 1, Style.from_color(colours[row + column], lower)))
        lines.append(Text("▀" * sheet.width, spans=spans))
    return lines
