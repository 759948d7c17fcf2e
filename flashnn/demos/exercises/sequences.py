"""Exercises on recurrent cells and attention."""

from random import Random

import numpy as np

from flashnn.demos.exercises.exercise import Exercise, dot, figure
from flashnn.demos.rnn.gates import lstm_step
from flashnn.demos.rnn.hidden_state import SIGNALS, states
from flashnn.demos.transformers import heads, soft_lookup


def rnn_state(random: Random) -> Exercise:
    w, steps = random.choice([-0.5, -0.2, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8]), 3
    h = states(SIGNALS["heater"][:steps], w, "linear")
    return Exercise(
        f"A linear recurrent neuron computes $h_t = w h_{{t-1}} + x_t$, with $w = {w}$ and "
        "$h_0 = 0$. Its input is 1 at every step. What is $h_3$?",
        h[-1],
        rf"{w} \cdot ({w} \cdot 1 + 1) + 1",
        {
            "That is $h_2$, one step short.": h[-2],
            "That is $h_4$, one step too far.": w * h[-1] + 1,
            "That multiplies the first input by $w$ once. It goes round twice.": 1 + 2 * w,
            "That adds the input only at the first step.": w**2,
        },
        f"hidden-state lesson=iir signal=heater w={w}",
        "The first three lines on the right are these steps.",
    )


def lstm_cell(random: Random) -> Exercise | None:
    f, i = random.sample([0.1, 0.2, 0.4, 0.5, 0.8, 0.9], 2)
    c, new = random.choice([-3, -2, 2, 3, 4]), random.choice([-0.8, -0.5, 0.4, 0.5, 0.6, 1])
    if abs(f * c + i * new) < 0.01:  # an empty cell would show nothing of the output gate
        return None
    return Exercise(
        f"An LSTM's cell holds ${c}$. Its forget gate is {f}, its input gate {i}, its output gate "
        f"0.5 and the candidate ${new}$. What does the cell hold next?",
        lstm_step(c, new, f, i, 0.5)[0],
        dot([f, i], [c, new]),
        {
            "That drops the forget gate's share. It is the share that is kept.": (
                (1 - f) * c + i * new
            ),
            "That swaps the two gates.": i * c + f * new,
            "That applies the output gate, which does not touch the cell.": (f * c + i * new) / 2,
            "That stores the whole candidate, without the input gate.": f * c + new,
        },
        f"gates lesson=step held={c} forget={f} input={i} new={new} output=0.5",
        "The first three lines on the right update the cell.",
    )


def attention_score(random: Random) -> Exercise | None:
    q, which = random.sample([-3, -2, -1, 1, 2, 3], 2), random.randrange(len(soft_lookup.KEYS))
    frame, key = soft_lookup.run(soft_lookup.LookupKnobs(q1=q[0], q2=q[1])), soft_lookup.KEYS[which]
    if not frame.claims["best"].holds:
        return None
    score, written = frame.values["scores"][which], ", ".join(map(figure, key))
    return Exercise(
        f"A query is $({q[0]}, {q[1]})$ and a key is $({written})$. "
        "What is their attention score, before any scaling?",
        score,
        dot(q, key),
        {
            "That pairs each entry with the key's other one.": np.dot(q, key[::-1]),
            "That drops the signs, which tell agreement from opposition.": np.abs(q) @ np.abs(key),
            "That adds the entries. A dot product multiplies them first.": sum(q) + key.sum(),
        },
        f"soft-lookup lesson=lookup q1={q[0]} q2={q[1]}",
        f"Read the row of the key ({written}) in the column q·k.",
    )


def head_size(random: Random) -> Exercise:
    knobs = heads.HeadKnobs.model_validate(
        {"heads": random.choice([2, 4, 8]), "width": random.choice([16, 32, 64, 128])}
    )
    return Exercise(
        f"A standard transformer of width {knobs.width} has {knobs.heads} attention heads. "
        "How many entries has a query in one head?",
        heads.run(knobs).values["head_size"],
        f"{knobs.width} / {knobs.heads}",
        {
            "That is the whole width, which the heads share out.": knobs.width,
            "That multiplies by the heads. They split the width.": knobs.width * knobs.heads,
        },
        f"heads lesson=split heads={knobs.heads} width={knobs.width}",
        "Each map's title gives the length of its queries.",
    )


GENERATORS = (rnn_state, lstm_cell, attention_score, head_size)
