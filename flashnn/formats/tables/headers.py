"""Tells a table's header from its first card, and what each column's name stands for."""

import re
import unicodedata
from enum import Enum, auto

from flashnn.formats.tables.records import Row

MAX_TITLE_ROWS = 20


class Role(Enum):
    FRONT = auto()
    BACK = auto()
    EXTRA = auto()
    TAGS = auto()
    TOPIC = auto()
    OPTION = auto()
    BOOKKEEPING = auto()
    OTHER = auto()  # a usual name for a column, which does not say what side it is


# Within a role, an earlier name wins.
_NAMES = {
    Role.FRONT: "front, question, q, prompt, term, word, concept, expression, phrase, vocabulary,"
    " vocab, keyword, cloze, text, side 1, side a, frage, vorderseite, begriff, pregunta, anverso,"
    " termino, pergunta, frente, recto, terme, domanda, vraag, pytanie, вопрос, термин, слово,"
    " 问题, 問題, 正面, 表面, 单词, 単語, 질문",
    Role.BACK: "back, answer, correct answer, a, definition, meaning, translation, response,"
    " solution, correct, correct option, description, side 2, side b, antwort, ruckseite,"
    " respuesta, reverso, definicion, resposta, verso, reponse, risposta, antwoord, odpowiedz,"
    " ответ, определение, перевод, 答案, 背面, 裏面, 答え, 解答, 意味, 답",
    Role.EXTRA: "extra, back extra, explanation, note, example, detail, rationale, remark, comment",
    Role.OPTION: "options, choices",
    Role.TAGS: "tag, label, category",
    Role.TOPIC: "topic, deck, deck name",
    Role.BOOKKEEPING: "id, guid, uuid, no, nr, number, index, unnamed 0, #, card id, note type,"
    " notetype, type, difficulty, level, date, created, due, source, chapter, subject, hint",
    Role.OTHER: "name, title, item, key, value, country, capital, city, state, symbol, element,"
    " formula, abbreviation, acronym, command, shortcut, action, function, event, year, author,"
    " sentence, reading, pronunciation, kanji, kana, romaji, hanzi, pinyin, english, german,"
    " french, spanish, italian, portuguese, dutch, russian, polish, swedish, turkish, arabic,"
    " hindi, greek, latin, chinese, japanese, korean, deutsch, englisch, francais, espanol",
}
_KNOWN = {
    unicodedata.normalize("NFKD", name): (role, rank)
    for role, names in _NAMES.items()
    for rank, name in enumerate(names.split(", "))
}
_OPTION = re.compile(r"(?:answer )?(?:opt(?:ion)?|choice|ans(?:wer)?) ?[a-h0-8]|[b-h]")
_KEY = re.compile(
    r"(?:correct|right|answer) ?(?:ans|answer|choice|option|index|key|letter|number)\b.*"
)
_FILLER = re.compile(r"^(?:card|flashcard|the) | (?:text|side|html|content)$")
_NUMBER = re.compile(r"[-+]?\d[\d\s.,:/%+TZ-]*")


def plain_name(cell: str) -> str:
    """`Question_Text:` and `questionText` are both `question text`."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", cell[:80])
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced)).casefold()
    return " ".join(re.sub(r"[_*:.\"-]", " ", letters).split())


def role_of(cell: str) -> tuple[Role | None, int]:
    """With the rank of the name among those of its role."""
    name = plain_name(cell)
    bare = _FILLER.sub("", name.partition("(")[0].strip())
    for spelling in (name, bare, bare.removesuffix("s")):
        if spelling in _KNOWN and (len(spelling) > 1 or spelling == name):
            return _KNOWN[spelling]
    if _KEY.fullmatch(name) and not _OPTION.fullmatch(name):
        return _KNOWN["correct"]
    return (Role.OPTION if _OPTION.fullmatch(name) else None), 0


def named_header(rows: list[Row]) -> int | None:
    """The index of a row near the top that names both sides."""
    for at, row in enumerate(rows[:MAX_TITLE_ROWS]):
        roles = {role_of(cell)[0] for cell in row[:100]} if len(row) > 1 else set()
        if Role.FRONT in roles and (Role.BACK in roles or Role.EXTRA in roles):
            return at if _is_under_titles(rows, at) else None
    return None


def find_header(rows: list[Row], wanted: list[str]) -> int | None:
    """`wanted` are the names of columns that the user gave."""
    top = rows[:MAX_TITLE_ROWS]
    if wanted:
        names = set(map(plain_name, wanted))
        found = [at for at, row in enumerate(top) if names <= set(map(plain_name, row))]
        if found:
            return found[0]
    if (at := named_header(rows)) is not None:
        return at
    for at, row in enumerate(top):
        if len(_filled(row)) > 1:
            below = [other for other in rows[at + 1 : at + 50] if len(_filled(other)) > 1]
            return at if _stands_apart(row, below) else None
    return None


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell.strip()))


def _filled(row: Row) -> Row:
    return [cell for cell in row if cell.strip()]


def _is_under_titles(rows: list[Row], at: int) -> bool:
    """Not so the card `question,answer` in the middle of a word list."""
    width = len(_filled(rows[at]))
    above = [row for row in rows[:at] if len(_filled(row)) >= width and row[0][:1] != "#"]
    return len(above) <= 1 or not _filled(rows[at - 1])


def _stands_apart(row: Row, below: list[Row]) -> bool:
    """Whether the row consists of usual names, or of short words above questions or numbers."""
    cells = _filled(row)
    roles = [role_of(cell)[0] for cell in cells if len(cell.strip()) > 1]
    known = [role for role in roles if role]
    is_translation = len(cells) == 2 and set(known) in ({Role.FRONT}, {Role.BACK})
    if len(known) >= max(2, len(cells) / 2) and not is_translation:
        return True
    if any(len(cell.split()) > 3 or "?" in cell or re.search(r"\d", cell) for cell in cells):
        return False
    if not known and len(cells) < 3:
        return False
    columns = [[other[at] for other in below if at < len(other)] for at in range(len(row[:100]))]
    return any(
        name.strip()
        and len(column) > 1
        and (all(map(is_number, column)) or all("?" in cell for cell in column))
        for name, column in zip(row, columns, strict=False)
    )
