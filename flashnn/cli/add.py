import click

from flashnn.cli.completion import complete_demos, complete_topics
from flashnn.cli.opening import opened
from flashnn.cli.output import has_terminal, json_option, print_json, say
from flashnn.system.errors import UsageError
from flashnn.system.text import plural
lazy from flashnn.authoring.editing import add_card
lazy from flashnn.cards.note import Note
lazy from flashnn.cards.writer import write_note
lazy from flashnn.demos.presets import check_preset
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.card_form import AddForm


@click.command("add")
@click.argument("sides", nargs=-1, metavar="[QUESTION [ANSWER]]")
@click.option("--front", "--question", "-q", help="The question, in Markdown.")
@click.option("--back", "--answer", "-a", help="The answer. A card with {{gaps}} needs none.")
@click.option("--topic", "-t", default="", shell_complete=complete_topics, help="Default: inbox.")
@click.option("--tag", "--tags", "tags", multiple=True, help="A tag. May be repeated.")
@click.option("--accept", multiple=True, help="A typed answer that a quiz takes. May be repeated.")
@click.option("--demo", default="", shell_complete=complete_demos, help="'NAME KNOB=VALUE ...'")
@click.option("--reverse", is_flag=True, help="Also ask the card the other way round.")
@json_option
def command(
    sides: tuple[str, ...],
    front: str | None,
    back: str | None,
    topic: str,
    tags: tuple[str, ...],
    accept: tuple[str, ...],
    demo: str,
    reverse: bool,
    as_json: bool,
) -> None:
    """Add a card to a deck. With no question, opens a form.

    For example: flashnn add "What is an epoch?" "One pass over the data." --topic basics
    """
    rest = iter(sides)
    question = next(rest, None) if front is None else front
    answer = next(rest, "") if back is None else back
    if next(rest, None) is not None:
        raise UsageError("Give one question and one answer, each in quotes.")
    if question is None and (as_json or not has_terminal()):
        raise UsageError('The form needs a terminal. Write: flashnn add "QUESTION" "ANSWER"')
    if demo and (problems := check_preset(demo)):
        raise UsageError(f"--demo: {problems[0]}")
    note = Note(question or "", answer, demo, tags=tags, accept=accept, reverse=reverse)
    collection = opened()
    if question is None:
        form = AddForm(collection, topic, note)
        FlashnnApp(lambda: form, collection.settings.theme).run()
        say(form.notice or "No card was added.")
        return
    added = add_card(collection, topic, write_note(note))
    if as_json:
        print_json(
            {
                "added": added.cards,
                "topic": added.topic,
                "file": str(added.path),
                "line": added.line,
            }
        )
    else:
        say(f"Added {plural(added.cards, 'card')} to {added.topic}: {added.path}:{added.line}")
