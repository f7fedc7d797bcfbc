"""Reductions, products and the idioms that are made of them."""

import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from builder import Builder, Step, array, integers, require
from elements import BOOL, F32, F64, I32, Array, Data, Element, quantum, summed
from elementwise import BINARY, apply, choose, comparison, divide, random_mask, smooth, where
from movement import padded
from program import Printer, Ref, Shape, Value, is_dynamic, tensor_type

COMBINERS = {name: entry for name, entry in BINARY.items() if name != "subtract"}


def identity(name: str, element: Element) -> Any:
    if name in ("add", "or", "xor", "multiply"):
        return int(name == "multiply")
    if element.kind == "b":
        return name != "maximum"
    if element.kind == "f":
        return -np.inf if name == "maximum" else np.inf
    if name == "and":
        return ~np.zeros((), element.dtype)
    limits = np.iinfo(element.dtype)
    return limits.min if name == "maximum" else limits.max


def combiner(printer: Printer, name: str, element: Element) -> str:
    scalar = tensor_type((), element)
    return printer.region([scalar] * 2, lambda p, q: [printer.op(name, [p, q], scalar)])


def without(shape: Shape, axes: Sequence[int]) -> Shape:
    return tuple(size for d, size in enumerate(shape) if d not in axes)


def fold(name: str, element: Element, a: Data, axes: Sequence[int]) -> Data:
    over, terms = tuple(axes), math.prod(a.values.shape[d] for d in axes)
    start = np.asarray(identity(name, element), element.dtype)[()]
    function: Any = COMBINERS[name][1]
    values = np.asarray(function.reduce(a.values, over, element.dtype, initial=start))
    if not element.precision or name in ("maximum", "minimum"):
        return Data(values, np.asarray(a.error.max(over, initial=0)))
    if name == "add":
        bound, step = a.magnitude.sum(over), quantum(a.values)
        return summed(element, values, a.error.sum(over), bound, step, terms)
    # No partial product, in any order, may overflow or underflow.
    factors = np.where(a.certain() == 0, 1, a.magnitude)
    require(np.abs(np.log2(factors)).sum(over).max(initial=0) < 13)
    return summed(element, values, 0, np.abs(values), 0, 3 * terms)


def reduce(b: Builder, x: Value, name: str = "", over: Sequence[int] = ()) -> Value:
    name = name or ("add" if b.chance(0.4) else choose(b, COMBINERS, x.element))
    axes = sorted(over or b.axes(x))

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        rest = f" ({combiner(printer, name, x.element)}) {{dimensions = {array(axes)}}}"
        return printer.ops("reduce", refs, [result], rest)[0]

    operands = [x, b.constant(x.element, identity(name, x.element))]
    shape = without(x.shape, axes)
    return b.node(operands, shape, x.element, emit, lambda a, _: fold(name, x.element, a, axes))


def argmax(b: Builder, x: Value) -> Value:
    require(x.element.kind in "iuf" and all(x.shape))
    axis = b.axes(x)[0]
    shape = without(x.shape, [axis])
    scalar, index, flag = (tensor_type((), element) for element in (x.element, I32, BOOL))

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        def body(p: Ref, i: Ref, q: Ref, j: Ref) -> list[Ref]:
            above = printer.op("compare", [p, q], flag, comparison("GT"))
            level = printer.op("compare", [p, q], flag, comparison("EQ"))
            first = printer.op("compare", [i, j], flag, comparison("LT"))
            wins = printer.op("or", [above, printer.op("and", [level, first], flag)], flag)
            best = printer.op("select", [above, p, q], scalar)
            return [best, printer.op("select", [wins, i, j], index)]

        rest = f" ({printer.region([scalar, index] * 2, body)}) {{dimensions = {array([axis])}}}"
        return printer.ops("reduce", refs, [tensor_type(shape, x.element), result], rest)[1]

    lowest = b.constant(x.element, identity("maximum", x.element))
    operands = [x, b.iota(x.shape, axis), lowest, b.constant(I32, 0)]
    return b.node(
        operands, shape, I32, emit, lambda a, *_: Data.exact(np.int32(a.certain().argmax(axis)))
    )


def spread(b: Builder, x: Value, name: str, axis: int) -> Value:
    """A reduction along `axis`, broadcast back over it."""
    kept = [d for d in range(x.rank) if d != axis]
    return b.broadcast(reduce(b, x, name, [axis]), x.shape, kept)


def centre(b: Builder, x: Value) -> Value:
    require(x.element.kind in "iuf")
    return apply(b, "subtract", x, spread(b, x, b.rng.choice(["add", "maximum"]), b.axes(x)[0]))


def softmax(b: Builder, x: Value) -> Value:
    require(x.element in (F32, F64))
    axis = b.axes(x)[0]
    if b.chance(0.8):
        floor = b.splat(x.shape, x.element, b.rng.choice([-1e9, -np.inf]))
        x = where(b, random_mask(b, x), x, floor)
    weights = smooth(b, apply(b, "subtract", x, spread(b, x, "maximum", axis)), "exponential")
    return divide(b, weights, spread(b, weights, "add", axis))


