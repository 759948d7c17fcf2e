"""An edit is paired with its old note, and a look-alike never is. The pairs are model-labelled."""

from time import process_time

import pytest

from benchmarks.identity import builtin_notes, measure
from flashnn.cards.card import cards_of
from flashnn.cards.identity import Sighting, match_notes
from flashnn.cards.reader import parse_note


def seen(*texts, deck=1):
    notes = (parse_note("## " + text.replace(" | ", "\n")) for text in texts)
    return [Sighting(cards_of(note)[0], deck, "") for note in notes]


def table(text):
    return [line.split(" => ") for line in text.strip().split("\n")]


LOOK_ALIKES = table(r"""
Formula of iron(II) chloride? | FeCl2 => Formula of iron(III) chloride? | FeCl3
Colour of iron(II) in water? | Green => Colour of iron(III) in water? | Brown
What do afferent nerves do? | Carry signals to the brain. => What do efferent nerves do? | Carry signals from the brain.
What is hypertension? | Blood pressure that is too high => What is hypotension? | Blood pressure that is too low
What is hyperkalemia? | A disorder of potassium in the blood => What is hypokalemia? | A disorder of potassium in the blood
Derivative of sin x? | cos x => Derivative of cos x? | -sin x
What is the derivative of $\sinh x$? | $\cosh x$ => What is the derivative of $\cosh x$? | $\sinh x$
What is sin in a right triangle? | The opposite side over the hypotenuse => What is cos in a right triangle? | The adjacent side over the hypotenuse
When did World War I end? | In November of 1918 => When did World War II end? | In September of 1945
Who was the father of Henry VII? | A member of the house of Tudor => Who was the father of Henry VIII? | A member of the house of Tudor
What is the absolute value of 5? | 5 => What is the absolute value of -5? | 5
What is 12 times 12? | It is 144 => What is 12 times 13? | It is 156
Expand $(a+b)^2$ | $a^2+2ab+b^2$ => Expand $(a-b)^2$ | $a^2-2ab+b^2$
What is an alkane? | A hydrocarbon with single bonds => What is an alkene? | A hydrocarbon with double bonds
What is an alkane? | A kind of hydrocarbon => What is an alkene? | A kind of hydrocarbon with a double bond
Which muscle abducts the thumb? | The abductor pollicis => Which muscle adducts the thumb? | The adductor pollicis
Charge of the nitrate ion? | Nitrate has a single one => Charge of the nitrite ion? | Nitrite has a single one
French for the black cat? | chat noir => French for the black cats? | chats noirs
What is a cell? | A small unit of life => What is a stem cell? | A small unit of life that can become any other
What is a desert? | A place that is very dry => What is a dessert? | A dish that is very sweet
What does pero mean? | It is the Spanish word for but => What does perro mean? | It is the Spanish word for dog
What is Co? | The chemical symbol of cobalt => What is CO? | The chemical formula of a gas
What does `.` match? | Any one character in a line => What does `?` match? | Zero or one character in a line
`+` operator | Adds => `-` operator | Subtracts
What does a and b give? | True if both of them are true => What does a or b give? | True if either of them is true
How to convert metres to feet? | Multiply by the factor => How to convert feet to metres? | Divide by the factor
Which language is spoken by most people who live in Peru? | Spanish => Which language is spoken by most people who live in Chile? | Spanish
Which class of animal does the common grey dolphin belong to? | Mammals => Which class of animal does the common grey squirrel belong to? | Mammals
Capital of France? | Paris => Largest city of France? | Paris
What is lithium? | A soft metal of the alkali group => What is sodium? | A soft metal of the alkali group
What is the period of sin? | One full turn of the circle => What is the period of cos? | One full turn of the circle
What is the left atrium? | An upper chamber of the heart => What is the right atrium? | An upper chamber of the heart
to be | ser => to do | hacer
we speak | hablamos => you speak | habláis
to work | trabajar => the work | el trabajo
Afferent nerves {{carry signals to the brain}}. => Efferent nerves {{carry signals from the brain}}.
The left ventricle {{pumps the blood to the body}}. => The right ventricle {{pumps the blood to the lungs}}.
Iron(II) chloride is {{FeCl2}}. => Iron(III) chloride is {{FeCl3}}.
Il est {{midi}}. | The word for noon. => Il est {{tard}}. | Said when it is late at night.
Il {{apprit}} beaucoup. | A literary past. => Il {{apprit beaucoup}}. | How to say a lot.
Which is a mammal? | - [x] whale | - [ ] shark => Which is a fish? | - [ ] whale | - [x] shark
""")  # noqa: E501

