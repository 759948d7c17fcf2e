import click

from flashnn.cli.opening import opened
from flashnn.cli.options import topic_option
from flashnn.cli.output import json_option, print_json, say, warn
from flashnn.cli.query import QUERY_HELP, QueryCommand, chosen_scope, query_argument
from flashnn.practice.listing import headline
from flashnn.store.card_values import CardRows
from flashnn.store.cards import list_cards
from flashnn.store.search.query import no_match_text


@click.command("cards", cls=QueryCommand, epilog=QUERY_HELP)
@query_argument
@topic_option
@json_option
def command(query: tuple[str, ...], topics: tuple[str, ...], as_json: bool) -> None:
    """List cards with their schedule."""
    collection = opened()
    scope = chosen_scope(collection, query, topics)
    cards, rows = list_cards(collection.db, scope), CardRows(collection)
    if as_json:
        print_json(list(map(rows.row, cards)))
        return
    stored = None
    for stored in cards:
        progress = stored.progress
        due = "suspended" if progress.suspended else (rows.due(progress) or "new")[:10]
        say(f"{due:<10}  {stored.topic}  {headline(stored.card)}")
    if stored is None:
        warn(no_match_text(collection.db, " ".join(query)))
