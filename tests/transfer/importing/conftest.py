import pytest


@pytest.fixture
def source(tmp_path, configure):
    """Writes a file outside the home, which has no built-in decks."""
    configure()

    def write(text, name="deck.md"):
        path = tmp_path / "sources" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write
