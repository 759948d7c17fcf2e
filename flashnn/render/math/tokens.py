"""LaTeX as a stream of tokens, each of which knows whether it lies in the card's gap."""

import re

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.render.math.tree import Unsupported

END = ""
# A blank is words, not LaTeX: "[…]", or a hint such as "[which norm?]".
_BLANK = rf"(?<={GAP_OPEN})\[(?=[^]]*?(?:…|[^\W\d_]{{2}}))[^][\\^{{}}$]*\](?={GAP_CLOSE})"
_TOKEN = re.compile(rf"{_BLANK}|\\[a-zA-Z]+|\\[^{GAP_OPEN}{GAP_CLOSE}]|\s+|.", re.DOTALL)


def is_blank(token: str) -> bool:
    return len(token) > 1 and token[0] == "["


class Tokens:
    def __init__(self, latex: str) -> None:
        self.texts: list[str] = []
        self.in_gap: list[bool] = []
        self.position = 0
        inside = GAP_CLOSE in latex.partition(GAP_OPEN)[0]
        for token in _TOKEN.findall(latex.replace(GAP_CLOSE + GAP_OPEN, f"{GAP_CLOSE} {GAP_OPEN}")):
            if token in (GAP_OPEN, GAP_CLOSE):
                inside = token == GAP_OPEN
            else:
                self.texts.append(" " if token.isspace() else token)
                self.in_gap.append(inside)
        self.texts.append(END)
        self.in_gap.append(False)

    def peek(self) -> str:
        """The next token that is not a space."""
        while self.texts[self.position] == " ":
            self.position += 1
        return self.texts[self.position]

    def take(self, *, spaces: bool = False) -> str:
        token = self.texts[self.position] if spaces else self.peek()
        if token == END:
            raise Unsupported("it ends too soon")
        self.position += 1
        return token

    def skip(self, token: str) -> bool:
        found = self.peek() == token
        self.position += found
        return found

    def expect(self, token: str) -> None:
        if not self.skip(token):
            raise Unsupported(f"{token} is missing")

    def until(self, closer: str) -> str:
        """The raw text up to a closer, as for an environment's name or a colour."""
        return "".join(iter(self.take, closer))

    def raw_argument(self) -> str:
        self.expect("{")
        return self.until("}")

    def ahead(self, count: int) -> str:
        """The next few characters, as far as they are plain and on this side of a gap's edge."""
        start = end = self.position
        while (
            end < start + count
            and len(self.texts[end]) == 1
            and self.in_gap[end] == self.in_gap[start]
        ):
            end += 1
        return "".join(self.texts[start:end])

    def gap_goes_on(self) -> bool:
        """Whether the next token lies in the same gap as the one before."""
        self.peek()
        start = self.position - 1
        while start > 0 and self.texts[start] == " ":
            start -= 1
        return all(self.in_gap[start : self.position + 1])

    def gap_since(self, start: int) -> bool:
        """Whether all that was read from `start` on lies in the gap."""
        end = self.position
        while end > start + 1 and self.texts[end - 1] == " ":
            end -= 1
        return self.in_gap[start] and all(self.in_gap[start:end])

    def previous(self) -> str:
        return self.texts[self.position - 1]
