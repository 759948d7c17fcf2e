"""Names what a file seems to be if it is no deck. Junk cards are worse than none."""

import re
from statistics import median

lazy from pygments.lexers import find_lexer_class_for_filename

from flashnn.cards.deck import parse_deck
from flashnn.formats.pages.lines import SAMPLE, split_lines
from flashnn.formats.pages.questions import asks, unnumbered
from flashnn.formats.registry import SUFFIXES, best_claim, reader_of
from flashnn.formats.source import Claim, Options, Source, SourceFile

WAY_OUT = "Write each card as `## question` above its answer, or name a reader with --format"

# A kind, the share of lines that must show it, and how those lines start.
_SIGNS = {
    "an HTML or XML page": (0, r"\A\s*<(?i:!doctype|html|\?xml)"),
    "an RTF document": (0, r"\A\{\\rtf"),
    "binary data": (0, r".*[\x00-\x06]"),
    "a script": (0, r"\A#!/"),
    "a program": (0.02, r"import [\w.]+;?$|from [\w.]+ import \w|#include [<\"]|def \w+\(.*:$"),
    "LaTeX": (0.15, r"\\(?:documentclass|usepackage|(?:sub)*section|(?:begin|end)\{document)"),
    "an Org file": (0.1, r"#\+[a-zA-Z_]+:|\*+ .* :[\w:]+:$|\s*:PROPERTIES:"),
    "a log": (0.6, r"(?:\S+ - - )?\W?(?:[\d/-]{8,10}[ T]|\w{3} +\d+ |\d+/\w+/\d+:)\d\d:\d\d:\d\d"
                   r"|\W?(?:INFO|DEBUG|WARN(?:ING)?|ERROR)\b"),
    "settings": (0.7, r"#|\[[\w .\"-]+\]$|(?:export )?\w+[_.][\w.]+ ?[=:] ?\S*$|[A-Z_]{2,}=\S*$"
                      r"|\w+ ?[=:] ?(?:true|false|\"[^\"]*\"|/\S+|localhost)$"),
    "source code": (0.5, r"[^\t?]*(?:\);|\{|= \S+;)$|\s*(?:\}|(?:const|let|var) \w+ ?="
                         r"|(?:def|function|func|fn) \w+\(|class \w+[(:]|import [\w.]+;?$|return "
                         r"|from \S+ import |(?:if|for|while) .*:$|[\w.]+ = [\w.]*[(\[]|#include"
                         r"|[\w.]+\([^\t]*\)$)"),
}  # fmt: skip
_QUOTED_IN_DECKS = ("a program", "a log", "settings", "source code")
_SPEECH = re.compile(r"[“\"‘«].*[?!,.][”\"’»]", re.DOTALL)
_CHAPTER = re.compile(
    r"(?i)[\W\d]*(?:abstract|introduction|background|methods?|results|conclusions?|references"
    r"|install(?:ation)?|usage|licen[cs]e|contributing|getting started|features|requirements"
    r"|experience|education|skills|agenda)\W*"
)


def read_guessing(file: SourceFile, options: Options, *, is_document: bool) -> tuple[str, Source]:
    """With the name of the format. What the user said about columns shows that it is a deck."""
    name, claim = best_claim(file)
    is_told, kind = any(options[:3]), ""
    if not name or not (is_told or name in ("xlsx", "document", "anki-text", "json")):
        kind = _by_name(file) or (
            "" if claim is Claim.CERTAIN or is_document else _by_content(file)
        )
    source = reader_of(name).read(file, options) if name and not kind else Source(file.path)
    is_unsure = claim < (Claim.LIKELY if name == "flashnn" else Claim.CERTAIN)
    if name in ("markdown", "flashnn", "notes") and is_unsure and not (is_told or kind):
        kind = _by_cards(source, is_document=is_document)
        source.why_empty += f". {WAY_OUT}" * (source.why_empty not in ("", "it is empty"))
    if name and not kind:
        return name, source
    why = f"it seems to be {kind or 'prose'}. {WAY_OUT}" if file.text.strip() else "it is empty"
    return "unknown", Source(file.path, why_empty=why)


def _by_name(file: SourceFile) -> str:
    suffix = file.path.suffix.lower()
    if suffix in ("", *SUFFIXES):
        return ""
    lexer = find_lexer_class_for_filename(file.path.name)
    return f"source code ({lexer.name})" if lexer else "a log" * (suffix == ".log")


def _by_content(file: SourceFile) -> str:
    lines = [x.prose[:300].rstrip() for x in split_lines(file.text[:SAMPLE])[1] if x.prose.strip()]
    is_deck = any(re.match(r"## |Q:|.*\w\?\W*$|.*#flashcards", line) for line in lines)
    for kind, (share, sign) in _SIGNS.items():
        shown = sum(bool(re.match(sign, line)) for line in (lines if share else lines[:1]))
        if shown > share * len(lines) and not (is_deck and kind in _QUOTED_IN_DECKS):
            return kind
    return ""


def _by_cards(source: Source, *, is_document: bool) -> str:
    """Its cards may be chapters under their titles, the talk in a story, or only questions."""
    cards = [note[:2] for draft in source.drafts for note in draft.notes]
    sections = (one for draft in source.drafts for one in parse_deck(draft.text[:SAMPLE]).sections)
    cards = (cards + [one.source[3:].partition("\n")[::2] for one in sections])[:500]
    if 2 * sum(bool(_SPEECH.fullmatch(front)) for front, _ in cards) > len(cards):
        return "a story"
    answers = [line for _, back in cards for line in back.split("\n") if line.strip()]
    asking = sum(asks(unnumbered(line).text) for line in answers)
    unanswered = sum(skip.reason.endswith("has no answer") for skip in source.skipped)
    if 2 * asking > len(answers) > 2 * len(cards) or (
        is_document and unanswered >= 2 * len(cards) > 2
    ):
        return "a list of questions with no answers"
    if 3 * sum(asks(front) or "{{" in back or "[x]" in back for front, back in cards) >= len(cards):
        return ""
    chapters = sum(bool(_CHAPTER.fullmatch(front)) for front, _ in cards)
    size = median(1000 if is_document and "```" in back else len(back) for _, back in cards)
    cut = sum(len(front) > 55 and (back[:1].islower() or front.isupper()) for front, back in cards)
    is_page = source.path.stem.lower() in ("readme", "changelog") or chapters > 1 + len(cards) // 10
    return "prose" * (is_page or size > 700 or 2 * cut > len(cards))
