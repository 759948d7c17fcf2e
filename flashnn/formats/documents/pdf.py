"""The text layer of a PDF as plain notes: unwrapped, and without what each page repeats."""

import re
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from itertools import pairwise

lazy import pypdfium2

from flashnn.formats.pages.questions import asks, unnumbered
from flashnn.formats.source import Options, Source
from flashnn.system.errors import FlashnnError

MAX_PAGES = 1000

_BULLET = re.compile(r"^[o•●○◦▪\uf000-\uf0ff]\s+")
_OPENS_LINE = re.compile(r"- |\(?\w{1,2}[.)] |(?:Q|A|Ans|Answer|Question)\W{0,2}[:.\d]|[A-Z].*\?$")
_DASHED_LABEL = re.compile(r"^((?:Q|Ques|Question|A|Ans|Answer)\W?\d*) ?:- ?", re.IGNORECASE)
_RAISED = str.maketrans("0123456789+-−nixT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻ⁿⁱˣᵀ")
_LOWERED = str.maketrans("0123456789+-−nijtx", "₀₁₂₃₄₅₆₇₈₉₊₋₋ₙᵢⱼₜₓ")


def pdf_text(source: Source, options: Options) -> str:
    pages = []
    with pypdfium2.PdfDocument(source.path) as document:
        if len(document) > MAX_PAGES:
            raise FlashnnError(f"{source.path} has over {MAX_PAGES:,} pages. Split it.")
        for number, page in enumerate(document, 1):
            options.progress(number / len(document))
            text = "".join(_characters(page.get_textpage()))
            pages.append([_BULLET.sub("- ", x.strip()) for x in text.splitlines() if x.strip()])
            if not pages[-1]:
                source.skip(f"page {number}", "it has no text")
    if not any(pages):
        raise FlashnnError(f"{source.path} has no text, and seems to be a scan. Run OCR on it.")
    edges = Counter(edge for page in pages for edge in set(map(_shape, page[:2] + page[-2:])))
    running = {edge for edge, count in edges.items() if count >= max(3, 0.7 * len(pages))}
    lines = [
        line
        for page in pages
        for at, line in enumerate(page)
        if 2 <= at < len(page) - 2 or len(page) < 5 or _shape(line) not in running
    ]
    return _unwrapped([_DASHED_LABEL.sub(r"\1: ", line) for line in lines])


def _shape(line: str) -> str:
    return re.sub(r"\d+", "0", line)


def _unwrapped(lines: list[str]) -> str:
    full = max(45, 0.75 * sorted(map(len, lines))[len(lines) * 9 // 10])
    joined, chapter = lines[:1], 1
    for before, line in pairwise(lines):
        goes_on = line[0].islower() or not before.endswith(tuple(".?!:;)”"))
        if len(before) > full and goes_on and not _OPENS_LINE.match(line):
            joined[-1] += f" {line}"
            continue
        title, number, is_labelled = unnumbered(joined[-1])
        is_title = number == chapter and not (is_labelled or asks(title) or title.endswith("."))
        if is_title and asks(line) and unnumbered(line).number is None:
            joined[-1], chapter = f"\n# {title}\n", chapter + 1
        joined.append(line)
    return "\n".join(joined)


def _characters(page: pypdfium2.PdfTextPage) -> Iterator[str]:
    """A PDF marks no character as raised: it is only smaller and higher than the one before."""
    x, y, base, size = c_double(), c_double(), 0.0, 0.0
    for at in range(page.count_chars()):
        char = chr(pypdfium2.raw.FPDFText_GetUnicode(page, at))
        if not char.isspace():
            pypdfium2.raw.FPDFText_GetCharOrigin(page, at, x, y)
            _, bottom, _, top = page.get_charbox(at, loose=True)
            if top - bottom < 0.85 * size and 0.05 * size < abs(y.value - base) < 0.55 * size:
                char = char.translate(_RAISED if y.value > base else _LOWERED)
            else:
                base, size = y.value, top - bottom
        yield "-" if char in "\x02\ufffe" else char
