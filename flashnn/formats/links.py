"""The places where Markdown names a picture or a sound."""

import re
from collections.abc import Callable

from flashnn.render.media_kinds import is_media

_LINK = re.compile(
    r"^[ \t]*(```|~~~)(?s:.*?)^[ \t]*\1|`[^`\n]+`"  # code names nothing
    r"|!\[\[(?P<embed>[^][|\n]+)(?:\|[^][\n]*)?\]\]"
    r"|!\[(?:[^][\n]|\[[^][\n]*\])*+\]\([ \t]*+"
    r"(?:<(?P<angled>[^<>\n]+)>|(?P<bare>(?:[^\s()]|\([^\s()]*\))++))",
    re.MULTILINE,
)


def link_to(name: str, alt: str = "") -> str:
    return f"![{re.sub(r'[][$`<>{}|*_]', ' ', alt).strip()}]({link_target(name)})"


def link_target(name: str) -> str:
    return re.sub(r"[\s()<>\\$`{}|]|%(?=[0-9a-fA-F]{2})", _percent, name)


def _percent(sign: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in sign[0].encode())


def relink(markdown: str, target: Callable[[str], str | None]) -> str:
    """Each name as `target` gives it, or as it is for None."""

    def replace(link: re.Match[str]) -> str:
        kind = link.lastgroup
        if not kind or (kind == "embed" and not is_media(link[kind].strip())):
            return link[0]
        if (new := target(link[kind].strip())) is None:
            return link[0]
        if kind == "embed":
            return f"![]({new})"
        return link.string[link.start() : link.start(kind) - (kind == "angled")] + new

    return _LINK.sub(replace, markdown) if "![" in markdown else markdown
