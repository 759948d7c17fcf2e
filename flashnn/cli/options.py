"""The options that several commands take."""

import click

from flashnn.cli.completion import complete_topics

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
