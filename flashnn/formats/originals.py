"""A note as Anki had it, kept so that it can go back as the same note."""

import json
import re
from hashlib import sha1
from html import unescape
from typing import NamedTuple

_MEDIA = re.compile(
    r"""<(?:img|audio|video|source)\b[^<>]*?\ssrc=(?:"([^"]+)|'([^']+)|([^\s>]+))|\[sound:([^]]+)""",
    re.IGNORECASE,
)
_LATEX = re.compile(r"\[(latex|\$\$?)\]((?:(?!\[\1\]).)+?)\[/\1\]", re.DOTALL)


class Original(NamedTuple):
    id: int
    type_id: int
    guid: str
    fields: str  # as Anki joins them
    tags: str
    changed_at: int  # Unix seconds
    layout_at: int  # when its note type was changed
    ordinals: list[tuple[int, int]]  # for each card, its sibling number here and its ordinal there
    media: dict[str, str]  # the path here of each file that the fields name

    @property
    def stamp(self) -> tuple[int, int]:
        return self.changed_at, self.layout_at

    def media_names(self) -> list[str]:
        if "src" not in self.fields and "[" not in self.fields:
            return []
        names = [unescape("".join(found)) for found in _MEDIA.findall(self.fields)]
        return names + [n for found in _LATEX.findall(self.fields) for n in _pictures_of(*found)]


def _pictures_of(tag: str, html: str) -> list[str]:
    """Anki shows its LaTeX tags as pictures, which it names after their text."""
    latex = unescape(re.sub(r"<[^<>]*>", "", re.sub(r"<br(?: /)?>|<div>", "\n", html)))
    around = {"$": ("$", "$"), "$$": (r"\begin{displaymath}", r"\end{displaymath}")}
    text = latex.replace("\xa0", " ").join(around.get(tag, ("", "")))
    digest = sha1(text.encode(), usedforsecurity=False).hexdigest()
    return [f"latex-{digest}.png", f"latex-{digest}.svg"]


def original_in(text: str) -> Original:
    return Original._make(json.loads(text))
