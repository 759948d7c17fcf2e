"""One training step of a 2-2-1 network, node by node."""

from collections.abc import Iterator

import numpy as np

from flashnn.demos.backprop._one_step import NAMES, BackpropKnobs, Step, build, example, train_once
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import (
    Claim,
    Diagram,
    Frame,
    Line,
    Panel,
    Plot,
    Points,
    Rule,
    Table,
    Worked,
    number,
)
from flashnn.demos.frame import factor as n
from flashnn.demos.nn.losses import squared_error
from flashnn.demos.nn.network import Dense, finite_differences
from flashnn.demos.nn.optimizers import GradientDescent


def explain(s: Step) -> Iterator[tuple[str, list[tuple[int, int]], str]]:
    """Each stage's title, the nodes that it is about, and its arithmetic."""
    k, g = s.knobs, s.gradient
    w, b, v, c = s.weights[:4].reshape(2, 2), s.weights[4:6], s.weights[6:8], s.weights[8]
    for j, sub in enumerate("₁₂"):
        yield f"Forward: hidden neuron {j + 1}", [(1, j)], (
            f"z{sub} = w{sub}₁·x₁ + w{sub}₂·x₂ + b{sub}\n"
            f"   = {n(w[j, 0])}×{n(k.x1)} + {n(w[j, 1])}×{n(k.x2)} + {n(b[j])}\n"
            f"   = {number(s.z[j])}\n\nh{sub} = {k.activation}(z{sub}) = {number(s.h[j])}"
            f"\n\nw{sub}₁ leads to h{sub} from x₁,\nand w{sub}₂ to h{sub} from x₂."
        )  # fmt: skip
    yield "Forward: the output and the loss", [(2, 0)], (
        "ŷ = v₁·h₁ + v₂·h₂ + c\n"
        f"  = {n(v[0])}×{n(s.h[0])} + {n(v[1])}×{n(s.h[1])} + {n(c)}\n"
        f"  = {number(s.y)}\n\nL = ½(ŷ − y)² = ½({number(s.y)} − {n(k.target)})²\n"
        f"  = {number(s.loss)}\n\n"
        "v₁ and v₂ are the weights into ŷ,\nc is its bias, and y the target."
    )  # fmt: skip
    yield "Backward: the output's local error", [(2, 0)], (
        "A local error δ is ∂L/∂(weighted sum).\nThis output is linear, so its slope is 1.\n\n"
        f"δ = ŷ − y = {number(s.y)} − {n(k.target)} = {number(s.delta_y)}"
    )  # fmt: skip
    yield "Backward: the output's weights", [(1, 0), (1, 1), (2, 0)], (
        "gradient = δ after it × activity before it\n\n"
        f"∂L/∂v₁ = δ·h₁ = {n(s.delta_y)}×{n(s.h[0])} = {number(g[6])}\n"
        f"∂L/∂v₂ = δ·h₂ = {n(s.delta_y)}×{n(s.h[1])} = {number(g[7])}\n"
        f"∂L/∂c  = δ·1  = {number(g[8])}"
    )  # fmt: skip
    for j, sub in enumerate("₁₂"):
        yield f"Backward: hidden neuron {j + 1}", [(1, j)], (
            f"δ goes back through the weight v{sub}, then\nthrough the activation's slope.\n\n"
            f"δ{sub} = δ · v{sub} · f′(z{sub})\n"
            f"   = {n(s.delta_y)} × {n(v[j])} × {n(s.slope[j])}\n   = {number(s.delta_h[j])}"
            f"\n\nThat is also the gradient of the bias b{sub}."
        )  # fmt: skip
    yield "Backward: the chain rule for w₁₁", [(0, 0), (1, 0), (2, 0)], (
        "∂L/∂w₁₁ = ∂L/∂ŷ·∂ŷ/∂h₁·∂h₁/∂z₁·∂z₁/∂w₁₁\n        = δ · v₁ · f′(z₁) · x₁\n"
        f"        = {n(s.delta_y)} × {n(v[0])} × {n(s.slope[0])} × {n(k.x1)}\n"
        f"        = {number(g[0])}\n\nThe first three factors are δ₁. Likewise\n"
        f"∂L/∂w₁₂ = δ₁·x₂ = {number(g[1])}"
    )  # fmt: skip
    yield "Check: nudge w₁₁ and watch the loss", [(0, 0), (1, 0)], (
        f"(L(w₁₁ + ε) − L(w₁₁ − ε)) / 2ε = {s.measured[0]:.6f}\n"
        f"backpropagation gave             {g[0]:.6f}\n\nNudging all nine parameters takes 18\n"
        "forward passes; one backward pass will do.\nNo weight has changed yet."
    )  # fmt: skip
    yield "Update: the optimiser's step", [], "w ← w − η·∂L/∂w, for all nine at once\n\n" + (
        "\n".join(
            f"{NAMES[i]:3} ← {number(s.weights[i])} − {n(k.rate)}×{n(g[i])} "
            f"= {number(s.new_weights[i])}"
            for i in (0, 1, 6, 7, 8)
        )
    )  # fmt: skip
    yield "Forward again, with the new weights", [(2, 0)], (
        f"target y  {number(k.target)}\noutput ŷ  {number(s.y)} → {number(s.new_y)}\n"
        f"loss L    {number(s.loss, 4)} → {number(s.new_loss, 4)}"
    )  # fmt: skip


