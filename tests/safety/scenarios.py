"""The work that is interrupted, and what must be true of the home afterwards."""

import re
import shutil
from contextlib import closing
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from flashnn.authoring import editing
from flashnn.memory.parameters import DEFAULT_PARAMETERS
from flashnn.practice import autofit
from flashnn.store import database, migrate
from flashnn.store.backups.archive import is_intact, read_backup
from flashnn.store.cards import list_cards
from flashnn.store.collection import open_collection
from flashnn.store.replaying import rebuild
from flashnn.system.home import Home, bundled
from tests.histories import ENTRIES, add_answers
from tests.safety.homes import (
    RATINGS,
    answering,
    answers,
    assert_whole,
    cards,
    contents,
    dump,
    query,
)
from tests.safety.processes import NOW, flashnn, list_writes

NEXT_RELEASE = f"""
from alembic import op
revision, down_revision = "next", {database.REVISION!r}
def upgrade():
    op.execute("ALTER TABLE log RENAME TO old_log")
    op.execute("CREATE TABLE log AS SELECT *, 0 AS added FROM old_log")
    op.execute("DROP TABLE old_log")
"""


class Scenario:
    """By default, the work is done wholly or not at all, and can be done again."""

    command = ()
    typed = ""
    release = ()  # what makes a process the release under test

    def __init__(self, studied_home, folder):
        self.folder = folder
        self.start = shutil.copytree(studied_home, folder / "start")
        self.prepare(self.start)
        self.before = contents(self.start)
        ended = self.run(home := self.copy(folder / "undisturbed"), list_writes)
        assert ended.status == 0
        self.writes = ended.err.splitlines()
        self.launch(home)
        self.after = contents(home)

    def prepare(self, home):
        pass

    def copy(self, home):
        return shutil.copytree(self.start, home)

    def run(self, home, *mishaps):
        return flashnn(home, *self.command, typed=self.typed, setup=[*self.release, *mishaps])

    def launch(self, home):
        ended = flashnn(home, "topics", setup=self.release)
        assert ended.status == 0
        return ended.err

    def check(self, home, ended):
        assert_whole(home)
        assert all(is_intact(read_backup(path)) for path in home.glob("backups/*.zip"))
        self.check_contents(home, ended)

    def check_contents(self, home, ended):
        assert self.before != self.after
        if ended.status and contents(home) == self.before:
            assert self.run(home).status == 0
            self.launch(home)
        assert contents(home) == self.after


class Study(Scenario):
    command, typed = ("study",), answering(12)

    def check_contents(self, home, ended):
        shown = re.findall(r"left\]\n(.*)", ended.out)
        given = [(question, int(rating)) for question, rating in zip(shown, RATINGS * 2)]  # noqa: B905
        earlier = answers(self.start)
        assert answers(home) in (earlier + given[:-1], earlier + given)


class Quiz(Scenario):
    command, typed = ("quiz", "-n", 8, "--seed", 1), "1\n" * 8

    def check_contents(self, home, ended):
        asked, stored = ended.out.count("[Question "), contents(home)["quizzes"]
        assert stored in (self.after["quizzes"][:n] for n in (max(asked - 1, 0), asked))
        misses = query(home, f"SELECT card_id FROM ({ENTRIES}) WHERE act = 6 ORDER BY seq")
        assert misses == [(card,) for _, _, card, _, _, right in stored if not right]


def reword_first_card():
    """As the form does it, with the command line's way of telling of a failure."""
    from flashnn import cli

    def edit(**_):
        collection = open_collection()
        with closing(collection.db):
            card = next(list_cards(collection.db))
            editing.save_edit(collection, card, card.source.replace("Yes 0", "Yes, 0"))

    cli.flashnn = edit
    cli.main()


class Edit(Scenario):
    command = (reword_first_card,)


