"""The line in which a query is typed."""

from collections.abc import Callable, Iterable
from typing import ClassVar

from textual.binding import Binding, BindingType
from textual.events import Key
from textual.suggester import Suggester
from textual.widgets import Input

MAX_QUERY = 500


class _LastTerm(Suggester):
    """Offers the rest of an `is:`, `topic:` or `tag:` term."""

    def __init__(self, terms: Callable[[str], Iterable[str]]) -> None:
        super().__init__(use_cache=False, case_sensitive=True)
        self._terms = terms

    async def get_suggestion(self, value: str) -> str | None:
        typed = value.rpartition(" ")[2].removeprefix("-").lower()
        field, colon, _ = typed.partition(":")
        known = self._terms(field) if colon else ()
        return next((value + t[len(typed) :] for t in known if t.lower().startswith(typed)), None)


class SearchBox(Input):
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "screen.list", "To the list", key_display="⏎")
    ]
    DEFAULT_CSS = """
    SearchBox#search { margin: 0 1; padding: 0 1; width: 1fr; background: $surface; }
    SearchBox#search:focus { background: $panel; background-tint: 0%; }
    """

    def __init__(self, query: str, terms: Callable[[str], Iterable[str]]) -> None:
        super().__init__(
            query,
            placeholder='Search: words  "a phrase"  topic:cnn  tag:exam  is:due  -is:new',
            suggester=_LastTerm(terms),
            id="search",
            max_length=MAX_QUERY,
            select_on_focus=False,
            compact=True,
        )

    def on_key(self, event: Key) -> None:
        if event.character == "?" and not self.value:
            event.prevent_default()

    def check_consume_key(self, key: str, character: str | None) -> bool:
        """In an empty box, `?` asks for help as it does everywhere else."""
        return super().check_consume_key(key, character) and (character != "?" or bool(self.value))
