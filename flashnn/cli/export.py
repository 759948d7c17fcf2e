import time
from pathlib import Path

import click

from flashnn.cli.opening import opened
from flashnn.cli.options import topic_option
from flashnn.cli.output import json_option, print_json, say
from flashnn.cli.stopping import stoppable
from flashnn.store.topics import scope_of
from flashnn.system.text import plural
from flashnn.transfer.exporting import export_cards


@click.command("export")
@click.argument("file", type=click.Path(path_type=Path, readable=False))
@topic_option
@json_option
def command(file: Path, topics: tuple[str, ...], as_json: bool) -> None:
    """Write cards to FILE: .apkg for Anki, .csv, or .json with the whole log."""
    collection = opened()
    with stoppable("Stopped."):
        cards = export_cards(collection, scope_of(collection.db, topics), file, time.time())
    if as_json:
        print_json({"file": str(file), "cards": cards})
    else:
        say(f"Wrote {plural(cards, 'card')} to {file}.")
