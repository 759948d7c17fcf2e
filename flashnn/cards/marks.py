"""Two private-use characters that tell the renderer where a card's gap is.

They wrap the blank on a front and the revealed text on a back. Unlike Markdown emphasis they
can stand anywhere: inside a word, code or a formula, or around several paragraphs.
"""

GAP_OPEN = "\U0010fff0"
GAP_CLOSE = "\U0010fff1"


def unmarked(text: str) -> str:
    return text.replace(GAP_OPEN, "").replace(GAP_CLOSE, "")
