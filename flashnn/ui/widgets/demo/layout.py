"""Shares a screen among a frame's panels. Rows that do not fit go to further pages."""

from collections.abc import Sequence
from typing import NamedTuple

from rich.cells import cell_len

from flashnn.demos.frame import Bars, Diagram, Frame, Heatmap, Panel, Plot, Stack, Table
from flashnn.ui.widgets.demo.bars import bar_title, margins
from flashnn.ui.widgets.demo.diagram import heading_width, layer_widths, node_height
from flashnn.ui.widgets.demo.heatmap import LARGE, Cell, HeatmapShape, common_cells
from flashnn.ui.widgets.demo.words import text_lines, wrapped

GAP = 2
ANY = 500


class Need(NamedTuple):
    least: int
    good: int
    most: int


class Column(NamedTuple):
    panel: Panel | Stack
    place: object
    width: int
    height: Need


class Placed(NamedTuple):
    panel: Panel
    x: int
    y: int
    width: int
    height: int
    cell: Cell | None = None  # for a heat map that shares its cell size with others


def share(room: int, needs: Sequence[Need]) -> list[int]:
    """Each gets its least. The rest is dealt out evenly, up to `good` and then up to `most`."""
    sizes = [need.least for need in needs]
    for tier in (1, 2):
        while hungry := [i for i, need in enumerate(needs) if sizes[i] < need[tier]]:
            portion = (room - sum(sizes)) // len(hungry)
            if portion <= 0:
                break
            for i in hungry:
                sizes[i] = min(sizes[i] + portion, needs[i][tier])
    return sizes


def _grown(row: Sequence[Panel | Stack], needs: list[Need], width: int, height: int) -> list[Need]:
    """A row's heat maps take the largest common cell that leaves the other panels a good width."""
    shapes = {i: HeatmapShape(panel) for i, panel in enumerate(row) if isinstance(panel, Heatmap)}
    for tallest in (*LARGE, 1) if shapes else ():
        cells = {i: shape.fitting(ANY, height, tallest=tallest) for i, shape in shapes.items()}
        if len({cell.height for cell in cells.values()}) > 1:
            continue
        grown, widest = list(needs), max(cell.width for cell in cells.values())
        for i, shape in shapes.items():
            wide = max(shape.size(cells[i]._replace(width=widest))[0], shape.caption_width)
            grown[i] = Need(wide, wide, wide)
        if sum(need.good + GAP for need in grown) - GAP <= width:
            return grown
    return needs


def _matched(placed: list[Placed], row: Sequence[Column]) -> list[Placed]:
    """Heat maps side by side are drawn to one scale. One in a stack keeps its own."""
    maps = [c.panel for c in row if isinstance(c.panel, Heatmap)]
    boxes = {
        i: (HeatmapShape(heatmap), p.width, p.height)
        for heatmap in maps
        for i, p in enumerate(placed)
        if p.panel is heatmap
    }
    cells = dict(zip(boxes, common_cells([*boxes.values()]), strict=True)) if maps else {}
    return [p._replace(cell=cells.get(i)) for i, p in enumerate(placed)]


