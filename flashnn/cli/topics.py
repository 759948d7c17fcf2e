import time
from collections.abc import Sequence

import click

from flashnn.cli.opening import opened
from flashnn.cli.output import json_option, print_json, say
from flashnn.store.topics import Topic, list_topics


@click.command("topics")
@json_option
def command(as_json: bool) -> None:
    """List the topics with their due and new cards."""
    collection = opened()
    topics = list_topics(collection.db, collection.day(time.time()))
    if as_json:
        print_json([topic._asdict() for topic in topics])
    else:
        print_topics(topics)


def print_topics(topics: Sequence[Topic]) -> None:
    lines = [f"{t.cards:>8,}{t.due:>8,}{t.new:>8,}  {t.name}" for t in topics]
    say("\n".join([f"{'cards':>8}{'due':>8}{'new':>8}  topic", *lines]))
