"""Operations that move cells without changing them."""

import math
from typing import Any

import numpy as np

from builder import Builder, Step, array, moving, require
from elements import I32, Array, Data
from program import Dynamic, Shape, Value, is_dynamic


def like(source: int, size: int) -> int:
    """`size`, which is as unknown as the `source` that it comes from."""
    return Dynamic(size) if is_dynamic(source) else size


def replaced(shape: Shape, axis: int, size: int) -> Shape:
    return (*shape[:axis], size, *shape[axis + 1 :])


def transpose(b: Builder, x: Value) -> Value:
    require(x.rank > 1)
    order = b.rng.sample(range(x.rank), x.rank)
    shape = tuple(x.shape[d] for d in order)
    attribute = f"permutation = {array(order)}"
    return b.op("transpose", [x], moving(lambda a: a.transpose(order)), attribute, shape)


def reshape(b: Builder, x: Value) -> Value:
    require(not is_dynamic(*x.shape) and x.data.values.size)
    left, sizes = math.prod(x.shape), []
    for _ in range(b.rng.randint(0, 3)):
        sizes.append(b.rng.choice([d for d in range(1, 130) if left % d == 0]))
        left //= sizes[-1]
    shape = tuple(b.rng.sample([*sizes, left], len(sizes) + 1))
    return b.op("reshape", [x], moving(lambda a: a.reshape(shape)), shape=shape)


def broadcast(b: Builder, x: Value) -> Value:
    require(x.rank < 4)
    sizes = [b.size(x.shape) if size == 1 and not is_dynamic(size) else size for size in x.shape]
    dimensions = b.rng.sample(range(x.rank + 1), x.rank)
    if b.chance(0.8):
        dimensions.sort()
    placed = dict(zip(dimensions, sizes))
    shape = tuple(placed.get(d, b.size(x.shape)) for d in range(x.rank + 1))
    return b.broadcast(x, shape, dimensions)


def reverse(b: Builder, x: Value) -> Value:
    axes = b.axes(x)
    return b.op("reverse", [x], moving(lambda a: np.flip(a, axes)), f"dimensions = {array(axes)}")


def static_slice(b: Builder, x: Value) -> Value:
    require(x.rank and all(x.shape))
    starts = [b.rng.choice([0, b.rng.randrange(size)]) for size in x.shape]
    limits = [b.rng.choice([n, b.rng.randint(start + 1, n)]) for start, n in zip(starts, x.shape)]
    strides = b.rng.choices([1, 1, 1, 2, 3], k=x.rank)
    window = tuple(map(slice, starts, limits, strides))
    attributes = (
        f"start_indices = {array(starts)}, limit_indices = {array(limits)}, "
        f"strides = {array(strides)}"
    )
    return b.op("slice", [x], moving(lambda a: a[window]), attributes, x.data.values[window].shape)


def window_sizes(b: Builder, x: Value) -> Shape:
    require(x.rank and all(x.shape))
    return tuple(b.rng.choice([int(size), b.rng.randint(1, size)]) for size in x.shape)


def offsets(b: Builder, x: Value) -> list[Value]:
    """Start indices, some of them out of range."""
    starts = [b.rng.randint(-1, size) for size in x.shape]
    return [b.given((), I32, n) if b.chance(0.7) else b.constant(I32, n) for n in starts]


def clamped_window(shape: Shape, starts: Any, sizes: Shape) -> tuple[slice, ...]:
    firsts = [min(max(int(start), 0), n - size) for start, n, size in zip(starts, shape, sizes)]
    return tuple(slice(first, first + size) for first, size in zip(firsts, sizes))


def dynamic_slice(b: Builder, x: Value) -> Value:
    sizes = window_sizes(b, x)

    def evaluate(a: Data, *starts: Data) -> Data:
        window = clamped_window(x.shape, [start.values for start in starts], sizes)
        return Data(a.values[window], a.error[window])

    attribute = f"slice_sizes = {array(sizes)}"
    return b.op("dynamic_slice", [x, *offsets(b, x)], evaluate, attribute, sizes)


def dynamic_update_slice(b: Builder, x: Value) -> Value:
    update = b.partner(window_sizes(b, x), x.element)

    def evaluate(a: Data, new: Data, *starts: Data) -> Data:
        window = clamped_window(x.shape, [start.values for start in starts], update.shape)
        result = Data(a.values.copy(), a.error.copy())
        result.values[window], result.error[window] = new.values, new.error
        return result

    return b.op("dynamic_update_slice", [x, update, *offsets(b, x)], evaluate)


def padded(values: Array, fill: Any, low: Any, high: Any, interior: Any) -> Array:
    for axis, (before, after, gap) in enumerate(zip(low, high, interior)):
        count = values.shape[axis]
        size = before + count + max(count - 1, 0) * gap + after
        require(size > 0)
        places = before + np.arange(count) * (gap + 1)
        inside = (places >= 0) & (places < size)
        result = np.full(replaced(values.shape, axis, size), fill, values.dtype)
        np.moveaxis(result, axis, 0)[places[inside]] = np.moveaxis(values, axis, 0)[inside]
        values = result
    return values


def pad(b: Builder, x: Value) -> Value:
    require(x.rank and x.data.values.size < 50_000)
    low, high = (b.rng.choices([0, 0, 1, 2, 3, -1], k=x.rank) for _ in range(2))
    interior = b.rng.choices([0, 0, 0, 1, 2], k=x.rank)
    fill = b.constant(x.element, 0) if b.chance(0.6) else b.partner((), x.element)
    evaluate = moving(lambda a, value: padded(a, value, low, high, interior))
    shape = tuple(map(like, x.shape, evaluate(x.data, fill.data).values.shape))
    attributes = (
        f"edge_padding_low = {array(low)}, edge_padding_high = {array(high)}, "
        f"interior_padding = {array(interior)}"
    )
    return b.op("pad", [x, fill], evaluate, attributes, shape)


def concatenate(b: Builder, x: Value) -> Value:
    axis = b.axes(x)[0]
    sizes = [b.rng.choice([x.shape[axis], b.size(x.shape)]) for _ in range(b.rng.randint(1, 2))]
    parts = [x, *(b.partner(replaced(x.shape, axis, size), x.element) for size in sizes)]
    b.rng.shuffle(parts)
    total = x.shape[axis] + sum(sizes)
    shape = replaced(x.shape, axis, Dynamic(total) if is_dynamic(x.shape[axis], *sizes) else total)
    evaluate = moving(lambda *arrays: np.concatenate(arrays, axis))
    return b.op("concatenate", parts, evaluate, f"dimension = {axis} : i64", shape)


STEPS: list[Step] = [
    *(transpose, transpose, reshape, broadcast, reverse, static_slice),
    *(dynamic_slice, dynamic_update_slice, pad, concatenate),
]
