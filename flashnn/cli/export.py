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
@click.option("--force", is_flag=True, help="Replace a file that flashnn did not write.")
@json_option
def command(file: Path, topics: tuple[str, ...], force: bool, as_json: bool) -> None:
    """Write cards to FILE: .apkg for Anki, .csv, or .json with the whole log."""
    collection = opened()
    with stoppable("Stopped."):
        scope = scope_of(collection.db, topics)
        cards, notices = export_cards(collection, scope, file, time.time(), force=force)
    if as_json:
        print_json({"file": str(file), "cards": cards, "notices": notices})
    else:
        say("\n".join([f"Wrote {plural(cards, 'card')} to {file}.", *notices]))
