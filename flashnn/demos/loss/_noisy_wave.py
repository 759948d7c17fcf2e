"""A network that is free to chase the noise in a few examples, and two ways to restrain it."""

import numpy as np

from flashnn.demos.frame import Array, Line, Plot, Points
from flashnn.demos.nn.losses import mse, squared_error
from flashnn.demos.nn.network import Dense, Network
from flashnn.demos.nn.optimizers import Adam

XS = np.linspace(-1, 1, 121)[:, None]
FEW = 40  # more large points than this would hide the curves
STEEPNESS = 15  # steep neurons can bend between neighbouring examples


def noisy_wave(n: int, noise: float, rng: np.random.Generator) -> tuple[Array, Array]:
    x = np.linspace(-1, 1, n)[:, None]
    return x, np.sin(np.pi * x) + rng.normal(0, noise, x.shape)


def dropout_mask(shape: tuple[int, ...], rate: float, rng: np.random.Generator) -> Array:
    """0 for a dropped neuron. The others are scaled up, so that the mean stays 1."""
    return (rng.random(shape) >= rate) / (1 - rate)


class Fit:
    def __init__(self, width: int, seed: int, decay: float = 0, dropout: float = 0) -> None:
        self.rng, self.decay, self.dropout = np.random.default_rng(seed), decay, dropout
        places = np.linspace(-1, 1, width + 2)[1:-1]
        slopes = STEEPNESS * self.rng.choice([-1.0, 1.0], (1, width))
        self.hidden = Dense(slopes, -slopes[0] * places, "tanh")
        self.output = Dense(np.zeros((width, 1)), np.zeros(1), "linear")
        self.parameters = Network([self.hidden, self.output]).parameters
        self.optimizer = Adam(self.parameters, 0.15 / (width + 5))  # more neurons, smaller steps

    def predict(self, x: Array, mask: Array | float = 1) -> Array:
        return self.output.forward(self.hidden.forward(x) * mask)

    def loss(self, x: Array, y: Array) -> float:
        """The mean squared error, with every neuron on."""
        return mse(self.predict(x), y)

    def gradients(self, x: Array, y: Array, mask: Array | float) -> list[Array]:
        """Of ½ mean(error²). A dropped neuron passes no gradient back."""
        hidden, output = self.hidden, self.output
        _, gradient = squared_error(self.predict(x, mask), y)
        hidden.backward(output.backward(gradient) * mask)
        return [
            hidden.weight_gradient,
            hidden.bias_gradient,
            output.weight_gradient,
            output.bias_gradient,
        ]

    def train(self, x: Array, y: Array, epochs: int) -> None:
        shape = (len(x), self.hidden.bias.size)
        for _ in range(epochs):
            mask = dropout_mask(shape, self.dropout, self.rng) if self.dropout else 1
            self.optimizer.step(self.gradients(x, y, mask))
            for parameter in self.parameters:
                parameter *= 1 - self.decay

    def plot(self, title: str, x: Array, y: Array) -> Plot:
        series: list[Line | Points] = [
            Line("truth", XS, np.sin(np.pi * XS), "grey", dashed=True),
            Line("network", XS, self.predict(XS), "blue"),
            Points("data", x, y, "orange", "●" if len(x) <= FEW else "."),
        ]
        return Plot(title, series, "x", "y", y_range=(-1.8, 1.8))