class Import(Scenario):
    """A package with a history and a picture, and a new version of a table."""

    def prepare(self, home):
        other, package, table = (self.folder / name for name in ("other", "a.apkg", "b.csv"))
        (other / "decks").mkdir(parents=True)
        shutil.copy(home / "config.toml", other)
        (other / "decks/a.md").write_text("## Picture?\n![](a.png)\n\n" + cards(5, "Other"))
        (other / "decks/a.png").write_bytes(b"picture")
        flashnn(other, "study", typed=answering(4))
        flashnn(other, "export", package)
        table.write_text("Hund,dog\nKatze,cat\n")
        flashnn(home, "import", table)
        table.write_text("Hund,a dog\nKatze,cat\nMaus,mouse\n")
        self.command = ("import", package, table)


class Optimize(Scenario):
    command = ("optimize",)

    def prepare(self, home):
        from benchmarks.learners import simulate

        forgetful = (0.05, 0.2, 0.4, 1.0, *DEFAULT_PARAMETERS[4:20], 0.5)
        card, day, rating = simulate(forgetful, 2500, 1, days=60)
        (home / "decks/deck.md").write_text(cards(max(150, card.max() + 1)))
        collection = open_collection(Home(home))
        with closing(db := collection.db), database.transaction(db):
            day += collection.day(NOW) - 2 - day[-1]
            db.execute("DELETE FROM log")
            add_answers(db, card + 1, day, rating)
            rebuild(db)
            autofit.postpone(db)


def become_next_release(scripts):
    migrate.bundled, database.REVISION = lambda _: scripts, "next"


class Migrate(Scenario):
    command = ("topics",)

    def prepare(self, home):
        scripts = shutil.copytree(bundled("alembic"), self.folder / "alembic")
        (scripts / "versions/next.py").write_text(NEXT_RELEASE)
        self.release = [partial(become_next_release, scripts)]

    def check_contents(self, home, ended):
        assert contents(home) == self.before
        assert query(home, "SELECT sum(added), version_num FROM log, alembic_version") == [
            (0, "next")
        ]
        assert list(home.glob("backups/*-before-upgrade.zip"))


class Upgrade(Scenario):
    """Of the home that release 0.1.0 left."""

    command = ("topics",)

    def __init__(self, studied_home, folder):
        with ZipFile(Path(__file__).parents[1] / "released/0.1.0.zip") as archive:
            archive.extractall(old := folder / "released")
        self.as_released = dump(old)
        self.start = old
        ended = self.run(home := self.copy(folder / "undisturbed"), list_writes)
        self.writes, self.after = ended.err.splitlines(), contents(home)

    def run(self, home, *mishaps):
        ended = super().run(home, *mishaps)
        if query(home, "SELECT * FROM alembic_version") == [("0001",)]:
            assert dump(home) == self.as_released  # so the old release can go on with it
        return ended

    def check_contents(self, home, ended):
        assert contents(home) == self.after


class Restore(Scenario):
    def prepare(self, home):
        self.command = ("restore", *home.glob("backups/*.zip"))
        (home / "decks/deck.md").write_text(cards(149))
        (home / "decks/later.md").write_text(cards(3, "Later"))
        with (home / "config.toml").open("a") as settings:
            settings.write("theme = 'light'\n")
        flashnn(home, "study", typed=answering(3))

    def check_contents(self, home, ended):
        super().check_contents(home, ended)
        saved = max(home.glob("backups/*-before-restore.zip"))
        assert flashnn(home, "restore", saved).status == 0
        self.launch(home)
        assert contents(home) == self.before


class FirstLaunch(Scenario):
    command = ("topics",)

    def copy(self, home):
        unopened = shutil.ignore_patterns("flashnn.db", "backups", ".*")
        return shutil.copytree(self.start, home, ignore=unopened)

    def check_contents(self, home, ended):
        assert contents(home) == self.after


SCENARIOS = [Study, Quiz, Edit, Import, Optimize, Migrate, Upgrade, Restore, FirstLaunch]
