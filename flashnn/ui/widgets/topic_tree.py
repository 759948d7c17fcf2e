"""Topics as a tree, each with the counts of all the cards under it."""

from collections.abc import Sequence
from typing import ClassVar

from rich.style import Style
from rich.text import Text
from textual.binding import Binding, BindingType
from textual.widgets import Tree
from textual.widgets.tree import TreeNode

from flashnn.store.topics import Topic, fold
from flashnn.system.text import inert

METER = 12
COLUMN_TITLES = f"{'due':>8}{'new':>8}{'cards':>9}   {'learned':<{METER + 6}}"
OPEN_UP_TO = 40  # with more topics than this, sub-topics start folded


class TopicTree(Tree[Topic]):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("right", "fold(False)", show=False),
        Binding("left", "fold(True)", show=False),
    ]
    DEFAULT_CSS = """
    TopicTree, TopicTree:focus {
        background: $background; background-tint: 0%; overflow-x: hidden;
        scrollbar-size-vertical: 1; scrollbar-gutter: stable;
        & > .tree--cursor { background: $panel; color: $foreground; text-style: bold; }
        & > .tree--guides, & > .tree--guides-selected, & > .tree--guides-hover { color: $panel; }
    }
    """

    def __init__(self) -> None:
        super().__init__("All topics")
        self.auto_expand = False
        self.guide_depth = 2
        self._by_name: dict[str, TreeNode[Topic]] = {}

    @property
    def chosen(self) -> list[str]:
        """The topic under the cursor, as `--topic` would name it; none for all."""
        node = self.cursor_node
        return [node.data.name] if node and node.data and node.data.name else []

    def show(self, topics: Sequence[Topic]) -> None:
        line = max(self.cursor_line, 0)
        opened = {key: node.is_expanded for key, node in self._by_name.items()}
        self.reset("All topics", Topic("", 0, 0, 0, 0))
        nodes = self._by_name = {"": self.root}
        for topic in topics:
            parts = topic.name.split("/")
            parent = self.root
            for depth in range(len(parts) + 1):
                name = "/".join(parts[:depth])
                if (key := fold(name)) not in nodes:
                    parent.allow_expand = True
                    nodes[key] = parent.add(
                        Text(inert(parts[depth - 1])),
                        Topic(name, 0, 0, 0, 0),
                        expand=opened.get(key, len(topics) <= OPEN_UP_TO),
                        allow_expand=False,
                    )
                parent = nodes[key]
                parent.data = parent.data and parent.data.plus(topic)
        self.root.expand()
        self.cursor_line = line

    def get_label_width(self, node: TreeNode[Topic]) -> int:
        return 0  # every row is as wide as the tree

    def render_label(self, node: TreeNode[Topic], base_style: Style, style: Style) -> Text:
        label = super().render_label(node, base_style, style)
        if (topic := node.data) is None:
            return label
        if not node.allow_expand:
            label.pad_left(2)
        depth = topic.name.count("/") + bool(topic.name)
        room = self.size.width - len(COLUMN_TITLES) - depth * self.guide_depth - 1
        label.truncate(max(room, 12), overflow="ellipsis", pad=True)
        theme = self.app.current_theme
        for count, colour in ((topic.due, theme.success), (topic.new, theme.primary)):
            label.append(f"{count:>8,}", f"bold {colour}" if count else "dim")
        share = topic.learned / max(topic.cards, 1)
        filled = round(METER * share)
        label.append(f"{topic.cards:>9,}   ")
        label.append("━" * filled, theme.success).append("─" * (METER - filled), "dim")
        label.append(f"{share:>5.0%} ")
        label.stylize_before(base_style + style)
        return label

    def action_fold(self, folded: bool) -> None:
        if node := self.cursor_node:
            node.collapse() if folded else node.expand()
