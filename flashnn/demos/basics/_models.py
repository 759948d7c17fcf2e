"""Four ways to predict. Each maps inputs to one number; to classify, read its sign."""

import numpy as np

from flashnn.demos.frame import Array
from flashnn.demos.nn.losses import squared_error
from flashnn.demos.nn.network import Dense, Network, mlp
from flashnn.demos.nn.optimizers import Adam

UNITS = 12
REACH = 0.35  # the width of a bump


def bumps(x: Array, centres: Array) -> Array:
    """A Gaussian of the distance from each input to each centre."""
    distances = np.sum((x[:, None] - centres[None]) ** 2, axis=2)
    return np.exp(-distances / (2 * REACH**2))


class Rule:
    """A programmer's guess, which never looks at the data: "y = x1", or "yes above x2 = 0"."""

    def learn(self) -> None:
        pass

    def units(self, x: Array) -> Array:
        return x[:, -1:]

    def predict(self, x: Array) -> Array:
        return self.units(x)


class Mlp:
    def __init__(self, x: Array, y: Array, rng: np.random.Generator) -> None:
        self.x, self.y = x, y
        self.network = mlp([x.shape[1], UNITS, 1], "tanh", rng, gain=2)
        self.network.layers[0].bias += rng.normal(size=UNITS)
        self.optimizer = Adam(self.network.parameters, 0.04)

    def learn(self) -> None:
        for _ in range(8):
            self.optimizer.step(self.network.loss_and_gradients(self.x, self.y, squared_error)[1])

    def units(self, x: Array) -> Array:
        return self.network.layers[0].forward(x)

    def predict(self, x: Array) -> Array:
        return self.network.forward(x)


class Rbf:
    """Bumps at some of the examples. Only their heights are learned."""

    def __init__(self, x: Array, y: Array) -> None:
        self.centres = x[np.unique(np.linspace(0, len(x) - 1, UNITS).astype(int))]
        self.features, self.y = self.units(x), y
        self.network = Network([Dense(np.zeros((len(self.centres), 1)), np.zeros(1), "linear")])
        self.optimizer = Adam(self.network.parameters, 0.04)

    def learn(self) -> None:
        for _ in range(8):
            _, gradients = self.network.loss_and_gradients(self.features, self.y, squared_error)
            self.optimizer.step(gradients)

    def units(self, x: Array) -> Array:
        return bumps(x, self.centres)

    def predict(self, x: Array) -> Array:
        return self.network.forward(self.units(x))


class Svm:
    """A bump at every example, with no bias term. Those whose weight is not 0 are the support."""

    def __init__(self, x: Array, y: Array, classify: bool, limit: float = 10) -> None:
        self.x, self.y, self.kernel = x, y[:, 0], bumps(x, x)
        self.weights = np.zeros(len(x))
        self.tolerance = 0 if classify else 0.15
        # In classification an example may only vote for its own class.
        self.low = np.where(classify & (self.y > 0), 0, -limit)
        self.high = np.where(classify & (self.y < 0), 0, limit)

    def learn(self) -> None:
        """Coordinate ascent on the dual problem: give each weight in turn its best value."""
        for i, row in enumerate(self.kernel):
            wanted = self.weights[i] + self.y[i] - row @ self.weights
            shrunk = np.sign(wanted) * max(abs(wanted) - self.tolerance, 0)
            self.weights[i] = min(max(shrunk, self.low[i]), self.high[i])

    def units(self, x: Array) -> Array:
        return bumps(x, self.x)

    def predict(self, x: Array) -> Array:
        support = self.weights != 0
        return np.asarray(bumps(x, self.x[support]) @ self.weights[support, None])


Model = Rule | Mlp | Rbf | Svm
