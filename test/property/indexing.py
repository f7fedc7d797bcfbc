"""Operations whose coordinates are data."""

from typing import Any

import numpy as np

from builder import Builder, Step, array, integers, require
from elements import I32, Data, quantum, summed
from elementwise import choose, comparison
from movement import replaced
from program import Printer, Ref, Value, is_dynamic, tensor_type
from reductions import COMBINERS, combiner, without


def random_indices(b: Builder, x: Value, axes: list[int]) -> Value:
    """A list of coordinates along `axes`: unsorted, repeated, and some out of range."""
    count = b.size(without(x.shape, axes))
    values = b.numpy_rng().integers(-1, [x.shape[d] + 1 for d in axes], (count, len(axes)))
    if not is_dynamic(count) and b.chance(0.2):
        return b.constant(I32, values)
    shape = (count, len(axes))
    return b.given(shape, I32, values, b.encoding(shape, 0.05))


def gather(b: Builder, x: Value) -> Value:
    require(all(x.shape))
    axes = b.axes(x)
    indices = random_indices(b, x, axes)
    rest = tuple(int(size) for size in without(x.shape, axes))
    place = b.rng.randint(0, len(rest))

    def evaluate(a: Data, at: Data) -> Data:
        picks = tuple(np.clip(at.values, 0, [x.shape[d] - 1 for d in axes]).T)
        fronts = (np.moveaxis(part, axes, range(len(axes))) for part in (a.values, a.error))
        return Data(*(np.moveaxis(front[picks], 0, place) for front in fronts))

    offsets = [d for d in range(len(rest) + 1) if d != place]
    attributes = (
        f"dimension_numbers = #stablehlo.gather<offset_dims = {integers(offsets)}, "
        f"collapsed_slice_dims = {integers(sorted(axes))}, start_index_map = {integers(axes)}, "
        f"index_vector_dim = 1>, "
        f"slice_sizes = {array(1 if d in axes else size for d, size in enumerate(x.shape))}"
    )
    shape = (*rest[:place], indices.shape[0], *rest[place:])
    return b.op("gather", [x, indices], evaluate, attributes, shape)


def scatter_into(b: Builder, x: Value, axes: list[int], indices: Value, updates: Value) -> Value:
    name = "add" if b.chance(0.6) else choose(b, COMBINERS, x.element)
    require(name != "multiply" or not x.element.precision)

    def evaluate(a: Data, at: Data, new: Data) -> Data:
        inside = ((at.values >= 0) & (at.values < [x.shape[d] for d in axes])).all(axis=1)

        def combine(function: Any, old: Any, added: Any) -> Any:
            result = old.copy()
            front = np.moveaxis(result, axes, range(len(axes)))
            function.at(front, tuple(at.values[inside].T), added[inside])
            return result

        values = combine(COMBINERS[name][1], a.values, new.values)
        error = combine(np.add, a.error, new.error)
        if name != "add":
            return Data(values, error)
        bound = combine(np.add, a.magnitude, new.magnitude)
        step = min(quantum(a.values), quantum(new.values))
        return summed(x.element, values, error, bound, step, len(inside))

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        rest = (
            f" ({combiner(printer, name, x.element)}) {{scatter_dimension_numbers = "
            f"#stablehlo.scatter<update_window_dims = {integers(range(1, updates.rank))}, "
            f"inserted_window_dims = {integers(sorted(axes))}, "
            f"scatter_dims_to_operand_dims = {integers(axes)}, index_vector_dim = 1>}}"
        )
        return printer.ops("scatter", refs, [result], rest)[0]

    return b.node([x, indices, updates], x.shape, x.element, emit, evaluate)


def scatter(b: Builder, x: Value) -> Value:
    axes = b.axes(x)
    indices = random_indices(b, x, axes)
    updates = b.partner((indices.shape[0], *without(x.shape, axes)), x.element)
    return scatter_into(b, x, axes, indices, updates)


def segments(b: Builder, x: Value) -> Value:
    """Combines the rows of `x` by the segments that they belong to."""
    require(x.rank)
    count = b.size(x.shape[1:])
    owners = b.numpy_rng().integers(0, count + 1, (x.shape[0], 1))
    zeros = b.splat(replaced(x.shape, 0, count), x.element, 0)
    return scatter_into(b, zeros, [0], b.given((x.shape[0], 1), I32, owners), x)


def sort(b: Builder, x: Value) -> Value:
    require(x.element.kind in "iuf")
    axis = b.axes(x)[0]

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        less = printer.region(
            [tensor_type((), x.element)] * 2,
            lambda p, q: [printer.op("compare", [p, q], "tensor<i1>", comparison("LT"))],
        )
        return printer.ops("sort", refs, [result], f" ({less}) {{dimension = {axis} : i64}}")[0]

    return b.node([x], x.shape, x.element, emit, lambda a: Data.exact(np.sort(a.certain(), axis)))


STEPS: list[Step] = [gather, gather, scatter, segments, sort]
