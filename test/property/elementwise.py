"""Operations on each cell by itself."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from builder import Builder, Step, require
from elements import BOOL, C32, C64, ELEMENTS, F32, F64, I32, Array, Data, Element
from elements import inexact, quantum, rounded, summed
from program import Value

Function = Callable[..., Any]

# Each has the kinds of element that it takes, in NumPy's letters.
NEVER_ROUNDING: dict[str, tuple[str, Function]] = {
    "negate": ("ifc", np.negative),
    "abs": ("if", np.abs),
}
JUMPING: dict[str, tuple[str, Function]] = {
    "sign": ("if", np.sign),
    "floor": ("f", np.floor),
    "ceil": ("f", np.ceil),
    "round_nearest_even": ("f", np.round),
    "not": ("biu", np.invert),
}
SMOOTH: dict[str, Function] = {
    "exponential": np.exp,
    "exponential_minus_one": np.expm1,
    "log": np.log,
    "log_plus_one": np.log1p,
    "sqrt": np.sqrt,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "tanh": np.tanh,
    "sine": np.sin,
    "cosine": np.cos,
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "chlo.erf": np.vectorize(math.erf, otypes="d"),
    "chlo.atan": np.arctan,
    "chlo.asinh": np.arcsinh,
}
BINARY: dict[str, tuple[str, Function]] = {
    "add": ("biufc", np.add),
    "subtract": ("iufc", np.subtract),
    "multiply": ("biufc", np.multiply),
    "maximum": ("biuf", np.maximum),
    "minimum": ("biuf", np.minimum),
    "and": ("biu", np.bitwise_and),
    "or": ("biu", np.bitwise_or),
    "xor": ("biu", np.bitwise_xor),
}
COMPARISONS: dict[str, Function] = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "LT": np.less,
    "LE": np.less_equal,
    "GT": np.greater,
    "GE": np.greater_equal,
}


def choose(b: Builder, table: dict[str, tuple[str, Function]], element: Element) -> str:
    suitable = [name for name, (kinds, _) in table.items() if element.kind in kinds]
    require(suitable)
    return b.rng.choice(suitable)


def never_rounding(b: Builder, x: Value, name: str = "") -> Value:
    name = name or choose(b, NEVER_ROUNDING, x.element)
    return b.op(name, [x], lambda a: Data(np.asarray(NEVER_ROUNDING[name][1](a.values)), a.error))


def jumping(b: Builder, x: Value) -> Value:
    name = choose(b, JUMPING, x.element)
    return b.op(name, [x], lambda a: Data.exact(JUMPING[name][1](a.certain())))


def smooth(b: Builder, x: Value, name: str = "") -> Value:
    require(x.element.kind == "f")
    name = name or b.rng.choice(list(SMOOTH))
    if name in ("log", "log_plus_one", "sqrt", "rsqrt"):
        x = at_least_one(b, x) if name in ("log", "rsqrt") else never_rounding(b, x, "abs")

    def evaluate(a: Data) -> Data:
        values = SMOOTH[name](a.values)
        require(np.isfinite(values).all())
        moved = [np.abs(SMOOTH[name](a.values + side * a.error) - values) for side in (-1, 1)]
        return inexact(x.element, values, 2 * np.maximum(*moved), 8 * np.abs(values))

    return b.op(name, [x], evaluate)


def apply(b: Builder, name: str, x: Value, y: Value) -> Value:
    def evaluate(p: Data, q: Data) -> Data:
        values = BINARY[name][1](p.values, q.values)
        if name != "multiply":
            return rounded(x.element, values, p.error + q.error)
        error = p.error * q.magnitude + q.error * p.magnitude
        if x.element.kind != "c":
            return rounded(x.element, values, error)
        step = quantum(p.values) * quantum(q.values)
        return summed(x.element, values, error, 2 * p.magnitude * q.magnitude, step, 2)

    return b.op(name, [x, y], evaluate)


def binary(b: Builder, x: Value) -> Value:
    name = "multiply" if b.chance(0.25) else choose(b, BINARY, x.element)
    return apply(b, name, *b.rng.sample([x, b.partner(x.shape, x.element)], 2))


def wide_sum(b: Builder, x: Value) -> Value:
    for _ in range(b.rng.randint(2, 4)):
        x = apply(b, "add", x, b.argument(x.shape, x.element, sparse=0.95))
    return x


def at_least_one(b: Builder, x: Value) -> Value:
    return apply(b, "maximum", x, b.splat(x.shape, x.element, 1))


def divide(b: Builder, x: Value, y: Value) -> Value:
    def evaluate(p: Data, q: Data) -> Data:
        if not x.element.precision:
            return Data.exact((p.values - np.fmod(p.values, q.values)) // q.values)
        least = np.abs(q.values) - q.error
        require((least > 0).all())
        values = p.values / q.values
        return rounded(x.element, values, (p.error + np.abs(values) * q.error) / least)

    return b.op("divide", [x, y], evaluate)


def quotient(b: Builder, x: Value) -> Value:
    require(x.element.kind in "iuf")
    x, y = b.rng.sample([x, b.partner(x.shape, x.element)], 2)
    y = at_least_one(b, y)
    if b.chance(0.75):
        return divide(b, x, y)
    return b.op("remainder", [x, y], lambda p, q: Data.exact(np.fmod(p.certain(), q.certain())))


def comparison(direction: str) -> str:
    return f"comparison_direction = #stablehlo<comparison_direction {direction}>"


def compare(b: Builder, x: Value, y: Value | None = None) -> Value:
    direction = b.rng.choice(["EQ", "NE"] if x.element.kind == "c" else list(COMPARISONS))
    y = y or (b.splat(x.shape, x.element, 0) if b.chance(0.5) else b.partner(x.shape, x.element))
    return b.op(
        "compare",
        [x, y],
        lambda p, q: Data.exact(COMPARISONS[direction](p.certain(), q.certain())),
        comparison(direction),
        element=BOOL,
    )


def where(b: Builder, mask: Value, x: Value, y: Value) -> Value:
    def evaluate(m: Data, p: Data, q: Data) -> Data:
        return Data(np.where(m.values, p.values, q.values), np.where(m.values, p.error, q.error))

    return b.op("select", [mask, x, y], evaluate, shape=x.shape, element=x.element)


def iota_mask(b: Builder, x: Value) -> Value:
    """A diagonal, a triangle, or all but one of them."""
    rows, columns = (b.iota(x.shape, axis) for axis in b.axes(x, 2)[:2])
    if b.chance(0.5):
        rows = apply(b, "add", rows, b.splat(x.shape, I32, b.rng.randint(-2, 2)))
    return compare(b, rows, columns)


def random_mask(b: Builder, x: Value) -> Value:
    choice = b.rng.random()
    if choice < 0.25:
        return iota_mask(b, x)
    if choice < 0.5:
        return b.partner(x.shape, BOOL)
    return compare(b, x if choice < 0.7 else b.argument(x.shape, x.element, sparse=0.9))


def select(b: Builder, x: Value) -> Value:
    mask = b.argument((), BOOL) if b.chance(0.05) else random_mask(b, x)
    other = b.splat(x.shape, x.element, 0) if b.chance(0.4) else b.partner(x.shape, x.element)
    return where(b, mask, *b.rng.sample([x, other], 2))


def clamp(b: Builder, x: Value) -> Value:
    require(x.element.kind in "iuf")
    low, high = (b.partner(b.rng.choice([(), x.shape]), x.element) for _ in range(2))

    def evaluate(p: Data, q: Data, r: Data) -> Data:
        values = np.minimum(np.maximum(q.values, p.values), r.values)
        return rounded(x.element, values, p.error + q.error + r.error)

    return b.op("clamp", [low, x, high], evaluate, shape=x.shape)


def convert(b: Builder, x: Value, target: Element | None = None) -> Value:
    element = target or b.rng.choice([x.element, F32, b.rng.choice(ELEMENTS)])
    require(x.element.kind != "c" or element.kind == "c")

    def evaluate(a: Data) -> Data:
        if element.precision:
            require(x.element.precision or a.magnitude.max(initial=0) < 2**24)
            return rounded(element, a.values, a.error)
        values: Array = a.certain()
        if element.kind != "b" and values.size:
            limits = np.iinfo(element.dtype)
            require(limits.min <= values.min().item() and values.max().item() <= limits.max)
        return rounded(element, values)

    return b.op("convert", [x], evaluate, element=element)


def masked(b: Builder, x: Value) -> Value:
    mask = convert(b, random_mask(b, x), x.element)
    return apply(b, b.rng.choice(["multiply", "multiply", "add"]), x, mask)


def complex_part(b: Builder, x: Value) -> Value:
    require(x.element in (C32, C64))
    name = b.rng.choice(["real", "imag"])
    part = F32 if x.element == C32 else F64
    return b.op(name, [x], lambda a: Data(getattr(a.values, name), a.error), element=part)


STEPS: list[Step] = [
    *[binary] * 6,
    *(smooth, smooth, select, select, convert, convert),
    *(never_rounding, jumping, wide_sum, quotient, compare, clamp, masked, complex_part),
]
