"""Exercises on the forward pass: neurons, slopes, layers and softmax."""

import math
from random import Random

import numpy as np

from flashnn.demos.basics.neuron import neuron
from flashnn.demos.exercises.exercise import Exercise, dot, factor
from flashnn.demos.nn import activations
from flashnn.demos.nn.network import mlp


def _neuron(random: Random, activation: str) -> tuple[str, str, str, list[int], list[int], int]:
    w = random.sample([-3, -2, -1, 2, 3, 4], 2)
    x, bias = random.sample([-2, -1, 1, 2, 3], 2), random.choice([-3, -2, -1, 1, 2, 3])
    given = f"has weights $({w[0]}, {w[1]})$ and bias ${bias}$. Its input is $({x[0]}, {x[1]})$."
    lesson = "fires" if np.dot(w, x) + bias > 0 else "silent"
    knobs = f"w1={w[0]} w2={w[1]} x1={x[0]} x2={x[1]} bias={bias} activation={activation}"
    return given, f"{dot(w, x)} + {factor(bias)}", f"neuron lesson={lesson} {knobs}", w, x, bias


def weighted_sum(random: Random) -> Exercise:
    given, sums, demo, w, x, bias = _neuron(random, "step")
    z = float(neuron(np.array(x, float), np.array(w, float), bias, "step")[0])
    return Exercise(
        f"A neuron {given} What is its sum $z$, before the activation?",
        z,
        sums,
        {
            "That is the sum without the bias.": z - bias,
            "That subtracts the bias. It is added.": z - 2 * bias,
            "That pairs each weight with the other input.": float(np.dot(w, x[::-1])) + bias,
        },
        demo,
        "The two products and the bias add up to z.",
    )


def neuron_output(random: Random) -> Exercise | None:
    given, sums, demo, w, x, bias = _neuron(random, "relu")
    z, y = map(float, neuron(np.array(x, float), np.array(w, float), bias, "relu"))
    if z <= 0 and random.random() < 0.6:  # or 0 would be too good a guess
        return None
    return Exercise(
        f"A ReLU neuron {given} What is its output?",
        y,
        rf"\max(0, {sums})",
        {
            "That is the sum before ReLU, which turns a negative sum into 0.": z,
            "That is the sum's absolute value. ReLU turns a negative sum into 0.": abs(z),
            "That is the output without the bias.": max(z - bias, 0),
            "That is a step function's output. ReLU passes a positive sum on.": float(z > 0),
        },
        demo,
        "The sum z goes through ReLU to give y.",
    )


def sigmoid_slope(random: Random) -> Exercise:
    s = random.choice([0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0.8, 0.9, 0.95])
    x = math.log(s / (1 - s))
    return Exercise(
        f"A sigmoid neuron's output is {s}. What is the sigmoid's slope there?",
        float(activations.sigmoid_slope(np.array(x))),
        rf"{s} \cdot (1 - {s})",
        {
            "That is the rule for tanh, $1 - t^2$.": 1 - s**2,
            "That is $1 - s$ alone, without the factor $s$.": 1 - s,
            "That is the largest slope, which only an output of 0.5 has.": 0.25,
        },
        f"slope lesson=derivative curves=sigmoid x={x:.6f}",
        f"The tangent touches where the output is {s}. Its slope is on the right.",
    )


def tanh_slope(random: Random) -> Exercise:
    t = random.choice([-1, 1]) * random.randint(1, 9) / 10
    x = math.atanh(t)
    return Exercise(
        f"A tanh neuron's output is ${t}$. What is the slope of tanh there?",
        float(activations.tanh_slope(np.array(x))),
        f"1 - {factor(t)}^2",
        {
            "That is the rule for the sigmoid, $s(1 - s)$.": t * (1 - t),
            "That is $1 - t$, without the square.": 1 - t,
            "That adds the square. The slope of tanh is never above 1.": 1 + t**2,
        },
        f"slope lesson=derivative curves=tanh x={x:.6f}",
        f"The tangent touches where the output is {t}. Its slope is on the right.",
    )


def softmax(random: Random) -> Exercise:
    scores = random.sample(range(-1, 4), 3)
    z = np.array(scores, float)
    powers = ", ".join(rf"$e^{{{score}}} \approx {math.exp(score):.2f}$" for score in scores)
    p = activations.softmax(z)
    return Exercise(
        f"Classes A, B and C score ${scores[0]}$, ${scores[1]}$ and ${scores[2]}$. "
        f"What probability does softmax give A, to two decimals?\n\n{powers}",
        p[0],
        rf"\frac{{e^{{{scores[0]}}}}}{{{' + '.join(f'e^{{{score}}}' for score in scores)}}}",
        {
            "That leaves A's own power out of the sum.": p[0] / (1 - p[0]),
            "That divides the scores themselves, without raising $e$ to them.": (
                z[0] / z.sum() if z.sum() else p[0]
            ),
            "That is the sigmoid of A's score, which ignores B and C.": activations.sigmoid(z)[0],
        },
        "softmax a={} b={} c={}".format(*scores),
        "Row A of the table: its exp(z) divided by the sum.",
        tolerance=0.007,
    )


def mlp_parameters(random: Random) -> Exercise:
    depth, width = random.randint(1, 3), random.randint(3, 10)
    sizes = [2, *[width] * depth, 1]
    layers = mlp(sizes, "tanh", np.random.default_rng(0)).layers
    weights, biases = sum(n.weights.size for n in layers), sum(n.bias.size for n in layers)
    hidden = "one hidden layer" if depth == 1 else f"{depth} hidden layers"
    return Exercise(
        f"A fully connected network has 2 inputs, {hidden} of {width} neurons and 1 output. "
        "How many parameters has it, with biases?",
        weights + biases,
        " + ".join(rf"({n.weights.shape[0]} + 1) \cdot {n.bias.size}" for n in layers),
        {
            "That counts the weights without the biases.": weights,
            "That leaves out the output neuron's bias.": weights + biases - 1,
            "That gives the two inputs a bias each. They have none.": weights + biases + 2,
            "That is one bias for each layer. Each neuron has its own.": weights + len(layers),
        },
        f"hidden-layers lesson=wiring depth={depth} width={width}",
        "Each line is a weight, and each neuron after the inputs has a bias.",
    )


GENERATORS = (weighted_sum, neuron_output, sigmoid_slope, tanh_slope, softmax, mlp_parameters)
