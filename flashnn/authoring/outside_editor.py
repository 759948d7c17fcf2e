"""Editing a card in the user's own editor."""

import os
import shlex
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from flashnn.authoring import editing
from flashnn.cards.deck import Problem, read_deck
from flashnn.store.cards import StoredCard, load_card
from flashnn.store.collection import Collection
from flashnn.store.deck_files import path_of
from flashnn.store.deck_rows import deck_problems
from flashnn.store.deck_writing import ChangedElsewhere
from flashnn.system.errors import FlashnnError, explain
from flashnn.system.files import read_text

FALLBACKS = ("nano", "vi", "notepad")
_USUAL = ("+{line}", "{file}")
# The editors that are told the line in another way. Those with a window are told to wait.
_ARGUMENTS = {
    **dict.fromkeys(("code", "codium", "code-insiders"), ("--wait", "--goto", "{file}:{line}")),
    **dict.fromkeys(("subl", "zed"), ("--wait", "{file}:{line}")),
    **dict.fromkeys(("hx", "helix"), ("{file}:{line}",)),
    **dict.fromkeys(("kate", "mate"), ("--line", "{line}", "{file}")),
    **dict.fromkeys(("notepad", "open"), ("{file}",)),
}


def chosen_editor() -> str:
    return os.environ.get("VISUAL", "").strip() or os.environ.get("EDITOR", "").strip()


def editor_command(path: Path, line: int) -> list[str]:
    editor = chosen_editor() or next(filter(shutil.which, FALLBACKS), FALLBACKS[0])
    words = [editor]
    if not shutil.which(editor):  # which may be a path with spaces
        with suppress(ValueError):
            words = [word.strip('"') for word in shlex.split(editor, posix=os.name != "nt")]
    arguments = _ARGUMENTS.get(Path(words[0]).stem.lower(), _USUAL)
    words[0] = shutil.which(words[0]) or words[0]
    return [*words, *(argument.format(file=path, line=line) for argument in arguments)]


def edit_outside(collection: Collection, stored: StoredCard) -> str:
    """Waits for the editor, and returns a sentence for the learner."""
    collection.refresh()
    if (now := load_card(collection.db, stored.id)) is None:
        raise FlashnnError("That card is no longer in its deck.")
    return (_edit_copy if editing.is_builtin(now) else _edit_in_place)(collection, now)


def _edit_in_place(collection: Collection, stored: StoredCard) -> str:
    path = path_of(stored.deck_key, collection.home)
    before, known = read_deck(path), {p.message for p in _problems(collection, stored)}
    status = _run_editor(path, stored.line)
    after = read_deck(path)
    if after.text == before.text:
        return _unchanged(status)
    if len(before.sections) == len(after.sections):
        pairs = zip(before.sections, after.sections, strict=True)
        edits = [(old.line, new.source) for old, new in pairs if old.source != new.source]
        # With more than this card changed, the index works out which card is which.
        if [line for line, _ in edits] == [stored.line]:
            editing.follow_edit(collection, stored, edits[0][1])
    collection.refresh()
    new = [problem for problem in _problems(collection, stored) if problem.message not in known]
    return new[0].at(path.name) if new else "Saved."


def _edit_copy(collection: Collection, stored: StoredCard) -> str:
    """The installed deck is never opened: an upgrade would undo the edit."""
    draft = editing.keep_draft(collection, editing.draft_of(stored))
    untouched = read_text(draft)
    try:
        status = _run_editor(draft, 1)
    except FlashnnError:
        draft.unlink()
        raise
    typed = read_text(draft)
    try:
        notice = editing.save_edit(collection, stored, typed)
    except ChangedElsewhere:
        raise
    except (FlashnnError, OSError) as error:
        raise FlashnnError(f"{explain(error)} Your text is kept in {draft}.") from None
    draft.unlink()
    return _unchanged(status) if typed == untouched else notice


def _run_editor(path: Path, line: int) -> int:
    command = editor_command(path, line)
    try:
        return subprocess.run(command, check=False).returncode
    except OSError as error:
        raise FlashnnError(
            f"The editor {command[0]!r} did not start: {error.strerror}. "
            "Set VISUAL or EDITOR to one that you have."
        ) from None


def _problems(collection: Collection, stored: StoredCard) -> list[Problem]:
    return [problem for key, problem in deck_problems(collection.db) if key == stored.deck_key]


def _unchanged(status: int) -> str:
    return f"Nothing was changed{f': the editor ended with status {status}' if status else ''}."
