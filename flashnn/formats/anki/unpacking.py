"""Gets a package ready to be read. Whatever is slow to start does so while it is unpacked."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from flashnn.formats.anki.package import Package, reading
from flashnn.formats.source import Options, Source
from flashnn.system.parallel import workers
lazy from flashnn.formats.anki.collection import read_collection

LARGE_BYTES = 500_000  # of a packed collection; a smaller one is read before a worker has started


def read_package(path: Path, options: Options) -> Source:
    with reading(path), ExitStack() as resources:
        package = Package(path)
        folder = resources.enter_context(TemporaryDirectory(prefix="flashnn-", dir=options.scratch))
        is_large = package.collection_bytes >= LARGE_BYTES
        pool = resources.enter_context(workers("flashnn.formats.anki.notes", worthwhile=is_large))
        with ThreadPoolExecutor(1) as beside:
            beside.submit(import_module, "numpy")
            package.unpack_collection(database := Path(folder, "collection"))

        return read_collection(package, database, pool, resources, options)
