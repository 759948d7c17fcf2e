import sys
from pathlib import Path

import click

from flashnn.authoring.check import check_deck
from flashnn.cards.deck import read_deck
from flashnn.cards.ordinary import is_ordinary_note
from flashnn.cli.output import json_option, print_json, say, warn
from flashnn.store.deck_files import find_deck_files, markdown_files, missing_folders
from flashnn.system.home import find_home
from flashnn.system.parallel import in_parallel
from flashnn.system.settings import load_settings
from flashnn.system.text import plural


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@json_option
def command(paths: tuple[Path, ...], as_json: bool) -> None:
    """Report problems in decks: those given, or else all that you study."""
    files = _files(paths)
    with in_parallel(check_deck, files) as results:
        checked = dict(zip(files, results, strict=True))
    problems = [(file, problem) for file, (_, found) in checked.items() for problem in found]
    errors = sum(problem.is_error for _, problem in problems)
    if as_json:
        print_json([{"file": str(file), **problem._asdict()} for file, problem in problems])
    else:
        for file, problem in problems:
            say(problem.at(file))
        cards = sum(count for count, _ in checked.values())
        found = f"{plural(errors, 'error')}, {plural(len(problems) - errors, 'warning')}"
        say(f"{plural(cards, 'card')} in {plural(len(checked), 'deck')}: {found}.")
    sys.exit(1 if errors else 0)


def _files(paths: tuple[Path, ...]) -> list[Path]:
    if not paths:
        home = find_home()
        settings = load_settings(home)
        for sentence in missing_folders(home, settings):
            warn(sentence)
        return [
            Path(file.path)
            for file in find_deck_files(home, settings).values()
            if not (file.may_be_ordinary and is_ordinary_note(read_deck(Path(file.path))))
        ]
    files: list[Path] = []
    for path in paths:
        below = (Path(file.path) for _, file in markdown_files(str(path), set()))
        files += below if path.is_dir() else [path]
    return files
