"""The scores and weights of attention over a sentence, with the √d scale and a causal mask."""

from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import softmax
from flashnn.demos.transformers._attention import WORDS, projections, weight_map

FRENCH = ("le", "chien", "vit")


class AttentionKnobs(Knobs):
    tokens: int = slider(6, 2, len(WORDS), "Tokens in the sentence")
    d: int = slider(64, 1, 200, "Entries in a query and in a key", log=True)
    scale: bool = choice(True, "Divide the scores by √d")
    mask: Literal["none", "causal", "zero"] = choice("none", "Later tokens score −∞, or just 0")
    cross: bool = choice(False, "Take the queries from a second sentence")
    seed: int = seed()


def attention(
    asking: Array, x: Array, matrices: list[Array], knobs: AttentionKnobs
) -> tuple[Array, Array, Array]:
    """In self-attention `asking` is `x` itself."""
    w_q, w_k, w_v = matrices
    queries, keys, values = asking @ w_q, x @ w_k, x @ w_v
    scores = queries @ keys.T / (np.sqrt(knobs.d) if knobs.scale else 1)
    if knobs.mask != "none":
        later = np.triu(np.ones(scores.shape, dtype=bool), k=1)
        scores[later] = -np.inf if knobs.mask == "causal" else 0
    weights = softmax(scores)
    return scores, weights, weights @ values


def run(knobs: AttentionKnobs) -> Frame:
    rng, n = np.random.default_rng(knobs.seed), knobs.tokens
    matrices = projections(knobs.d, rng)
    x, other = rng.normal(size=(n, knobs.d)), rng.normal(size=(len(FRENCH), knobs.d))

    def apply(tokens: Array, french: Array = other) -> tuple[Array, Array, Array]:
        return attention(french if knobs.cross else tokens, tokens, matrices, knobs)

    scores, weights, outputs = apply(x)
    edited = np.vstack([x[:-1], -x[-1:]])
    leak = np.abs(apply(edited)[2] - outputs)[: n - 1].max()
    steered = np.abs(apply(x, -other)[1] - weights).max()
    visible = scores[np.isfinite(scores)]
    spread, top, third = visible.std(), weights.max(axis=1).mean(), min(2, len(weights) - 1)
    seen, doubled = np.count_nonzero(weights[third]), apply(np.vstack([x, x]))[0].size
    evidence = f"scores spread by {number(spread, 2)}, top weight {top:.2f} on average"
    claims = {
        "soft": Claim(f"The softmax stays soft: {evidence}", top < 0.7),
        "saturated": Claim(f"The softmax saturates: {evidence}", top > 0.7),
        "all-pairs": Claim(
            f"Each token looks straight at every token: {np.count_nonzero(weights)} links "
            f"among {n}",
            np.count_nonzero(weights) == n * n and not knobs.cross,
        ),
        "quadratic": Claim(
            f"Twice the tokens need four times the scores: {scores.size} become {doubled}",
            doubled == 4 * scores.size,
        ),
        "cross": Claim(
            f"The queries come from the French: changing it moves the weights by {steered:.2f}",
            steered > 0,
        ),
        "no-leak": Claim(
            f"Changing the last token leaves earlier outputs alone: they move by {leak:.2f}",
            leak < 1e-12,
        ),
        "past-only": Claim(
            f"Token {third + 1} sees only itself and the past: {seen} tokens, "
            f"total weight {weights[third].sum():.2f}",
            not weights[third, third + 1 :].any(),
        ),
    }
    rows, limit = FRENCH if knobs.cross else WORDS[:n], max(np.abs(visible).max(), 1)
    score_map = Heatmap(
        "Scores: query (row) · key" + " ÷ √d" * knobs.scale,
        scores.round(1),
        limits=(-limit, limit),
        numbers=True,
        row_labels=rows,
        column_labels=WORDS[:n],
    )
    return Frame(
        [[score_map, weight_map("Weights: softmax of each row", weights, rows)]],
        claims,
        {"scores": scores, "weights": weights, "spread": spread},
    )


DEMO = Demo(
    title="Attention",
    summary="Each token's query meets every key. The vectors are random, as before training.",
    keywords="transformer self-attention cross softmax scale causal mask token",
    knobs=AttentionKnobs,
    run=run,
    code=[attention, softmax],
    lessons={
        "map": Lesson("Each row shares out one token's attention.", ["all-pairs"]),
        "scaled": Lesson("The weight is spread. Turn scale off.", ["soft"]),
        "unscaled": Lesson(
            "Most rows have one winner. Turn scale on.", ["saturated"], {"scale": False}
        ),
        "cost": Lesson("Raise tokens: the map grows both ways.", ["quadratic"], {"tokens": 4}),
        "cross": Lesson("French queries, English keys.", ["cross"], {"cross": True}),
        "mask": Lesson(
            "No weight lies above the diagonal.", ["no-leak", "past-only"], {"mask": "causal"}
        ),
    },
)
