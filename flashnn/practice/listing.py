"""A card and its topic, shortened for a list."""

from rich.cells import cell_len, set_cell_size

from flashnn.cards.card import Card, Kind
from flashnn.render.markdown import one_line

LISTS = (Kind.CHOICE, Kind.ORDER, Kind.MATCH)  # their items would crowd the line
LONGEST_HEADLINE = 1000


def headline(card: Card) -> str:
    """The question on one line."""
    title, front = card.note.question, card.front
    if card.kind in LISTS:
        front = title
    elif card.kind is Kind.CLOZE and front.startswith(f"{title}\n"):  # the gaps are under it
        rest = one_line(front[len(title) :][:LONGEST_HEADLINE])
        return f"{one_line(title[:LONGEST_HEADLINE])} · {rest}"
    return one_line(front[:LONGEST_HEADLINE])


def short_topic(topic: str, room: int) -> str:
    """Keeps the last parts, where sub-topics differ."""
    parts = topic.split("/")
    while cell_len(topic) > room and len(parts) > 1:
        del parts[0]
        topic = "/".join(["…", *parts])
    return topic if cell_len(topic) <= room else f"{set_cell_size(topic, max(room - 1, 0))}…"
