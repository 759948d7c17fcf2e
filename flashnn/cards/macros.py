"""LaTeX macros: reading their definitions, and writing them out in a note's formulas."""

import json
import re
from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from flashnn.cards.card import cards_of
from flashnn.cards.gaps import stretches
from flashnn.cards.note import CardError, Note
from flashnn.cards.scanner import scan

MAX_WRITTEN = 20_000  # characters that macros may write for one formula, on all levels together
MAX_WRITTEN_IN_NOTE = 200_000
NAME = r"[a-zA-Z]+|[0-9]"

# Patterns are compiled on first use, since most launches meet no macro.
_COMMAND = rf"(?s)\\(?:({NAME})|.)"
_DEFINER = r"\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|g?def)(?![a-zA-Z])"
_DEFINITION = (
    rf"(?P<how>{_DEFINER}\*?)\s*+(?P<brace>\{{)?\s*+\\(?P<name>{NAME})\s*+(?(brace)\}})\s*+"
    r"(?:\[(?P<count>[0-9])\]\s*+(?:\[(?P<default>[^][]*+)\]\s*+)?|(?P<marks>(?:#[1-9])++))?"
    r"(?=[{\\])"
)
_NUMBERED_GAP = r"\{\{[cC][\d,]+::"
_DELIMITED = r"(?s)(\$\$?|\\[(\[]|\s*(?:```|~~~)[`~]* *math\s*\n|)(.*?)(\$\$?|\\[)\]]|)"


class Macro(NamedTuple):
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional


type Macros = Mapping[str, Macro]


class _Unexpandable(Exception):
    """An argument is missing, or the macros write too much."""


def macro_of(body: str) -> Macro:
    """It takes as many arguments as the body names."""
    count = max(map(int, re.findall(r"(?<!\\)#([1-9])(?![0-9a-fA-F]{5})", body)), default=0)
    return Macro(" ".join(body.split()), count)


@lru_cache(maxsize=64)
def stored_macros(as_json: str) -> Macros:
    """From what `json.dumps` makes of them, as in the column `decks.macros`."""
    return {name: Macro(*macro) for name, macro in json.loads(as_json).items()}


