import time

import click

from flashnn.cli.opening import opened
from flashnn.cli.output import json_option, print_json, say
lazy from flashnn.practice.optimizing import fit_to_learner, revert
lazy from flashnn.practice.rescheduling import moved_text, reschedule


@click.command("optimize")
@click.option("--revert", "back", is_flag=True, help="Take the latest fit back instead.")
@click.option("--reschedule", "move", is_flag=True, help="Then move due dates to match.")
@json_option
def command(back: bool, move: bool, as_json: bool) -> None:
    """Fit the scheduler to your reviews."""
    collection, now = opened(), time.time()
    fit = revert(collection.db) if back else fit_to_learner(collection.db)
    moved = reschedule(collection, now) if move else []
    if as_json:
        print_json(fit._asdict() | {"reverted": back, "rescheduled": len(moved)})
        return
    say(fit.reason)
    if fit.adopted:
        say("It is now in force; `flashnn optimize --revert` takes it back.")
    elif not back:
        say("The parameters stay as they are.")
    if move:
        say(moved_text(moved))
    elif fit.adopted:
        say("No due date has moved; `flashnn optimize --reschedule` moves them.")
