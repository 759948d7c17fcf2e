"""Formulas written in cards. They are parsed and walked against an allow-list, never executed."""

import ast
import math
import re
import warnings
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from flashnn.demos.frame import Array
from flashnn.demos.knobs import MAX_TEXT
from flashnn.demos.nn.activations import relu, sigmoid
from flashnn.system.errors import UsageError, did_you_mean

MAX_FORMULAS = 4
CONSTANTS = {"pi": math.pi, "π": math.pi, "e": math.e}
UNARY: dict[str, Callable[..., Any]] = {
    "abs": np.abs,
    "sign": np.sign,
    "floor": np.floor,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "atan": np.arctan,
    "sinh": np.sinh,
    "cosh": np.cosh,
    "tanh": np.tanh,
    "erf": np.vectorize(math.erf, otypes=[float]),
    "sigmoid": sigmoid,
    "relu": relu,
    "softplus": lambda z: np.logaddexp(0, z),
    "step": lambda z: np.heaviside(z, 1),
}
BINARY: dict[str, Callable[..., Any]] = {"min": np.minimum, "max": np.maximum}
FUNCTIONS = UNARY | BINARY
OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.UAdd: np.positive,
    ast.USub: np.negative,
}
_SPELLINGS = str.maketrans({"^": "**", "·": "*", "×": "*", "−": "-", "²": "**2 ", "³": "**3 "})
_NAME = re.compile(r"[^\W\d_]\w{0,11}")


def _evaluate(node: ast.expr, look_up: Callable[[str], Array | float]) -> Any:
    match node:
        case ast.Constant(value=int() | float() as value) if not isinstance(value, bool):
            return float(str(value))  # through text, so that a huge integer becomes ∞
        case ast.Name(id=name) if name not in FUNCTIONS and _NAME.fullmatch(name):
            return CONSTANTS[name] if name in CONSTANTS else look_up(name)
        case ast.UnaryOp(op, operand) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_evaluate(operand, look_up))
        case ast.BinOp(left, op, right) if type(op) in OPERATORS:
            return OPERATORS[type(op)](_evaluate(left, look_up), _evaluate(right, look_up))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]):
            if name not in FUNCTIONS:
                hint = did_you_mean(name, FUNCTIONS) or f" There are {', '.join(FUNCTIONS)}."
                raise UsageError(f"A formula has no function {name!r}.{hint}")
            if len(arguments) != (2 if name in BINARY else 1):
                raise UsageError(f"{name} takes {'two values' if name in BINARY else 'one value'}.")
            return FUNCTIONS[name](*(_evaluate(argument, look_up) for argument in arguments))
    raise UsageError(
        f"{ast.unparse(node)[:40]!r} is not allowed in a formula. "
        "Use numbers, short names, + - * / ^ and functions such as tanh(x)."
    )


class Formula:
    def __init__(self, text: str) -> None:
        self.text = text.strip()
        self.names: dict[str, float] = {}  # in the order of their first use
        try:
            with warnings.catch_warnings(action="ignore", category=SyntaxWarning):
                self._tree = ast.parse(self.text.translate(_SPELLINGS), mode="eval").body
            with np.errstate(all="ignore"):
                _evaluate(self._tree, lambda name: self.names.setdefault(name, 1.0))
        except SyntaxError, ValueError, RecursionError, MemoryError:
            raise UsageError(
                f"The formula {self.text[:40]!r} cannot be read. Write it like tanh(2*x) + x^2."
            ) from None

    def __call__(self, x: Array, parameters: Mapping[str, Array | float]) -> Array:
        y = _evaluate(self._tree, lambda name: x if name == "x" else parameters[name])
        return np.broadcast_to(y, x.shape)


def read_formulas(written: str) -> list[Formula]:
    """Several are written with semicolons between them."""
    texts = [text for text in written.split(";") if text.strip()]
    if len(written) > MAX_TEXT or not 1 <= len(texts) <= MAX_FORMULAS:
        raise UsageError(f"Give 1 to {MAX_FORMULAS} formulas, in {MAX_TEXT} characters at most.")
    return [Formula(text) for text in texts]
