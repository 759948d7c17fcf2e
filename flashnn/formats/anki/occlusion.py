"""Image occlusion. Anki's script paints the masks on the screen; here they go into pictures."""

import re
from collections.abc import Callable
from io import BytesIO
from typing import NamedTuple
from urllib.parse import unquote
lazy from cmath import exp, tau

lazy from PIL import Image, ImageDraw, ImageOps
lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

from flashnn.cards.note import CardError
from flashnn.formats.links import link_to
from flashnn.formats.source import Opener
from flashnn.render.media_kinds import MAX_PIXELS, PICTURE_FORMATS

MARK = "::image-occlusion:"
LONGEST_SIDE = 1600
MAX_OVERLAY = 200_000  # bytes
ASKED, COVERED, EDGE = "#ff8e8e", "#ffeba2", "#212121"

_SHAPE = re.compile(r"\{\{c([0-9,]{1,20})::image-occlusion:(rect|ellipse|polygon):([^{}]*)\}\}")
_TWO_PICTURES = re.compile(r"\s*".join([r"!\[[^][]*\]\(([^\s()]+)\)"] * 2))

type Media = Callable[[str], Opener | None]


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
    overlay: str = ""  # an SVG file that holds the shapes


def masks_of(field: str, number: int, picture: str) -> list[Mask]:
    """The card's front and back."""
    shapes = [
        Shape(numbers.split(","), kind, dict(re.findall(r"(\w+)=([^:]*)", values)))
        for numbers, kind, values in _SHAPE.findall(field)
    ]
    if not any(str(number) in shape.numbers for shape in shapes):
        raise CardError("the card is empty in Anki too")
    return [Mask(picture, shapes, str(number), front) for front in (True, False)]


def overlaid(side: str, name: str, masks: dict[str, Mask]) -> str:
    """The side with one picture, which is added to `masks`, for a picture and its overlay."""
    if not (pair := _TWO_PICTURES.search(side)):
        return side
    overlay, picture = sorted(pair.groups(), key=lambda file: not file.lower().endswith(".svg"))
    masks[name] = Mask(unquote(picture), [], "1", True, unquote(overlay))
    return side.replace(pair[0], link_to(name))


def why_unmasked(media: Media, mask: Mask) -> str:
    """Empty if the mask can be drawn."""
    if not _file(media, mask.picture):
        return "the picture that it masks is not in the package"
    if mask.overlay and not _shapes_in(media, mask.overlay):
        return "its mask is missing, or is not an SVG of rectangles, ellipses and polygons"
    return ""


def _file(media: Media, name: str) -> Opener | None:
    return media(name) or media(unquote(name))


def _shapes_in(media: Media, overlay: str) -> list[Shape]:
    """Empty unless every mask can be drawn, since one that is left out may show the answer."""
    data = b"".join(opener()) if (opener := _file(media, overlay)) else b""
    svg = LexborHTMLParser(data if len(data) < MAX_OVERLAY else b"").css_first("svg")
    if not svg or svg.css("path, use, image, polyline, [transform]"):
        return []
    try:
        size = svg.attrs.sget("viewBox").split()[2:] or map(svg.attrs.sget, ("width", "height"))
        width, height = (float(length.removesuffix("px")) for length in size)
        asked = {node.mem_id for node in svg.css(".qshape, .qshape *, [fill='#ff7e7e' i]")}
        nodes = svg.css("rect, ellipse, circle, polygon")
        return [_shape(node, width, height, node.mem_id in asked) for node in nodes]
    except ValueError, ZeroDivisionError:
        return []


def _shape(node: LexborNode, width: float, height: float, is_asked: bool) -> Shape:
    """As Anki's own occlusions give it."""

    def length(*names: str) -> float:
        return next((float(node.attrs.sget(name)) for name in names if name in node.attrs), 0)

    numbers = list(map(float, node.attrs.sget("points").replace(",", " ").split()))
    xs, ys = [x / width for x in numbers[::2]], [y / height for y in numbers[1::2]]
    rx, ry = (0, 0) if node.tag == "rect" else (length("rx", "r"), length("ry", "r"))
    values = {
        "left": min(xs, default=(length("x", "cx") - rx) / width),
        "top": min(ys, default=(length("y", "cy") - ry) / height),
        "points": " ".join(f"{x},{y}" for x, y in zip(xs, ys, strict=True)),
        **{"width": length("width") / width, "height": length("height") / height},
        **{"rx": rx / width, "ry": ry / height, "oi": 1},
    }
    kind = "ellipse" if node.tag == "circle" else node.tag or ""
    return Shape(["1"] if is_asked else [], kind, {k: str(v) for k, v in values.items()})


def masked(media: Media, mask: Mask) -> list[bytes]:
    """Nothing, which counts as a missing file, if the picture cannot be drawn on."""
    name, shapes, number, front, overlay = mask
    shapes = _shapes_in(media, overlay) if overlay else shapes
    if not (picture := _file(media, name)):
        return []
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
