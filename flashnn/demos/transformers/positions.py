"""Self-attention on the same words in two orders, with and without a positional encoding."""

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Plot, Stack, Table
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.transformers._attention import attend, projections

SENTENCE = ("dog", "bites", "man")
WIDTH, PLACES = 16, 20


class PositionKnobs(Knobs):
    encode: bool = choice(True, "Add the positional encoding to the tokens")
    base: float = slider(100, 1, 10000, "Slows the later waves; the original has 10000", log=True)
    seed: int = seed()


def sinusoids(places: int, width: int, base: float) -> Array:
    """A row for each position. Pairs of columns are a sine and a cosine, ever slower."""
    angles = np.arange(places)[:, None] / base ** (np.arange(0, width, 2) / width)
    return np.stack([np.sin(angles), np.cos(angles)], axis=2).reshape(places, width)


def run(knobs: PositionKnobs) -> Frame:
    rng = np.random.default_rng(knobs.seed)
    words, matrices = rng.normal(size=(len(SENTENCE), WIDTH)), projections(WIDTH, rng)
    encoding = sinusoids(PLACES, WIDTH, knobs.base) * knobs.encode

    def read(tokens: Array) -> Array:
        x = tokens + encoding[: len(tokens)]
        return attend(*(x @ w for w in matrices))[0]

    forwards, backwards = read(words), read(words[::-1])[::-1]  # both in the order of SENTENCE
    gap = np.abs(forwards - backwards).max()
    distances = np.linalg.norm(encoding[:, None] - encoding, axis=2)
    nearest = distances[np.triu_indices(PLACES, k=1)].min()
    entry = int(np.vstack([forwards, backwards]).std(axis=0).argmax())  # the most telling one
    rows: list[list[str | float]] = [
        [word, f"{a:.2f}", f"{b:.2f}"]
        for word, a, b in zip(SENTENCE, forwards[:, entry], backwards[:, entry], strict=True)
    ]
    claims = {
        "blind": Claim(f"Each word gets the same output in both orders: gap {gap:.2f}", gap < 1e-9),
        "aware": Claim(f"A word's output depends on the order: gap {gap:.2f}", gap > 1e-9),
        "distinct": Claim(
            f"All {PLACES} positions look different: the closest two are {nearest:.2f} apart",
            nearest > 0.5,
        ),
    }
    table = Table("One entry of each word's output", ["", "dog bites man", "man bites dog"], rows)
    added = Heatmap("Added: a column for each position", encoding.T, limits=(-1, 1))
    curves = [Line(f"entry {i}", range(PLACES), encoding[:, i]) for i in (0, 4, 8)]
    waves = Plot("Three of its rows", curves, "position", "value", y_range=(-1, 1))
    return Frame([[Stack([table, added]), waves]], claims, {"gap": gap, "encoding": encoding})


DEMO = Demo(
    title="Positions",
    summary="Self-attention is blind to order until a vector for each position is added.",
    keywords="positional encoding sinusoid sine cosine permutation order transformer",
    knobs=PositionKnobs,
    run=run,
    code=[sinusoids, attend],
    lessons={
        "order": Lesson("The two columns differ. Turn encode off.", ["aware"]),
        "blind": Lesson("The two columns are equal.", ["blind"], {"encode": False}),
        "waves": Lesson("Early entries swing fast, later ones slowly.", ["distinct"]),
    },
)
