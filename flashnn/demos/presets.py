"""A card's `demo` comment, such as "conv-filter kernel=sobel-x": read, checked and described."""

import math
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import cache

from flashnn.demos import Value, registry
from flashnn.demos.demo import NO_CLAIM, Demo, Setup
from flashnn.demos.knobs import Knobs, read_knobs
from flashnn.demos.report import as_text
from flashnn.system.errors import FlashnnError, UsageError, did_you_mean

MAX_SPEC = 2000


def parse(spec: str) -> Setup:
    if len(spec) > MAX_SPEC:
        raise UsageError(f"A demo's preset may have {MAX_SPEC:,} characters. Shorten it.")
    try:
        words = shlex.split(spec)
    except ValueError as error:
        raise UsageError(f"The demo's preset cannot be read: {str(error).lower()}.") from None
    if not words:
        raise UsageError("No demo is named. `flashnn demo --list` names them all.")
    return set_up(words[0], words[1:])


def set_up(name: str, assignments: Sequence[str] = ()) -> Setup:
    """Defaults, then the lesson's knobs, then the `KNOB=VALUE` assignments."""
    demo = registry.load(name)
    given: dict[str, Value] = {}
    for assignment in assignments:
        key, equals, value = assignment.partition("=")
        if not equals:
            raise UsageError(f"Write {key[:40]!r} as KNOB=VALUE, in quotes if it holds spaces.")
        given[key] = value
    lesson = str(given.pop("lesson", next(iter(demo.lessons))))
    if lesson not in demo.lessons:
        raise UsageError(
            f"{name} has no lesson {lesson[:40]!r}.{did_you_mean(lesson, demo.lessons)} "
            f"Its lessons are {', '.join(demo.lessons)}."
        )
    given = {**demo.lessons[lesson].knobs, **given}
    model, given = demo.configure(given) if demo.configure else (demo.knobs, given)
    return Setup(name, demo, lesson, read_knobs(model, given))


@cache
def _verdicts(name: str, knobs: Knobs) -> dict[str, tuple[str, bool]]:
    """Many cards share a run and differ only in the claims that they pick from it."""
    demo = registry.load(name)
    frame = Setup(name, demo, next(iter(demo.lessons)), knobs).final_frame()
    return {key: (claim.text, bool(claim.holds)) for key, claim in frame.claims.items()}


def failed_claims(setup: Setup) -> list[str]:
    """The lesson's claims that do not hold at the end of the run."""
    verdicts = _verdicts(setup.name, setup.knobs)
    picked = [verdicts[key] for key in setup.lesson.claims if key in verdicts]
    return [text for text, holds in picked if not holds] if picked else [NO_CLAIM]


def check_preset(spec: str) -> list[str]:
    """What is wrong with a preset; empty if nothing is."""
    try:
        setup = parse(spec)
        return [
            text if text == NO_CLAIM else f"A claim of {setup.name} does not hold: {text}"
            for text in failed_claims(setup)
        ]
    except FlashnnError as error:
        return [str(error)]


def describe(spec: str) -> str:
    """The demo's result in words and numbers. Raises FlashnnError for a bad preset."""
    return as_text(parse(spec))


_FILLER = frozenset(
    re.findall(
        r"\w+",
        "the and are for with what why how does from that this its not one two each when which "
        "into than then has have can all any but you out same more only they their there",
    )
)


def _stems(text: str) -> set[str]:
    words = set(re.findall(r"[^\W\d_]{3,}", text.casefold())) - _FILLER
    return {word.removesuffix("s")[:7] for word in words}


def _vocabulary(name: str, demo: Demo) -> dict[str, int]:
    """Each word of a demo, weighted by how much it says about it."""
    lessons = " ".join(f"{key} {lesson.look}" for key, lesson in demo.lessons.items())
    texts = {1: lessons, 2: demo.summary, 4: f"{demo.title} {demo.keywords}", 6: name}
    return {stem: weight for weight, text in texts.items() for stem in _stems(text)}


def suggest(text: str, limit: int = 5) -> list[str]:
    """The demos that share most words with the text, best first. Rare words count for more."""
    demos, _ = registry.load_all()
    vocabularies = {name: _vocabulary(name, demo) for name, demo in demos.items()}
    spread = Counter(stem for words in vocabularies.values() for stem in words)
    asked = _stems(text)
    scores = {
        name: sum(words[s] * math.log(1 + len(demos) / spread[s]) for s in words.keys() & asked)
        for name, words in vocabularies.items()
    }
    return sorted((name for name in scores if scores[name]), key=lambda n: -scores[n])[:limit]
