"""Filters learned on one task, reused on another, against a start from scratch."""

from collections.abc import Iterator

import numpy as np

from flashnn.demos.cnn._small_cnn import SmallCNN, examples
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Claim, Color, Frame, Line, Plot, number
from flashnn.demos.knobs import Knobs, seed, slider
from flashnn.demos.nn.optimizers import Adam

OLD, NEW = range(5), range(5, 10)
FILTERS, BATCH, STEPS, EVERY, RATE = 12, 20, 40, 5, 0.02
COLORS: dict[str, Color] = {"first task": "grey", "from scratch": "orange", "pre-trained": "blue"}


class PretrainingKnobs(Knobs):
    pretrain: int = slider(100, 0, 150, "Steps of pre-training on the digits 0 to 4", step=10)
    seed: int = seed()


def reuse(source: SmallCNN, target: SmallCNN) -> None:
    """The filters are copied. The dense layer stays new, because the classes are."""
    target.kernels[...] = source.kernels
    target.bias[...] = source.bias


def run(knobs: PretrainingKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    source, reused, scratch = (SmallCNN(FILTERS, np.random.default_rng(knobs.seed)) for _ in "abc")
    losses: dict[str, list[float]] = {name: [] for name in COLORS}

    def frame(claims: dict[str, Claim], status: str) -> Frame:
        first, *second = (Line(name, range(len(y)), y, COLORS[name]) for name, y in losses.items())
        plots = [
            Plot(title, lines, "step", "loss", x_range=(0, steps), y_range=(0, 3))
            for title, lines, steps in [
                ("First: digits 0 to 4", [first], max(knobs.pretrain, 1)),
                ("Then: digits 5 to 9", second, STEPS),
            ]
        ]
        return Frame([plots], claims, {name: y[-1] for name, y in losses.items() if y}, status)

    optimizer = Adam(source.parameters, RATE)
    for step in range(1, knobs.pretrain + 1):
        loss, gradients = source.loss_and_gradients(*examples(OLD, BATCH, rng))
        optimizer.step(gradients)
        losses["first task"].append(loss)
        if step % EVERY == 0:
            yield frame({}, f"pre-training, step {step} of {knobs.pretrain}")

    reuse(source, reused)
    nets = {"from scratch": scratch, "pre-trained": reused}
    optimizers = {name: Adam(net.parameters, RATE) for name, net in nets.items()}
    for step in range(1, STEPS + 1):
        batch = examples(NEW, BATCH, rng)
        for name, net in nets.items():
            loss, gradients = net.loss_and_gradients(*batch)
            optimizers[name].step(gradients)
            losses[name].append(loss)
        if step % 2 == 0:
            slow, fast = (float(np.mean(losses[name][-10:])) for name in nets)
            text = f"Reused filters learn faster: recent loss {number(fast)} against {number(slow)}"
            yield frame({"faster": Claim(text, fast < slow)}, f"new task, step {step} of {STEPS}")


DEMO = Demo(
    title="Pre-trained or from scratch",
    summary="Filters learned on the digits 0 to 4 give a head start on the digits 5 to 9.",
    keywords="pretrained transfer learning fine-tuning reuse",
    knobs=PretrainingKnobs,
    run=run,
    code=[reuse, SmallCNN],
    lessons={"transfer": Lesson("On the right, compare how fast the losses fall.", ["faster"])},
)
