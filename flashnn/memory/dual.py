"""Forward-mode differentiation, so that the optimiser needs no second copy of the formulas."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin

# For each operation, its derivative by each argument, given the result and the arguments.
_DERIVATIVES: dict[Any, tuple[Callable[..., Any] | None, ...]] = {
    np.add: (None, None),  # None is a derivative of 1, which needs no multiplication
    np.subtract: (None, lambda y, a, b: -1.0),
    np.negative: (lambda y, a: -1.0,),
    np.multiply: (lambda y, a, b: b, lambda y, a, b: a),
    np.divide: (lambda y, a, b: 1 / b, lambda y, a, b: -y / b),
    np.power: (lambda y, a, b: b * y / a, lambda y, a, b: y * np.log(a)),
    np.exp: (lambda y, a: y,),
    np.minimum: (lambda y, a, b: 1.0 * (a <= b), lambda y, a, b: 1.0 * (a > b)),
    np.maximum: (lambda y, a, b: 1.0 * (a >= b), lambda y, a, b: 1.0 * (a < b)),
    np.where: (None, lambda y, test, a, b: 1.0 * test, lambda y, test, a, b: 1.0 - test),
}


@dataclass(eq=False, slots=True)
class Dual(NDArrayOperatorsMixin):
    """A value, with its slope along each of the variables that it depends on."""

    value: Any
    slopes: dict[Hashable, Any]

    @classmethod
    def variable(cls, name: Hashable, value: Any) -> Dual:
        return cls(value, {name: 1.0})

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **kwargs: Any) -> Any:
        if method != "__call__" or kwargs:
            return NotImplemented
        return _apply(ufunc, inputs)

    def __array_function__(
        self, function: Callable[..., Any], types: Any, args: Sequence[Any], kwargs: Any
    ) -> Any:
        return _apply(function, args)


def _apply(operation: Callable[..., Any], arguments: Sequence[Any]) -> Any:
    """The chain rule."""
    if operation not in _DERIVATIVES:
        return NotImplemented
    values = [each.value if isinstance(each, Dual) else each for each in arguments]
    result = operation(*values)
    slopes: dict[Hashable, Any] = {}
    for argument, derivative in zip(arguments, _DERIVATIVES[operation], strict=True):
        if not isinstance(argument, Dual):
            continue
        factor = derivative(result, *values) if derivative else None
        for name, slope in argument.slopes.items():
            term = slope if factor is None else slope * factor
            slopes[name] = slopes[name] + term if name in slopes else term
    return Dual(result, slopes)
