"""What an Obsidian note holds besides its text: `%%` comments and Dataview's fields."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from flashnn.formats.pages.lines import Line, masked

_AS_A_SIDE = re.compile(r"^%% ?::|:: ?%%\s*+$")  # a card about the sign itself
_FIELD = re.compile(r"\s*+(?:[-*+>] )?[*_]{0,2}(\w[\w -]{0,30}?)(?<! )[*_]{0,2}::(?: .*)?")
_FIELD_NAMES = re.compile(
    r"(?:alias(?:es)?|area|author|book|category|chapter|class|course|created|date|deadline|deck|down"
    r"|due|id|lecture|link|moc|modified|next|page|parent|prev|previous|priority|project|published"
    r"|rating|ref|reference|related|reviewed|see also|source|status|subject|tag|title|todo|topic"
    r"|type|up|updated|url|week)s?(?:[ _-](?:at|on|date))?|date[ _-]\w+",
    re.IGNORECASE,
)


def are_fields(run: list[Line]) -> bool:
    """A field is written just like a card, so only the names in a run of them can tell."""
    names = [found[1] for line in run if (found := _FIELD.fullmatch(line.text))]
    return 2 * sum(bool(_FIELD_NAMES.fullmatch(name)) for name in names) >= len(run)


def looks_like_field(line: Line) -> bool:
    return bool(_FIELD.fullmatch(line.text))


def uncommented(
    lines: list[Line], holds_cards: Callable[[list[Line]], bool]
) -> tuple[list[Line], list[Line]]:
    """The lines without their comments, and the comments.

    The plugin asks the cards in a comment, which is how people hide them from the reading view.
    """
    if not any("%%" in line.prose for line in lines):
        return lines, []
    kept: list[Line] = []
    hidden: list[Line] = []
    pieces = list(_pieces(lines))
    shown = {line.number for comment, line in pieces if not comment and line.text.strip()}
    marked = {line.number for comment, line in pieces if comment}
    for comment, group in groupby(pieces, key=lambda piece: piece[0]):
        run = [line for _, line in group]
        if not comment:
            for line in run:
                if kept and kept[-1].number == line.number and line.number in shown:
                    kept[-1] = line._replace(text=kept[-1].text + line.text)
                elif line.number in shown or line.number not in marked:
                    kept.append(line)
        elif holds_cards(own := [line for line in run if line.number not in shown]):
            own[0] = own[0]._replace(text=own[0].text.lstrip())
            kept += [Line(0, "", False), *own, Line(0, "", False)]
            hidden += [line for line in run if line.number in shown]
        else:
            hidden += run
    return kept, hidden


def _pieces(lines: list[Line]) -> Iterator[tuple[int, Line]]:
    """The lines cut at each `%%`, with the number of the comment that holds the piece, or 0."""
    texts = ("" if _AS_A_SIDE.search(line.prose) else masked(line.prose) for line in lines)
    marks = [[found.start() for found in re.finditer("%%", text)] for text in texts]
    paired, seen = sum(map(len, marks)) // 2 * 2, 0
    for line, positions in zip(lines, marks, strict=True):
        start = 0
        for end in positions[: paired - seen]:
            yield seen * (seen % 2), line._replace(text=line.text[start:end])
            start, seen = end + 2, seen + 1
        yield seen * (seen % 2), line._replace(text=line.text[start:])
