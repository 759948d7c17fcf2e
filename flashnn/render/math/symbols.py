"""The atom for each LaTeX symbol."""

import unicodedata

lazy from latex2mathml.symbols_parser import convert_symbol

from flashnn.render.math.tokens import is_blank
from flashnn.render.math.tree import Atom, Kind, Unsupported

# Each entry is a command's name followed by its character.
_NAMED = {
    Kind.SYMBOL: """
        alphaα betaβ gammaγ deltaδ epsilonε varepsilonε zetaζ etaη thetaθ varthetaϑ iotaι kappaκ
        lambdaλ muμ nuν xiξ omicronο piπ varpiϖ rhoρ varrhoϱ sigmaσ varsigmaς tauτ upsilonυ phiϕ
        varphiφ chiχ psiψ omegaω GammaΓ DeltaΔ ThetaΘ LambdaΛ XiΞ PiΠ SigmaΣ UpsilonΥ PhiΦ PsiΨ
        OmegaΩ infty∞ partial∂ nabla∇ ellℓ hbarℏ emptyset∅ varnothing∅ forall∀ exists∃ neg¬ lnot¬
        top⊤ intercal⊤ bot⊥ prime′ dagger† degree° angle∠ triangle△ square□ checkmark✓ alephℵ
        dots… ldots… dotsc… dotsb⋯ cdots⋯ vdots⋮ ddots⋱ Rℝ Nℕ Zℤ Qℚ Cℂ Reℜ Imℑ imathı jmathȷ
        %% $$ ## && __
    """,
    Kind.BINARY: """
        times× cdot· cdotp· div÷ pm± mp∓ ast∗ star⋆ circ∘ bullet• odot⊙ otimes⊗ oplus⊕ ominus⊖
        oslash⊘ circledast⊛ cup∪ cap∩ setminus∖ wedge∧ land∧ vee∨ lor∨
    """,
    Kind.RELATION: """
        le≤ leq≤ leqslant≤ ge≥ geq≥ geqslant≥ ne≠ neq≠ lt< gt> ll≪ gg≫ approx≈ sim∼ simeq≃ cong≅
        equiv≡ propto∝ doteq≐ triangleq≜ coloneqq≔ lesssim≲ gtrsim≳ prec≺ succ≻ preceq≼ succeq≽
        in∈ notin∉ ni∋ subset⊂ subseteq⊆ supset⊃ supseteq⊇ perp⊥ parallel∥ mid| to→ rightarrow→
        longrightarrow→ gets← leftarrow← longleftarrow← leftrightarrow↔ mapsto↦ Rightarrow⇒
        Longrightarrow⇒ implies⇒ Leftarrow⇐ impliedby⇐ Leftrightarrow⇔ Longleftrightarrow⇔ iff⇔
        uparrow↑ downarrow↓ therefore∴ because∵
    """,
    Kind.LARGE: """
        sum∑ prod∏ coprod∐ bigcup⋃ bigcap⋂ bigvee⋁ bigwedge⋀ bigoplus⨁ bigotimes⨂ bigodot⨀
        int∫ iint∬ iiint∭ oint∮
    """,
    Kind.OPEN: "{{ lbrace{ lbrack[ langle⟨ lfloor⌊ lceil⌈ lvert| lVert‖",
    Kind.CLOSE: "}} rbrace} rbrack] rangle⟩ rfloor⌋ rceil⌉ rvert| rVert‖",
    Kind.BAR: "vert| Vert‖ |‖",
    Kind.SLASH: "backslash\\",
    Kind.COMMA: "colon:",
}
_WITH_LIMITS = "lim liminf limsup max min sup inf argmax argmin"
_WITHOUT_LIMITS = """
    sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth exp log ln lg det dim ker deg
    arg gcd hom Pr
"""
FUNCTIONS = {
    **{name: Atom(name, Kind.FUNCTION) for name in _WITHOUT_LIMITS.split()},
    **{name: Atom(name, Kind.FUNCTION, limits=True) for name in _WITH_LIMITS.split()},
}
_NAMED_ATOMS = {
    "\\" + entry[:-1]: Atom(entry[-1], kind, kind is Kind.LARGE and "int" not in entry)
    for kind, entries in _NAMED.items()
    for entry in entries.split()
}
SPACE, WIDE_SPACE = Atom(" ", Kind.SPACE), Atom("   ", Kind.SPACE)
ATOMS = {
    **{atom.text: atom for atom in _NAMED_ATOMS.values()},
    **_NAMED_ATOMS,
    **{"\\" + name: atom for name, atom in FUNCTIONS.items()},
    **dict.fromkeys(("~", "\\ ", "\\\n", "\\,", "\\:", "\\;", "\\>"), SPACE),
    **dict.fromkeys((r"\space", r"\enspace", r"\thinspace"), SPACE),
    **dict.fromkeys((r"\quad", r"\qquad"), WIDE_SPACE),
    **dict.fromkeys((r"\bmod", r"\mod"), Atom(" mod ", Kind.BINARY)),
    **dict.fromkeys("-−", Atom("−", Kind.BINARY)),
    **{sign: Atom(sign, Kind.BINARY) for sign in "+*"},
    **{sign: Atom(sign, Kind.RELATION) for sign in "=:"},
    **{sign: Atom(sign, Kind.COMMA) for sign in ",;"},
    "(": Atom("(", Kind.OPEN),
    ")": Atom(")", Kind.CLOSE),
    "/": Atom("/", Kind.SLASH),
}


def atom_for(token: str) -> Atom:
    if token in ATOMS:
        return ATOMS[token]
    if is_blank(token):
        return Atom(token, Kind.TEXT)
    character = _rare_symbol(token) if token.startswith("\\") else token
    if character.isdigit():
        return Atom(character, Kind.NUMBER)
    # An unknown sign counts as an operator, which at worst costs a pair of parentheses.
    kinds = {"Sm": Kind.BINARY, "Ps": Kind.OPEN, "Pe": Kind.CLOSE}
    return Atom(character, kinds.get(unicodedata.category(character), Kind.SYMBOL))


def _rare_symbol(command: str) -> str:
    code = convert_symbol(command)
    character = chr(int(code, 16)) if code else ""
    # Its table also lists accents, radicals and braces, which take arguments.
    takes_argument = any(part in command for part in ("over", "under", "root", "sqrt", "wide"))
    if not character or takes_argument or unicodedata.category(character)[0] not in "LSP":
        raise Unsupported(command)
    return character
