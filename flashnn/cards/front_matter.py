"""What a deck's front matter says. YAML and pydantic are slow to load, so they wait until then."""

import re
from functools import cache
from typing import Annotated, Any, NamedTuple, TypedDict

lazy import yaml
lazy from pydantic import Field, FiniteFloat, TypeAdapter, ValidationError

from flashnn.cards.macros import NAME, Macro, macro_of
from flashnn.cards.problem import Problem

MAX_FRONT_MATTER = 20_000
MAX_TOPIC_DEPTH = 20
MAX_MACRO = 1000

_EXPECTED = {
    "topic": "one name, such as ml/cnn",
    "aliases": "a list of names",
    "order": "a number",
    "macros": rf"lines such as R: '\mathbb{{R}}', with letters for a name and at most {MAX_MACRO:,}"
    " characters of LaTeX in quotes",
}


# These are aliases, which do not load pydantic.
type _Number = FiniteFloat
type _MacroName = Annotated[str, Field(pattern=rf"^\\?(?:{NAME})$")]
type _MacroBody = Annotated[str, Field(min_length=1, max_length=MAX_MACRO)]


class FrontMatter(NamedTuple):
    topic: str = ""
    aliases: tuple[str, ...] = ()
    order: float | None = None
    problems: tuple[Problem, ...] = ()
    macros: tuple[tuple[str, Macro], ...] = ()


class _Fields(TypedDict, total=False):
    topic: str
    aliases: list[str] | str
    order: _Number
    macros: dict[_MacroName, _MacroBody]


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
    bodies = fields.get("macros", {})
    macros = tuple((name.removeprefix("\\"), macro_of(body)) for name, body in bodies.items())
    return FrontMatter(topic, tuple(filter(None, aliases)), fields.get("order"), macros=macros)


def topic_set(text: str, topic: str) -> str:
    """Front matter with this topic. Its other keys, comments and layout stay as they are."""
    try:
        root = yaml.compose(text, yaml.BaseLoader)
    except yaml.YAMLError, RecursionError:
        root = None
    is_flow = isinstance(root, yaml.MappingNode) and bool(root.flow_style)
    line = yaml.safe_dump(
        {"topic": topic}, allow_unicode=True, width=10_000, default_style='"' if is_flow else None
    ).strip()
    if not isinstance(root, yaml.MappingNode):
        return f"{line}\n" + re.sub(r"(?im)^topic:.*\n", "", text)
    if not root.value:
        return f"{line}\n"
    for key, value in reversed(root.value):  # of two, the last counts
        if str(key.value).casefold() == "topic":
            end = max(len(text[: value.end_mark.index].rstrip()), key.end_mark.index + 1)
            return text[: key.start_mark.index] + line + text[end:]
    first = root.value[0][0].start_mark
    separator = ", " if is_flow else "\n" + " " * first.column
    return text[: first.index] + line + separator + text[first.index :]
