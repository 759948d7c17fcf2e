"""What inline styles and style sheets say about the elements of a card."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

lazy from selectolax.lexbor import LexborNode, SelectolaxError

_SETTING = re.compile(r"(?<![\w-])(display|visibility|position)\s*:\s*([\w-]+)\s*(!)?").findall
_HIDING = {("display", "none"), ("visibility", "hidden"), ("visibility", "collapse")}
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)", re.DOTALL)
_ON_SCREEN = re.compile(r"@(?:media\s+(?:only\s+)?(?:screen|all)|layer.*|supports.*)").fullmatch
_WEIGHTS = ("#", r"[.\[]|:(?!not)", r"(?:^|[\s>+~(])[a-zA-Z]")  # CSS's specificity

type Rule = tuple[tuple[int, ...], str, str, str]  # its rank, selector, property and value


def hidden_in(body: LexborNode, css: str) -> set[int]:
    styles = styles_in(body, css).items()
    return {node for (node, name), value in styles if (name, value) in _HIDING}


def styles_in(body: LexborNode, css: str) -> dict[tuple[int, str], str]:
    """The value that wins, by an element's `mem_id` and the property."""
    body.attrs["class"], body.attrs["id"] = "card", "qa"  # as Anki wraps a card
    ranked: list[tuple[tuple[int, ...], int, str, str]]
    ranked = [((), node.mem_id, "display", "none") for node in body.css("[hidden]")]
    for node in body.css("[style]"):
        for name, value, important in _SETTING(node.attrs.sget("style").lower()):
            ranked.append(((len(important), 1), node.mem_id, name, value))
    for rank, selector, name, value in rules_of(css + "".join(s.text() for s in body.css("style"))):
        with suppress(SelectolaxError):  # such as `::before`, which is not the element itself
            ranked += [(rank, node.mem_id, name, value) for node in body.css(selector)]
    ranked.sort(key=lambda setting: setting[0])
    return {(node, name): value for _, node, name, value in ranked if node != body.mem_id}


def can_hide(css: str) -> bool:
    return any(rule[2:] in _HIDING for rule in rules_of(css))


@lru_cache(maxsize=64)
def rules_of(css: str) -> list[Rule]:
    rules: list[Rule] = []
    for selector, block in _blocks(_COMMENT.sub("", css)):
        weight = [len(re.findall(sign, selector)) for sign in _WEIGHTS]
        for name, value, important in _SETTING(block.lower()):
            rules.append(((len(important), 0, *weight), selector, name, value))
    return rules


def _blocks(css: str) -> Iterator[tuple[str, str]]:
    """Not those for print or for some sizes of window."""
    heads: list[str] = []
    for text, brace in re.findall(r"([^{}]*)([{}]|\Z)", css):
        if brace == "{":
            heads.append(text.rpartition(";")[2].strip())
        elif heads and (head := heads.pop()) and all(map(_ON_SCREEN, heads[-9:])):
            yield from ((one.strip(), text) for one in re.findall(r"(?:\([^()]*\)|[^,])+", head))
