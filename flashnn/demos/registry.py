"""Finds demos by their files and entry points, and imports one only when it is asked for."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path

from flashnn.system.errors import FlashnnError, UsageError, did_you_mean
lazy from flashnn.demos.demo import Demo

ENTRY_POINT_GROUP = "flashnn.demos"
TOPICS = (  # the folders that hold demos, in the order of a course
    *("basics", "activations", "mlp", "loss", "backprop", "optimizers", "batches"),
    *("cnn", "rnn", "autoencoders", "transformers", "general"),
)


@dataclass(frozen=True)
class Listing:
    topic: str
    source: EntryPoint


@cache
def listings() -> dict[str, Listing]:
    """`cnn/conv_filter.py` is the demo `conv-filter`. A package cannot replace a built-in one."""
    found = {}
    for topic in TOPICS:
        for path in sorted((Path(__file__).parent / topic).glob("[a-z]*.py")):
            name, target = path.stem.replace("_", "-"), f"flashnn.demos.{topic}.{path.stem}:DEMO"
            found[name] = Listing(topic, EntryPoint(name, target, ENTRY_POINT_GROUP))
    for point in entry_points(group=ENTRY_POINT_GROUP):
        found.setdefault(point.name, Listing("installed", point))
    return found


def load(name: str) -> Demo:
    if name not in listings():
        hint = did_you_mean(name, listings()) or " `flashnn demo --list` names them all."
        raise UsageError(f"There is no demo {name[:40]!r}.{hint}")
    source = listings()[name].source
    try:
        demo = source.load()
    except Exception as error:  # another package's code can fail in any way
        raise FlashnnError(
            f"The demo {name!r} ({source.value}) did not load: {error}. "
            "Update or remove its package."
        ) from error
    if not isinstance(demo, Demo):
        raise FlashnnError(f"{source.value} is not a Demo. Update or remove its package.")
    return demo


def load_all() -> tuple[dict[str, Demo], list[str]]:
    """The demos that load, and a message for each that does not."""
    demos, problems = {}, []
    for name in listings():
        try:
            demos[name] = load(name)
        except FlashnnError as error:
            problems.append(str(error))
    return demos, problems
