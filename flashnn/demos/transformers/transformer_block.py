"""One transformer block, and how far a change to one token spreads in it."""

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Worked
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.network import Network, mlp
from flashnn.demos.transformers._attention import WORDS, attend, projections

TOKENS, WIDTH = 6, 16


class BlockKnobs(Knobs):
    token: int = slider(2, 1, TOKENS, "The token that is replaced")
    attention: bool = choice(True, "Use the attention layer")
    norm: bool = choice(True, "Use layer normalisation")
    seed: int = seed()


def layer_norm(x: Array) -> Array:
    return (x - x.mean(axis=1, keepdims=True)) / x.std(axis=1, keepdims=True)


def block(x: Array, matrices: list[Array], feed_forward: Network, knobs: BlockKnobs) -> Array:
    """The tokens on the way in, after attention, and after the feed-forward network."""
    norm = layer_norm if knobs.norm else lambda tokens: tokens
    gathered = attend(*(x @ w for w in matrices))[0] if knobs.attention else 0
    middle = norm(x + gathered)  # adding the input back is the residual connection
    output = norm(middle + feed_forward.forward(middle))  # each row on its own
    return np.array([x, middle, output])


def run(knobs: BlockKnobs) -> Frame:
    rng = np.random.default_rng(knobs.seed)
    x, matrices = rng.normal(size=(TOKENS, WIDTH)), projections(WIDTH, rng)
    feed_forward, edited = mlp([WIDTH, 4 * WIDTH, WIDTH], "relu", rng), x.copy()
    edited[knobs.token - 1] = rng.normal(size=WIDTH)
    stages = block(x, matrices, feed_forward, knobs)
    change = np.linalg.norm(block(edited, matrices, feed_forward, knobs) - stages, axis=2)
    reached, spreads = int(np.sum(change[-1] > 1e-9)), stages[-1].std(axis=1)
    picture = Heatmap(
        f"Change when “{WORDS[knobs.token - 1]}” is replaced",
        change.round(1),
        numbers=True,
        row_labels=["input", "attention", "feed-fwd"],
        column_labels=WORDS[:TOKENS],
    )
    norm = "norm" if knobs.norm else ""
    lines = [f"x ← {norm}(x{' + attend(x)' * knobs.attention})", f"x ← {norm}(x + mlp(x))"]
    claims = {
        "spreads": Claim(
            f"The change spreads to other tokens: {reached} of {TOKENS} outputs move", reached > 1
        ),
        "stays": Claim(
            f"The change stays in its own token: {reached} of {TOKENS} outputs move", reached == 1
        ),
        "standard": Claim(
            f"Each output has a spread of 1: from {spreads.min():.2f} to {spreads.max():.2f}",
            np.allclose(spreads, 1),
        ),
    }
    return Frame([[picture, Worked("The block", lines)]], claims, {"change": change})


DEMO = Demo(
    title="A transformer block",
    summary="Attention mixes the tokens; the feed-forward network works on each alone.",
    keywords="residual connection layer normalisation feed-forward",
    knobs=BlockKnobs,
    run=run,
    code=[block, layer_norm, attend],
    lessons={
        "block": Lesson("The change spreads in the attention row.", ["spreads", "standard"]),
        "alone": Lesson("With no attention, one column changes.", ["stays"], {"attention": False}),
    },
)