class Layout:
    """It remembers how large each text has been, so that panels hold still as numbers change."""

    def __init__(self) -> None:
        self._widest: dict[object, int] = {}
        self._tallest: dict[object, int] = {}

    def _width(self, panel: Panel | Stack, place: object, height: int) -> Need:
        match panel:
            case Stack():
                each = height // len(panel.panels)
                needs = [self._width(p, (place, i), each) for i, p in enumerate(panel.panels)]
                return Need(*map(max, zip(*needs, strict=True)))
            case Plot():
                return Need(24, 36, 120)
            case Heatmap():
                shape = HeatmapShape(panel)
                low = min(height, shape.top + shape.rows + 1)
                good = shape.size(shape.fitting(ANY, low, roomy=False))[0]
                most = shape.size(shape.fitting(ANY, height, tallest=3))[0]
                least = min(good, shape.left + shape.columns + 1, 34)
                title = shape.caption_width
                return Need(max(least, min(title, 12)), max(good, title), max(most, good, title))
            case Bars():
                text = sum(margins(panel))
                return Need(text + 6, max(text + 16, cell_len(bar_title(panel))), text + 48)
            case Diagram():
                nodes, gaps = sum(layer_widths(panel)), len(panel.layers) - 1
                good = max(nodes + 4 * gaps, heading_width(panel))
                return Need(nodes + 2 * gaps, good, max(good, nodes + 16 * gaps))
        widest = max(map(cell_len, [panel.title, *text_lines(panel)]))
        widest = self._widest[place] = max(widest, self._widest.get(place, 0))
        return Need(widest if isinstance(panel, Table) else min(widest, 42), widest, widest)

    def _height(self, panel: Panel | Stack, place: object, width: int) -> Need:
        match panel:
            case Stack():
                needs = [self._height(p, (place, i), width) for i, p in enumerate(panel.panels)]
                return Need(*(sum(tier) + len(needs) - 1 for tier in zip(*needs, strict=True)))
            case Plot():
                return Need(7, 11, max(width // 2 + 2, 16))
            case Heatmap():
                shape = HeatmapShape(panel)
                low = shape.top + shape.rows + 1
                good, most = (shape.size(shape.fitting(width, h))[1] for h in (low, ANY))
                return Need(min(good, shape.top + shape.rows // 2 + 2, 12), good, most + 1)
            case Bars():
                return Need(*[len(panel.labels) + 1] * 3)
            case Diagram():
                nodes, tall = max(map(len, panel.layers)), node_height(panel)
                return Need(*(2 + nodes * (tall + space) for space in (0, 1, 4)))
        lines = 1 + sum(len(wrapped(line, width)) for line in text_lines(panel))
        lines = self._tallest[place, width] = max(lines, self._tallest.get((place, width), 0))
        return Need(lines, lines, lines)

    def _rows(self, frame: Frame, width: int, height: int) -> list[list[Column]]:
        """The frame's rows with their widths settled. One that is too wide is split."""
        rows = []
        for r, row in enumerate(frame.rows):
            waiting = [(p, (r, i, type(p))) for i, p in enumerate(row)]
            needs = [self._width(panel, place, height) for panel, place in waiting]
            needs = _grown(row, needs, width, height)
            while waiting:
                count = len(waiting)
                while count > 1 and sum(n.least + GAP for n in needs[:count]) - GAP > width:
                    count -= 1
                shares = share(width - GAP * (count - 1), needs[:count])
                sized = zip(waiting, (min(w, width) for w in shares), strict=False)
                rows.append([Column(p, at, w, self._height(p, at, w)) for (p, at), w in sized])
                waiting, needs = waiting[count:], needs[count:]
        return rows

    def _place(self, row: list[Column], y: int, width: int, height: int) -> list[Placed]:
        spare = width - sum(column.width + GAP for column in row) + GAP
        gap = GAP + min(spare // len(row), 4)
        x, placed = 0, []
        for panel, place, wide, _ in row:
            panels = panel.panels if isinstance(panel, Stack) else [panel]
            heights = [height]
            if isinstance(panel, Stack):
                needs = [self._height(p, (place, i), wide) for i, p in enumerate(panels)]
                even = height // len(needs)
                needs = [n._replace(most=max(n.good, min(n.most, even))) for n in needs]
                heights = share(height - len(needs) + 1, needs)
            for i, part in enumerate(panels):
                placed.append(Placed(part, x, y + sum(heights[:i]) + i, wide, heights[i]))
            x += wide + gap
        return _matched(placed, row)

    def pages(self, frame: Frame, width: int, height: int) -> list[list[Placed]]:
        """A page is taller than the screen only if a single row needs that."""
        groups: list[list[tuple[list[Column], Need]]] = []
        for row in self._rows(frame, width, height):
            need = Need(*map(max, zip(*(column.height for column in row), strict=True)))
            if not groups or sum(n.good + 1 for _, n in groups[-1]) + need.good > height:
                groups.append([])
            groups[-1].append((row, need))
        pages = []
        for group in groups:
            heights = share(height - len(group) + 1, [need for _, need in group])
            page = []
            for i, (row, _) in enumerate(group):
                page += self._place(row, sum(heights[:i]) + i, width, heights[i])
            pages.append(page)
        return pages
