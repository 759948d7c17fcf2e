"""An Anki field as Markdown, with its math, gaps and sounds intact."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import count, filterfalse, repeat
from string import ascii_lowercase, ascii_uppercase
from urllib.parse import quote, unquote

lazy from selectolax.lexbor import LexborNode

from flashnn.formats import html_math
from flashnn.formats.escaping import escape_plain, escaper, starts_block
from flashnn.formats.html_styles import hidden_in
from flashnn.formats.html_tags import BLOCKS, READY, UNSEEN, parsed, text_in, without_tags
from flashnn.formats.links import link_to
from flashnn.render.formulas import lift, put_back
from flashnn.render.media_kinds import is_remote
from flashnn.system.errors import FlashnnError
from flashnn.system.text import undirected

MAX_CHARACTERS = 5_000_000

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_STYLES_OF_TAG: dict[str, tuple[str, ...]] = {"strong": ("b",), "em": ("i",), "del": ("s",)}
_STYLES_OF_TAG |= {name: (name,) for name in ("b", "i", "u", "s", "mark", "sub", "sup")}
_STYLES_OF_TAG["strike"] = ("s",)
_SIGNS = {"b": "**", "i": "*", "s": "~~"}
# Word processors write styles this way. Read as a plain span, their 10³ is 103.
_STYLE_IN_CSS = re.compile(
    r"vertical-align: *(?:(?P<sup>super)|(?P<sub>sub))|font-weight: *(?P<b>bold|[6-9]00)"
    r"|font-style: *(?P<i>italic)|text-decoration[\w-]*: *(?:(?P<s>line-through)|(?P<bar>overline))"
)
_DRAWN = ":is(.mwe-math-element, .katex, mjx-container, [class^=MathJax]) *, style, script"
_LETTERED = re.compile(r"^[aA]$|(?:lower|upper)-(?:alpha|latin)").search

_MARKUP = re.compile(r"[<&\\\[\n\t\xa0`]").search
_MAY_NEED_ESCAPING = re.compile(r"[\\*_~<`$&](?:(?<!&)|#?\w+;)").search
_NOT_FOR_DOLLARS = re.compile(r"\$|[/:–-]\Z|\A\d[\d.,]*[a-zA-Z]?,? [a-z]{2}").search
_EDGE_OF_GAP = re.compile(r"(\{\{c[\d,]+::)(\s++)(?![-*+>|`]|\d+\.)")
_EMPTY_LINES = re.compile(r"\n\n\n+|`(``++).*?`\1", re.DOTALL)  # code keeps its own
_NOT_IN_ADDRESS = re.compile(r"[\s()<>\\$`{}|]")
_around_breaks = re.compile(r"(\n|\{\{c[\d,]+::|::|\}\})").split


def to_markdown(field: str) -> str:
    """All of it, even what a style hides."""
    if _MARKUP(field):
        return seen_and_hidden(field, None)[0]
    return escape_plain(undirected(field).strip())


def seen_and_hidden(field: str, css: str | None, spared: str = "") -> tuple[str, list[str]]:
    """What a browser shows at first, and each piece that it does not, as Markdown.

    With None for `css` nothing is hidden. Nor is an element whose HTML matches `spared`.
    """
    if len(field) > MAX_CHARACTERS:
        raise FlashnnError(f"A field is longer than {MAX_CHARACTERS:,} characters. Shorten it.")
    html = html_math.with_formulas_ready(undirected(field))
    body = parsed(html)
    writer = _Writer(html, body)
    try:
        hidden = [] if css is None else writer.take_hidden(body, css, spared)
        markdown = writer.inside(body)
    except RecursionError:
        return escape_plain(without_tags(field).strip()), []
    return _EDGE_OF_GAP.sub(r"\2\1", markdown).strip() if "{{" in markdown else markdown, hidden


class _Writer:
    """Breaks lines as a browser does, and escapes only what would be misread."""

    markers: Iterator[str] = repeat("- ")  # of the list that is open
    indent = ""  # of its last item's text

    def __init__(self, html: str, body: LexborNode) -> None:
        self.html, self.has_attributes = html, "=" in html
        self.escape = _escaper_for(body.text(separator=" "), html)
        self.out = ["\n"]  # no piece is empty

    def take_hidden(self, body: LexborNode, css: str, spared: str) -> list[str]:
        """A drawn formula keeps its source in a hidden part, which stays."""
        hidden, pieces = hidden_in(body, css), []
        hidden -= {node.mem_id for node in body.css(_DRAWN)} if hidden else set()
        for node in [node for node in body.traverse() if node.mem_id in hidden] if hidden else []:
            if node.mem_id in hidden and not (spared and re.search(spared, node.html or "")):
                hidden -= {inner.mem_id for inner in node.traverse()}
                for sound in node.css(f'{READY}[markdown^="!["]'):  # Anki plays it all the same
                    node.insert_before(sound.clone())
                    sound.remove()
                self.out = ["\n"]
                self.element(node, node.tag or "")
                pieces.append(_tidy_lines("".join(self.out).strip()))
                node.decompose()
        return pieces

    def inside(self, node: LexborNode) -> str:
        """The Markdown of the node's children, as a text of its own."""
        outer, self.out = self.out, ["\n"]
        self.children(node)
        text, self.out = "".join(self.out).strip(), outer
        return _tidy_lines(text) if "\n" in text else text

    def children(self, parent: LexborNode) -> None:
        node = parent.first_child
        while node is not None:
            tag = node.tag
            if tag == "-text":
                text = node.text_content or ""
                if self.out[-1][-1] != "\n" or text.strip(" \n"):
                    self.text(node, text)
            elif tag == "br":
                self.out.append("\n")
            elif tag and tag != "-comment":
                self.element(node, tag)
            node = node.next

    def text(self, node: LexborNode, text: str) -> None:
        words, last = " ".join(text.split()), self.out[-1][-1]
        if self.escape:
            words = self.escape(words)
        if words and text[-1].isspace():
            words += " "
        if last in "\n\xa0":
            if words[:1] in "#>=-" and words and starts_block(words + _following(node)):
                words = f"\\{words}"
            if "\xa0" in text:  # Anki's editor indents code with no-break spaces
                words = "\xa0" * (len(text.lstrip(" \t\n")) - len(text.lstrip())) + words
        elif last != " " and text[:1].isspace():
            words = f" {words}"
        if words:
            self.out.append(words)

    def element(self, node: LexborNode, tag: str) -> None:
        styles = _STYLES_OF_TAG.get(tag)
        if self.has_attributes and (attributes := node.attributes):
            css, kind = attributes.get("style") or "", attributes.get("class") or ""
            if kind and html_math.is_drawing_class(kind) and self.drawing(node):
                return
            styles = _styles_in(css) if tag == "span" else styles
        if styles:
            self.styled(node, styles)
        elif tag in _WRITERS:
            _WRITERS[tag](self, node)
        elif tag in BLOCKS:
            self.end_line()
            self.children(node)
            self.end_line()
        elif tag not in html_math.DRAWINGS or not self.drawing(node):
            self.children(node)

    def end_line(self) -> None:
        if self.out[-1][-1] != "\n":
            self.out.append("\n")

    def block(self, markdown: str) -> None:
        self.out.append(f"\n\n{markdown}\n\n")

    def styled(self, node: LexborNode, styles: tuple[str, ...]) -> None:
        start, before = len(self.out), self.out[-1][-1]
        self.children(node)
        if text := "".join(self.out[start:]):
            for style in reversed(styles):
                text = _in_style(style, text, before, node)
            self.out[start:] = [text]

    def paragraph(self, node: LexborNode) -> None:
        self.out.append("\n\n")
        self.styled(node, ("b",)) if node.tag in _HEADINGS else self.children(node)
        self.out.append("\n\n")

    def drawing(self, node: LexborNode) -> bool:
        """Whether it was a formula. MathJax 2 draws one beside the script that holds it."""
        if node.attrs.sget("class").startswith("MathJax") and "math/tex" in self.html:
            return True
        if markdown := html_math.undrawn(node):
            self.ready(node, markdown)
        return markdown is not None

    def ready(self, node: LexborNode, markdown: str = "") -> None:
        """Dollars are easier to read than `\\(`, where they are sure to be taken for math."""
        markdown = markdown or node.attrs.sget("markdown")
        if markdown.startswith("\\(") and not _NOT_FOR_DOLLARS(latex := markdown[2:-2]):
            is_clear = self.out[-1][-1] != "$" and not _following(node)[:1].isdigit()
            markdown = f"${latex}$" if is_clear else markdown
        self.out += [markdown] if markdown else []

    def media(self, node: LexborNode) -> None:
        alt, address = " ".join(node.attrs.sget("alt").split()), node.attrs.sget("src")
        address = unquote(address) if is_remote(address) else address  # `%` may be in a file's name
        if markdown := html_math.pictured(alt) or (address and link_to(address, alt)):
            self.ready(node, markdown)
        self.children(node)

    def link(self, node: LexborNode) -> None:
        start, address = len(self.out), node.attrs.sget("href").strip()
        self.children(node)
        text = "".join(self.out[start:])
        if (words := text.strip()) and _is_whole(words) and address:
            link = f"[{words}]({_NOT_IN_ADDRESS.sub(lambda sign: quote(sign[0]), address)})"
            if self.out[start - 1].endswith("!"):  # it would make a picture of the link
                self.out[start - 1] = self.out[start - 1][:-1] + "\\!"
            is_bare = node.text().strip() == address and re.fullmatch(r"\w+://[^\s<>]+", address)
            self.out[start:] = [text.replace(words, f"<{address}>" if is_bare else link)]

    def code(self, node: LexborNode) -> None:
        for script in reversed(node.css("sub, sup")):
            sign, text = "^" if script.tag == "sup" else "_", script.text()
            script.replace_with(sign + (text if text.isdigit() or len(text) < 2 else f"({text})"))
        language = re.search(r'class="[^"]*?\blang(?:uage)?-([\w+#-]+)', node.html or "")
        code = text_in(node).strip("\n")
        ticks = max(re.findall("`+", code), default="") + "`"
        if not (words := code.strip()):
            self.out += [" "] if code else []
        elif node.tag == "pre" or "\n" in words:
            fence = ticks.ljust(3, "`")
            self.block(f"{fence}{language[1] if language else ''}\n{code.rstrip()}\n{fence}")
        else:
            space = " " * ("`" in code)
            span = code.replace(words, f"{ticks}{space}{words}{space}{ticks}")
            if span[0] == ticks and re.fullmatch(" *`[^`]+`", self.out[-1]):  # `a``b` is misread
                span = self.out.pop()[:-1] + span[1:]
            self.out.append(span)

    def quotation(self, node: LexborNode) -> None:
        if text := self.inside(node):
            self.block("> " + text.replace("\n", "\n> "))

    def items(self, node: LexborNode) -> None:
        outer, self.markers = self.markers, _markers(node)
        indent, text = self.indent, self.inside(node)
        self.markers, self.indent = outer, indent
        parent = node.parent.tag if node.parent else ""
        if parent not in ("li", "ol", "ul"):
            return self.block(text)
        # Anki's editor puts a sub-list after its item, and not inside it.
        indent = "" if parent == "li" else indent
        self.end_line()
        gap = "" if text.startswith(("-", "1.")) else "\n"  # no other list may follow text at once
        self.out.append(gap + indent + text.replace("\n", f"\n{indent}") + "\n")

    def item(self, node: LexborNode) -> None:
        marker, text = next(self.markers), self.inside(node)
        if (box := node.first_child) and box.attributes.get("type") == "checkbox":
            text = f"[{'x' if 'checked' in box.attrs else ' '}] {text}"
        self.indent = " " * (marker.index(" ") + 1)
        self.end_line()
        self.out += [marker, text.replace("\n", f"\n{self.indent}"), "\n"] if text else []

    def table(self, node: LexborNode) -> None:
        if len(node.css("td, th")) < 2 or len(node.css("table, pre")) > 1:  # it only lays out
            return self.paragraph(node)
        if caption := node.css_first("caption"):
            self.paragraph(caption)
        rows: list[dict[int, str]] = [{} for _ in node.css("tr")]
        for at, row in enumerate(node.css("tr")):
            free = filterfalse(rows[at].__contains__, count())
            for cell, column in zip(row.css("td, th"), free, strict=False):
                for covered in rows[at : at + _span(cell, "rowspan")]:
                    covered |= dict.fromkeys(range(column, column + _span(cell, "colspan")), "")
                rows[at][column] = _as_cell(self.inside(cell))
        width = max(map(len, rows))
        header, *body = ([row.get(at, "") for at in range(max(row) + 1)] for row in rows if row)
        lines = [header + [""] * (width - len(header)), ["---"] * width, *body]
        self.block("\n".join(f"| {' | '.join(cells)} |" for cells in lines))

    def enclosed(self, node: LexborNode) -> None:
        opening, closing = "()" if node.tag == "rt" else '""'
        self.out.append(opening + self.inside(node) + closing)


