"""Image occlusion. Anki's script paints the masks on the screen; here they go into pictures."""

import re
from io import BytesIO
from typing import NamedTuple
lazy from cmath import exp, tau

lazy from PIL import Image, ImageDraw, ImageOps

from flashnn.cards.note import CardError
from flashnn.formats.source import Opener
from flashnn.render.media_kinds import MAX_PIXELS, PICTURE_FORMATS

MARK = "::image-occlusion:"
LONGEST_SIDE = 1600
ASKED, COVERED, EDGE = "#ff8e8e", "#ffeba2", "#212121"

_SHAPE = re.compile(r"\{\{c([0-9,]{1,20})::image-occlusion:(rect|ellipse|polygon):([^{}]*)\}\}")


class Shape(NamedTuple):
    numbers: list[str]
    kind: str
    values: dict[str, str]


class Mask(NamedTuple):
    """One side of a card: a picture that is drawn when the import asks for it."""

    picture: str
    shapes: list[Shape]
    number: str
    front: bool


def masks_of(field: str, number: int, picture: str) -> list[Mask]:
    """The card's front and back."""
    shapes = [
        Shape(numbers.split(","), kind, dict(re.findall(r"(\w+)=([^:]*)", values)))
        for numbers, kind, values in _SHAPE.findall(field)
    ]
    if not any(str(number) in shape.numbers for shape in shapes):
        raise CardError("the card is empty in Anki too")
    return [Mask(picture, shapes, str(number), front) for front in (True, False)]


def masked(picture: Opener, mask: Mask) -> list[bytes]:
    """Nothing, which counts as a missing file, if the picture cannot be drawn on."""
    _, shapes, number, front = mask
    try:
        with Image.open(BytesIO(b"".join(picture())), formats=PICTURE_FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                return []
            clear = ImageOps.exif_transpose(opened).convert("RGBA")
        image = Image.new("RGB", clear.size, "white")
        image.paste(clear, mask=clear)
        pen, line = ImageDraw.Draw(image), max(2, image.width // 300)
        for shape in sorted(shapes, key=lambda shape: number in shape.numbers):
            points = _outline(shape, *image.size)
            if number in shape.numbers:
                pen.polygon(points, ASKED if front else None, EDGE if front else ASKED, line)
            elif shape.values.get("oi") == "1":  # "hide all, guess one"
                pen.polygon(points, COVERED, EDGE)
    except OSError, ValueError, OverflowError, Image.DecompressionBombError:
        return []
    image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    image.save(data := BytesIO(), "JPEG", quality=88)
    return [data.getvalue()]


def _outline(shape: Shape, width: int, height: int) -> list[tuple[float, float]]:
    """Lengths are fractions of the picture, and an angle is in ten-thousandths of a turn."""

    def value(name: str) -> float:
        return float(shape.values.get(name) or 0)

    if shape.kind == "polygon":
        pairs = [pair.split(",") for pair in shape.values.get("points", "").split()]
        xs, ys = [float(x) for x, _ in pairs], [float(y) for _, y in pairs]
        points = [(x - min(xs), y - min(ys)) for x, y in zip(xs, ys, strict=True)]
    elif shape.kind == "ellipse":
        circle = (exp(1j * tau * step / 60) + 1 + 1j for step in range(60))
        points = [(z.real * value("rx"), z.imag * value("ry")) for z in circle]
    else:
        right, bottom = value("width"), value("height")
        points = [(0, 0), (right, 0), (right, bottom), (0, bottom)]
    corner = complex(value("left") * width, value("top") * height)
    turn = exp(1j * tau * value("angle") / 10_000)
    placed = (corner + turn * complex(x * width, y * height) for x, y in points)
    return [(z.real, z.imag) for z in placed]
