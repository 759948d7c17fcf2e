"""Makes choice cards of a table's option columns and the column that says which is right."""

import re

from flashnn.formats.tables.columns import UnclearColumns

_LABEL = re.compile(r"(?:option|choice)?[ _]?\(?([a-h0-8])[).]?")
_LABEL_BEFORE_TEXT = re.compile(r"\(?([a-h])[).:] +(.+)")
_LETTERED = re.compile(r"\(?[a-h][).:] +", re.IGNORECASE)


class Keys:
    """How a table names right options. One row cannot tell: `2` is a text, the second or third."""

    def __init__(self, options: list[list[str]], keys: list[str], *, are_numbered: bool) -> None:
        """`are_numbered` says that the options' columns are, from 1."""
        rows = [(row, key) for row, key in zip(options, keys, strict=True) if key and any(row)]
        plain = [(row, key) for row, key in rows if _labels(key) and not _with_text(row, key)]
        labels = {label for _, key in plain for label in _labels(key)}
        is_usual = len(plain) > sum(not _labels(key) for _, key in rows)
        # The kinds of label, digit or letter, that count before an option with the same text.
        self.kinds = {label.isdecimal() for label in labels} if is_usual else set()
        self.first = 0 if "0" in labels else 1
        names_last = any(str(sum(map(bool, row))) in _labels(key) for row, key in rows)
        if True in self.kinds and self.first and not (names_last or are_numbered):
            raise UnclearColumns(
                "it is not clear whether the answers count the options from 0 or from 1."
                " Write letters in that column"
            )

    def task_list(self, options: list[str], key: str) -> str:
        """Empty if `key` does not say which options are right."""
        labelled = {
            int(label) - self.first if label.isdecimal() else ord(label) - ord("a")
            for label in _labels(key)
        }
        quoted = _with_text(options, key)
        is_usual = any(label.isdecimal() in self.kinds for label in _labels(key))
        right = labelled if is_usual or not quoted else quoted
        if not right or not all(0 <= at < len(options) and options[at] for at in right):
            return ""
        if all(_LETTERED.match(option) for option in options if option):
            options = [option and option.split(maxsplit=1)[1] for option in options]
        items = [(at in right, option.replace("\n", "\n  ")) for at, option in enumerate(options)]
        return "\n".join(f"- [{'x' if ticked else ' '}] {text}" for ticked, text in items if text)


def is_label(key: str) -> bool:
    return bool(_labels(key))


def options_in(cell: str) -> list[str]:
    """Of a column that holds them all."""
    separator = next((sign for sign in ("\n", "|", ";", ",") if sign in cell), None)
    return [option.strip() for option in cell.split(separator)] if separator else []


def _labels(key: str) -> list[str]:
    found = [_LABEL.fullmatch(part.strip()) for part in re.split("[,;]", key.casefold())]
    return [label[1] for label in found if label] if all(found) else []


def _with_text(options: list[str], key: str) -> set[int]:
    """The options that `key` quotes, perhaps behind their letter. Case counts if it can."""
    lettered = _LABEL_BEFORE_TEXT.fullmatch(key.casefold())
    wanted = {key.casefold(), lettered[2] if lettered else key.casefold()}
    exact = {at for at, option in enumerate(options) if option == key}
    return exact or {at for at, option in enumerate(options) if option.casefold() in wanted}
