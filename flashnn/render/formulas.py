"""Lifts a card's formulas out, so that Markdown never reads `_`, `*` or `|` in one."""

import re
from typing import NamedTuple

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked

_SLOT_OPEN, _SLOT_CLOSE = "\U0010fff2", "\U0010fff3"
SLOT = re.compile(f"{_SLOT_OPEN}([0-9]{{1,6}}){_SLOT_CLOSE}")

# No body may hold its own opener, so an unclosed one is never searched past the next.
_SPAN = re.compile(
    r"""
    ^[ \t>]*+(?:[-*+][ ]+|\d+[.)][ ]+)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+)
        (?s:.*?)(?:\n[ \t>]*+(?P=fence)[`~]*+[ \t]*+$|\Z)
    | (?P<ticks>`++)(?:(?>(?:[^`\n]++|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++){1,200})(?P=ticks))?
    | (?P<comment>(?P<alone>^[ \t]*+)?<!--(?>(?:(?!<!--|-->)(?s:.))*)-->(?(alone)(?:[ \t]*\n)?))
    | \$\$(?P<dollars>(?>(?:[^$\\`]|\\(?s:.)|\$(?!\$))+))\$\$
    | \\\[(?P<brackets>(?>(?:[^\\`]|\\[^][])+))\\\]
    | \\\((?P<parens>(?>(?:[^\\`]|\\[^()])+))\\\)
    | \$(?P<dollar>(?>(?:\\text\{[^{}\n]*+\}|[^$\\`\n]|\\(?s:.)|\n(?![ \t]*\n))+))\$
    | (?P<bare>^\\begin\{(?P<name>(?:equation|align|gather)\*?)\}
        (?:(?!\\begin\{(?:equation|align|gather)\*?\})(?s:.))*?\\end\{(?P=name)\})
    | \\.
    """,
    re.VERBOSE | re.MULTILINE,
)
# What a formula picks up in an HTML editor.
_FROM_HTML = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " "}
_HTML = re.compile("|".join(_FROM_HTML))
_CLEARLY_LATEX = re.compile(r"\\[a-zA-Z]|(?<!\\)[_^=]")
_PRICE = re.compile(r"\d[\d.,]*+[a-zA-Z]?,? [a-z]{2,} [^\\^_=]*\Z")  # $10, or 5$
_INTERVAL = re.compile(r"[^\s,=()][^,=()]*,[^,=()]+")


class Formula(NamedTuple):
    latex: str
    display: bool
    typed: str  # with its delimiters


def lift(markdown: str) -> tuple[str, list[Formula]]:
    """The text without comments and with a numbered slot in place of each formula."""
    markdown = markdown.replace(_SLOT_OPEN, "\ufffd")
    formulas: list[Formula] = []
    pieces = []
    copied = position = 0
    while span := _SPAN.search(markdown, position):
        position = span.end()
        if span["comment"]:
            indent = "" if span[0].endswith("\n") else span["alone"] or ""
            stand_in = indent + "".join(c for c in span[0] if c in (GAP_OPEN, GAP_CLOSE))
        elif formula := _formula(span):
            stand_in = f"{_SLOT_OPEN}{len(formulas)}{_SLOT_CLOSE}"
            formulas.append(formula)
        else:
            if span["dollar"] or span["brackets"]:
                position = span.start() + 2  # a real formula may start inside
            continue
        pieces += [markdown[copied : span.start()], stand_in]
        copied = position
    return "".join(pieces) + markdown[copied:], formulas


def put_back(text: str, formulas: list[Formula]) -> str:
    """For the places where a formula is not one after all, such as indented code."""
    return SLOT.sub(lambda slot: formula_in(slot, formulas).typed, text)


def formula_in(slot: re.Match[str], formulas: list[Formula]) -> Formula:
    number = int(slot[1])  # entities can spell a slot that was never made
    return formulas[number] if number < len(formulas) else Formula("?", False, "?")


def _formula(span: re.Match[str]) -> Formula | None:
    latex = span["dollars"] or span["brackets"] or span["parens"] or span["dollar"] or span["bare"]
    if not latex or latex.isspace():
        return None
    latex = _HTML.sub(lambda html: _FROM_HTML[html[0]], latex)
    before = span.string[max(0, span.start() - 40) : span.start()].rpartition("\n")[2]
    after = span.string[span.end() : span.end() + 40].partition("\n")[0]
    if before.lstrip().startswith(">"):
        latex = re.sub(r"\n[ \t]*(?:>[ \t]?)+", "\n", latex)
    if span["dollar"] and not _is_between_math_dollars(unmarked(latex), after):
        return None
    if span["brackets"]:
        return _bracketed(latex, span[0], alone=not unmarked(before + after).strip(" \t>"))
    return Formula(latex, bool(span["dollars"] or span["bare"]), span[0])


def _is_between_math_dollars(body: str, after: str) -> bool:
    """Pandoc's rule, which leaves prices alone, widened to `$ \\alpha $`."""
    if not body.strip() or unmarked(after)[:1].isdigit():
        return False
    if _PRICE.match(body):
        return False
    if body[-1] in "/:-–" and (after[:1].isalpha() or after[:1] == GAP_OPEN):  # $HOME/$USER
        return False
    if body[0].isspace() and body[-1].isspace():
        return bool(_CLEARLY_LATEX.search(body)) or len(body.strip()) == 1
    if body[0].isspace() or body[-1].isspace():
        return bool(re.search(r"\\[a-zA-Z]|\^|_\{", body)) and not after[:1].isalpha()
    return True


def _bracketed(latex: str, typed: str, *, alone: bool) -> Formula | None:
    r"""`\[…\]` is also how Markdown escapes brackets. In doubt they stay, which loses nothing."""
    if not _CLEARLY_LATEX.search(latex):
        arithmetic = latex[0].isspace() or ("," not in latex and re.search("[+<>]| - ", latex))
        return Formula(latex, True, typed) if alone and arithmetic else None
    if not alone and _INTERVAL.fullmatch(re.sub(r"\{[^{}]*\}|\\,", "", latex)):
        return Formula(f"[{latex}]", False, typed)
    return Formula(latex, True, typed)
