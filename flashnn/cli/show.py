import shutil
import sys

import click
lazy from rich.console import Console
lazy from rich.text import Text

from flashnn.cli.opening import opened
from flashnn.cli.options import plain_option, topic_option
from flashnn.cli.output import json_option, print_json, say, warn
from flashnn.cli.query import QUERY_HELP, QueryCommand, chosen_scope, query_argument
from flashnn.store.cards import StoredCard, list_cards
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.search.query import no_match_text
from flashnn.system.text import inert
lazy from flashnn.render.markdown import plain, render
lazy from flashnn.store.card_values import CardRows

WIDEST = 88


@click.command("show", cls=QueryCommand, epilog=QUERY_HELP)
@query_argument
@topic_option
@plain_option
@json_option
def command(query: tuple[str, ...], topics: tuple[str, ...], plain: bool, as_json: bool) -> None:
    """Print cards, both sides, as they look on screen."""
    collection = opened()
    cards = list(list_cards(collection.db, chosen_scope(collection, query, topics)))
    if as_json:
        _print_rows(collection, cards)
    elif not cards:
        warn(no_match_text(collection.db, " ".join(query)))
    else:
        (_print_plainly if plain else _print_drawn)(collection, cards)


def _print_rows(collection: Collection, cards: list[StoredCard]) -> None:
    rows = map(CardRows(collection).row, cards)
    print_json([r | {"front_text": plain(r["front"]), "back_text": plain(r["back"])} for r in rows])


def _print_plainly(collection: Collection, cards: list[StoredCard]) -> None:
    for stored in cards:
        front, back, _ = stored.card.faces()
        say(f"[{_heading(collection, stored)}]\n{plain(front)}\nAnswer: {plain(back)}\n")


def _print_drawn(collection: Collection, cards: list[StoredCard]) -> None:
    width, dark = (
        min(shutil.get_terminal_size().columns, WIDEST),
        collection.settings.theme == "dark",
    )
    console = Console(file=sys.stdout, soft_wrap=True)
    for stored in cards:
        folder = path_of(stored.deck_key, collection.home).parent
        front, back = (render(s, width, folder=folder, dark=dark) for s in stored.card.faces()[:2])
        heading = Text(f"━━ {inert(_heading(collection, stored))} ", "bold")
        heading.append("━" * (width - heading.cell_len), "not bold dim")
        console.print(Text("\n").join([heading, *front, Text("─" * width, "dim"), *back, Text()]))


def _heading(collection: Collection, stored: StoredCard) -> str:
    return f"{stored.topic}, {path_of(stored.deck_key, collection.home).name}:{stored.line}"
