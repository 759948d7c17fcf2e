"""Opens a stranger's zip file, unless its list of files alone would fill the memory."""

from io import BufferedReader, FileIO
from pathlib import Path
from zipfile import ZipFile

from flashnn.system.errors import FlashnnError

MAX_DIRECTORY_BYTES = 48 * 2**20  # about 900,000 of Anki's files


class _Input(BufferedReader):
    is_listed = False

    def read(self, size: int | None = -1, /) -> bytes:
        # ZipFile reads the whole list at once, and makes ten times its size of it.
        if not self.is_listed and (size or 0) > MAX_DIRECTORY_BYTES:
            raise FlashnnError(
                f"{self.name} holds too many files: their list is over "
                f"{MAX_DIRECTORY_BYTES >> 20} MiB. Nothing was imported; export it in parts."
            )
        return super().read(size)


class ZipInput(ZipFile):
    def __init__(self, path: Path) -> None:
        self._input = _Input(FileIO(str(path)))
        super().__init__(self._input)
        self._input.is_listed = True

    def close(self) -> None:
        super().close()
        if hasattr(self, "_input"):  # also called for one whose file could not be opened
            self._input.close()
