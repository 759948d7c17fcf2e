import ast
import pkgutil
import re
from importlib import import_module
from pathlib import Path

import flashnn
from flashnn import store
from flashnn.store import log, query
from flashnn.store.anki.file import created
from flashnn.store.incoming import receiving

PACKAGE = Path(flashnn.__file__).parent


def test_every_query_fits_its_schema(collection, tmp_path):
    for module in pkgutil.walk_packages(store.__path__, "flashnn.store."):
        import_module(module.name)
    with (
        created(tmp_path / "anki") as anki,
        receiving(anki, tmp_path / "a"),
        receiving(collection.db, tmp_path / "b"),
    ):
        statements = {name: each.compile() for name, each in query.declared.items()}
        for name, sql in statements.items():
            if not sql.lstrip().startswith("CREATE") and "file:" not in name:
                places = [int(number) for number in re.findall(r"\?(\d+)", sql)]
                values = [0] * max(places) if places else dict.fromkeys(re.findall(r":(\w+)", sql))
                db = anki if ".anki." in name else collection.db
                assert db.execute(f"EXPLAIN {sql}", values).fetchall()
    [removal] = (sql for sql in statements.values() if re.match(r"(UPDATE|DELETE FROM) log\b", sql))
    assert "log.operation = 0" in removal  # an import is taken back; the user's own entries stay


def test_no_query_is_written_as_text():
    statement = re.compile(r"\b(SELECT .* FROM|INSERT .*INTO|UPDATE \w+ SET|DELETE FROM) ", re.S)
    for path in PACKAGE.rglob("*.py"):
        texts = (
            n.value for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.Constant)
        )
        assert not [text for text in texts if statement.search(str(text))], path


def test_kept_sql_is_used_until_the_source_changes(collection, tmp_path, monkeypatch):
    def kept_now():
        query._kept.cache_clear()
        return log._ENTRIES.sql

    monkeypatch.setattr(query, "_KEPT", kept := tmp_path / "queries.json")
    monkeypatch.setattr(query, "_STORE", tmp_path)
    (source := tmp_path / "log.py").write_text("one")
    compiled = kept_now()
    kept.write_text(kept.read_text().replace("count(*)", "count(1)"))
    assert kept_now() == compiled.replace("count(*)", "count(1)") != compiled
    source.write_text("another")
    assert kept_now() == compiled
    kept.write_text("{damaged")
    assert kept_now() == compiled
    query._kept.cache_clear()
