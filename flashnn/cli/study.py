import click

from flashnn.cli.opening import opened
from flashnn.cli.options import plain_option, topic_option
from flashnn.cli.output import has_terminal, say
from flashnn.cli.query import QUERY_HELP, QueryCommand, chosen_scope, query_argument
from flashnn.practice.session import Session
from flashnn.practice.study import Study
from flashnn.system.errors import FlashnnError
lazy from flashnn.cli.plain_study import study_plainly
lazy from flashnn.practice.drill import Drill
lazy from flashnn.practice.summary import session_text
lazy from flashnn.store.cards import list_cards
lazy from flashnn.ui.app import FlashnnApp
lazy from flashnn.ui.study import StudyScreen


@click.command("study", cls=QueryCommand, epilog=QUERY_HELP)
@query_argument
@topic_option
@click.option(
    "--all", "every", is_flag=True, help="Practise all that match, leaving their schedule."
)
@plain_option
def command(query: tuple[str, ...], topics: tuple[str, ...], every: bool, plain: bool) -> None:
    """Study the cards that are due, and today's new ones."""
    collection = opened()
    scope = chosen_scope(collection, query, topics)
    if scope.card_ids == frozenset():
        raise FlashnnError(f"No card matches {' '.join(query)!r}. Try fewer words.")
    study: Session = Study(collection, scope)
    if every:
        study = Drill(collection, scope, [card.id for card in list_cards(collection.db, scope)])
    if plain or not has_terminal():
        study_plainly(study)
        return
    FlashnnApp(lambda: StudyScreen(study, study.problems_notice()), collection.settings.theme).run()
    if study.answers:
        say(session_text(study.answers))
