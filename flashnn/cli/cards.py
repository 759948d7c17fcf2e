import click

from flashnn.cli.opening import opened
from flashnn.cli.options import topic_option
from flashnn.cli.output import json_option, print_json, say, warn
from flashnn.cli.query import QUERY_HELP, QueryCommand, chosen_scope, query_argument
from flashnn.practice.listing import CardRows, headline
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
    cards, row_of = list_cards(collection.db, scope), CardRows(collection).row
    if as_json:
        print_json(list(map(row_of, cards)))
        return
    row = None
    for stored in cards:
        row = row_of(stored)
        due = "suspended" if row["suspended"] else (row["due"] or "new")[:10]
        say(f"{due:<10}  {row['topic']}  {headline(stored.card)}")
    if row is None:
        warn(no_match_text(collection.db, " ".join(query)))
