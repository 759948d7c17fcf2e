"""Finds the formulas and the inline code in Markdown. Gaps and the renderer both go by it."""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from flashnn.cards.marks import GAP_OPEN, unmarked

# Patterns are compiled on first use, since many launches meet no formula.
# No body may hold its own opener, so an unclosed one is never searched past the next.
_SPANS = r"""
    (?P<ticks>`++)
        (?P<code>(?>(?:[^`\n]++|\n(?![ \t]*\n)|(?!(?P=ticks)(?!`))`++){1,200})(?P=ticks))?
    | \$\$(?P<dollars>(?>(?:[^$\\`]|\\(?s:.)|\$(?!\$))+))\$\$
    | \\\[(?P<brackets>(?>(?:[^\\`]|\\[^][])+))\\\]
    | \\\((?P<parens>(?>(?:[^\\`]|\\[^()])+))\\\)
    | \$(?P<dollar>(?>(?:\\text\{[^{}\n]*+\}|[^$\\`\n]|\\(?s:.)|\n(?![ \t]*\n))+))\$
    | (?P<bare>^\\begin\{(?P<name>(?:equation|align|gather)\*?)\}
        (?:(?!\\begin\{(?:equation|align|gather)\*?\})(?s:.))*?\\end\{(?P=name)\})
    | \\.
"""
# What a formula picks up in an HTML editor.
_FROM_HTML = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "<br>": " "}
_CLEARLY_LATEX = r"\\[a-zA-Z]|(?<!\\)[_^=]"
_PRICE = r"\d[\d.,]*+[a-zA-Z]?,? [a-z]{2,} [^\\^_=]*\Z"  # $10, or 5$
_INTERVAL = r"[^\s,=()][^,=()]*,[^,=()]+"


class Formula(NamedTuple):
    latex: str
    display: bool
    typed: str  # with its delimiters


def scan(text: str, also: str = "(?!)") -> Iterator[tuple[re.Match[str], Formula | None]]:
    """Each formula, and with None each other span in which no formula can start.

    Those are inline code (the group `code`), escapes, and what the verbose pattern `also` matches.
    """
    spans = re.compile(f"{also}|{_SPANS}", re.VERBOSE | re.MULTILINE)
    position = 0
    while span := spans.search(text, position):
        formula = _formula(span)
        if not formula and (span["dollar"] or span["brackets"]):
            position = span.start() + 2  # a real formula may start inside
        else:
            position = span.end()
            yield span, formula


def _formula(span: re.Match[str]) -> Formula | None:
    latex = span["dollars"] or span["brackets"] or span["parens"] or span["dollar"] or span["bare"]
    if not latex or latex.isspace() or _closes_a_gap(latex):
        return None
    latex = re.sub("|".join(_FROM_HTML), lambda html: _FROM_HTML[html[0]], latex)
    before = span.string[max(0, span.start() - 40) : span.start()].rpartition("\n")[2]
    after = span.string[span.end() : span.end() + 40].partition("\n")[0]
    if before.lstrip().startswith(">"):
        latex = re.sub(r"\n[ \t]*(?:>[ \t]?)+", "\n", latex)
    if span["dollar"] and not _is_between_math_dollars(unmarked(latex), after):
        return None
    if span["brackets"]:
        return _bracketed(latex, span[0], alone=not unmarked(before + after).strip(" \t>"))
    return Formula(latex, bool(span["dollars"] or span["bare"]), span[0])


def _closes_a_gap(latex: str) -> bool:
    """As the text between the dollars of `{{$HOME}} and {{$PATH}}` does."""
    steps = ({"{": 1, "}": -1}.get(brace, 0) for brace in re.findall(r"\\.|[{}]", latex))
    return "}}" in latex and any(depth < 0 for depth in accumulate(steps))


def _is_between_math_dollars(body: str, after: str) -> bool:
    """Pandoc's rule, which leaves prices alone, widened to `$ \\alpha $`."""
    if not body.strip() or unmarked(after)[:1].isdigit():
        return False
    if re.match(_PRICE, body):
        return False
    if body[-1] in "/:-–" and (after[:1].isalpha() or after[:1] == GAP_OPEN):  # $HOME/$USER
        return False
    if body[0].isspace() and body[-1].isspace():
        return bool(re.search(_CLEARLY_LATEX, body)) or len(body.strip()) == 1
    if body[0].isspace() or body[-1].isspace():
        return bool(re.search(r"\\[a-zA-Z]|\^|_\{", body)) and not after[:1].isalpha()
    return True


def _bracketed(latex: str, typed: str, *, alone: bool) -> Formula | None:
    r"""`\[…\]` is also how Markdown escapes brackets. In doubt they stay, which loses nothing."""
    if not re.search(_CLEARLY_LATEX, latex):
        arithmetic = latex[0].isspace() or ("," not in latex and re.search("[+<>]| - ", latex))
        return Formula(latex, True, typed) if alone and arithmetic else None
    if not alone and re.fullmatch(_INTERVAL, re.sub(r"\{[^{}]*\}|\\,", "", latex)):
        return Formula(f"[{latex}]", False, typed)
    return Formula(latex, True, typed)
