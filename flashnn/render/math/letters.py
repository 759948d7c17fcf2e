"""Unicode's small, bold, script and accented letters."""

import unicodedata

from flashnn.cards.marks import GAP_CLOSE, GAP_OPEN, unmarked

# Only the ones that are legible and that common monospaced fonts have.
_SMALL = {
    "^": dict(
        zip(
            "0123456789+−-=()abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUW⊤∘",
            "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁼⁽⁾ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁᵂᵀ°",
            strict=True,
        )
    ),
    "_": dict(
        zip("0123456789+−-=()aehijklmnoprstuvx,", "₀₁₂₃₄₅₆₇₈₉₊₋₋₌₍₎ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓ,", strict=True)
    ),
}
# Each accent's combining character, and what is drawn over a wider body.
ACCENTS = {
    "hat": ("\u0302", "^"),
    "tilde": ("\u0303", "~"),
    "bar": ("\u0304", "_"),
    "vec": ("\u20d7", "→"),
    "dot": ("\u0307", "."),
    "ddot": ("\u0308", ".."),
    "check": ("\u030c", "ˇ"),
    "breve": ("\u0306", "˘"),
    "acute": ("\u0301", "´"),
    "grave": ("\u0300", "`"),
    "mathring": ("\u030a", "°"),
    "underline": ("\u0332", ""),
}


def small(sign: str, text: str) -> str | None:
    """The text as a superscript (sign ^) or subscript (sign _), if every character has one."""
    visible = unmarked(text)
    if sign == "^" and visible in ("*", "∗", "**", "†", "′", "′′", "′′′", "°"):
        return text.replace("∗", "*")
    table = _SMALL[sign]
    if visible != visible.strip(",") or not all(character in table for character in visible):
        return None
    return "".join(c if c in (GAP_OPEN, GAP_CLOSE) else table[c] for c in text)


def script(sign: str, text: str) -> str:
    return small(sign, text) or f"{sign}({text})"


def in_font(font: str, text: str) -> str:
    """`font` is a word of Unicode's character names: BOLD, SCRIPT, DOUBLE-STRUCK or FRAKTUR."""
    if font in ("", "UPRIGHT"):
        return text
    return "".join(_letter(font, character) for character in text)


def _letter(font: str, character: str) -> str:
    name = unicodedata.name(character, "")
    for word in ("LATIN ", "GREEK ", "LETTER "):
        name = name.replace(word, "")
    # A few letters, such as ℝ and ℒ, were encoded earlier and under shorter names.
    for prefix in (f"MATHEMATICAL {font}", font.replace("FRAKTUR", "BLACK-LETTER")):
        try:
            return unicodedata.lookup(f"{prefix} {name}")
        except KeyError:
            continue
    return character
