import json
from base64 import b64encode
from io import BytesIO

import docx
import pypdfium2
import pytest
from docx.oxml import parse_xml
from PIL import Image

from flashnn.formats.documents import converted, pdf, records

POOL = ("Why pool?", "To shrink.")
CARD = {"question": POOL[0], "answer": POOL[1]}


@pytest.fixture
def preview(run, tmp_path, configure):
    configure()

    def of(name, content=None, *options):
        (path := tmp_path / "sources" / name).parent.mkdir(parents=True, exist_ok=True)
        if content is not None:
            content = content if isinstance(content, str | bytes) else json.dumps(content)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return run("import", path, "--dry-run", "--json", *options)

    return of


def pairs(result):
    assert result.status == 0, result.err
    return [(card["front"], card["back"]) for card in result.json["cards"]]


def png():
    Image.new("RGB", (4, 4)).save(data := BytesIO(), "png")
    return data.getvalue()


def saved(document):
    document.save(data := BytesIO())
    return data.getvalue()


def pdf_of(*pages):
    """Each page is a list of lines, in which `^3^` is raised."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Courier>>"]
    for lines in pages:
        text = "".join(f"({line}) Tj T* " for line in lines)
        text = text.replace("^3^", ") Tj /F 6 Tf 4 Ts (3) Tj /F 10 Tf 0 Ts (")
        stream = f"BT /F 10 Tf 14 TL 20 700 Td {text}ET"
        objects.append(f"<</Length {len(stream)}>>stream\n{stream}\nendstream")
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects)} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>"
        )
    kids = " ".join(f"{5 + 2 * n} 0 R" for n in range(len(pages)))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{n} 0 obj\n{one}\nendobj\n" for n, one in enumerate(objects, 1))
    return saved(pypdfium2.PdfDocument(f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>".encode()))


def notebook(*cells):
    cells = [{"cell_type": "markdown", "metadata": {}, **cell} for cell in cells]
    return {"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}


@pytest.mark.parametrize(
    ("content", "topic"),
    [
        ([CARD], "a"),
        (CARD, "a"),
        (f"```json\n{json.dumps([CARD])}\n```", "a"),
        ([{"term": POOL[0], "description": POOL[1]}], "a"),
        ([{"Word": POOL[0], "Translation": POOL[1], "id": 1}], "a"),
        ([{"german": POOL[0], "english": POOL[1]}], "a"),
        ([{"front": {"text": POOL[0]}, "back": {"text": POOL[1]}}], "a"),
        ({POOL[0]: POOL[1]}, "a"),
        ({"x1": CARD}, "a"),
        ({"version": "1", "flashcards": [CARD]}, "a"),
        ([{**CARD, "category": "CNN"}], "CNN"),
        ({"CNN": [CARD]}, "CNN"),
        ([{"title": "CNN", "description": "Nets", "cards": [CARD]}], "CNN"),
        ({"categories": [{"name": "ML", "topics": [{"name": "CNN", "cards": [CARD]}]}]}, "ML/CNN"),
    ],
)
def test_json_shapes(preview, content, topic):
    result = preview("a.json", content)
    assert pairs(result) == [POOL]
    assert result.json["cards"][0]["topic"] == topic


def test_json_lines_with_a_card_that_has_one_side(preview):
    result = preview("a.jsonl", f'{json.dumps(CARD)}\n\n{{"question": "Why?"}}\n')
    assert pairs(result) == [POOL]
    assert result.json["skipped"][0]["where"].endswith("card 2")


@pytest.mark.parametrize(
    "fields",
    [
        {"options": ["3", "4", "5"], "answerIndex": 1},
        {"options": ["3", "4", "5"], "answer": "4"},
        {"options": [3, 4, 5], "answer": 4},
        {"choices": ["A) 3", "B) 4", "C) 5"], "correct": "B"},
        {"options": {"a": "3", "b": "4", "c": "5"}, "correct_answer": "b"},
        {"answers": [{"text": n, "isCorrect": n == "4"} for n in "345"]},
        {"correct_answer": "4", "incorrect_answers": ["5", "3"]},
        {"choice1": "3", "choice2": "4", "choice3": "5", "answer": 2},
        {"c": "5", "b": "4", "a": "3", "correct": "b"},
        {"options": ["3", "4", "5"], "correctIndex": 1.0},
    ],
)
def test_json_options_make_a_choice(run, source, home_folder, fields):
    assert not run("import", source(json.dumps([{"question": "2+2?", **fields}]), "a.json")).status
    assert (home_folder / "decks/a.md").read_text() == "## 2+2?\n- [ ] 3\n- [x] 4\n- [ ] 5\n"


def test_options_are_counted_as_the_whole_file_shows(preview):
    def quiz(*answers):
        return [{"q": f"Q{n}?", "options": ["x", "y", "z"], "answer": n} for n in answers]

    assert "x" in pairs(preview("a.json", quiz(1, 3)))[0][1]
    assert "y" in pairs(preview("a.json", quiz(1, 0)))[0][1]
    assert "from 0" in preview("a.json", quiz(1)).json["notices"][0]


def test_unknown_keys_can_be_named(preview):
    assert "'left', 'right side'" in preview("a.json", [{"left": "a", "right side": "b"}]).err
    assert pairs(preview("a.json", None, "--front", "left", "--back", "right side")) == [("a", "b")]


def test_our_json_export_gives_the_same_notes(run, source, tmp_path, home_folder):
    text = "## Gaps\n{{a}} and {{b}}\n\n## Why?\nSo.\n<!-- reverse -->\n<!-- tags: x -->\n"
    run("import", source(text), "--topic", "ml/cnn")
    run("export", export := tmp_path / "all.json")
    (home_folder / "decks/ml/cnn.md").unlink()
    assert run("import", export, "--json").json["added"] == 4
    assert (home_folder / "decks/ml/cnn.md").read_text().endswith(text)


def test_word_keeps_raised_characters_equations_and_pictures(preview):
    document = docx.Document()
    document.add_paragraph(POOL[0])
    document.add_paragraph(POOL[1])
    assert pairs(preview("a.docx", saved(document))) == [POOL]
    document.add_paragraph("What is the ratio?")
    paragraph = document.add_paragraph("10")
    paragraph.add_run("3").font.superscript = True
    paragraph.add_run(" times ")
    math = "http://schemas.openxmlformats.org/officeDocument/2006/math"
    parts = "<m:num><m:r><m:t>a</m:t></m:r></m:num><m:den><m:r><m:t>b</m:t></m:r></m:den>"
    paragraph._p.append(parse_xml(f'<m:oMath xmlns:m="{math}"><m:f>{parts}</m:f></m:oMath>'))
    document.add_picture(BytesIO(png()))
    result = preview("a.docx", saved(document))
    assert pairs(result)[1][1] == "10<sup>3</sup> times $\\frac{a}{b}$\n![](media/picture-1.png)"
    assert result.json["media"] == 1


@pytest.mark.parametrize("header", [[], [("Term", "Definition")]])
def test_a_word_table(preview, header):
    document, rows = docx.Document(), [("cat", "Katze"), ("dog", "Hund"), POOL]
    document.add_heading("Words")
    table = document.add_table(0, 2)
    for row in header + rows:
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    assert pairs(preview("a.docx", saved(document))) == rows


def test_a_pdf_is_unwrapped_and_loses_its_footers(preview):
    assert pairs(preview("a.pdf", pdf_of(POOL))) == [POOL]
    long = "Why does a network with very many layers and no skip connections"
    pages = [
        [f"{long} {n}", "learn slowly?", "It has 10^3^ layers.", f"Is {n} odd?", "Ask.", f"ML {n}"]
        for n in ("1", "2", "3")
    ]
    for page, word in zip(pages, ("Yes.", "No.", "So."), strict=True):
        page[0], page[1], page[4] = f"{long} {word[:-1]}", f"learn {word[:-1]}?", word
    assert pairs(preview("a.pdf", pdf_of(*pages)))[:2] == [
        (f"{long} Yes learn Yes?", "It has 10³ layers."),
        ("Is 1 odd?", "Yes."),
    ]


def test_a_notebook_keeps_code_output_and_pictures(preview):
    first = {"source": ["## Why pool?\n", "To shrink."]}
    assert pairs(preview("a.ipynb", notebook(first))) == [POOL]
    outputs = [
        {"output_type": "stream", "name": "stdout", "text": ["1\n"]},
        {"output_type": "display_data", "data": {"image/png": b64encode(png()).decode()}},
    ]
    code = {"cell_type": "code", "source": "print(1)", "outputs": outputs}
    [(_, back)] = pairs(preview("a.ipynb", notebook(first, code)))
    assert back == "To shrink.\n\n```\nprint(1)\n```\n\n```\n1\n```\n\n![](media/cell-2-0.png)"


def test_a_folder_with_a_card_in_each_file(preview):
    preview("f/1.md", "# Stride\nThe step.\n")
    preview("f/2.md", "Epoch\n\n---\n\nOne pass.\n")
    preview("f/Why pool.txt", "To shrink.\n")
    preview("f/README.md", "# My cards\nFor the exam.\n")
    preview("f/package.json", {"name": "cards", "version": "1.0.0", "description": "Mine"})
    preview("f/more.json", [CARD])
    result = preview("f")
    cards = [("Stride", "The step."), ("Epoch", "One pass."), ("Why pool", "To shrink."), POOL]
    assert pairs(result) == cards
    assert [card["topic"] for card in result.json["cards"]] == ["f", "f", "f", "f/more"]


@pytest.mark.parametrize(
    ("name", "content", "kind"),
    [
        ("a.js", "const a = 1\nconst b = 2\n", "JavaScript"),
        ("a.txt", "const a = 1\nconst b = 2\n", "source code"),
        ("a", "import os\ndef f(a, b):\n    return a, b\n", "a program"),
        ("a.tex", "\\section{Why pool?}\nTo shrink.\n\\end{document}\n", "TeX"),
        ("a.txt", "\\section{Why pool?}\nTo shrink.\n\\end{document}\n", "LaTeX"),
        ("a.org", "* Card :drill:\nWhy pool?\n** Answer\nTo shrink.\n", "Org"),
        ("a.txt", "* Card :drill:\nWhy pool?\n** Answer\nTo shrink.\n", "Org"),
        ("a.txt", "<!DOCTYPE html>\n<h1>Why?</h1>\n<p>So, so.</p>\n", "HTML"),
        ("a.txt", "2026-01-01 10:00:00,1 - up\n2026-01-01 10:00:05,2 - down\n", "a log"),
        ("a.yaml", "name: x\nport: 80\n", "YAML"),
        ("a.txt", "[server]\nhost = localhost\nmax_users = 3\n", "settings"),
        (
            "a.md",
            "# Tool\n## Installation\nRun it.\n## Usage\nType.\n## License\nMIT\n",
            "--format",
        ),
        ("a.txt", '"Who is there?"\nNobody spoke.\n\n"Is it you?"\nIt rained.\n', "a story"),
        ("a.txt", "It rained all day. We stayed in, and read.\n", "--format"),
        ("a.txt", "Why?\nMore:\n1. How?\n2. When?\n3. Who?\n", "questions"),
        ("a.png", png(), "image/png"),
        ("a.json", {"name": "x", "description": "y", "scripts": {"a": "b"}}, "--front"),
        ("a.json", [{"name": "Ann", "description": "Tall"}], "--front"),
        ("de.json", {"save": "Speichern", "open": "Öffnen"}, "--front"),
        ("a.json", '[{"question": "Why?",', "not valid JSON"),
        ("a.pdf", pdf_of([]), "scan"),
        ("a.pdf", b"%PDF-1.4 cut", "damaged"),
        ("a.docx", b"PK\3\4 cut", "damaged"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_what_is_no_deck_is_refused_by_name(preview, name, content, kind):
    result = preview(name, content)
    assert result.status == 1
    assert kind in result.err


def test_a_document_of_questions_alone_is_refused(preview):
    lines = [f"What is step {n}?" for n in range(8)]
    lines[2] = lines[5] = "In which file it is set"
    assert "questions with no answers" in preview("a.pdf", pdf_of(lines)).err


def test_limits(preview, monkeypatch):
    monkeypatch.setattr(pdf, "MAX_PAGES", 1)
    monkeypatch.setattr(records, "MAX_BYTES", 10)
    monkeypatch.setattr(converted, "MAX_XML_BYTES", 10)
    files = {"a.pdf": pdf_of(POOL, POOL), "a.json": [CARD], "a.docx": saved(docx.Document())}
    for name, content in files.items():
        assert "Split it" in preview(name, content).err


def test_a_stray_byte_spoils_only_its_line(preview, run, write_deck):
    data = "## Café?\nKaffee\n\n## Tür?\ndoor".encode() + b"\xa0\n"
    result = preview("a.md", data)
    assert [front for front, _ in pairs(result)] == ["Café?", "Tür?"]
    assert result.json["skipped"][0]["where"].endswith("a.md:5")
    write_deck("").write_bytes(data)
    assert [card["front"] for card in run("cards", "--json").json] == ["Café?", "Tür?"]
    checked = run("check")
    assert (checked.status, ".md:5: a byte" in checked.out) == (1, True)
    assert ".md:5: a byte" in "".join(run("study", "--plain")[1:])


def test_an_older_encoding_is_guessed_or_named(preview):
    result = preview("a.csv", b"na\xefve,simple\n")
    assert pairs(result) == [("naïve", "simple")]
    assert "--encoding" in result.json["notices"][0]
    data = "".join(f"## Café {n}?\nOui\n" for n in range(5)).encode("cp1252")
    assert "--encoding" in preview("a.md", data).err
    assert pairs(preview("a.md", data, "--encoding", "cp1252"))[0] == ("Café 0?", "Oui")
    assert preview("a.md", data, "--encoding", "zip").status == 2


def test_each_paste_is_a_source_of_its_own(run, configure):
    configure()
    assert "pasted text (" in run("import", "-", "--dry-run", typed="cat\tKatze\n").out
    assert run("cards", "--json").json == []
    run("import", "-", typed="cat\tKatze\ndog\tHund\ncow\tKuh\n")
    run("import", "-", typed="cat\tKatze\ndog\tHund\ncow\tRind\n")
    assert {"Kuh", "Rind"} <= {card["back"] for card in run("cards", "--json").json}
    assert "pasted text: no cards: it is empty" in run("import", "-").err
