"""What several commands take, and the opening of the home that they share."""

import click

from flashnn.cli.completion import complete_topics
from flashnn.cli.output import warn
from flashnn.store.collection import Collection, open_collection
from flashnn.store.deck_files import missing_folders, path_of
from flashnn.store.topics import deck_problems

LISTED_PROBLEMS = 10

topic_option = click.option(
    "--topic",
    "-t",
    "topics",
    multiple=True,
    metavar="TOPIC",
    shell_complete=complete_topics,
    help="Only this topic and its sub-topics. May be repeated.",
)
plain_option = click.option(
    "--plain", is_flag=True, help="Line by line, for screen readers and pipes."
)


def opened() -> Collection:
    """The user's collection, with a word on standard error about each card that did not load."""
    collection = open_collection()
    for sentence in missing_folders(collection.home, collection.settings):
        warn(sentence)
    problems = list(deck_problems(collection.db))
    for key, problem in problems[:LISTED_PROBLEMS]:
        warn(problem.at(path_of(key, collection.home)))
    if len(problems) > LISTED_PROBLEMS:
        warn(f"... and {len(problems) - LISTED_PROBLEMS:,} more; `flashnn check` lists them.")
    return collection
