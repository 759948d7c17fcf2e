"""A card's Markdown as a tree: CommonMark with tables, Obsidian's embeds and harmless tags."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline, emphasis, strikethrough
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN
from flashnn.render.formulas import Formula, lift
from flashnn.system.text import inert

MAX_CHARACTERS = 50_000
MAX_NESTING = 40
MAX_TOKENS = 15_000  # three for a paragraph or a table cell

_InlineRule = Callable[[StateInline, bool], bool]
_GAP = re.compile(f"{GAP_OPEN}([^{GAP_OPEN}{GAP_CLOSE}]*){GAP_CLOSE}")
_BLOCK_START = re.compile(r"\s*(?:(?:```|~~~).*\n|(?:[-*+] +|\d+[.)] +|> *|#+ +|\| *)*)")
_BLOCK_END = re.compile(r"(?:\n[ \t>]*+(?:`{3,}|~{3,})|\|)\Z")
_LONE_SIGN = re.compile(r"\s*[-+*>#]{1,2}\s*")  # an answer, not an empty list or quote
_PRODUCT = re.compile(r"(?:(?<=\d)|(?<=\b[a-zA-Z]))(?<!\B\*.)\*+(?=[a-zA-Z0-9(])")
_ADDRESS = re.compile(r"[:#]|[./][a-zA-Z]{2}")
_EMBED = re.compile(r"!\[\[([^][|\n]+)(?:\|[^][\n]*)?\]\]")
_BREAK = re.compile(r"<br ?/?>\n?", re.IGNORECASE)
# Not <s>: in this field it is a token that starts a sentence.
_TAG = re.compile(r"<(/?)(b|strong|i|em|u|mark|kbd|code|sub|sup)>", re.IGNORECASE)


class Document(NamedTuple):
    blocks: list[SyntaxTreeNode]
    formulas: list[Formula]


def parse(markdown: str) -> Document:
    """Past a limit, the document is one block of text as typed."""
    markdown = inert(markdown.replace("\r\n", "\n"))
    if len(markdown) <= MAX_CHARACTERS and not _LONE_SIGN.fullmatch(markdown):
        text, formulas = lift(_GAP.sub(_inside_its_blocks, markdown))
        tokens = _parser().parse(text)
        if len(tokens) <= MAX_TOKENS and _is_shallow(tokens):
            return Document(SyntaxTreeNode(tokens).children, formulas)
    as_typed = Token("as_typed", "", 0, content=markdown.strip())
    return Document(SyntaxTreeNode([as_typed]).children, [])


def _is_shallow(tokens: list[Token]) -> bool:
    """Emphasis nests too, and the parser sets that no limit."""
    return all(t.level < MAX_NESTING - 1 and _is_shallow(t.children or []) for t in tokens)


def _inside_its_blocks(gap: re.Match[str]) -> str:
    """Moves the marks of a gap inward, past the bullets and fences that must start a line."""
    body = gap[1].rstrip()
    if "\n" not in body or not (opening := _BLOCK_START.match(body)):
        return gap[0]
    closing = _BLOCK_END.search(body, opening.end())
    start, end = opening.end(), closing.start() if closing else len(body)
    return f"{body[:start]}{GAP_OPEN}{body[start:end]}{GAP_CLOSE}{gap[1][end:]}"


class _Parser(MarkdownIt):
    """Addresses are only ever shown, so they stay as typed."""

    def normalizeLink(self, url: str) -> str:
        return url

    def normalizeLinkText(self, link: str) -> str:
        return link

    def validateLink(self, url: str) -> bool:
        return bool(_ADDRESS.search(url))  # W[i](x) is no link


@cache
def _parser() -> MarkdownIt:
    parser = _Parser("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    parser.enable(["table", "strikethrough"])
    parser.disable("reference")  # "[1]: a note" would vanish
    parser.inline.ruler.before("link", "embed", _embed)
    parser.inline.ruler.before("autolink", "tag", _tag)
    parser.inline.ruler.before("emphasis", "product", _product)
    parser.inline.ruler.at("emphasis", _gaps_as_edges(emphasis.tokenize))
    parser.inline.ruler.at("strikethrough", _gaps_as_edges(strikethrough.tokenize))
    return parser


def _embed(state: StateInline, silent: bool) -> bool:
    if not (embed := _EMBED.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.push("image", "img", 0).attrs = {"src": embed[1].strip()}
    state.pos = embed.end()
    return True


def _product(state: StateInline, silent: bool) -> bool:
    """As emphasis, 2*3*4 would read 234."""
    if not (stars := _PRODUCT.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += stars[0]
    state.pos = stars.end()
    return True


def _tag(state: StateInline, silent: bool) -> bool:
    """Tags count only in pairs, so that `List<b>` stays as typed."""
    if tag := _BREAK.match(state.src, state.pos, state.posMax):
        kind, name = "hardbreak", "br"
    elif (tag := _TAG.match(state.src, state.pos, state.posMax)) and tag.start() in _paired_tags(
        state.src
    ):
        kind, name = "tag_end" if tag[1] else "tag_start", tag[2].lower()
    else:
        return False
    if not silent:
        state.push(kind, name, 0)
    state.pos = tag.end()
    return True


@lru_cache(maxsize=4)
def _paired_tags(text: str) -> set[int]:
    paired = set()
    waiting: dict[str, list[int]] = {}
    for tag in _TAG.finditer(text):
        starts = waiting.setdefault(tag[2].lower(), [])
        if not tag[1]:
            starts.append(tag.start())
        elif starts:
            paired |= {starts.pop(), tag.start()}
    return paired


def _gaps_as_edges(rule: _InlineRule) -> _InlineRule:
    """Emphasis at either end of a gap behaves as it does at the ends of a paragraph."""

    def tokenize(state: StateInline, silent: bool) -> bool:
        text = state.src
        if text[state.pos] not in "*_~":
            return False
        state.src = _edges_as_spaces(text)
        matched = rule(state, silent)
        state.src = text
        return matched

    return tokenize


@lru_cache(maxsize=4)
def _edges_as_spaces(text: str) -> str:
    return re.sub(f"{GAP_OPEN}(?=[*_~])|(?<=[*_~]){GAP_CLOSE}", " ", text)