_WRITERS: dict[str, Callable[[_Writer, LexborNode], None]] = {
    **dict.fromkeys({*UNSEEN, "rp"} - {"script"}, lambda writer, node: None),
    **dict.fromkeys(("p", "dl", *_HEADINGS), _Writer.paragraph),
    **dict.fromkeys(("img", "audio", "video", "source"), _Writer.media),
    **dict.fromkeys(("pre", "code", "kbd"), _Writer.code),
    **dict.fromkeys(("ol", "ul"), _Writer.items),
    **dict.fromkeys(("q", "rt"), _Writer.enclosed),
    "a": _Writer.link,
    "blockquote": _Writer.quotation,
    "hr": lambda writer, node: writer.block("---"),
    "li": _Writer.item,
    "table": _Writer.table,
    READY: _Writer.ready,
}


def _escaper_for(text: str, html: str) -> Callable[[str], str] | None:
    """A sign in the text may also pair with one that stands for a tag or a formula."""
    if not _MAY_NEED_ESCAPING(text):
        return None
    always = [r"\\\Z"] * ("\\" in text) + [r"`|\*"] * ("<" in html)
    always += [r"\$"] * ("$" in text and (READY in html or "math" in html))
    return escaper(text, "|".join(always))


def _tidy_lines(text: str) -> str:
    if " \n" in text or "\xa0\n" in text:
        text = "\n".join([line.rstrip(" \xa0") for line in text.split("\n")])
    if "\xa0" in text:
        # A single no-break space is a stray. Markdown drops any space that starts a paragraph.
        text = re.sub("\n\xa0(?!\xa0)", "\n", text).replace("\n\n\xa0", "\n\n&nbsp;")
    if "\n\n\n" in text:
        return _EMPTY_LINES.sub(lambda found: found[0] if found[1] else "\n\n", text)
    return text