def diagram(s: Step, stage: int, active: list[tuple[int, int]]) -> Diagram:
    """A node shows its activity, and then its δ, from the stage at which each is known."""

    def node(name: str, value: float, known: int, delta: str, error: float, back: int) -> str:
        top = f"{name} {value:5.2f}" if stage >= known else f"{name}   ?  "
        return f"{top}\n{delta} {error:5.2f}" if stage >= back else f"{top}\n{delta}   ?  "

    inputs = [f"x₁\n{s.knobs.x1:g}", f"x₂\n{s.knobs.x2:g}"]
    hidden = [node(f"h{i}", s.h[j], j, f"δ{i}", s.delta_h[j], 5 + j) for j, i in enumerate("₁₂")]
    return Diagram(
        "Activities go forward →" if stage < 3 else "← Local errors go back",
        [inputs, hidden, [node("ŷ", s.y, 2, "δ", s.delta_y, 3)]],
        captions=["input", s.knobs.activation, "linear"],
        active=active,
    )


def claims(s: Step) -> dict[str, Claim]:
    change = f"from {number(s.loss, 4)} to {number(s.new_loss, 4)}"
    gap = np.abs(s.gradient - s.measured).max()
    chain = s.delta_y * s.weights[6] * s.slope[0] * s.knobs.x1
    moves = s.new_weights - s.weights
    against, moved = np.count_nonzero(moves * s.gradient < 0), np.count_nonzero(moves)
    by_hand = s.h @ s.weights[6:8] + s.weights[8]
    (d1, d2), (g1, g2) = s.delta_h, s.gradient[[0, 2]]
    return {
        "falls": Claim(f"The step lowers the loss: {change}", s.new_loss < s.loss),
        "rises": Claim(f"The step overshoots and raises the loss: {change}", s.new_loss > s.loss),
        "check": Claim(
            f"All nine gradients match finite differences: largest gap {number(gap, 1)}", gap < 1e-6
        ),
        "forward": Claim(
            f"Node by node gives the network's output: {number(by_hand)} and {number(s.y)}",
            np.isclose(by_hand, s.y),
        ),
        "delta": Claim(
            f"δ₁ is the loss's measured slope in z₁: {number(d1)} and {number(s.measured[4])}",
            abs(d1 - s.measured[4]) < 1e-6,
        ),
        "product": Claim(
            f"δ·h₁ is the measured gradient of v₁: {number(s.delta_y * s.h[0])} "
            f"and {number(s.measured[6])}",
            abs(s.delta_y * s.h[0] - s.measured[6]) < 1e-6,
        ),
        "chain": Claim(
            f"The four factors give the measured gradient: {number(chain)} "
            f"and {number(s.measured[0])}",
            abs(chain - s.measured[0]) < 1e-6,
        ),
        "against": Claim(
            f"Parameters move against their gradient: {against} of the {moved} that move",
            0 < against == moved,
        ),
        "twins": Claim(
            f"Both hidden neurons get the same update: δ₁ = {number(d1)}, δ₂ = {number(d2)}",
            d1 == d2 and g1 == g2,
        ),
    }


