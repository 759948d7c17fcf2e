"""Lays out paragraphs, lists, quotes and the other blocks as finished lines."""

from markdown_it.tree import SyntaxTreeNode
from rich.text import Text

from flashnn.render.code import code_lines
from flashnn.render.formulas import Formula, put_back
from flashnn.render.inline import Pen
from flashnn.render.media import Media
from flashnn.render.table import table_lines
from flashnn.render.wrap import wrap
lazy from flashnn.render.math.formula import display, inline
lazy from flashnn.render.picture import NotDrawn, picture_lines

MAX_PICTURES = 8
_BULLETS = "•◦▪"
_NARROWEST = 6  # cells that an indent must leave for the text


class Layout:
    def __init__(self, pen: Pen) -> None:
        self.pen = pen
        self.list_depth = 0
        self.pictures = 0

    def blocks(self, nodes: list[SyntaxTreeNode], width: int, *, tight: bool = False) -> list[Text]:
        lines: list[Text] = []
        for node in nodes:
            block = self._block(node, width)
            if lines and block and not tight:
                lines.append(Text())
            lines += block
        return lines

    def _block(self, node: SyntaxTreeNode, width: int) -> list[Text]:
        pen = self.pen
        match node.type:
            case "paragraph":
                return self._paragraph(node, width)
            case "heading":
                lines = self._paragraph(node, width)
                for line in lines:
                    line.stylize_before(pen.palette.heading)
                return lines
            case "bullet_list" | "ordered_list":
                return self._list(node, width)
            case "blockquote":
                bar = "> " if pen.plain else "▎ "
                return self._indented(node.children, width, bar, bar)
            case "fence" if node.info.strip() == "math":
                return self._display(node.content, width)
            case "fence" | "code_block":
                return code_lines(put_back(node.content, pen.formulas), node.info, width, pen)
            case "table":
                return table_lines(node, width, pen)
            case "hr":
                return [Text.styled("---" if pen.plain else "─" * width, pen.palette.faint)]
        as_typed = Text()
        pen.write(as_typed, node.content)
        return wrap(as_typed, width)

    def _paragraph(self, node: SyntaxTreeNode, width: int) -> list[Text]:
        inline = node.children[0].token
        assert inline is not None
        lines: list[Text] = []
        after_formula = False
        for part in self.pen.parts(inline.children or [], width, blocks=not self.pen.plain):
            if isinstance(part, Formula):
                drawn = self._display(part.latex, width)
            elif isinstance(part, Media):
                drawn = self._picture(part, width)
            elif part.plain.strip():
                indent = len(part) - len(part.plain.lstrip(" \n"))  # `&nbsp;` is an indent
                part.rstrip()
                drawn = wrap(part[indent:] if indent else part, width)
            else:
                continue
            # Without air, the rows of a fraction would run into their neighbours.
            tall_formula = isinstance(part, Formula) and len(drawn) > 1
            if lines and (tall_formula or after_formula):
                lines.append(Text())
            lines += drawn
            after_formula = tall_formula
        return lines

    def _display(self, latex: str, width: int) -> list[Text]:
        margin = "  " if width > 30 and not self.pen.plain else ""
        room = width - len(margin)
        lines = []
        for row in [inline(latex)] if self.pen.plain else display(latex, room):
            line = Text()
            self.pen.write_math(line, row)
            lines += [Text.assemble(margin, piece) for piece in wrap(line, room)]
        return lines

    def _picture(self, media: Media, width: int) -> list[Text]:
        lines: list[Text] = []
        problem = ""
        if media.kind == "picture" and media.path and self.pictures < MAX_PICTURES:
            self.pictures += 1
            try:
                lines = picture_lines(media.path, width, self.pen.palette.paper)
            except NotDrawn as reason:
                problem = str(reason)
        caption = Text()
        self.pen.write(caption, media.label(problem), self.pen.palette.faint)
        return lines + wrap(caption, width)

    def _list(self, node: SyntaxTreeNode, width: int) -> list[Text]:
        if node.type == "ordered_list":
            first = int(node.attrs.get("start", 1))
            numbers = range(first, first + len(node.children))
            markers = [f"{number:>{len(str(numbers[-1]))}}. " for number in numbers]
        else:
            bullet = "-" if self.pen.plain else _BULLETS[self.list_depth % len(_BULLETS)]
            markers = [bullet + " "] * len(node.children)
        tight = all(
            block.hidden for item in node.children for block in item.children
            if block.type == "paragraph"
        )  # fmt: skip
        lines: list[Text] = []
        self.list_depth += 1
        for marker, item in zip(markers, node.children, strict=True):
            if lines and not tight:
                lines.append(Text())
            lines += self._indented(item.children, width, marker, " " * len(marker), tight=tight)
        self.list_depth -= 1
        return lines

    def _indented(
        self, nodes: list[SyntaxTreeNode], width: int, first: str, rest: str, *, tight: bool = False
    ) -> list[Text]:
        if width - len(first) < _NARROWEST:
            marker = wrap(Text.styled(first, self.pen.palette.faint), width)
            return marker + self.blocks(nodes, width, tight=tight)
        lines = self.blocks(nodes, width - len(first), tight=tight) or [Text()]
        return [
            Text.assemble((prefix if line else prefix.rstrip(), self.pen.palette.faint), line)
            for prefix, line in zip([first] + [rest] * len(lines), lines, strict=False)
        ]
