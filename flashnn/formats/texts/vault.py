"""What else an Obsidian note holds: callouts, `#card`, `%%` comments and Dataview's fields."""

import re
from collections.abc import Callable
from itertools import batched, groupby

from flashnn.formats.pages.lines import Line, cut_at, masked, replace_in_prose
from flashnn.formats.pages.questions import asks

GAP = Line(0, "", False)

_CALLOUT = re.compile(r">[> ]*+\[!(\w++)\]([-+]?) *+(.*)")
_REVEALS = ("answer", "solution", "success", "check", "done")
_CARD_TAG = re.compile(r"(?<![^\s?.])#(?:card(?:[-/](reverse|spaced))?)(?=(?: ++#\S++)*+\s*+$)")
_LAST_TAGS = re.compile(r"(?: ++#[^\W\d][\w/-]*+)++(?=(?: \^\d{13})?\s*+$)")
_CURLY = re.compile(r"(?<!\{)\{[^{}\n]++\}(?!\})")
_MARK = r"(?!^%% ?::|(?:(?<=::)|(?<=:: ))%% *+$)%%"  # not in a card about the sign itself
_COMMENT = re.compile(f"{_MARK}.*?{_MARK}", re.DOTALL | re.MULTILINE)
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
    kind, title = head[1].lower(), run[0]._replace(text=head[3])
    divider = Line(title.number, "?", False)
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


def fields_among(lines: list[Line]) -> set[Line]:
    """A field is written just like a card, so only the names in a run of them can tell."""
    names = {line: found[1] for line in lines if (found := _FIELD.fullmatch(line.text))}
    fields: set[Line] = set()
    for _, adjacent in groupby(enumerate(names), key=lambda x: x[1].number - x[0]):
        run = [line for _, line in adjacent]
        if 2 * sum(bool(_FIELD_NAMES.fullmatch(names[line])) for line in run) >= len(run):
            fields.update(run)
    return fields


def uncommented(
    lines: list[Line], holds_cards: Callable[[list[Line]], bool]
) -> tuple[list[Line], list[Line]]:
    """The lines without their comments, and the comments.

    The plugin asks the cards in a comment, which is how people hide them from the reading view.
    """
    if not any("%%" in line.prose for line in lines):
        return lines, []
    kept, *runs = cut_at(_COMMENT, lines)
    hidden: list[Line] = []
    for comment, (after, *rest) in batched(runs, 2, strict=True):
        before = kept.pop()
        comment[0] = comment[0]._replace(text=comment[0].text.removeprefix("%%").lstrip())
        comment[-1] = comment[-1]._replace(text=comment[-1].text.removesuffix("%%"))
        shown = {line.number for line in (before, after) if not line.is_empty}
        own = [line for line in comment if line.number not in shown]
        if holds_cards(own):
            kept += [before, GAP, *own, GAP, after]
            comment = [line for line in comment if line.number in shown]
        elif before.number != after.number:
            kept += [before] * (not before.is_empty) + [after] * (not after.is_empty or not rest)
        elif shown or not rest:
            kept.append(before._replace(text=before.text + after.text))
        kept += rest
        hidden += comment
    return kept, hidden
