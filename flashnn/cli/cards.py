import click

from flashnn.cli.options import opened, topic_option
from flashnn.cli.output import json_option, print_json, say
from flashnn.cli.query import QUERY_HELP, QueryCommand, chosen_scope, query_argument
from flashnn.practice.listing import CardRows
from flashnn.store.cards import list_cards


@click.command("cards", cls=QueryCommand, epilog=QUERY_HELP)
@query_argument
@topic_option
@json_option
def command(query: tuple[str, ...], topics: tuple[str, ...], as_json: bool) -> None:
    """List cards with their schedule."""
    collection = opened()
    scope = chosen_scope(collection, query, topics)
    rows = map(CardRows(collection).row, list_cards(collection.db, scope))
    if as_json:
        print_json(list(rows))
        return
    from flashnn.render.markdown import one_line

    for row in rows:
        due = "suspended" if row["suspended"] else (row["due"] or "new")[:10]
        say(f"{due:<10}  {row['topic']}  {one_line(row['front'])}")
