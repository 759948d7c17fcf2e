"""What the keys of a JSON object stand for: its sides, its options and which of them are right."""

import re
from functools import lru_cache
from typing import Any

from flashnn.cards.note import CardError
from flashnn.formats.source import Options
from flashnn.formats.tables import cells, headers
from flashnn.formats.tables.headers import Role

type Record = dict[str, Any]

TOPIC = "deck, deck name, topic, category, category name, subject, chapter"
CODE, PICTURE = "code, code snippet, snippet", "image, img, image url, question image, picture"

_EXTRAS = ("sentence", "pinyin", "reading", "romaji", "kana", "pronunciation")
_KEY = re.compile(r"(correct|right)( ?(answer|option|choice))?s?( ?(index(es)?|indices|idx|id))?"
                  r"|(answer|solution) ?(index|idx|key)|ans|answers")  # fmt: skip
_OPTIONS = re.compile(r"(answer |possible )?(option|choice|answer|alternative)s|opts|opciones")
_WRONG = re.compile(r"(incorrect|wrong)( ?answers)?|distractors")
_OPTION = re.compile(r"(?:option|choice|answer|opt|ans) ?([a-h0-8])|([a-h])")
_LANGUAGE = re.compile(r".*(ish|ese|ian|sch)|german|french|dutch|arabic|hindi|greek|latin|korean"
                       r"|kanji|hanzi|country|capital|en|de|fr|es")  # fmt: skip
_LETTER = re.compile(r"\(?([a-hA-H])[).:] +")
_MARKDOWN = re.compile(r"(?<![\w*])\*\*\w[^*\n]*\*\*(?![\w*])")
_SETTING = re.compile(r"name|version|id|type|url|[\w-]*([a-z][A-Z]|[_./@$])[\w./-]*")

plain_name = lru_cache(4096)(headers.plain_name)
_role_of = lru_cache(4096)(headers.role_of)


class Fraction(str):
    """A number with a point, as it is written: 1.10 is not 1.1."""


def named(node: Record) -> Record:
    return {plain_name(key): value for key, value in node.items() if value is not None}


def first(record: Record, names: str) -> str:
    values = map(record.get, names.split(", "))
    return next((value.strip() for value in values if value and isinstance(value, str)), "")


def extras(record: Record) -> list[str]:
    return [name for name in record if _role_of(name)[0] is Role.EXTRA or name in _EXTRAS]


def sides(record: Record, options: Options) -> tuple[str, str]:
    """The keys of the question and the answer; empty for one that is missing."""
    keys = [key for key, value in record.items() if text_of(value, convert=str) or value == ""]
    ranked = sorted(keys, key=lambda key: _role_of(key)[1])
    fronts, backs = ([k for k in ranked if _role_of(k)[0] is r] for r in (Role.FRONT, Role.BACK))
    fronts = [key for key in fronts if not isinstance(record[key], list)]
    marks = sorted(filter(_KEY.fullmatch, keys), key=lambda key: key == "answers")
    if len(_options(record, "")) > 1:
        backs = [key for key in marks + backs if not _OPTION.fullmatch(key)]
        backs = sorted(backs, key=lambda key: key in ("answers", "description"))
        backs += filter(_OPTIONS.fullmatch, record)
    else:
        backs += [key for key in marks if key.startswith(("ans", "correct ans", "right ans"))]
    languages = [k for k in keys if _LANGUAGE.fullmatch(k) and isinstance(record[k], str)]
    if backs == ["description"]:  # much that is no card has a description
        fronts, languages = [key for key in fronts if key not in ("text", "prompt")], []
    elif not fronts:
        fronts = [key for key in keys if key in ("title", "name") and backs] + languages
        backs = backs * (len(languages) < 2)
    front = plain_name(options.front) or next(iter(fronts), "")
    others = (key for key in backs + languages + fronts * bool(options.front) if key != front)
    back = plain_name(options.back) or next(others, front * ("{{" in str(record.get(front))))
    return front * (front in record), back * (back in record)


def are_pairs(node: Record, *, is_deck: bool) -> bool:
    """Whether its keys are questions and its values their answers, and it holds no settings."""
    is_text = all(isinstance(value, str) for value in node.values())
    is_data = any(_SETTING.fullmatch(key) or _role_of(key)[0] is Role.FRONT for key in node)
    return is_deck and is_text and (len(node) > 12 or not is_data)


