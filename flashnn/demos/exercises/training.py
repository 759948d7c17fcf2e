"""Exercises on steps and batches."""

from random import Random

import numpy as np

from flashnn.demos.batches import epochs
from flashnn.demos.batches._receiver import rule_of_thumb
from flashnn.demos.exercises.exercise import Exercise, factor, figure
from flashnn.demos.nn.network import mlp
from flashnn.demos.nn.optimizers import Adam
from flashnn.demos.optimizers._race import START, SURFACES
from flashnn.demos.optimizers.descent import LANDSCAPES, descend
from flashnn.system.text import plural


def descent_step(random: Random) -> Exercise:
    w = random.choice([-3, -2.5, -2, -1.5, -1, 1, 1.5, 2, 2.5, 3])
    rate = random.choice([0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8])
    return Exercise(
        f"The loss is $L = w^2$, the weight is $w = {w}$ and the step size is {rate}. "
        "What is $w$ after one step of gradient descent?",
        descend(LANDSCAPES["bowl"], np.array(float(w)), rate)[1],
        rf"{w} - {rate} \cdot 2 \cdot {factor(w)}",
        {
            "That steps along the gradient, uphill.": w + rate * 2 * w,
            "That takes the gradient as $w$. It is $2w$.": w - rate * w,
            "That steps by the loss, not by its gradient.": w - rate * w**2,
            "That is the change in $w$, not its new value.": -rate * 2 * w,
        },
        f"descent lesson=converge start={w} rate={rate}",
        "Line 1 on the right is this step.",
    )


def adam_first_step(random: Random) -> Exercise:
    surface, which = random.choice(["ravine", "bowl", "ramp"]), random.randrange(2)
    rate = random.choice([0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5])
    w = np.array(START)
    gradient = SURFACES[surface].gradient(w)
    Adam([w], rate).step([gradient])
    g, sign = round(gradient[which], 6), np.sign(gradient[which])
    return Exercise(
        f"Adam's step size is {rate}, and a weight's very first gradient is ${figure(g)}$. "
        r"By how much does the weight change, with its sign? Ignore $\epsilon$.",
        round((w - START)[which], 5),
        rf"-{rate} \cdot \frac{{{figure(g)}}}{{\sqrt{{{figure(g**2)}}}}}",
        {
            "That has the gradient's sign. The step goes against it.": rate * sign,
            "That is the step of plain gradient descent.": -rate * g,
            "That divides by $v$, not by its root.": -rate / g,
        },
        f"adam lesson=first-step surface={surface} rate={rate}",
        f"The table's last two rows, in the column w{'₁₂'[which]}.",
    )


def epoch_updates(random: Random) -> Exercise:
    examples, rounds = epochs.EXAMPLES, random.randint(1, 4)
    batch = random.choice([size for size in range(8, 81) if examples % size == 0])
    rng = np.random.default_rng(0)
    x = y = np.zeros((examples, 1))  # only the updates are counted
    network = mlp([1, 1], "linear", rng)
    return Exercise(
        f"A training set of {examples} examples is split into mini-batches of {batch}. "
        f"How many weight updates are made in {plural(rounds, 'epoch')}?",
        sum(1 for _ in epochs.train(network, x, y, batch, rounds, rng)),
        rf"{rounds} \cdot {examples} / {batch}",
        {
            "That is the count for one epoch.": examples / batch,
            "That is one update for each example, as in online learning.": rounds * examples,
            "That is one update for each epoch, as in full-batch descent.": rounds,
        },
        f"epochs lesson=passes batch={batch} epochs={rounds}",
        "The counter at the top runs up to the number of updates.",
    )


def ten_over_ser(random: Random) -> Exercise:
    digit, power = random.choice([1, 2, 5]), random.randint(3, 6)
    ser = float(f"{digit}e-{power}")
    written = (rf"{digit} \cdot " if digit > 1 else "") + f"10^{{-{power}}}"
    return Exercise(
        f"You aim at a symbol error rate of ${written}$. "
        "What final mini-batch size does the rule of thumb give?",
        rule_of_thumb(ser),
        rf"\frac{{10}}{{{written}}}",
        {
            "That is 1/SER: one error in a batch on average, and often none.": round(1 / ser),
            "That multiplies by the rate. Rarer errors need larger batches.": 10 * ser,
            "That gives a hundred errors in a batch. Ten are enough.": round(100 / ser),
        },
        f"symbol-errors lesson=rule ser={ser} batch={rule_of_thumb(ser)}",
        "With batches of this size, the counts scatter around ten errors.",
    )


GENERATORS = (descent_step, adam_first_step, epoch_updates, ten_over_ser)
