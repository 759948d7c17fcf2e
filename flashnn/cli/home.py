"""`flashnn` with no command."""

import time

from flashnn.cli.opening import opened
from flashnn.cli.output import has_terminal, say
from flashnn.cli.topics import print_topics
from flashnn.store.topics import list_topics


def open_home() -> None:
    collection = opened()
    if has_terminal():
        from flashnn.ui.app import FlashnnApp
        from flashnn.ui.home import HomeScreen

        FlashnnApp(lambda: HomeScreen(collection), collection.settings.theme).run()
    else:
        print_topics(list_topics(collection.db, collection.day(time.time())))
        say("\n`flashnn study` starts studying, and `flashnn --help` lists the commands.")
