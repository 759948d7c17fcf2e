import click

from flashnn.cli.options import opened, plain_option, topic_option
from flashnn.cli.output import has_terminal, say
from flashnn.practice.study import Study
from flashnn.store.topics import scope_of


@click.command("study")
@topic_option
@plain_option
def command(topics: tuple[str, ...], plain: bool) -> None:
    """Study the cards that are due, and today's new ones."""
    collection = opened()
    study = Study(collection, scope_of(collection.db, topics))
    if plain or not has_terminal():
        from flashnn.cli.plain_study import study_plainly

        study_plainly(study)
        return
    from flashnn.ui.app import FlashnnApp
    from flashnn.ui.study import StudyScreen

    FlashnnApp(lambda: StudyScreen(study, study.problems_notice()), collection.settings.theme).run()
    if study.answers:
        from flashnn.practice.summary import session_text

        say(session_text(study.answers))
