"""Ops with regions, and sums of products."""

import unittest

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from self_checking import Program, binary_region, listed, type_of
from test_shapes import padded

KEEP_LATER = """{ ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %absent = stablehlo.compare EQ, %b, %zero : (tensor<f32>, tensor<f32>) -> tensor<i1>
    %c = stablehlo.select %absent, %a, %b : tensor<i1>, tensor<f32>
    stablehlo.return %c : tensor<f32> }"""
BY_FIRST_KEY = """{ ^bb0(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i64>, %j: tensor<i64>):
    %less = stablehlo.compare LT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %less : tensor<i1> }"""


def windows(x, filler, sizes, strides, padding, base_dilations, dilations):
    """Every window of `x`: the positions' dimensions, then the window's."""
    lows, highs = zip(*padding)
    x = padded(x, filler, lows, highs, np.subtract(base_dilations, 1))
    views = sliding_window_view(x, np.subtract(sizes, 1) * dilations + 1)
    return views[tuple(slice(None, None, step) for step in (*strides, *dilations))]


def padding_attribute(padding):
    return f"padding = dense<{np.array(padding).tolist()}> : tensor<{len(padding)}x2xi64>"


class Reductions(Program):
    def test_reduce(self):
        x = self.sample((3, 20, 4))
        for op, init, axes, expected in (
            ("add", 0, [2, 0], x.sum((0, 2))),
            ("add", 0, [], x),
            ("maximum", -np.inf, [0, 1, 2], x.max()),
            ("multiply", 1, [0], x.prod(0)),
        ):
            region = binary_region(op, "f32")
            operands = [x, np.float32(init)]
            self.expect_op("reduce", operands, expected, listed("dimensions", axes), region=region)
        # In f16 itself, the sum would stop growing at 2048.
        self.expect_op(
            "reduce",
            [np.tile(np.float16([1, 0.5]), 4000), np.float16(0)],
            np.float16(6000),
            listed("dimensions", [0]),
            region=binary_region("add", "f16"),
        )
        # A short one rounds each step.
        self.expect_op(
            "reduce",
            [np.ones((3, 2), np.float16), np.float16(2048)],
            np.float16([2048, 2048]),
            listed("dimensions", [0]),
            region=binary_region("add", "f16"),
        )
        self.finish()

    def test_a_small_product_is_not_fused(self):
        x = np.float32([[-1, 1 + 2**-12]] * 2)
        y = np.float32([[1] * 4, [1 + 2**-12] * 4])
        known = [self.argument(array, type_of(array)) for array in (x, y)]
        self.expect_op("mhlo.dot", known, np.full((2, 4), 2**-11, np.float32))
        self.finish()

    def test_dot_general(self):
        def dot(x, y, expected, **dimensions):
            numbers = ", ".join(f"{name}_dimensions = {d}" for name, d in dimensions.items())
            attribute = f"dot_dimension_numbers = #stablehlo.dot<{numbers}>"
            self.expect_op("dot_general", [x, y], expected, attribute)

        for dtype in (np.float32, np.float16, np.uint8, np.complex64, bool):
            x, y = self.sample((5, 2, 3, 4), dtype), self.sample((4, 6, 2, 5), dtype)
            dimensions = {"lhs_batching": [1], "lhs_contracting": [3, 0]}
            dimensions |= {"rhs_batching": [2], "rhs_contracting": [0, 3]}
            dot(x, y, np.einsum("lbik,kjbl->bij", x, y), **dimensions)
        x = 30 * self.sample((9,), np.int8)
        dot(x, x, np.int32(np.int32(x) @ x), lhs_contracting=[0], rhs_contracting=[0])
        dot(x, x, np.outer(x, x))
        self.finish()

    def reduce_window(self, x, expected, region, sizes, padding, *attributes):
        attributes = listed("window_dimensions", sizes), padding_attribute(padding), *attributes
        self.expect_op("reduce_window", [x, np.float32(0)], expected, *attributes, region=region)

    def test_long_windows(self):
        add = binary_region("add", "f32")
        for shape, sizes, strides, padding in (
            ((1000,), [300], [1], [(0, 0)]),
            ((600,), [600], [1], [(600, -1)]),
            ((2, 1501), [1, 600], [1, 2], [(0, 0), (3, 5)]),
            ((20, 30), [20, 30], [1, 1], [(19, 0), (29, 0)]),
        ):
            x, ones = self.sample(shape), [1] * len(shape)
            views = windows(x, 0, sizes, strides, padding, ones, ones)
            sums = views.sum(tuple(range(x.ndim, views.ndim)))
            self.reduce_window(x, sums, add, sizes, padding, listed("window_strides", strides))
        gaps = np.float32([3, 0, 0, 5, 0] * 200)
        latest = np.float32([5] + [3, 3, 3, 5, 5] * 140)
        self.reduce_window(gaps, latest, KEEP_LATER, [300], [(0, 0)])
        self.finish()

    def test_windows_and_scans(self):
        add = binary_region("add", "f32")
        x = self.sample((6, 40))
        padding = [(1, 2), (-1, 3)]
        self.reduce_window(
            x,
            windows(x, 0, [2, 3], [3, 2], padding, [2, 1], [1, 2]).sum((2, 3)),
            add,
            [2, 3],
            padding,
            listed("window_strides", [3, 2]),
            listed("base_dilations", [2, 1]),
            listed("window_dilations", [1, 2]),
        )
        self.reduce_window(x, x.cumsum(0), add, [6, 1], [(5, 0), (0, 0)])
        self.reduce_window(x, x[::-1].cumsum(0)[::-1], add, [6, 1], [(0, 5), (0, 0)])
        self.reduce_window(x, x[:, ::-1].cumsum(1)[:, ::-1], add, [1, 40], [(0, 0), (0, 39)])
        gaps = np.float32([3, 0, 0, 5, 0] * 8)
        self.reduce_window(gaps, np.float32([3, 3, 3, 5, 5] * 8), KEEP_LATER, [40], [(39, 0)])
        self.reduce_window(gaps, np.float32([5] * 39 + [0]), KEEP_LATER, [40], [(0, 39)])
        # Window by window, this would not end.
        ones = np.ones(2_000_000, np.float32)
        long = self.argument(ones, type_of(ones))
        counted = self.op("iota", [], long.type, attributes=["iota_dimension = 0"])
        attributes = listed("window_dimensions", ones.shape), padding_attribute(
            [(ones.size - 1, 0)]
        )
        sums = self.op(
            "reduce_window", [long, np.float32(0)], long.type, attributes=attributes, region=add
        )
        self.expect(sums, self.op("add", [counted, long], long.type))
        self.finish()

    def convolve(self, feature_groups=1, batch_groups=1, channels=2, dilated=False):
        x = self.sample((2 * batch_groups, 7, 8, channels * feature_groups))
        kernel = self.sample((6, channels, 3, 2))
        strides, base, dilations = ([2, 1], [1, 2], [2, 1]) if dilated else ([1, 1],) * 3
        padding = [(1, 2), (-1, 0)]
        patches = windows(
            x,
            0,
            [1, 3, 2, 1],
            [1, *strides, 1],
            [(0, 0), *padding, (0, 0)],
            [1, *base, 1],
            [1, *dilations, 1],
        )[..., 0, :, :, 0]
        groups = feature_groups * batch_groups
        inputs = np.split(patches, groups, 3 if feature_groups > 1 else 0)
        kernels = np.split(kernel[:, :, ::-1] if dilated else kernel, groups)
        parts = [np.einsum("bxycij,fcij->bfxy", *pair) for pair in zip(inputs, kernels)]
        self.expect_op(
            "convolution",
            [x, kernel],
            np.concatenate(parts, 1),
            "dimension_numbers = #stablehlo.conv<[b, 0, 1, f]x[o, i, 0, 1]->[b, f, 0, 1]>",
            f"feature_group_count = {feature_groups}, batch_group_count = {batch_groups}",
            f"window_reversal = array<i1: {str(dilated).lower()}, false>",
            padding_attribute(padding),
            listed("window_strides", strides),
            listed("lhs_dilation", base),
            listed("rhs_dilation", dilations),
        )

    def test_convolution(self):
        self.convolve()
        self.convolve(dilated=True)
        self.convolve(feature_groups=3)
        self.convolve(feature_groups=6, channels=1)
        self.convolve(batch_groups=2, dilated=True)
        self.finish()

    def test_sort_is_stable(self):
        for shape, axis in (((1,), 0), ((0, 3), 0), ((3, 13, 2), 1), ((64, 3), 0), ((5000,), 0)):
            keys = self.sample(shape)
            places = np.indices(shape)[axis]
            results = self.op(
                "sort",
                [keys, places],
                type_of(keys),
                type_of(places),
                attributes=[f"dimension = {axis}", "is_stable = true"],
                region=BY_FIRST_KEY,
            )
            self.expect(results[0], np.sort(keys, axis))
            self.expect(results[1], np.argsort(keys, axis, kind="stable"))
        self.finish()

    def test_control_flow(self):
        x = self.sample((4,))
        vector = self.value(x)
        choices = [self.value(x + 10 * i) for i in range(5)]
        branches = ", ".join(f"{{ stablehlo.return {c.name} : {c.type} }}" for c in choices)
        for index, taken in ((0, 0), (3, 3), (-1, 4), (7, 4)):
            index = self.argument(np.int32(index))
            self.expect_op("case", [index], x + 10 * taken, region=branches)
        state = f"^bb0(%n: tensor<i32>, %x: {vector.type}):"
        limit, one = self.argument(np.int32(3)).name, self.value(np.int32(1)).name
        loop = f"""{{ {state}
            %more = stablehlo.compare LT, %n, {limit} : (tensor<i32>, tensor<i32>) -> tensor<i1>
            stablehlo.return %more : tensor<i1> }}, {{ {state}
            %next = stablehlo.add %n, {one} : tensor<i32>
            %twice = stablehlo.add %x, %x : {vector.type}
            stablehlo.return %next, %twice : tensor<i32>, {vector.type} }}"""
        results = self.op("while", [np.int32(0), vector], "tensor<i32>", vector.type, region=loop)
        self.expect(results[1], 8 * x)
        region = binary_region("subtract", "f32")
        self.expect_op("map", [x, 3 * x], -2 * x, listed("dimensions", [0]), region=region)
        self.finish()


if __name__ == "__main__":
    unittest.main()
