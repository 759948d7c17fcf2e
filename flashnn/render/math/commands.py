"""What each LaTeX command with arguments builds."""

import re
import unicodedata
from collections.abc import Callable
from itertools import groupby

from flashnn.render.math.letters import ACCENTS, in_font
from flashnn.render.math.parser import Parser, Reader
from flashnn.render.math.symbols import SPACE, WIDE_SPACE, atom_for
from flashnn.render.math.tree import (
    Accent,
    Atom,
    Binomial,
    Brace,
    Fenced,
    Fraction,
    Gap,
    Grid,
    Group,
    Kind,
    Node,
    Root,
    Row,
    Scripts,
    Unsupported,
    bare,
    kind_of,
    text_of,
)

READERS: dict[str, Reader] = {}

_FONTS = {
    "\\" + name: font
    for font, names in {
        "BOLD": "mathbf boldsymbol bm pmb bold bf textbf",
        "SCRIPT": "mathcal mathscr cal",
        "DOUBLE-STRUCK": "mathbb mathbbm mathds Bbb",
        "FRAKTUR": "mathfrak",
        "UPRIGHT": "mathrm mathsf mathtt mathit rm sf tt it",
    }.items()
    for name in names.split()
}
_WIDE_ACCENTS = {"widehat": "hat", "widetilde": "tilde", "overline": "bar", "overrightarrow": "vec"}
_ENVIRONMENTS = {
    name: shape
    for names, shape in {
        "matrix smallmatrix array": ("", "matrix", ""),
        "pmatrix": ("(", "matrix", ")"),
        "bmatrix": ("[", "matrix", "]"),
        "Bmatrix": ("{", "matrix", "}"),
        "vmatrix": ("|", "matrix", "|"),
        "Vmatrix": ("‖", "matrix", "‖"),
        "cases dcases": ("{", "cases", ""),
        "aligned align split eqnarray alignat alignedat": ("", "aligned", ""),
        "gather gathered equation multline": ("", "lines", ""),
    }.items()
    for name in names.split()
}


def _reads(names: str) -> Callable[[Reader], Reader]:
    def register(reader: Reader) -> Reader:
        READERS.update({"\\" + name: reader for name in names.split()})
        return reader

    return register


@_reads("frac dfrac tfrac cfrac nicefrac binom dbinom tbinom")
def _fraction(parser: Parser, command: str) -> Node:
    top, bottom = parser.argument(), parser.argument()
    if not (top and bottom):
        raise Unsupported("half a fraction")
    return Binomial(top, bottom) if "binom" in command else Fraction(top, bottom)


@_reads("sqrt")
def _root(parser: Parser, _: str) -> Node:
    degree = parser.optional()
    return Root(parser.argument(), degree)


@_reads(" ".join([*ACCENTS, *_WIDE_ACCENTS]))
def _accent(parser: Parser, command: str) -> Node:
    return Accent(parser.argument(), _WIDE_ACCENTS.get(command[1:], command[1:]))


@_reads("mathbf boldsymbol bm pmb bold mathcal mathscr mathbb mathbbm mathds Bbb mathfrak")
@_reads("mathrm mathsf mathtt mathit")
def _in_font(parser: Parser, command: str) -> Node:
    return _one(_argument_in(parser, _FONTS[command]))


def _argument_in(parser: Parser, font: str) -> Row:
    outer, parser.font = parser.font, font
    items = parser.argument()
    parser.font = outer
    return items


@_reads("bf cal rm sf tt it")
def _switch_font(parser: Parser, command: str) -> None:
    parser.font = _FONTS[command]


@_reads("text textrm textit textbf textsf texttt textnormal textup textsc mbox hbox emph")
def _text(parser: Parser, command: str) -> Node:
    tokens = parser.tokens
    tokens.expect("{")
    pieces: list[tuple[str, bool]] = []
    items: Row = []
    depth = 1
    while depth:
        token = tokens.take(spaces=True)
        depth += (token == "{") - (token == "}")
        if token == "$" or not depth:
            for in_gap, run in groupby(pieces, key=lambda piece: piece[1]):
                words = in_font(_FONTS.get(command, ""), "".join(text for text, _ in run))
                items.append(Gap(Atom(words, Kind.TEXT)) if in_gap else Atom(words, Kind.TEXT))
            pieces = []
        elif token not in "{}":
            text = atom_for(token).text if token[0] in "\\~" else token
            pieces.append((text, tokens.in_gap[tokens.position - 1]))
        if token == "$":
            items += parser.row()
            tokens.expect("$")
    if len(items) == 1 and isinstance(items[0], Atom) and items[0].text in ("d", "e", "i", "T"):
        return Atom(items[0].text)  # an upright symbol, as in dx, rather than a word
    return _one(items)


@_reads("operatorname mathop mathrel mathbin mathord")
def _operator(parser: Parser, command: str) -> Node:
    limits = parser.tokens.skip("*") or command == r"\mathop"
    items = _argument_in(parser, "UPRIGHT")
    if not all(isinstance(bare(item), Atom) for item in items):
        return _one(items)
    kinds = {r"\mathrel": Kind.RELATION, r"\mathbin": Kind.BINARY, r"\mathord": Kind.SYMBOL}
    name = "".join(map(text_of, items)).replace("−", "-")
    atom = Atom(name, kinds.get(command, Kind.FUNCTION), limits)
    return Gap(atom) if any(isinstance(item, Gap) for item in items) else atom


