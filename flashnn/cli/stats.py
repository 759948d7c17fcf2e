import time

import click

from flashnn.cli.opening import opened
from flashnn.cli.options import plain_option, topic_option
from flashnn.cli.output import has_terminal, json_option, print_json, say
from flashnn.store.topics import scope_of
from flashnn.system.errors import UsageError
lazy from flashnn.cli.plain_stats import statistics_text
lazy from flashnn.practice.statistics.costs import costs_of
lazy from flashnn.practice.statistics.lifetime import lifetime_of
lazy from flashnn.practice.statistics.period import period_of
lazy from flashnn.practice.statistics.report import report
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.statistics.screen import StatisticsScreen


@click.command("stats")
@topic_option
@click.option(
    "--days", type=click.IntRange(1, 36500), default=365, help="How far back to look [365]."
)
@click.option(
    "--retention",
    "retentions",
    type=float,
    multiple=True,
    help="Also work out what this retention would cost. May be repeated.",
)
@plain_option
@json_option
def command(
    topics: tuple[str, ...], days: int, retentions: tuple[float, ...], plain: bool, as_json: bool
) -> None:
    """Show your history, how well you remember, and the work ahead."""
    if not all(0.7 <= retention <= 0.99 for retention in retentions):
        raise UsageError("A retention is a share from 0.7 to 0.99, such as 0.85.")
    collection = opened()
    scope = scope_of(collection.db, topics)
    if has_terminal() and not (plain or as_json):
        screen = StatisticsScreen(collection, topics, days, retentions)
        FlashnnApp(lambda: screen, collection.settings.theme).run()
        return
    period = period_of(collection, scope, time.time(), days)
    lifetime = lifetime_of(collection, scope, period.days)
    costs = costs_of(collection, period, retentions)
    if as_json:
        print_json(report(period, lifetime, costs, collection.settings.desired_retention))
    else:
        say(statistics_text(period, lifetime, costs, collection.settings))