def definitions(latex: str) -> tuple[dict[str, Macro], str]:
    """The macros that the text defines, and the text with a space in place of each."""
    macros: dict[str, Macro] = {}
    rest, copied = [], 0
    for found in re.finditer(_DEFINITION, latex):
        if found.start() < copied:
            continue
        try:
            body, end = _argument(latex, found.end())
        except _Unexpandable:
            break
        if "Operator" in found["how"]:
            body = f"\\operatorname{'*' * found['how'].endswith('*')}{{{body}}}"
        if "provide" not in found["how"] or found["name"] not in macros:
            count = int(found["count"] or len(found["marks"] or "") // 2)
            macros[found["name"]] = Macro(" ".join(body.split()), count, found["default"])
        rest.append(latex[copied : found.start()])
        copied = end
    return macros, " ".join([*rest, latex[copied:]])


def expand(latex: str, macros: Macros) -> str:
    """Unchanged if an argument is missing, or if the macros never come to an end."""
    return _Expander(macros).expand(latex)


def with_macros(note: Note, macros: Macros) -> Note:
    """The note with these macros, and those that it defines itself, written out in its formulas."""
    texts = [note.question, note.answer, note.look, *note.accept]
    whole = "\n".join(texts)
    if "\\" not in whole:
        return note
    if re.search(_DEFINER, whole):
        macros = dict(macros)
        texts = [_without_definitions(text, macros) for text in texts]
    elif not macros or macros.keys().isdisjoint(re.findall(_COMMAND, whole)):
        return note
    question, answer, look, *accept = map(_Expander(macros).in_formulas, texts)
    if not answer and note.answer and note.literal:  # it held only definitions
        note = note._replace(answer=(answer := question))
    made = note._replace(question=question, answer=answer, look=look, accept=tuple(accept))
    # Cards are indexed by their source, so a macro must neither add one nor take one away.
    return made if _cards(made) == _cards(note) else note


def _cards(note: Note) -> list[tuple[object, ...]]:
    try:
        return [card[1:] for card in cards_of(note)]
    except CardError:
        return []


def _pieces(markdown: str) -> list[tuple[str, str, str]]:
    """Each formula between its delimiters. Other text stands first, with nothing after it."""
    pieces = []
    for start, end, context in stretches(markdown):
        text = markdown[start:end]
        found = re.fullmatch(_DELIMITED, text) if context else None
        is_formula = found and (context == "math" or "math" in found[1])
        pieces.append((found[1], found[2], found[3]) if found and is_formula else (text, "", ""))
    return pieces


def _without_definitions(markdown: str, macros: dict[str, Macro]) -> str:
    """They are added to `macros`."""
    kept = []
    for opening, latex, closing in _pieces(markdown):
        defined, rest = definitions(latex)
        macros |= defined
        if not defined:
            kept.append(opening + latex + closing)
        elif rest.strip():
            kept.append(_delimited(opening, rest, closing))
    text = "".join(kept)
    return text if text == markdown else text.strip()


def _delimited(opening: str, latex: str, closing: str) -> str:
    """Dollars and brackets are math only around some texts, so others get surer delimiters."""
    if opening not in ("$", "\\["):
        return opening + latex + closing
    if opening == "\\[":
        is_math = re.search(r"\\[a-zA-Z]|[_^=]", latex)
        return opening + latex + closing if is_math else f"$${latex}$$"
    typed = f"${latex.strip()}$"
    is_found = any(formula and formula.typed == typed for _, formula in scan(f"{typed}a"))
    return typed if is_found else f"\\({latex.strip()}\\)"


class _Expander:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.room = MAX_WRITTEN_IN_NOTE

    def in_formulas(self, markdown: str) -> str:
        written = []
        for opening, latex, closing in _pieces(markdown):
            expanded = self.expand(latex)
            if expanded == latex:
                written.append(opening + latex + closing)
            elif expanded.strip():
                written.append(_delimited(opening, expanded, closing))
        return "".join(written)

    def expand(self, latex: str) -> str:
        commands, floor = re.compile(_COMMAND), max(0, self.room - MAX_WRITTEN)
        text, at = latex, 0
        try:
            while command := commands.search(text, at):
                at = command.end()
                if macro := self.macros.get(command[1]):
                    body, end = _applied(macro, text, at)
                    self.room -= len(body) + 1
                    if self.room < floor or len(text) > MAX_WRITTEN:
                        raise _Unexpandable
                    at = command.start()
                    text = _joined(_joined(text[:at], body), text[end:])
        except _Unexpandable:
            return latex
        return text


def _applied(macro: Macro, text: str, at: int) -> tuple[str, int]:
    """The body with the arguments that follow `at`, and where those end."""
    arguments = []
    if macro.default is not None:
        given = re.compile(r"\s*\[([^][]*)\]").match(text, at)
        arguments.append(given[1] if given else macro.default)
        at = given.end() if given else at
    while len(arguments) < macro.arguments:
        argument, at = _argument(text, at)
        arguments.append(argument)
    body = ""
    for piece in re.split(r"(?<!\\)(#[1-9])", macro.body):
        is_mark = re.fullmatch("#[1-9]", piece) and int(piece[1]) <= len(arguments)
        body = _joined(body, arguments[int(piece[1]) - 1] if is_mark else piece)
        if len(body) > MAX_WRITTEN:
            raise _Unexpandable
    return body, at


def _argument(text: str, at: int) -> tuple[str, int]:
    """A group without its braces, a whole gap, a command or a character; and where it ends."""
    first = re.compile(rf"(?s)\s*+(\\(?:{NAME}|.)|[^}}])").match(text, at)
    if not first:
        raise _Unexpandable
    if first[1] != "{":
        return first[1], first.end()
    start, depth = first.start(1), 0
    for token in re.compile(r"(?s)\\.|[{}]").finditer(text, start):
        depth += {"{": 1, "}": -1}.get(token[0], 0)
        if not depth:
            group = text[start : token.end()]
            return group if re.match(_NUMBERED_GAP, group) else group[1:-1], token.end()
    raise _Unexpandable


def _joined(left: str, right: str) -> str:
    r"""`\alpha` and `x` must not become `\alphax`."""
    runs_on = right[:1].isalpha() and re.search(r"\\[a-zA-Z]+\Z", left[-40:])
    return f"{left} {right}" if runs_on else left + right
