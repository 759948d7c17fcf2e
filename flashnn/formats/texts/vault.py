"""What else an Obsidian note holds: callouts, `#card`, `%%` comments and Dataview's fields."""

import re
from collections.abc import Callable, Iterator
from itertools import groupby

from flashnn.formats.pages.lines import Line, masked, replace_in_prose
from flashnn.formats.pages.questions import asks

GAP = Line(0, "", False)

_CALLOUT = re.compile(r">[> ]*+\[!(\w++)\]([-+]?) *+(.*)")
_REVEALS = ("answer", "solution", "success", "check", "done")
_CARD_TAG = re.compile(r"(?<![^\s?.])#(?:card(?:[-/](reverse|spaced))?)(?=(?: ++#\S++)*+\s*+$)")
_LAST_TAGS = re.compile(r"(?: ++#[^\W\d][\w/-]*+)++(?=(?: \^\d{13})?\s*+$)")
_CURLY = re.compile(r"(?<!\{)\{[^{}\n]++\}(?!\})")
_AS_A_SIDE = re.compile(r"^%% ?::|:: ?%%\s*+$")  # a card about the sign itself
_FIELD = re.compile(r"\s*+(?:[-*+>] )?[*_]{0,2}(\w[\w -]{0,30}?)(?<! )[*_]{0,2}::(?: .*)?")
_FIELD_NAMES = re.compile(
    r"(?:alias(?:es)?|area|author|book|category|chapter|class|course|created|date|deadline|deck|down"
    r"|due|id|lecture|link|moc|modified|next|page|parent|prev|previous|priority|project|published"
    r"|rating|ref|reference|related|reviewed|see also|source|status|subject|tag|title|todo|topic"
    r"|type|up|updated|url|week)s?(?:[ _-](?:at|on|date))?|date[ _-]\w+",
    re.IGNORECASE,
)


def in_one_syntax(lines: list[Line], front_matter: str) -> list[Line]:
    """Callouts and the cards of the Flashcards plugin, as Spaced Repetition would write them."""
    if "cards-deck:" in front_matter or any(_CARD_TAG.search(x.prose) for x in lines):
        written, lines, in_answer = lines, [], False
        for line in written:
            awaits_answer = in_answer and lines[-1].text in ("?", "??", "")
            lines += (new := _from_flashcards(line, in_answer=in_answer))
            in_answer = len(new) > 1 or awaits_answer or (in_answer and not line.is_empty)
    result: list[Line] = []
    for is_quote, group in groupby(lines, key=lambda line: line.text.startswith(">")):
        run = list(group)
        result += (is_quote and _from_callout(run)) or run
    return result


def _from_flashcards(line: Line, *, in_answer: bool) -> list[Line]:
    tag, last = _CARD_TAG.search(masked(line.prose)), _LAST_TAGS.search(masked(line.prose))
    if tag:
        names = tuple(line.text[tag.end() :].replace("#", "").split())
        sides = {"reverse": ["??"], "spaced": ["?", "---"]}.get(tag[1], ["?"])
        return [
            Line(line.number, x, False, names * (x[:1] == "?"))
            for x in (line.text[: tag.start()], *sides)
        ]
    if last and not line.text.startswith("#"):
        names = tuple(last[0].replace("#", "").split())
        line = line._replace(text=line.text[: last.start()], tags=names)
    if line.fenced or "::" in line.text or in_answer:
        return [line]
    return [line._replace(text=replace_in_prose(_CURLY, line.text, _as_gap))]


def _as_gap(curly: str) -> str:
    return "==" + re.sub(r"^(\d):", r"\1;;", curly[1:-1].strip()) + "=="


def _from_callout(run: list[Line]) -> list[Line]:
    """Nothing if it is no question. Its text is marked as code, so that it starts no card."""
    if not (head := _CALLOUT.match(run[0].text)):
        return []
    body = [Line(x.number, re.sub("^> ?", "", x.text), True) for x in run[1:]]
    kind, title, divider = (
        head[1].lower(),
        run[0]._replace(text=head[3]),
        Line(run[0].number, "?", False),
    )
    if kind in _REVEALS and head[2] and not asks(title.text):
        said = [title._replace(fenced=True)] * (not body or len(title.text.split()) > 2)
        return [divider, *said, *body, GAP]  # it answers the paragraph or the callout before it
    if kind not in ("question", "faq", "flashcard", "card") and not (head[2] and asks(title.text)):
        return []
    front = [] if title.text.lower() in ("", "question") else [title._replace(fenced=True)]
    starts = (at for at, x in enumerate(body) if _CALLOUT.match(f">{x.text}"))
    inner = next(starts, len(body))
    answer = body[inner:] and (_from_callout(body[inner:]) or _from_callout(run[inner + 1 :]))
    if answer and answer[0] != GAP:
        return [GAP, *front, *body[:inner], *answer]
    return [GAP, *front, *([divider] if front and body else []), *body, GAP]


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
            kept += [GAP, *own, GAP]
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
