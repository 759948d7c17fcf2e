"""The `flashnn` command. Each subcommand is a module here, imported only when it is run."""

import atexit
import gc
import io
import os
import sys
from importlib import import_module

import click

from flashnn import __version__
from flashnn.cli.output import warn
from flashnn.system.errors import EXPLAINED, UsageError, explain, is_damage
from flashnn.system.home import find_home
lazy from flashnn.cli.home import open_home
lazy from flashnn.store.backups.damage import damage_seen

COMMANDS = (
    "study",
    "quiz",
    "demo",
    "topics",
    "cards",
    "show",
    "add",
    "check",
    "stats",
    "exam",
    "optimize",
    "import",
    "export",
    "backup",
    "restore",
    "completion",
)


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = "import_" if cmd_name == "import" else cmd_name
        command: click.Command = import_module(f"flashnn.cli.{module}").command
        return command


@click.group(
    cls=LazyGroup,
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(__version__, prog_name="flashnn")
@click.pass_context
def flashnn(ctx: click.Context) -> None:
    """Learn neural networks from flashcards. With no command, opens the home screen."""
    if ctx.invoked_subcommand is None:
        open_home()


def tune_process() -> None:
    """Call it before NumPy or Textual is imported."""
    # One thread is fastest on arrays this small, and a pool of them slows NumPy's import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("TEXTUAL_FPS", "120")  # a key just after a frame waits for the next
    gc.set_threshold(200_000, 100)  # by default, a tenth of the launch goes to finding no garbage
    atexit.register(gc.freeze)  # and as much again as the program ends


def main() -> None:
    tune_process()
    if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe's encoding may lack σ or ×
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        flashnn(prog_name="flashnn")
    except EXPLAINED as error:
        warn(f"flashnn: {damage_seen(find_home()) if is_damage(error) else explain(error)}")
        sys.exit(2 if isinstance(error, UsageError) else 1)
