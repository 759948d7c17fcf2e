"""`flashnn` with no command."""

import time

from flashnn.cli.opening import opened
from flashnn.cli.output import has_terminal, say
from flashnn.cli.topics import print_topics
from flashnn.store.topics import list_topics
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.home import HomeScreen


def open_home() -> None:
    collection = opened()
    if has_terminal():
        FlashnnApp(lambda: HomeScreen(collection), collection.settings.theme).run()
    else:
        print_topics(list_topics(collection.db, collection.day(time.time())))
        say("\n`flashnn study` starts studying, and `flashnn --help` lists the commands.")