def min_plus(b: Builder, x: Value) -> Value:
    require(x.element.kind == "f")
    axis = b.axes(x)[0]
    costs = where(b, random_mask(b, x), x, b.splat(x.shape, x.element, np.inf))
    so_far = b.broadcast(b.argument((x.shape[axis],), x.element, sparse=0.1), x.shape, [axis])
    best = reduce(b, apply(b, "add", so_far, costs), "minimum", [axis])
    return apply(b, "minimum", best, b.splat(best.shape, x.element, 9))


def bilinear(element: Element, product: Callable[[Array, Array], Any], terms: int) -> Any:
    """Evaluates a sum of products of one cell from each operand."""

    def evaluate(p: Data, q: Data) -> Data:
        values = product(p.values, q.values)
        if not element.precision:
            return Data.exact(np.asarray(values, element.dtype))
        error = product(p.error, q.magnitude) + product(p.magnitude, q.error)
        bound = product(p.magnitude, q.magnitude) * (2 if element.kind == "c" else 1)
        return summed(element, values, error, bound, quantum(p.values) * quantum(q.values), terms)

    return evaluate


def dot_general(b: Builder, x: Value) -> Value:
    shared = b.axes(x, int(b.chance(0.95)))
    split = b.rng.randint(0, len(shared)) if b.chance(0.25) else 0
    batch, contracted = shared[:split], shared[split:]
    # Dimensions are numbered as in einsum: first those of x, then the other operand's own.
    sizes = list(x.shape)
    for _ in range(b.rng.choice([0, 1, 1, 1, 2])):
        square = x.shape and b.chance(0.3)
        sizes.append(b.rng.choice(x.shape) if square else b.size(tuple(sizes[x.rank :])))
    require(math.prod(sizes) < 2e7)
    own = [*shared, *range(x.rank, len(sizes))]
    b.rng.shuffle(own)
    sides = [(x, list(range(x.rank))), (b.partner(tuple(sizes[d] for d in own), x.element), own)]
    (lhs, left), (rhs, right) = b.rng.sample(sides, 2)
    out = batch + [d for d in left + right if d not in shared]
    numbers = ", ".join(
        f"{side}_{role}_dimensions = {integers(labels.index(d) for d in chosen)}"
        for role, chosen in (("batching", batch), ("contracting", contracted))
        for side, labels in (("lhs", left), ("rhs", right))
        if chosen
    )
    einsum: Any = np.einsum
    terms = math.prod(sizes[d] for d in contracted)
    evaluate = bilinear(x.element, lambda p, q: einsum(p, left, q, right, out), terms)
    attribute = f"dot_dimension_numbers = #stablehlo.dot<{numbers}>"
    return b.op("dot_general", [lhs, rhs], evaluate, attribute, tuple(sizes[d] for d in out))


def sampled_product(b: Builder, x: Value) -> Value:
    product = dot_general(b, x)
    return apply(b, "multiply", product, b.argument(product.shape, x.element, sparse=1))


def convolution(b: Builder, x: Value) -> Value:
    """Of batch, features and one or two spatial dimensions, by outputs, features and the same."""
    require(x.rank in (3, 4) and all(x.shape) and not is_dynamic(*x.shape))
    count = x.rank - 2
    window = [b.rng.randint(1, 3) for _ in range(count)]
    strides, spacing, dilation = (b.rng.choices([1, 1, 1, 2], k=count) for _ in range(3))
    low, high = (b.rng.choices([0, 0, 1, 2], k=count) for _ in range(2))
    groups = b.rng.choice([1, *(n for n in (1, 2, 3) if x.shape[1] % n == 0)])
    shape = (groups * b.rng.choice([1, 2, 3, 8, 17]), x.shape[1] // groups, *window)
    kernel = b.partner(shape, x.element)

    def product(p: Array, q: Array) -> Array:
        p = padded(p, 0, [0, 0, *low], [0, 0, *high], [0, 0, *(n - 1 for n in spacing)])
        spans = [(n - 1) * gap + 1 for n, gap in zip(window, dilation)]
        require(all(span <= size for span, size in zip(spans, p.shape[2:])))
        views: Any = np.lib.stride_tricks.sliding_window_view
        steps = (slice(None, None, step) for step in [1, 1, *strides, *dilation])
        patches = views(p, spans, tuple(range(2, x.rank)))[tuple(steps)]
        outer, inner = "xy"[:count], "uv"[:count]
        formula = f"bf{outer}{inner},of{inner}->bo{outer}"
        pairs = zip(np.split(patches, groups, 1), np.split(q, groups))
        return np.concatenate([np.einsum(formula, *pair) for pair in pairs], 1)

    spatial = integers(range(count))[1:-1]
    features = f"[b, f, {spatial}]"
    attributes = (
        f"dimension_numbers = #stablehlo.conv<{features}x[o, i, {spatial}]->{features}>, "
        f"window_strides = {array(strides)}, lhs_dilation = {array(spacing)}, "
        f"rhs_dilation = {array(dilation)}, batch_group_count = 1 : i64, "
        f"feature_group_count = {groups} : i64, "
        f"padding = dense<{[list(pair) for pair in zip(low, high)]}> : tensor<{count}x2xi64>"
    )
    evaluate = bilinear(x.element, product, math.prod(shape[1:]))
    result = product(x.data.values, kernel.data.values).shape
    return b.op("convolution", [x, kernel], evaluate, attributes, result)


STEPS: list[Step] = [
    *[dot_general] * 5,
    *[reduce] * 3,
    *(argmax, centre, softmax, softmax, min_plus, sampled_product, convolution, convolution),
]
