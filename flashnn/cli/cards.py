import click

from flashnn.cli.options import opened, topic_option
from flashnn.cli.output import json_option, print_json, say
from flashnn.practice.listing import CardRows
from flashnn.store.cards import list_cards
from flashnn.store.topics import scope_of


@click.command("cards")
@topic_option
@json_option
def command(topics: tuple[str, ...], as_json: bool) -> None:
    """List cards with their schedule."""
    collection = opened()
    rows = map(CardRows(collection).row, list_cards(collection.db, scope_of(collection.db, topics)))
    if as_json:
        print_json(list(rows))
        return
    from flashnn.render.markdown import one_line

    for row in rows:
        due = "suspended" if row["suspended"] else (row["due"] or "new")[:10]
        say(f"{due:<10}  {row['topic']}  {one_line(row['front'])}")
