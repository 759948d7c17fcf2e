"""`flashnn demo`: the gallery, one demo, or their results as text or JSON."""

from typing import Any

import click

from flashnn.cli.completion import complete_demos
from flashnn.cli.output import has_terminal, json_option, print_json, say, warn
from flashnn.system.errors import UsageError
lazy from flashnn.demos import presets, registry, report
lazy from flashnn.demos.demo import Setup
lazy from flashnn.system.home import find_home
lazy from flashnn.system.settings import load_settings
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.demo import DemoScreen
lazy from flashnn.ui.gallery import GalleryScreen


@click.command("demo")
@click.argument("name", required=False, shell_complete=complete_demos)
@click.argument("assignments", nargs=-1, metavar="[KNOB=VALUE]...")
@click.option("--list", "as_list", is_flag=True, help="List the demos, or the knobs of one.")
@click.option("--plain", is_flag=True, help="Print the result as text.")
@json_option
def command(
    name: str | None, assignments: tuple[str, ...], as_list: bool, plain: bool, as_json: bool
) -> None:
    """Run a live demo, or browse them all.

    For example: flashnn demo slope x=3
    """
    on_screen = has_terminal() and not (plain or as_json or as_list)
    if name is not None and "=" in name:
        raise UsageError("Name the demo before its knobs, as in `flashnn demo slope x=3`.")
    setup = None if name is None else presets.set_up(name, assignments)
    if on_screen:
        _open(setup)
    elif setup is None or as_list:
        _list(setup, as_json)
    elif as_json:
        print_json(report.as_json(setup))
    else:
        say(report.as_text(setup))


def _list(only: Setup | None, as_json: bool) -> None:
    demos, problems = ({}, []) if only else registry.load_all()
    for problem in problems:
        warn(problem)
    entries = [report.as_entry(s) for s in ([only] if only else map(presets.set_up, demos))]
    if as_json:
        print_json(entries)
        return
    for entry in entries:
        say(f"{entry['name']:20}{entry['title']}")
        say("\n".join(_details(entry)) if only else f"{'':20}{', '.join(entry['knobs'])}")


def _details(entry: dict[str, Any]) -> list[str]:
    knobs = entry["knobs"].items()
    return [
        "\nKnobs",
        *(f"  {name:18}{knob['about']}: {knob['allowed']}" for name, knob in knobs),
        "\nLessons, chosen with lesson=NAME",
        *(f"  {name:18}{look}" for name, look in entry["lessons"].items()),
    ]


def _open(setup: Setup | None) -> None:
    if setup:
        setup.start()  # a demo that cannot run says so before the screen opens
    theme = load_settings(find_home()).theme
    FlashnnApp(lambda: DemoScreen(setup) if setup else GalleryScreen(), theme).run()
