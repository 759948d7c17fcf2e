"""Several attention heads on one sentence."""

from itertools import combinations
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame
from flashnn.demos.knobs import Knobs, choice, seed
from flashnn.demos.nn.network import initial_weights
from flashnn.demos.transformers._attention import attend, projections, weight_map

TOKENS = 5


class HeadKnobs(Knobs):
    heads: Literal[1, 2, 4, 8] = choice(2, "Attention heads")
    width: Literal[16, 32, 64, 128] = choice(64, "The length of a token's vector")
    seed: int = seed()


def multi_head(
    x: Array, matrices: list[Array], mix: Array, heads: int
) -> tuple[Array, list[Array]]:
    """Each head gets its own slice of the queries, the keys and the values."""
    queries, keys, values = (np.split(x @ w, heads, axis=1) for w in matrices)
    results = [attend(q, k, v) for q, k, v in zip(queries, keys, values, strict=True)]
    joined = np.hstack([output for output, _ in results])
    return joined @ mix, [weights for _, weights in results]


def run(knobs: HeadKnobs) -> Frame:
    rng, width = np.random.default_rng(knobs.seed), knobs.width
    x, matrices = rng.normal(size=(TOKENS, width)), projections(width, rng)
    output, maps = multi_head(x, matrices, initial_weights(width, width, rng), knobs.heads)
    gap = max((np.abs(a - b).max() for a, b in combinations(maps, 2)), default=0)
    size = np.split(matrices[0], knobs.heads, axis=1)[0].shape[1]
    panels = [weight_map(f"Head {i}: queries of {size}", m) for i, m in enumerate(maps, start=1)]
    claims = {
        "differ": Claim(
            f"The heads look in different places: weights up to {gap:.2f} apart", gap > 0.1
        ),
        "split": Claim(
            f"The heads split the width: {len(maps)} × {size} = {output.shape[1]}",
            len(maps) > 1 and len(maps) * size == output.shape[1],
        ),
    }
    rows = [panels[i : i + 2] for i in range(0, len(panels), 2)]
    return Frame(rows, claims, {"head_size": size, "maps": maps})


DEMO = Demo(
    title="Attention heads",
    summary="Each head has its own slice of the projections, and so its own attention map.",
    keywords="multi-head transformer",
    knobs=HeadKnobs,
    run=run,
    code=[multi_head, attend],
    lessons={
        "differ": Lesson("Compare the same row in each head.", ["differ"]),
        "split": Lesson("More heads make each one narrower.", ["split"], {"heads": 4}),
    },
)
