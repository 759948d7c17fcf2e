"""Something that is wrong with a deck file."""

from typing import NamedTuple


class Problem(NamedTuple):
    line: int
    message: str
    is_error: bool = True

    def at(self, path: object) -> str:
        return f"{path}:{self.line}: {'' if self.is_error else 'warning: '}{self.message}"