def table(s: Step, stage: int) -> Table:
    """Each number appears at the stage that finds it."""
    found = [7, 7, 7, 7, 5, 6, 4, 4, 4]
    rows: list[list[str | float]] = []
    for i, name in enumerate(NAMES):
        later = ((found[i], s.gradient[i]), (8, s.measured[i]), (9, s.new_weights[i]))
        rows.append([name, s.weights[i], *(v if stage >= at else "?" for at, v in later)])
    return Table("All nine parameters", ["", "before", "gradient", "by nudging", "after"], rows)


def line_search(s: Step) -> Plot:
    """The loss that each step size would have led to."""
    rates, losses = np.linspace(0, max(1.5, 1.3 * s.knobs.rate), 40), []
    network, (x, target) = build(s.knobs), example(s.knobs)
    _, gradients = network.loss_and_gradients(x, target, squared_error)
    for _ in rates:
        losses.append(squared_error(network.forward(x), target)[0])
        GradientDescent(network.parameters, rates[1]).step(gradients)
    series = (
        Rule("before", y=s.loss),
        Line("", rates, losses),
        Points("this step", s.knobs.rate, s.new_loss),
    )
    return Plot("Loss after the step", series, "step size η", "L")


def run(knobs: BackpropKnobs) -> Iterator[Frame]:
    s = train_once(knobs)
    values = {name: value for name, value in vars(s).items() if name != "knobs"}
    stages, verdicts, outcome = list(explain(s)), claims(s), line_search(s)
    for stage, (title, active, arithmetic) in enumerate(stages):
        worked = Worked(title, arithmetic.splitlines())
        rows: list[list[Panel]] = [[diagram(s, stage, active), worked], [table(s, stage), outcome]]
        if stage == len(stages) - 1:
            rows = [[outcome, worked], [table(s, stage)]]
        yield Frame(rows, verdicts, values, f"step {stage + 1} of {len(stages)}")


DEMO = Demo(
    title="Backpropagation, node by node",
    summary="One training step with real numbers: forward pass, local errors, chain rule, update.",
    keywords="backward gradient delta derivative finite difference symmetry",
    knobs=BackpropKnobs,
    run=run,
    stepped=True,
    pace=0.5,
    code=[Dense.forward, squared_error, Dense.backward, GradientDescent.step, finite_differences],
    lessons={
        "step": Lesson("Step through: forward, backward, then the update.", ["check", "falls"]),
        "forward": Lesson("Each node needs only the layer before it.", ["forward"], start=2),
        "output-error": Lesson("The backward pass starts at the loss.", ["product"], start=3),
        "gradient": Lesson("Each gradient is a δ times an activity.", ["product"], start=4),
        "delta": Lesson("A hidden δ is made from the δ after it.", ["delta"], start=5),
        "chain-rule": Lesson("One factor for each link from w₁₁ to the loss.", ["chain"], start=7),
        "check": Lesson("Two independent ways give the same gradient.", ["check"], start=8),
        "update": Lesson("Only now do the weights change.", ["against", "falls"], start=9),
        "overshoot": Lesson(
            "The output jumps past the target.",
            ["rises"],
            {"rate": 3, "target": 1.5, "x1": 0.2, "x2": 0.1},
            start=10,
        ),
        "symmetry": Lesson(
            "Neurons that start equal stay equal.", ["twins"], {"init": "equal"}, start=6
        ),
    },
)
