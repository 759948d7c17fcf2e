"""Optimisers. `step` changes the parameter arrays in place."""

from collections.abc import Sequence

import numpy as np

from flashnn.demos.frame import Array


class GradientDescent:
    def __init__(self, parameters: Sequence[Array], rate: float) -> None:
        self.parameters, self.rate = parameters, rate

    def step(self, gradients: Sequence[Array]) -> None:
        for w, g in zip(self.parameters, gradients, strict=True):
            w -= self.rate * g


class Momentum(GradientDescent):
    def __init__(self, parameters: Sequence[Array], rate: float, beta: float = 0.9) -> None:
        super().__init__(parameters, rate)
        self.beta = beta
        self.velocity = [np.zeros_like(w) for w in parameters]

    def step(self, gradients: Sequence[Array]) -> None:
        for w, g, v in zip(self.parameters, gradients, self.velocity, strict=True):
            v[...] = self.beta * v + g
            w -= self.rate * v


class Adam(GradientDescent):
    def __init__(
        self,
        parameters: Sequence[Array],
        rate: float,
        beta1: float = 0.9,
        beta2: float = 0.999,
        epsilon: float = 1e-8,
    ) -> None:
        super().__init__(parameters, rate)
        self.beta1, self.beta2, self.epsilon = beta1, beta2, epsilon
        self.m = [np.zeros_like(w) for w in parameters]
        self.v = [np.zeros_like(w) for w in parameters]
        self.t = 0

    def step(self, gradients: Sequence[Array]) -> None:
        self.t += 1
        for w, g, m, v in zip(self.parameters, gradients, self.m, self.v, strict=True):
            m[...] = self.beta1 * m + (1 - self.beta1) * g  # running mean of gradients
            v[...] = self.beta2 * v + (1 - self.beta2) * g**2  # and of their squares
            m_hat = m / (1 - self.beta1**self.t)  # both start at 0: undo that bias
            v_hat = v / (1 - self.beta2**self.t)
            w -= self.rate * m_hat / (np.sqrt(v_hat) + self.epsilon)
