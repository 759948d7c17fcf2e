"""Names what a file seems to be if it is no deck. Junk cards are worse than none."""

import re
from statistics import median

lazy from pygments.lexers import find_lexer_class_for_filename

from flashnn.cards.deck import parse_deck
from flashnn.cards.lists import has_options
from flashnn.formats.pages.lines import SAMPLE, masked, split_lines
from flashnn.formats.pages.questions import asks, unnumbered
from flashnn.formats.registry import SUFFIXES, best_claim, reader_of
from flashnn.formats.source import Claim, Options, Source, SourceFile
from flashnn.formats.texts.marks import BOLD, find_marks
from flashnn.formats.texts.prose import is_term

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
    "system data": (0.5, r"[\w.-]+:\S?:\d+:|[\w.-]+\s{2,}\d+/(?:tcp|udp)\b"  # accounts, ports
                         r"|[0-9a-f]{32,} |[^\s,]+,(?:md5|sha\d+)="),  # checksums
    "settings": (0.7, r"#|\[[\w .\"-]+\]$|(?:export )?\w+[_.][\w.]+ ?[=:] ?\S*$|[A-Z_]{2,}=\S*$"
                      r"|\w+ ?[=:] ?(?:true|false|\"[^\"]*\"|/\S+|localhost)$"),
    "source code": (0.5, r"[^\t?]*(?:\);|\{|= \S+;)$|\s*(?:\}|(?:const|let|var) \w+ ?="
                         r"|(?:def|function|func|fn) \w+\(|class \w+[(:]|import [\w.]+;?$|return "
                         r"|from \S+ import |(?:if|for|while) .*:$|[\w.]+ = [\w.]*[(\[]|#include"
                         r"|[\w.]+\([^\t]*\)$)"),
}  # fmt: skip
_QUOTED_IN_DECKS = ("a program", "a log", "system data", "settings", "source code")
_SPEECH = re.compile(r"[“\"‘«].*[?!,.][”\"’»]", re.DOTALL)
_CHAPTER = re.compile(
    r"\W*+v?\d+\.\d+(?:\.\d.*|\W*+(?:\d{4}.*)?)"  # a release
    r"|[\W\d]*+(?:install(?:ation|ing)?|usage(?: examples)?|(?:key )?features|licen[cs]e|contact"
    r"|contribut(?:e|ing|ors)|getting started|quick ?start|requirements|prerequisites|set ?up|demo"
    r"|change ?log|unreleased|documentation|development|tech stack|project (?:structure|overview)"
    r"|dependencies|screenshots|how (?:it works|to (?:use|run|install|contribute))(?: it)?"
    r"|abstract|introduction|background|methods?|results|conclusions?|references|agenda"
    r"|experience|education|skills)(?: (?:&|and) \w++)?\W*+",
    re.IGNORECASE,
)
# Its name, a badge, or a link to another page of a manual.
_OF_A_PROJECT = re.compile(r"\A(?i:readme|changelog|contrib)|img\.shields\.io|\]\([\w./-]+\.md[)#]")
_AS_A_TITLE = re.compile(r"(?:What|Why|How) [^?]*")  # as "How it is built" is
_MAX_MEANING = 700  # characters; more under a title that asks nothing is a chapter

type Sides = tuple[str, str]


def read_guessing(file: SourceFile, options: Options, *, is_document: bool) -> tuple[str, Source]:
    """With the name of the format. What the user said about columns shows that it is a deck."""
    name, claim = best_claim(file)
    if name and (any(options[:3]) or name in ("xlsx", "document", "anki-text", "json")):
        return name, reader_of(name).read(file, options)
    is_sure = claim is Claim.CERTAIN
    kind = _by_name(file) or ("" if is_sure or is_document else _by_content(file))
    if name and not kind:
        source = reader_of(name).read(file, options)
        is_marked = claim >= Claim.LIKELY and name not in ("markdown", "notes")
        if is_marked or name in ("csv", "markdown-table"):
            return name, source
        if not (kind := _by_cards(file, name, source, is_document=is_document)):
            source.why_empty += f". {WAY_OUT}" * (source.why_empty not in ("", "it is empty"))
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