def _following(node: LexborNode | None) -> str:
    """The next text on the node's line."""
    while node is not None and node.tag not in BLOCKS:
        after = node.next
        if after is not None and after.tag in ("img", READY):
            return "$"
        if after is not None and after.tag not in BLOCKS and (text := after.text()):
            return text
        node = node.parent if after is None else after
    return ""


@lru_cache(maxsize=256)
def _styles_in(css: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(style.lastgroup or "" for style in _STYLE_IN_CSS.finditer(css)))


def _in_style(name: str, text: str, before: str, node: LexborNode) -> str:
    """Markdown's signs where they are sure to work, and otherwise tags that the renderer knows."""
    words = text.strip()
    if name == "bar":
        return text if set(text) & set("{$<*\\") else re.sub(r"(?<=\w)", "\u0305", text)
    if not words or not _is_whole(words):
        pieces = _around_breaks(text)
        if name in ("sub", "sup", "s"):  # the others are only for looks
            form = "~~{}~~" if name == "s" else f"<{name}>{{}}</{name}>"
            pieces[::2] = [
                x.replace(w, form.format(w)) if (w := x.strip()) else x for x in pieces[::2]
            ]
        return "".join(pieces)
    lead, _, tail = text.partition(words)
    if name == "s" or (
        name in _SIGNS
        and "*" not in words
        and (lead or before in " \n\xa0([{:")
        and (tail or _following(node)[:1] in " \n\xa0.,;:!?)]}")
    ):
        return f"{lead}{_SIGNS[name]}{words}{_SIGNS[name]}{tail}"
    is_so = name == "b" and re.fullmatch(r"\*\*[^*]+\*\*", words)
    return text if is_so else f"{lead}<{name}>{words}</{name}>{tail}"