OTHER_LANGUAGES = table("""
to sleep | dormir => to sleep | dormire
the teacher | profesor => the teacher | professor
Where can I buy train tickets? | ¿Dónde puedo comprar billetes de tren? => Where can I buy train tickets? | Wo kann ich Fahrkarten kaufen?
The house is very big | La casa es muy grande => The house is very big | La casa è molto grande
""")  # noqa: E501

EDITS = table(r"""
What is the captial of France? | Parsi => What is the capital of France? | Paris
What is a seperator? | A mark betwean fields => What is a separator? | A mark between fields
Capital of Australia? | Sydney => Capital of Australia? | Canberra
When did the war end? | 1944 => When did the war end? | 1945
Formula of iron(III) chloride? | FeCl2 => Formula of iron(III) chloride? | FeCl3
What is osmosis? | Water crossing a membrane => Define osmosis. | Water crossing a thin membrane
What is osmosis? | Water crossing a membrane => What is **osmosis**? | *Water* crossing a `membrane`
What is osmosis? | Water crossing a membrane => In biology, what is osmosis? | Water crossing a membrane
Derivative of x^2? | 2x => Derivative of $x^2$? | $2x$
What is back-propagation? | The chain rule => What is backpropagation? | The chain rule
Who wrote Hamlet? | Shakespeare => Who wrote the play Hamlet? | Shakespeare
Capital of France? | Paris => What is France's capital? | Paris
What is the purpose of dropout? | To keep units from relying on others => What is the role of dropout? | To keep units from relying on others
cafe | coffee => café | coffee
One? | 1 => One? | 1 | <!-- tags: x -->
gato | cat | <!-- reverse --> => cat | gato | <!-- reverse -->
gato | cat | <!-- reverse --> => cat | el gato | <!-- reverse -->
Paris is in {{France}}. => {{Paris}} is in {{France}}.
""")  # noqa: E501


@pytest.mark.parametrize(("old", "new"), LOOK_ALIKES)
@pytest.mark.parametrize("deck", [1, 2])
def test_a_look_alike_is_not_paired(old, new, deck):
    assert match_notes(seen(old), seen(new, deck=deck)) == {}
    assert match_notes(seen(new), seen(old, deck=deck)) == {}


def test_a_table_of_look_alikes_is_replaced_at_once():
    old, new = zip(*LOOK_ALIKES[:12], strict=True)
    assert match_notes(seen(*old), seen(*new)) == {}
    row = "To which group does {} belong? | To the alkali metals, on the far left"
    old, new = (
        map(row.format, names) for names in (["lithium", "sodium"], ["caesium", "rubidium"])
    )
    assert match_notes(seen(*old), seen(*new)) == {}


@pytest.mark.parametrize(("old", "new"), OTHER_LANGUAGES)
def test_another_deck_answers_in_another_language(old, new):
    assert match_notes(seen(old), seen(new, deck=2)) == {}
    house = "house | casa"
    assert match_notes(seen(old, house), seen(new, house, deck=2)) == {1: 1}


@pytest.mark.parametrize(("old", "new"), EDITS)
def test_an_edit_is_paired(old, new):
    assert match_notes(seen(old), seen(new)) == {0: 0}


@pytest.mark.parametrize(("old", "new"), EDITS)
def test_an_edit_is_paired_in_a_renamed_deck(old, new):
    rest = "Two? | 2", "Three? | 3"
    assert match_notes(seen(old, *rest), seen(new, *rest, deck=2)) == {0: 0, 1: 1, 2: 2}


def test_the_sides_of_a_one_way_note_are_not_swapped():
    assert match_notes(seen("gato | cat"), seen("cat | gato")) == {}


@pytest.mark.parametrize("opening", ["Tell me", "Try to recall"])
def test_many_similar_notes_are_paired_quickly(opening):
    text = "{} the value of item {} in the table? | It is one of {} units in all."
    old = seen(*(text.format("What is", n, n % 100) for n in range(5000)))
    new = seen(*(text.format(opening, n, n % 100) for n in range(5000)))
    start = process_time()
    assert match_notes(old, new) == {n: n for n in range(5000)}
    assert process_time() - start < 4


@pytest.mark.parametrize("edited", ["Word {}", "{} word"])
def test_a_note_of_nothing_but_gaps_gains_a_word(edited):
    text = " ".join(f"{{{{g{number}}}}}" for number in range(1000))
    assert match_notes(seen(text), seen(edited.format(text))) == {0: 0}


def test_seeded_edits_and_look_alikes_of_the_builtin_decks():
    score = measure(builtin_notes(), seed=2)
    assert score.kept >= 0.99 * score.edited > 100
    assert score.wrong == 0 < score.replaced
