"""Opens the home for the length of a command."""

from contextlib import closing

import click

from flashnn.cli.output import warn
from flashnn.cli.progress import progress_bar
from flashnn.store.auto_backup import backing_up, last_failure
from flashnn.store.collection import Collection, open_collection
from flashnn.store.deck_files import missing_folders, path_of
from flashnn.store.deck_rows import deck_problems
from flashnn.store.handover import replaced_notice
from flashnn.system.home import find_home

LISTED_PROBLEMS = 10


def opened() -> Collection:
    """The user's collection until the command ends. What is amiss goes to standard error."""
    home, command = find_home(), click.get_current_context()
    with progress_bar(always=True) as progress:  # of an upgrade
        collection = open_collection(home, progress)
    command.with_resource(closing(collection.db))
    command.call_on_close(lambda: _tell_if_replaced(collection))
    command.with_resource(backing_up(home, collection.db))
    if failure := last_failure(home):
        warn(failure)
    for sentence in missing_folders(collection.home, collection.settings):
        warn(sentence)
    problems = list(deck_problems(collection.db))
    for key, problem in problems[:LISTED_PROBLEMS]:
        warn(problem.at(path_of(key, collection.home)))
    if len(problems) > LISTED_PROBLEMS:
        warn(f"... and {len(problems) - LISTED_PROBLEMS:,} more; `flashnn check` lists them.")
    return collection


def _tell_if_replaced(collection: Collection) -> None:
    collection.db.look_after()
    if notice := replaced_notice(collection.db):
        warn(notice)