def _by_cards(file: SourceFile, name: str, source: Source, *, is_document: bool) -> str:
    """Its cards may be chapters under their titles, the talk in a story, or only questions."""
    cards = [note[:2] for draft in source.drafts for note in draft.notes]
    sections = (one for draft in source.drafts for one in parse_deck(draft.text[:SAMPLE]).sections)
    cards = (cards + [one.source[3:].partition("\n")[::2] for one in sections])[:500]
    if not cards:
        return ""
    if 2 * sum(bool(_SPEECH.fullmatch(front)) for front, _ in cards) > len(cards):
        return "a story"
    is_plain = name == "notes"  # no markup sets its questions off
    unanswered = sum(skip.reason.endswith("has no answer") for skip in source.skipped)
    is_exam = is_document and unanswered >= 2 * len(cards) > 2
    if is_exam or _are_only_questions(cards, unanswered if is_plain else 0):
        return "a list of questions with no answers"
    asking = sum(_is_asked(*card) for card in cards)
    if 2 * asking < len(cards) and _has_chapters(file, cards):
        return "a README or an article"
    if is_plain and _are_accidents(cards, file.text):
        return "prose or a list"
    return "prose" * (3 * asking < len(cards) and _are_passages(cards, is_document))


def _is_asked(front: str, back: str) -> bool:
    has_marks = "{{" in masked(front + back) or has_options(back)
    is_long_chapter = len(back) > _MAX_MEANING and _AS_A_TITLE.fullmatch(front)
    return has_marks or (asks(front) and not (is_long_chapter or _CHAPTER.fullmatch(front)))


def _are_only_questions(cards: list[Sides], unanswered: int) -> bool:
    """Whether the answers are more questions, or the titles that stand between questions."""
    answers = [line for _, back in cards for line in back.split("\n") if line.strip()]
    if 2 * sum(asks(unnumbered(line).text) for line in answers) > len(answers):
        return len(answers) > 2 * len(cards) or not any(asks(front) for front, _ in cards)
    return 2 * unanswered > len(cards) and all(is_term(back, any_case=True) for _, back in cards)


def _has_chapters(file: SourceFile, cards: list[Sides]) -> bool:
    """Whether its titles are those of a README, a changelog or a paper."""
    lines = split_lines(file.text[:SAMPLE])[1]
    titles = {lines[mark.at].text.lstrip("# ") for mark in find_marks(lines) if mark.level < BOLD}
    titles |= {front for front, _ in cards}
    usual = sum(bool(_CHAPTER.fullmatch(title)) for title in titles)
    if _OF_A_PROJECT.search(f"{file.path.name} {file.text[:SAMPLE]}"):
        return len(titles) < 10 or 20 * usual >= len(titles)
    return usual >= max(2, len(titles) / 8)


def _are_accidents(cards: list[Sides], text: str) -> bool:
    """Titles over lists of single words, or a lone card that is no question at the top."""
    lines = [line for line in text[:SAMPLE].split("\n") if line.strip()]
    if not any(asks(front) for front, _ in cards):
        is_list = all(re.fullmatch(r"(?:- \S++\n?)++", back) for _, back in cards)
        return is_list or (len(cards) == 1 and len(lines) > 2)
    is_buried = not any(asks(unnumbered(line).text) for line in lines[:2])
    return len(cards) == 1 and is_buried and len(lines) > 5


def _are_passages(cards: list[Sides], is_document: bool) -> bool:
    """Whether they are chapters, or sentences that were cut in two."""
    has_code = sum("```" in back for _, back in cards) if is_document else 0
    cut = sum(len(front) > 55 and (back[:1].islower() or front.isupper()) for front, back in cards)
    is_long = median(len(back) for _, back in cards) > _MAX_MEANING
    return is_long or 2 * max(cut, has_code) > len(cards)