def _is_whole(words: str) -> bool:
    """Not so a style that runs over the edge of a line or a gap: `{{c1::10<sup>3}}</sup>`."""
    if "{" not in words and "}" not in words:
        return "\n" not in words
    is_paired = words.count("{") == words.count("}") or words.count("{{") == words.count("}}")
    return is_paired and "\n" not in words


def _markers(node: LexborNode) -> Iterator[str]:
    if node.tag == "ul":
        return repeat("- ")
    kind, start = _LETTERED(node.attrs.sget("type")), node.attrs.sget("start")
    first = int(start) if start.isdecimal() and len(start) < 9 else 1
    if kind := kind or _LETTERED(node.attrs.sget("style")):
        # Markdown would number the options of a question whose answer is "B".
        letters = ascii_uppercase if kind[0].startswith(("A", "upper")) else ascii_lowercase
        return (f"- {letters[number % 26]}. " for number in count(first - 1))
    return (f"{number}. " for number in count(first))


def _as_cell(markdown: str) -> str:
    text, formulas = lift(markdown)  # in a formula, `\|` would be a double bar
    return put_back(re.sub(r"\n+", "<br>", text).replace("|", "\\|"), formulas)


def _span(cell: LexborNode, name: str) -> int:
    span = cell.attrs.sget(name)
    return int(span) if re.fullmatch("[1-9]|[12][0-9]", span) else 1
