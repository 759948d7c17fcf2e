"""A linear autoencoder learning to rebuild digits through a bottleneck."""

from collections.abc import Iterator
from typing import Literal

import numpy as np

from flashnn.demos.demo import Demo, Lesson
from flashnn.demos.frame import Array, Claim, Frame, Heatmap, Line, Plot, number
from flashnn.demos.knobs import Knobs, choice, seed, slider
from flashnn.demos.nn.images import DIGITS
from flashnn.demos.nn.losses import mse, squared_error
from flashnn.demos.nn.network import Network, mlp
from flashnn.demos.nn.optimizers import Adam

PIXELS, STEPS, EVERY = DIGITS.shape[1], 400, 10
ODD = (np.arange(PIXELS) % 2).astype(float)  # a chequerboard, unlike any digit


class AutoencoderKnobs(Knobs):
    width: int = slider(7, 1, PIXELS, "Numbers in the bottleneck")
    noise: float = slider(0, 0, 0.6, "Noise added to each input", step=0.05)
    target: Literal["input", "clean"] = choice("input", "What the output is trained to match")
    show: Literal[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, "odd"] = choice(2, "The input that is shown")
    seed: int = seed()


def train_step(net: Network, optimizer: Adam, inputs: Array, targets: Array) -> None:
    """The targets are images too: no label appears anywhere."""
    encoder, decoder = net.layers
    code = encoder.forward(inputs)
    reconstruction = decoder.forward(code)
    _, gradient = squared_error(reconstruction, targets)
    optimizer.step(net.backward(gradient))


def to_scale(code: Array) -> Array:
    """The code in the middle of an empty image, so that a number looks as large as a pixel."""
    spare = PIXELS - code.size
    padded = np.pad(code, (spare // 2, spare - spare // 2), constant_values=np.nan)
    return padded.reshape(5, 7).T


def run(knobs: AutoencoderKnobs) -> Iterator[Frame]:
    rng = np.random.default_rng(knobs.seed)
    net = mlp([PIXELS, knobs.width, PIXELS], "linear", rng, gain=0.5)
    optimizer, clean = Adam(net.parameters, 0.02), np.tile(DIGITS, (4, 1))
    test = clean + rng.normal(0, knobs.noise, clean.shape)
    shown = ODD if knobs.show == "odd" else test[knobs.show]
    spread, noise = mse(DIGITS, DIGITS.mean(axis=0)), mse(test, clean)
    errors = [mse(net.forward(test), test if knobs.target == "input" else clean)]
    for step in range(EVERY, STEPS + 1, EVERY):
        for _ in range(EVERY):
            inputs = clean + rng.normal(0, knobs.noise, clean.shape)
            train_step(net, optimizer, inputs, inputs if knobs.target == "input" else clean)
        rebuilt = net.forward(test)
        errors.append(mse(rebuilt, test if knobs.target == "input" else clean))
        error, odd = mse(rebuilt, clean), mse(net.forward(ODD[None]), ODD)
        output, code = net.forward(shown[None])[0], net.layers[0].outputs[0]
        kept = f"{1 - error / spread:.0%} of the digits' variation"
        claims = {
            "rebuilds": Claim(
                f"The output rebuilds the input: it has {kept}", error < 0.2 * spread
            ),
            "narrow": Claim(
                f"The code is smaller than the image: {code.size} numbers for {PIXELS}, "
                f"a ratio of {number(PIXELS / code.size)}",
                code.size < PIXELS,
            ),
            "blurs": Claim(f"Much is lost: the output has only {kept}", error > 0.3 * spread),
            "lossy": Claim(
                f"This copy is not exact: squared errors sum to {np.sum((output - shown) ** 2):.2f}"
                f", mean {number(mse(output, shown), 2)}",
                mse(output, shown) > 1e-4,
            ),
            "denoises": Claim(
                f"Over half the noise goes: squared error {number(noise, 2)} in, "
                f"{number(error, 2)} out",
                error < noise / 2,
            ),
            "copies": Claim(
                f"It copies the noise too: squared error {number(noise, 2)} in, "
                f"{number(error, 2)} out",
                noise > 0 and error > 0.8 * noise and mse(rebuilt, test) < 0.2 * noise,
            ),
            "anomaly": Claim(
                f"An odd input is rebuilt far worse: error {number(odd, 2)}, "
                f"digits {number(error, 2)}",
                odd > 5 * error,
            ),
        }
        curve, limit = Line("", range(0, step + 1, EVERY), errors), np.abs(code).max()
        yield Frame(
            [
                [
                    Heatmap("Input", shown.reshape(7, 5), limits=(0, 1)),
                    Heatmap("→ Code", to_scale(code), limits=(-limit, limit)),
                    Heatmap("→ Output", output.reshape(7, 5), limits=(0, 1)),
                    Plot("Loss", [curve], "step", "MSE", x_range=(0, STEPS), y_range=(0, 0.3)),
                ]
            ],
            claims,
            {"error": error, "code": code, "odd_error": odd},
            f"step {step} of {STEPS}",
        )


DEMO = Demo(
    title="Autoencoder",
    summary="A linear encoder squeezes 35 pixels into a short code, and a decoder rebuilds them.",
    keywords="bottleneck latent reconstruction compression denoising unsupervised anomaly",
    knobs=AutoencoderKnobs,
    run=run,
    code=[train_step, squared_error],
    lessons={
        "rebuild": Lesson("The output comes to match the input.", ["rebuilds", "narrow"]),
        "narrow": Lesson("The output is a blur of several digits.", ["blurs"], {"width": 2}),
        "lossy": Lesson(
            "The output is near the input, not equal.", ["narrow", "lossy"], {"width": 5}
        ),
        "wide": Lesson(
            "The output repeats every speck. Lower width.", ["copies"], {"width": 35, "noise": 0.3}
        ),
        "denoise": Lesson(
            "The output is cleaner than the input.",
            ["denoises"],
            {"width": 9, "noise": 0.3, "target": "clean"},
        ),
        "anomaly": Lesson("The chequerboard does not get through.", ["anomaly"], {"show": "odd"}),
    },
)
