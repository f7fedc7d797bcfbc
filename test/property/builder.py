"""What every kind of random operation needs: sizes, operands, constants and broadcasts."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

import numpy as np

from elements import I32, Array, Data, Element, Unsuitable
from formats import random_encoding, two_of_four
from program import Dynamic, Emit, Evaluate, Shape, Value, is_dynamic

MOST_CELLS = 400_000
SMALL_SIZES = [1, 2, 2, 3, 3, 4, 4, 5, 6, 7, 8, 9]
VECTOR_SIZES = [12, 15, 16, 17, 24, 31, 32, 33, 48, 63, 64, 65, 100, 129]

Step = Callable[["Builder", Value], Value]


def integers(values: Iterable[int]) -> str:
    return "[" + ", ".join(str(int(value)) for value in values) + "]"


def array(values: Iterable[int]) -> str:
    listed = integers(values)[1:-1]
    return f"array<i64{listed and ': ' + listed}>"


def literal(element: Element, values: Array) -> str:
    if values.ndim == 0:
        return element.literal(values[()])
    return "[" + ", ".join(literal(element, np.asarray(row)) for row in values) + "]"


def moving(function: Callable[..., Any]) -> Evaluate:
    """Evaluates an op that only moves cells, and so moves their errors the same way."""
    return lambda *operands: Data(
        np.asarray(function(*(operand.values for operand in operands))),
        np.asarray(function(*(operand.error for operand in operands))),
    )


def require(condition: object) -> None:
    if not condition:
        raise Unsuitable


@dataclass
class Builder:
    rng: Random
    dynamic: bool  # whether new sizes may be dynamic
    steps: Sequence[Step]
    depth: int = 0
    pool: list[Value] = field(default_factory=list)  # what later ops may use

    def chance(self, probability: float) -> bool:
        return self.rng.random() < probability

    def numpy_rng(self) -> np.random.Generator:
        return np.random.default_rng(self.rng.getrandbits(64))

    def size(self, others: Shape = ()) -> int:
        """The size of one more dimension beside `others`."""
        wide = math.prod(others) < 200 and self.chance(0.35)
        narrow = SMALL_SIZES if math.prod(others) < 3000 else [1, 2, 3]
        size = self.rng.choice(VECTOR_SIZES if wide else narrow)
        return Dynamic(size) if self.dynamic and self.chance(0.5) else size

    def axes(self, value: Value, least: int = 1) -> list[int]:
        """Some dimensions of `value`, in any order."""
        require(value.rank >= least)
        count = least if self.chance(0.6) else self.rng.randint(least, value.rank)
        return self.rng.sample(range(value.rank), count)

    def encoding(self, shape: Shape, probability: float) -> str:
        return random_encoding(self.rng, shape) if shape and self.chance(probability) else ""

    def numbers(self, shape: Shape, element: Element) -> Array:
        """Small numbers whose sums are exact, at any density from empty to full."""
        require(math.prod(shape) <= MOST_CELLS)
        rng = self.numpy_rng()
        values: Array = np.asarray(rng.integers(0 if element.kind in "bu" else -4, 5, shape))
        values = np.where(values == 0, 1, values)
        if element.kind == "c":
            values = values + 1j * rng.integers(-2, 3, shape)
        if element.precision:
            values = values / 2
        density: Any = self.rng.choice([0, 0.02, 0.1, 0.1, 0.3, 0.3, 0.3, 0.6, 0.6, 1, 1])
        if shape and self.chance(0.3):  # empty rows beside long ones
            density = rng.choice([0, density, 1], shape[:1] + (1,) * (len(shape) - 1))
        return np.where(rng.random(shape) < density, values, 0).astype(element.dtype)

    def given(self, shape: Shape, element: Element, values: Any, encoding: str = "") -> Value:
        return Value(shape, element, encoding, Data.exact(np.asarray(values, element.dtype)))

    def argument(self, shape: Shape, element: Element, sparse: float = 0.6) -> Value:
        values, encoding = self.numbers(shape, element), self.encoding(shape, sparse)
        if encoding and shape[-1] % 4 == 0 and self.chance(0.1):
            groups = values.reshape(-1, 4)
            kept = self.numpy_rng().random(groups.shape).argsort() < 2
            values, encoding = (groups * kept).reshape(shape), two_of_four(len(shape))
        self.pool.append(self.given(shape, element, values, encoding))
        return self.pool[-1]

    def partner(self, shape: Shape, element: Element) -> Value:
        """A second operand: an earlier value, a constant, a broadcast or a new argument."""
        earlier = [value for value in self.pool if value.is_like(shape, element)]
        if earlier and self.chance(0.3):
            return self.rng.choice(earlier)
        if self.chance(0.15):
            return self.splat(shape, element, self.numbers((), element))
        if shape and self.chance(0.2):
            kept = sorted(self.rng.sample(range(len(shape)), self.rng.randrange(len(shape))))
            source = self.argument(tuple(shape[d] for d in kept), element, sparse=0.25)
            return self.broadcast(source, shape, kept)
        if not is_dynamic(*shape) and 0 < math.prod(shape) < 2000 and self.chance(0.15):
            return self.constant(element, self.numbers(shape, element))
        return self.argument(shape, element)

    def node(
        self,
        operands: Sequence[Value],
        shape: Shape,
        element: Element,
        emit: Emit,
        evaluate: Evaluate,
    ) -> Value:
        require(math.prod(shape) <= MOST_CELLS and len(shape) <= 5)
        data = evaluate(*(operand.data for operand in operands))
        assert data.values.shape == shape and data.values.dtype == element.dtype
        sparse = 0.45 if any(operand.encoding for operand in operands) else 0.12
        encoding = self.encoding(shape, sparse)
        if encoding and operands and operands[0].shape == shape and self.chance(0.4):
            encoding = self.inherited(operands[0], encoding)
        return Value(shape, element, encoding, data, operands, emit, evaluate)

    @staticmethod
    def inherited(operand: Value, otherwise: str) -> str:
        """Results often have their operand's format, unless that holds only some patterns."""
        general = operand.encoding not in ("", two_of_four(operand.rank))
        return operand.encoding if general else otherwise

    def op(
        self,
        name: str,
        operands: Sequence[Value],
        evaluate: Evaluate,
        attributes: str = "",
        shape: Shape | None = None,
        element: Element | None = None,
    ) -> Value:
        """An op without regions, by default of its first operand's shape and element type."""
        return self.node(
            operands,
            operands[0].shape if shape is None else shape,
            element or operands[0].element,
            lambda printer, refs, result: printer.op(name, refs, result, attributes),
            evaluate,
        )

    def constant(self, element: Element, values: Any, shape: Shape | None = None) -> Value:
        """With a shape, a scalar is repeated to fill it."""
        given = np.asarray(values, element.dtype)
        data = Data.exact(given if shape is None else np.broadcast_to(given, shape))
        return Value(
            data.values.shape,
            element,
            "",
            data,
            emit=lambda printer, _, result: printer.constant(literal(element, given), result),
            evaluate=lambda: data,
        )

    def splat(self, shape: Shape, element: Element, scalar: Any) -> Value:
        if is_dynamic(*shape) or (shape and self.chance(0.6)):
            return self.broadcast(self.constant(element, scalar), shape, [])
        return self.constant(element, scalar, shape)

    def extent(self, size: int) -> Value:
        """A size as a tensor<1xi32>."""
        if not is_dynamic(size):
            return self.constant(I32, [size])
        sources = [(v, d) for v in self.pool for d, other in enumerate(v.shape) if other == size]
        source, axis = self.rng.choice(sources) if sources else (self.argument((size,), I32), 0)
        known = Data.exact(np.int32(size))
        attribute = f"dimension = {axis} : i64"
        scalar = self.op("get_dimension_size", [source], lambda _: known, attribute, (), I32)
        return unencoded(self.op("reshape", [scalar], moving(np.atleast_1d), shape=(1,)))

    def extents(self, shape: Shape) -> Value:
        parts = [self.extent(size) for size in shape]
        join = moving(lambda *arrays: np.concatenate(arrays))
        return unencoded(self.op("concatenate", parts, join, "dimension = 0 : i64", (len(shape),)))

    def broadcast(self, value: Value, shape: Shape, dimensions: Sequence[int]) -> Value:
        def expand(values: Array, *_: Array) -> Array:
            added = [d for d in range(len(shape)) if d not in dimensions]
            ordered = values.transpose(np.argsort(dimensions))
            return np.broadcast_to(np.expand_dims(ordered, added), shape)

        attribute = f"broadcast_dimensions = {array(dimensions)}"
        if not is_dynamic(*shape):
            return self.op("broadcast_in_dim", [value], moving(expand), attribute, shape)
        operands = [value, self.extents(shape)]
        return self.op("dynamic_broadcast_in_dim", operands, moving(expand), attribute, shape)

    def iota(self, shape: Shape, axis: int) -> Value:
        data = Data.exact(np.indices(shape, "i4")[axis])
        name, operands = "iota", []
        if is_dynamic(*shape):
            name, operands = "dynamic_iota", [self.extents(shape)]
        attribute = f"iota_dimension = {axis} : i64"
        return self.op(name, operands, lambda *_: data, attribute, shape, I32)

    def extend(self, value: Value) -> Value:
        """Applies some operation that suits `value`."""
        while True:
            try:
                result = self.rng.choice(self.steps)(self, value)
                require(result.data.is_telling())
            except Unsuitable:
                continue
            self.pool.append(result)
            return result


def unencoded(value: Value) -> Value:
    value.encoding = ""
    return value
