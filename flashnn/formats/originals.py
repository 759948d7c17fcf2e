"""A note as Anki had it, kept so that it can go back as the same note."""

import json
import re
from html import unescape
from typing import NamedTuple

_MEDIA = re.compile(
    r"""<(?:img|audio|video|source)\b[^<>]*?\ssrc=(?:"([^"]+)|'([^']+)|([^\s>]+))|\[sound:([^]]+)""",
    re.IGNORECASE,
)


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
        if "src" not in self.fields and "[sound:" not in self.fields:
            return []
        return [unescape("".join(found)) for found in _MEDIA.findall(self.fields)]


def original_in(text: str) -> Original:
    return Original._make(json.loads(text))
