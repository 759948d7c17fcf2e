"""What a deck's front matter says. YAML and pydantic are slow to load, so they wait until then."""

from functools import cache
from typing import Any, NamedTuple, TypedDict

lazy import yaml
lazy from pydantic import FiniteFloat, TypeAdapter, ValidationError

from flashnn.cards.problem import Problem

MAX_FRONT_MATTER = 20_000
MAX_TOPIC_DEPTH = 20

_EXPECTED = {"topic": "one name, such as ml/cnn", "aliases": "a list of names", "order": "a number"}


type _Number = FiniteFloat  # an alias, which does not load pydantic


class FrontMatter(NamedTuple):
    topic: str = ""
    aliases: tuple[str, ...] = ()
    order: float | None = None
    problems: tuple[Problem, ...] = ()


class _Fields(TypedDict, total=False):
    topic: str
    aliases: list[str] | str
    order: _Number


def clean_topic(name: str) -> str:
    """Levels past the limit are joined to the last one, so that different topics stay apart."""
    levels = filter(None, (" ".join(part.split()) for part in name.split("/")))
    *upper, last = "/".join(levels).split("/", MAX_TOPIC_DEPTH - 1)
    return "/".join([*upper, last.replace("/", "-")])


def read_front_matter(text: str) -> FrontMatter:
    """It takes the text between the two `---` lines."""
    if not text:
        return FrontMatter()
    if len(text) > MAX_FRONT_MATTER:
        return _broken(1, f"the front matter is longer than {MAX_FRONT_MATTER:,} characters")
    try:
        # The base loader builds only strings, lists and dicts: `topic: no` stays a word.
        loaded = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it cannot be read"
        return _broken(mark.line + 2 if mark else 1, f"the front matter is not valid YAML: {cause}")
    if isinstance(loaded, dict):
        return _checked({key.casefold(): value for key, value in loaded.items() if value})
    if loaded and ":" in text:
        return _broken(2, "front matter is written as 'key: value', with a space")
    return FrontMatter()


def _broken(line: int, message: str) -> FrontMatter:
    return FrontMatter(problems=(Problem(line, message),))


@cache
def _adapter() -> TypeAdapter[_Fields]:
    return TypeAdapter(_Fields)


def _checked(given: dict[str, Any]) -> FrontMatter:
    """A wrong value is reported, and the others still count."""
    try:
        fields = _adapter().validate_python(given)
    except ValidationError as error:
        key = str(error.errors()[0]["loc"][0])
        del given[key]
        rest, problem = _checked(given), Problem(1, f"{key!r} must be {_EXPECTED[key]}")
        return rest._replace(problems=(problem, *rest.problems))
    names = fields.get("aliases", [])
    aliases = map(clean_topic, names.split(",") if isinstance(names, str) else names)
    topic = clean_topic(fields.get("topic", ""))
    return FrontMatter(topic, tuple(filter(None, aliases)), fields.get("order"))
