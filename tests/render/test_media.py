import subprocess

import pytest
from PIL import Image

from flashnn.render import picture
from flashnn.render.markdown import render
from flashnn.render.media import media_in, open_media
from flashnn.system.errors import FlashnnError


@pytest.fixture
def folder(tmp_path):
    image = Image.new("RGB", (4, 2), "red")
    image.paste("blue", (0, 1, 4, 2))
    image.save(tmp_path / "my flag.png")
    (tmp_path / "word.mp3").write_bytes(b"ID3\0")
    return tmp_path.resolve()


@pytest.fixture
def launched(monkeypatch):
    commands = []
    monkeypatch.setattr(subprocess, "Popen", lambda command, **_: commands.append(command))
    return commands


def shown(markdown, folder, width=60):
    return [line.plain for line in render(markdown, width, folder=folder)]


@pytest.mark.parametrize(
    "markdown", ["![](my%20flag.png)", "![](<my flag.png>)", "![[my flag.png|9]]"]
)
def test_a_picture_is_drawn_without_giving_its_name_away(folder, markdown):
    drawn, caption = render(markdown, 60, folder=folder)
    style = drawn.spans[0].style
    assert (drawn.plain, caption.plain) == ("▀▀▀▀", "[picture]")
    assert (style.color.triplet, style.bgcolor.triplet) == ((255, 0, 0), (0, 0, 255))


def test_a_large_picture_is_scaled_to_the_window(folder):
    Image.new("P", (900, 300)).save(folder / "wide.gif")
    assert shown("![](wide.gif)", folder, 30)[:-1] == ["▀" * 30] * 5


def test_what_is_not_drawn_is_named(folder, monkeypatch):
    (folder / "broken.png").write_bytes(b"\x89PNG")
    monkeypatch.setattr(picture, "MAX_PIXELS", 7)
    card = "![](broken.png) ![a](gone.png) ![[my flag.png]] ![](https://example.org/a.png)"
    assert shown(card + " ![](%00.png) ![hello](word.mp3)", folder) == [
        "[picture, unreadable: broken.png]",
        "[picture, missing: a (gone.png)]",
        "[picture, too large to draw: my flag.png]",
        "[picture, not fetched: https://example.org/a.png]",
        "[picture, missing: \ufffd.png]",
        "[sound: hello]",
    ]


def test_media_are_listed_once_in_order_and_not_from_code(folder):
    card = "![](word.mp3) `![](a.png)`\n\n- ![[my flag.png]] ![](word.mp3)"
    assert [(media.kind, media.path) for media in media_in(card, folder)] == [
        ("sound", folder / "word.mp3"),
        ("picture", folder / "my flag.png"),
    ]


def test_an_embed_is_found_at_the_top_of_its_vault(folder):
    (folder / ".obsidian").mkdir()
    assert media_in("![[word.mp3]]", folder / "cards" / "french")[0].path == folder / "word.mp3"


def test_the_viewer_gets_an_absolute_path(folder, launched):
    open_media(media_in("![](word.mp3)", folder)[0])
    assert [command[1:] for command in launched] == [[folder / "word.mp3"]]


@pytest.mark.parametrize(
    "name", ["run.sh", "link.png", "page.png", "a.svg", "gone.png", "https://example.org/a.png"]
)
def test_nothing_else_reaches_the_viewer(folder, launched, name):
    (folder / "run.sh").write_bytes(b"true\n\0")
    (folder / "link.png").symlink_to(folder / "run.sh")
    (folder / "page.png").write_text("<html></html>")
    (folder / "a.svg").write_text("<svg/>", encoding="utf-16")
    with pytest.raises(FlashnnError, match=name):
        open_media(media_in(f"![]({name})", folder)[0])
    assert launched == []


def test_a_missing_viewer_is_a_sentence(folder, monkeypatch):
    monkeypatch.setenv("PATH", str(folder))
    with pytest.raises(FlashnnError, match="No viewer"):
        open_media(media_in("![](word.mp3)", folder)[0])
