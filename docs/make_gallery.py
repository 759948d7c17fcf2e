"""Writes docs/gallery.md and its pictures from the running app: python docs/make_gallery.py

It needs the DejaVu fonts (the package fonts-dejavu-core on Debian).
"""

import asyncio
import re
from pathlib import Path

import click
from PIL import Image, ImageDraw, ImageFont
from rich.cells import cell_len
from rich.segment import Segment
from textual.color import TRANSPARENT
from textual.renderables.background_screen import BackgroundScreen

from flashnn.demos import presets, registry
from flashnn.ui.app import FlashnnApp
from flashnn.ui.demo import DemoScreen

DOCS = Path(__file__).parent
WIDE, TALL = 8, 16  # pixels in a cell
FONTS = {
    bold: ImageFont.truetype(f"DejaVuSansMono{'-Bold' * bold}.ttf", 13) for bold in (False, True)
}
BRAILLE_DOTS = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)]


def draw_cell(draw, x, y, character, ink, bold):
    if "\u2800" <= character[0] <= "\u28ff":  # the font has no braille
        for bit, (column, row) in enumerate(BRAILLE_DOTS):
            if ord(character[0]) >> bit & 1:
                left, top = x + 1 + 4 * column, y + 1 + 4 * row
                draw.rectangle((left, top, left + 1, top + 1), ink)
    elif character == "▀":
        draw.rectangle((x, y, x + WIDE - 1, y + TALL // 2 - 1), ink)
    elif character != " ":
        draw.text((x, y), character, ink, FONTS[bold])


def picture(screen):
    image = Image.new("RGB", (screen.size.width * WIDE, screen.size.height * TALL))
    draw = ImageDraw.Draw(image)
    whole = screen.app.console.render(BackgroundScreen(screen, TRANSPARENT))
    for row, strip in enumerate(Segment.split_lines(whole)):
        x, y = 0, row * TALL
        for text, style, _ in strip:
            paper = style.bgcolor.get_truecolor()
            ink = style.color.get_truecolor() if style.color else paper
            draw.rectangle((x, y, x + cell_len(text) * WIDE, y + TALL - 1), paper)
            for character in re.findall(".[\u0300-\u036f]*", text):
                draw_cell(draw, x, y, character, ink, bool(style.bold))
                x += cell_len(character) * WIDE
    return image.quantize(48, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)


async def photograph(spec, size, theme):
    """A stepped demo as it opens, and any other at the end of its run."""
    screen = DemoScreen(presets.parse(spec))
    async with FlashnnApp(lambda: screen, theme).run_test(size=size) as pilot:
        while not screen.playback.is_judged:
            screen.playback.forward()
        if not screen.setup.demo.stepped:
            screen.action_finish()
        await pilot.pause(0.05)
        await pilot.pause()
        return picture(screen)


def page():
    lines, topic = (
        ["# Gallery", "", "Open one with `flashnn demo NAME`. See [Demos](demos.md)."],
        "",
    )
    for name, listing in registry.listings().items():
        if listing.topic != topic:
            topic = listing.topic
            lines += ["", f"## {topic}"]
        demo = registry.load(name)
        lines += ["", f"### `{name}`: {demo.title}", "", demo.summary, ""]
        lines.append(f"![The {name} demo](gallery/{name}.png)")
    return "\n".join(lines) + "\n"


@click.command(help=__doc__)
@click.argument("specs", nargs=-1)
@click.option("--size", type=(int, int), default=(80, 24), help="Columns and rows.")
@click.option("--theme", type=click.Choice(["dark", "light"]), default="dark")
@click.option("--into", type=Path, help="Put the pictures here, and leave docs/ as it is.")
def main(specs, size, theme, into):
    folder = into or DOCS / "gallery"
    folder.mkdir(parents=True, exist_ok=True)
    for spec in specs or registry.listings():
        name = re.sub(r"[^\w.-]+", "_", spec)
        asyncio.run(photograph(spec, size, theme)).save(folder / f"{name}.png", optimize=True)
    if not into:
        (DOCS / "gallery.md").write_text(page(), "utf-8")
        for path in folder.glob("*.png"):
            if path.stem not in registry.listings():
                path.unlink()


if __name__ == "__main__":
    main()
