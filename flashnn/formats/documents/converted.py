"""Reads Word, PDF and notebooks: a library gives their text, and the other readers take that."""

import re
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
lazy from base64 import b64decode
lazy from html import escape
lazy from zipfile import ZipFile

lazy import anydoc
lazy import mammoth
lazy import nbformat
lazy from selectolax.lexbor import LexborHTMLParser, LexborNode

from flashnn.formats.documents.kinds import read_guessing
from flashnn.formats.documents.pdf import pdf_text
from flashnn.formats.source import Claim, Options, Skip, Source, SourceFile
from flashnn.formats.tables.table import Table, add_table
from flashnn.system.errors import FlashnnError
lazy from flashnn.formats.html import to_markdown
lazy from flashnn.formats.zips import ZipInput

MAX_BYTES = 100 * 2**20  # also of a Word document, unpacked
MAX_XML_BYTES = 16 * 2**20

_EQUATION = re.compile(r"<m:(oMathPara|oMath)[ >].*?</m:\1>", re.DOTALL)


def claim(file: SourceFile) -> Claim:
    is_word = file.head.startswith(b"PK") and b"word/" in file.head
    is_notebook = re.match(rb'\s*\{\s*"(?:cells"\s*:\s*\[\s*\{\s*"|nbformat")', file.head)
    is_named = file.path.suffix.lower() in (".docx", ".ipynb")
    found = is_word or is_notebook or is_named or file.head.startswith(b"%PDF-")
    return Claim.CERTAIN if found else Claim.NO


def read(file: SourceFile, options: Options) -> Source:
    file.refuse_above(MAX_BYTES)
    source, pictures = Source(file.path), dict[str, bytes]()
    try:
        if is_pdf := file.head.startswith(b"%PDF-"):
            text = pdf_text(source, options)
        elif file.head.startswith(b"PK"):
            text = _word_text(source, options, pictures)
        else:
            text = "\n\n".join(_cells(file.text, pictures))
    except FlashnnError, OSError:
        raise
    except Exception as error:  # each library has many errors of its own for a damaged file
        why = f"it is damaged or has a password ({str(error)[:80]})"
        raise FlashnnError(f"{file.path}: {why}. Open it and save a copy without one.") from None
    if text.strip():
        inner = SourceFile(file.path.with_suffix(".txt" if is_pdf else ".md"), text=text)
        found = read_guessing(inner, options, is_document=True)[1]
        source.drafts, source.why_empty = found.drafts, found.why_empty
        source.notices += [re.sub(r", from line \d+ on", "", text) for text in found.notices]
        source.skipped += [Skip(str(file.path), skip.reason) for skip in found.skipped]
    source.media = lambda name: (lambda: [pictures[name]]) if name in pictures else None
    return source


def _word_text(source: Source, options: Options, pictures: dict[str, bytes]) -> str:
    """Empty if the cards are the rows of its tables, which are then added to the source."""

    def kept(image: mammoth.documents.Image) -> dict[str, str]:
        name = f"media/picture-{len(pictures) + 1}.{str(image.content_type).rpartition('/')[2]}"
        with image.open() as data:
            pictures[name] = data.read()
        return {"src": name, "alt": ""}

    document = _with_latex(source.path)
    html = mammoth.convert_to_html(document, convert_image=mammoth.images.img_element(kept)).value
    blocks = list(LexborHTMLParser(html).css("body > *"))
    tables = [block for block in blocks if block.tag == "table"]
    outside = "".join(block.text() for block in blocks if block.tag != "table")
    if "?" not in outside and sum(len(table.text()) for table in tables) > len(outside):
        for number, table in enumerate(tables, 1):
            rows = [[to_markdown(cell.inner_html or "") for cell in row.iter()]
                    for row in table.css("tr")]  # fmt: skip
            places = [f"table {number}, row {at}" for at in range(1, len(rows) + 1)]
            add_table(source, Table(rows, places, convert=str), options)
        return ""
    # A picture that stood apart could be taken for a footer.
    return "\n\n".join(map(_block_text, blocks)).replace("\n\n![", "\n![")


def _block_text(block: LexborNode) -> str:
    if heading := re.fullmatch(r"h(\d)", block.tag or ""):
        return f"{'#' * int(heading[1])} {to_markdown(block.inner_html or '')}"
    return to_markdown(block.html or "")


def _with_latex(path: Path) -> BytesIO:
    """Mammoth drops equations, and anydoc raised characters, so anydoc reads only the equations."""
    with ZipInput(path) as package:
        sizes = {entry.filename: entry.file_size for entry in package.infolist()}
        xml_size = sum(size for name, size in sizes.items() if name.endswith((".xml", ".rels")))
        if sum(sizes.values()) > MAX_BYTES or xml_size > MAX_XML_BYTES:
            raise FlashnnError(f"{path} is too large when unpacked. Split it.")
        parts = {name: package.read(name) for name in sizes}
    main = next(name for name in parts if re.fullmatch(r"word/document\d*\.xml", name))
    xml = parts[main].decode()
    opening = xml.partition("<w:body>")[0]
    frame = {name: data for name, data in parts.items() if "_rels/." in name or name[0] == "["}

    def latex(equation: re.Match[str]) -> str:
        alone = f"{opening}<w:body><w:p>{equation[0]}</w:p></w:body></w:document>"
        math = anydoc.to_markdown_bytes(_zipped({**frame, main: alone.encode()}).getvalue(), "docx")
        math = escape(" ".join(math.replace("$$", "").strip("$\n").split()))
        text = rf"\({math}\)" if equation[1] == "oMath" else rf"\[{math}\]"
        return f"<w:r><w:t>{text}</w:t></w:r>" if math else ""

    return _zipped({**parts, main: _EQUATION.sub(latex, xml).encode()})


def _zipped(parts: dict[str, bytes]) -> BytesIO:
    with ZipFile(packed := BytesIO(), "w") as package:
        for name, data in parts.items():
            package.writestr(name, data)
    return packed


def _cells(text: str, pictures: dict[str, bytes]) -> Iterator[str]:
    notebook = nbformat.convert(nbformat.reader.reads(text), 4)
    language = notebook.metadata.get("language_info", {}).get("name", "")
    for number, cell in enumerate(notebook.cells, 1):
        shown = [output.get("data", {"text/plain": output.get("text", "")})
                 for output in cell.get("outputs", ())]  # fmt: skip
        for name, bundle in [*cell.get("attachments", {}).items(), *enumerate(shown)]:
            for kind in {"image/png", "image/jpeg", "image/gif"} & set(bundle):
                bundle["name"] = f"media/cell-{number}-{len(pictures)}.{kind[6:]}"
                pictures[bundle["name"]] = b64decode(bundle[kind])
                cell.source = cell.source.replace(f"attachment:{name}", bundle["name"])
        is_code = cell.cell_type == "code" and cell.source.strip()
        yield _fenced(cell.source, language) if is_code else cell.source
        for bundle in shown:
            printed = bundle.get("text/plain", "")[:2000].rstrip()
            yield f"![]({bundle['name']})" if "name" in bundle else printed and _fenced(printed, "")


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([2, *map(len, re.findall("`+", code))]) + "`"
    return f"{fence}{language}\n{code.strip('\n')}\n{fence}"