@_reads("left")
def _fenced(parser: Parser, _: str) -> Node:
    left = _delimiter(parser)
    body = parser.row()
    parser.tokens.expect(r"\right")
    right = _delimiter(parser)
    if (left, right) == ("{", "") and len(body) == 1 and isinstance(body[0], Grid):
        body = [body[0]._replace(form="cases")]
    return Fenced(left, body, right)


def _delimiter(parser: Parser) -> str:
    text = atom_for(parser.tokens.take()).text
    return {".": "", "<": "⟨", ">": "⟩"}.get(text, text)


@_reads("middle")
def _middle(parser: Parser, _: str) -> Node:
    return Atom(_delimiter(parser), Kind.RELATION)


@_reads("norm abs")
def _norm(parser: Parser, command: str) -> Node:
    bar = "‖" if command == r"\norm" else "|"
    return Fenced(bar, parser.argument(), bar)


@_reads("begin")
def _environment(parser: Parser, _: str) -> Node:
    tokens = parser.tokens
    name = tokens.raw_argument()
    if name.rstrip("*") not in _ENVIRONMENTS:
        raise Unsupported(name)
    left, form, right = _ENVIRONMENTS[name.rstrip("*")]
    columns = tokens.raw_argument() if name.startswith(("array", "alignat", "alignedat")) else ""
    rows = parser.rows()
    tokens.expect(r"\end")
    if tokens.raw_argument() != name or not re.fullmatch(r"[lcr|\d]*", columns):
        raise Unsupported(name)
    for index, column in enumerate(re.sub(r"\|+", "|", columns).strip("|")):
        if column == "|":
            for row in rows:
                row.insert(index, [Atom("│")])
    if form == "lines" and len(rows) == len(rows[0]) == 1:
        return Group(rows[0][0])
    return Fenced(left, [Grid(rows, form)], right) if left else Grid(rows, form)


@_reads("substack")
def _substack(parser: Parser, _: str) -> Node:
    parser.tokens.expect("{")
    rows = parser.rows()
    parser.tokens.expect("}")
    return Grid(rows, "lines")


@_reads("underbrace overbrace")
def _brace(parser: Parser, command: str) -> Node:
    under = command == r"\underbrace"
    body = parser.argument()
    label = parser.argument() if parser.tokens.skip("_" if under else "^") else []
    return Brace(body, label, under)


@_reads("overset stackrel underset")
def _stacked(parser: Parser, command: str) -> Node:
    note, base = parser.argument(), _one(parser.argument())
    if isinstance(base, Group) and all(isinstance(item, Atom) for item in base.items):
        words = [text_of(item) for item in base.items if kind_of(item) is not Kind.SPACE]
        if all(word.isalpha() and len(word) > 1 for word in words):
            base = Atom(" ".join(words), Kind.FUNCTION)
    if isinstance(base, Atom):
        base = base._replace(limits=True)
    if command == r"\underset" and not isinstance(bare(base), Group):
        return Scripts(base, note, [])
    if command == r"\underset" or kind_of(base) not in (Kind.RELATION, Kind.LARGE):
        raise Unsupported("it would read as a power or an index")
    return Scripts(base, [], note)


@_reads("xrightarrow xleftarrow")
def _arrow(parser: Parser, command: str) -> Node:
    below = parser.optional()
    arrow = Atom("→" if "right" in command else "←", Kind.RELATION, limits=True)
    return Scripts(arrow, below, parser.argument())


@_reads("not")
def _negated(parser: Parser, _: str) -> Node:
    relation = atom_for(parser.tokens.take())
    struck = unicodedata.normalize("NFC", relation.text.replace("|", "∣") + "\u0338")
    if relation.kind is not Kind.RELATION or len(struck) > 1:  # a lone stroke is easily lost
        return Atom(f"not {relation.text}", Kind.RELATION)
    return Atom(struck, Kind.RELATION)


@_reads("pmod tag")
def _aside(parser: Parser, command: str) -> Node:
    if command == r"\tag":
        return Group([WIDE_SPACE, Fenced("(", parser.argument(), ")")])
    return Group([SPACE, Fenced("(", [Atom("mod ", Kind.TEXT), *parser.argument()], ")")])


@_reads("boxed")
def _content(parser: Parser, _: str) -> Node:
    return Group(parser.argument())


@_reads("color textcolor label hspace vspace")
def _setting(parser: Parser, command: str) -> Node | None:
    parser.tokens.raw_argument()
    if command == r"\textcolor":
        return Group(parser.argument())
    return SPACE if command == r"\hspace" else None


@_reads("phantom hphantom vphantom")
def _phantom(parser: Parser, _: str) -> None:
    parser.argument()


@_reads("displaystyle textstyle scriptstyle nonumber notag hline strut mathstrut !")
@_reads("tiny scriptsize footnotesize small normalsize large Large LARGE huge Huge")
@_reads("big Big bigg Bigg bigl Bigl biggl Biggl bigr Bigr biggr Biggr bigm Bigm")
def _nothing(_parser: Parser, _command: str) -> None:
    return None


def _one(items: Row) -> Node:
    return items[0] if len(items) == 1 else Group(items)
