"""What is shown as a formula is a formula for gaps too."""

import pytest

from flashnn.cards.card import Kind, cards_of
from flashnn.cards.gaps import stretches
from flashnn.cards.note import Note
from flashnn.render.formulas import lift


@pytest.mark.parametrize(
    ("question", "kind", "formulas"),
    [
        (r"Simplify $ \frac{{a+b}}{c} $", Kind.BASIC, 1),
        (r"Simplify $\frac{{a+b}}{c} $.", Kind.BASIC, 1),
        ("Simplify $x +\n\\frac{{a}}{c}$", Kind.BASIC, 1),
        (r"Simplify $\text{in $} \frac{{a}}{c}$", Kind.BASIC, 1),
        ("Simplify\n\\begin{equation}\\frac{{a}}{c}\\end{equation}", Kind.BASIC, 1),
        (r"Scale by $\frac{1}{ {{c1::d}} }$", Kind.CLOZE, 1),
        ("{{$HOME}} and {{$PATH}}", Kind.CLOZE, 0),
        ("$HOME/{{bin}}:$PATH", Kind.CLOZE, 0),
        ("It costs $5 for {{apples}} and 10$", Kind.CLOZE, 0),
        (r"A list \[{{one}}\] here", Kind.CLOZE, 0),
    ],
)
def test_gaps_and_the_renderer_agree(question, kind, formulas):
    assert cards_of(Note(question, "Done."))[0].kind is kind
    math = [question[start:end] for start, end, what in stretches(question) if what == "math"]
    assert math == [formula.typed for formula in lift(question)[1]]
    assert len(math) == formulas
