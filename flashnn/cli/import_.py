import sys
import time
from pathlib import Path

import click

from flashnn.cli.opening import opened
from flashnn.cli.output import json_option, print_json, say
from flashnn.cli.progress import progress_bar
from flashnn.cli.stopping import stoppable
from flashnn.formats.registry import FORMATS
from flashnn.formats.source import Options
from flashnn.system.errors import FlashnnError, UsageError
from flashnn.system.files import MAX_TEXT_BYTES
from flashnn.transfer.importing.importer import STOPPED, Request, import_files
from flashnn.transfer.importing.report import Report
from flashnn.transfer.importing.undoing import undo_import
lazy from flashnn.render.markdown import one_line
lazy from flashnn.transfer.importing.pasting import import_pasted

PREVIEWED_CARDS = 200
STANDARD_INPUT = Path("-")


@click.command("import")
@click.argument("paths", metavar="PATH...", nargs=-1, type=click.Path(path_type=Path))
@click.option("--topic", "-t", default="", metavar="TOPIC", help="Put the decks under this topic.")
@click.option(
    "--format",
    "format_name",
    default="",
    metavar="FORMAT",
    help=f"One of {', '.join(FORMATS)}. By default, told from the content.",
)
@click.option(
    "--front", default="", metavar="COLUMN", help="The questions' column: name or number."
)
@click.option("--back", default="", metavar="COLUMN", help="The answers' column: name or number.")
@click.option("--separator", default="", metavar="TEXT", help="What stands between two columns.")
@click.option(
    "--encoding",
    default="",
    metavar="NAME",
    help="Such as cp1252. By default, told from the bytes.",
)
@click.option("--dry-run", is_flag=True, help="Show the cards and change nothing.")
@click.option(
    "--update", default="", metavar="DECK", help="The deck that PATH is a new version of."
)
@click.option("--prune", is_flag=True, help="Delete the cards that the source no longer has.")
@click.option("--bring-back", is_flag=True, help="Add the source's cards that you deleted.")
@click.option("--undo", is_flag=True, help="Take the last import back.")
@json_option
def command(
    paths: tuple[Path, ...],
    topic: str,
    format_name: str,
    front: str,
    back: str,
    separator: str,
    encoding: str,
    dry_run: bool,
    update: str,
    prune: bool,
    bring_back: bool,
    undo: bool,
    as_json: bool,
) -> None:
    """Turn Anki packages, tables, JSON, documents and notes into decks. - is standard input."""
    options = Options(front, back, separator, encoding=_checked(encoding))
    request = Request(
        paths, topic, format_name.lower(), options, dry_run, update, prune, bring_back
    )
    if undo:
        _undo(request, as_json)
        return
    if not paths:
        raise UsageError("Name a file or folder to import, or - for standard input.")

    def run(pasted: Path | None = None) -> Report:
        named = [pasted if pasted and path == STANDARD_INPUT else path for path in paths]
        with stoppable(STOPPED) as see_through, progress_bar() as progress:
            asked = request._replace(paths=named)
            return import_files(opened(), asked, time.time(), progress, see_through)

    report = import_pasted(_piped(), run) if STANDARD_INPUT in paths else run()
    if as_json:
        print_json(report.as_json())
    else:
        _tell(report)
    if not report.found_cards:
        last = report.skipped[-1]
        raise FlashnnError(f"Nothing was imported. {last.where}: {last.reason.rstrip('.')}.")


def _undo(request: Request, as_json: bool) -> None:
    if request != Request(()):
        raise UsageError("--undo takes the whole last import back, so it stands alone.")
    with stoppable("Stopped. The import stands.") as see_through:
        undone = undo_import(opened(), time.time(), see_through)
    if as_json:
        print_json(undone._asdict())
    else:
        say(str(undone))


def _checked(encoding: str) -> str:
    try:
        b"text".decode(encoding or "utf-8", "replace")
    except LookupError, ValueError:
        raise UsageError(f"There is no encoding {encoding!r}. Try utf-8 or cp1252.") from None
    return encoding


def _piped() -> bytes:
    if not sys.stdin:
        return b""
    if sys.stdin.isatty():
        end = "Ctrl+Z and Enter" if sys.platform == "win32" else "Ctrl+D"
        click.echo(f"Paste the cards, then press {end} on a line of its own.", err=True)
    return sys.stdin.buffer.read(MAX_TEXT_BYTES + 1)


def _tell(report: Report) -> None:
    if report.preview:
        for topic, card in report.preview[:PREVIEWED_CARDS]:
            say(f"{topic}: {one_line(card.front)}\n    {one_line(card.back)}")
        if (more := len(report.preview) - PREVIEWED_CARDS) > 0:
            say(f"... and {more:,} more; --json lists them all.")
        say()
    skips = (f"Skipped {skip.where}: {skip.reason}" for skip in report.skipped)
    say("\n".join([*skips, *report.file_lines(), *report.notices, report.headline()]))