def text_of(value: Any, convert: cells.Convert = cells.from_either) -> str:
    if isinstance(value, dict):
        names = ("text", "answer", "answer text", "option", "content", "value", "label")
        return text_of(next(filter(None, map(named(value).get, names)), None), convert)
    if isinstance(value, list):
        items = [text for item in value if (text := text_of(item, convert))]
        return "\n".join(f"- {text}" for text in items) if len(items) > 1 else "".join(items)
    text = "" if value is None else str(value).strip()
    return text if _MARKDOWN.search(text) else convert(text)


def _options(record: Record, back: str) -> dict[str, Any]:
    """By the labels that the file gives them, or else by `#` and their position."""
    for name, value in record.items():
        if _WRONG.fullmatch(name) and isinstance(value, list):
            value = sorted([record.get(back, ""), *value], key=str)  # the order gives nothing away
        elif not _OPTIONS.fullmatch(name):
            continue
        if isinstance(value, dict):
            return {key.casefold(): option for key, option in value.items()}
        if isinstance(value, list):
            ids = [
                one.get("id", one.get("key")) if isinstance(one, dict) else None for one in value
            ]
            return {f"{f'#{n}' if ids[n] is None else ids[n]}".casefold(): one
                    for n, one in enumerate(value)}  # fmt: skip
    found = ((_OPTION.fullmatch(name), value) for name, value in sorted(record.items()))
    return {label[1] or label[2]: value for label, value in found if label}


class AnswerKey:
    """How a file names right options. One card cannot tell: `2` is a text, the second or third."""

    def __init__(self, cards: list[tuple[Record, str]]) -> None:
        rows = [(_options(r, back), key, back) for r, back in cards for key in _listed(r[back])]
        rows = [row for row in rows if len(row[0]) > 1]
        numbers = [(int(str(key)), len(options), back) for options, key, back in rows
                   if re.fullmatch(r"\d", str(key)) and not _quoted(options, key)]  # fmt: skip
        has_zero = any(number == 0 for number, _, _ in numbers)
        self.first = int(not has_zero and any(number == count for number, count, _ in numbers))
        self._is_sure = has_zero or self.first or any("ind" in back for _, _, back in numbers)
        self._by_text = all(_quoted(options, key) for options, key, _ in rows)
        self.is_guessed = False

    def task_list(self, record: Record, back: str) -> str:
        """Empty if the card has no options."""
        options = {label: one for label, one in _options(record, back).items() if text_of(one)}
        if len(options) < 2:
            return ""
        if _OPTIONS.fullmatch(back):
            right = {label for label, option in options.items() if _is_ticked(option)}
            if not right and back == "answers" and isinstance(record[back], list):
                raise CardError("it lists answers, and does not say which are right")
        else:
            right = {self._label(options, key) for key in _listed(record[back])}
        if not right or not right <= set(options):
            raise CardError("its answer names none of its options")
        texts = [text_of(option).replace("\n", "\n  ") for option in options.values()]
        if all(map(_LETTER.match, texts)):
            texts = [text.split(maxsplit=1)[1] for text in texts]
        items = zip(options, texts, strict=True)
        return "\n".join(f"- [{'x' if label in right else ' '}] {text}" for label, text in items)

    def _label(self, options: dict[str, Any], key: Any) -> str:
        quoted, word = _quoted(options, key), str(key).strip().casefold()
        word = (found[1] or found[2]) if (found := _OPTION.fullmatch(plain_name(word))) else word
        if quoted and (self._by_text or len(word) > 1 or not word.isdecimal()):
            return quoted
        if word in options:
            return word
        if re.fullmatch(r"[a-h]", word):
            return dict(zip("abcdefgh", options, strict=False)).get(word, "")
        if re.fullmatch(r"\d", word):
            self.is_guessed |= not self._is_sure
            return dict(enumerate(options, self.first)).get(int(word), quoted)
        return ""


def _listed(key: Any) -> list[Any]:
    keys = key if isinstance(key, list) else [key]
    return [
        int(one[:-2]) if isinstance(one, Fraction) and one.endswith(".0") else one for one in keys
    ]


def _quoted(options: dict[str, Any], key: Any) -> str:
    """The label of the option that the key repeats. A number is not the same as its digits."""
    plain = {label: _LETTER.sub("", text_of(one, str)).casefold() for label, one in options.items()
             if isinstance(key, str | bool) or not isinstance(one, str)}  # fmt: skip
    exact = [label for label in plain if options[label] == key]
    wanted = _LETTER.sub("", text_of(key, str)).casefold()
    return next(iter(exact or [label for label in plain if plain[label] == wanted]), "")


def _is_ticked(option: Any) -> bool:
    marks = named(option).items() if isinstance(option, dict) else ()
    return any(re.fullmatch(r"(is ?)?(correct|right)", k) and v in (1, "true") for k, v in marks)
