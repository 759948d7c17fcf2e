"""A small CNN learning to read digits."""

from collections.abc import Iterator

import numpy as np

from flashnn.demos.cnn._small_cnn import SIZE, SmallCNN, examples
from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Bars, Claim, Frame, Heatmap, Line, Plot, Stack
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.activations import softmax
from flashnn.demos.nn.optimizers import Adam

STEPS, EVERY, BATCH = 160, 8, 20


class ConvnetKnobs(Knobs):
    filters: int = slider(12, 1, 12, "Filters in the convolution")
    rate: float = slider(0.05, 0.0001, 1, "Step size", log=True)
    scramble: bool = choice(False, "Put the pixels in a fixed random order")
    seed: int = seed()


def run(knobs: ConvnetKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    order = rng.permutation(SIZE**2) if knobs.scramble else np.arange(SIZE**2)

    def draw(count: int) -> tuple[Array, Array]:
        images, labels = examples(range(10), count, rng)
        return images.reshape(count, -1)[:, order].reshape(images.shape), labels

    net, test = SmallCNN(knobs.filters, rng), draw(100)
    optimizer, start = Adam(net.parameters, knobs.rate), net.kernels.copy()
    scores = [100 * net.accuracy(*test)]
    for step in range(EVERY, STEPS + 1, EVERY):
        for _ in range(EVERY):
            optimizer.step(net.loss_and_gradients(*draw(BATCH))[1])
        scores.append(100 * net.accuracy(*test))
        chances = softmax(net.forward(test[0][:1]))[0]
        busiest = int(net.maps[0].max(axis=(0, 1)).argmax())
        kernel, limit = net.kernels[:, busiest].reshape(3, 3), np.abs(net.kernels).max()
        one_kernel = Heatmap("→ One kernel", kernel, limits=(-limit, limit))
        moved = np.linalg.norm(net.kernels - start) / np.linalg.norm(start)
        curve = Line("", range(0, step + 1, EVERY), scores)
        result = f"{scores[0]:.0f}% right at first, now {scores[-1]:.0f}%"
        claims = {
            "learns": Claim(f"It learns to read new digits: {result}", scores[-1] >= 70),
            "struggles": Claim(f"It stays under 60% on new digits: {result}", scores[-1] < 60),
            "kernels": Claim(
                f"Training reshapes the kernels: they move by {moved:.1f} times their first size",
                moved > 1,
            ),
        }
        yield Frame(
            [
                [
                    Heatmap("Image", test[0][0], limits=(0, 1)),
                    Stack([one_kernel, Heatmap("↓ Its map", net.maps[0, :, :, busiest])]),
                    Heatmap("→ Pooled", net.pooled[0, :, 0, :, 0, busiest]),
                    Bars("→ Class", list("0123456789"), chances.round(2), limits=(0, 1)),
                ],
                [Plot("Accuracy", [curve], "step", "%", x_range=(0, STEPS), y_range=(0, 100))],
            ],
            claims,
            {"accuracy": scores[-1] / 100, "kernels": net.kernels.T.copy()},
            f"step {step} of {STEPS}",
        )


DEMO = Demo(
    title="A whole CNN",
    summary="Convolution, ReLU, pooling and a dense layer learn to read small drawn digits.",
    keywords="mnist handwritten classifier image filters learned grid",
    knobs=ConvnetKnobs,
    run=run,
    code=[SmallCNN],
    pace=8,
    lessons={
        "stages": Lesson("Follow one image from left to right.", ["learns"]),
        "kernels": Lesson("The kernel starts as faint noise.", ["kernels", "learns"]),
        "grid": Lesson(
            "Scrambled, neighbours mean nothing. Turn scramble off.",
            ["struggles"],
            {"scramble": True, "rate": 0.02},
        ),
    },
)
