"""The pictures and sounds that go into a package."""

from functools import cache
from pathlib import Path

from flashnn.formats.names import safe_file_name
from flashnn.store.collection import Collection
from flashnn.store.deck_files import deck_folders
from flashnn.system.files import is_vault, sha256_of
from flashnn.system.home import bundled
lazy from flashnn.render.media import find_media


class PackedMedia:
    """Anki keeps all media in one folder, so two different files of one name are told apart.

    Only files among the decks are taken, so that a stranger's deck cannot leak any other.
    """

    def __init__(self, collection: Collection) -> None:
        home = collection.home
        folders = [home.decks, *deck_folders(home, collection.settings), bundled("decks")]
        self._roots = [folder.resolve() for folder in folders]
        self._roots += [up for folder in self._roots for up in folder.parents if is_vault(up)]
        self.files: dict[str, Path] = {}
        self.left_out: set[Path] = set()
        self._digests: dict[str, str] = {}
        self.pack = cache(self._pack)

    def _pack(self, folder: Path, name: str, wanted: str = "") -> str | None:
        """`wanted` is the name that the file had in Anki."""
        if not (path := find_media(name, folder)):
            return None
        if not any(map(path.is_relative_to, (*self._roots, folder.resolve()))):
            self.left_out.add(path)
            return None
        digest = sha256_of(path)
        packed = safe_file_name(path.name.replace("[", "").replace("]", "").replace("^", ""))
        packed = wanted if wanted and set(wanted).isdisjoint("/\\") else packed
        if self._digests.setdefault(packed.casefold(), digest) != digest:
            packed = f"{digest[:10]}-{packed}"
        self.files[packed] = path
        return packed
