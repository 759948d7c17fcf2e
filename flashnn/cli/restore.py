import time

import click

from flashnn.cli.backup import described, list_option, print_backups, say_left_out
from flashnn.cli.output import json_option, print_json, say
from flashnn.system.home import find_home
from flashnn.system.text import plural
lazy from flashnn.store.backups.archive import DECKS
lazy from flashnn.store.backups.catalog import find_backup
lazy from flashnn.store.backups.restoring import restore

PARTS = click.Choice(["progress", "decks", "settings"])


@click.command("restore")
@click.argument("name", required=False, metavar="[NAME|FILE|latest]")
@click.option("--only", multiple=True, type=PARTS, help="Leave the rest as it is.")
@list_option
@json_option
def command(name: str | None, only: tuple[str, ...], listing: bool, as_json: bool) -> None:
    """Go back to a backup, or list them. What it replaces is saved first."""
    home = find_home()
    if listing or name is None:
        print_backups(home, as_json)
        return
    backup = find_backup(home, name)
    saved, (written, removed), missing = restore(home, backup, time.time(), only)
    if as_json:
        both = {"restored": described(backup), "saved": described(saved)}
        print_json(both | {"written": written, "removed": removed, "missing": missing})
        return
    what = f"the {' and '.join(only)} of " if only else ""
    say(f"Restored {what}{backup.name}, which holds {backup.contents}.")
    if (changed := sum(name.startswith(DECKS) for name in written)) or removed:
        say(f"In decks/, wrote {plural(changed, 'file')} and removed {len(removed):,}.")
    say_left_out(backup, missing)
    way_back = (
        f"flashnn restore {saved.name}{'' if saved.manifest.has_progress else ' --only decks'}"
    )
    say(f"What was there before is saved; `{way_back}` brings it back.")
