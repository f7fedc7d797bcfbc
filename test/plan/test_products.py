"""Products that the plan takes apart or lays out anew must keep their values."""

import unittest

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from masks import Masks
from self_checking import listed, type_of

CHANNELS_FIRST = "[b, f, 0, 1]x[o, i, 0, 1]->[b, f, 0, 1]", (0, 1, 2, 3), (0, 1, 2, 3)
CHANNELS_LAST = "[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]", (0, 2, 3, 1), (2, 3, 1, 0)


def convolved(x, weights, stride, dilation, margin):
    padded = np.pad(x, [(0, 0), (0, 0), (margin, margin), (margin, margin)])
    reach = [(size - 1) * dilation + 1 for size in weights.shape[2:]]
    windows = sliding_window_view(padded, reach, (2, 3))
    windows = windows[:, :, ::stride, ::stride, ::dilation, ::dilation]
    return np.einsum("ncyxuv,ocuv->noyx", windows, weights)


class Products(Masks):
    def dot(self, left, right, expected, along=(1, 0)):
        numbers = "lhs_contracting_dimensions = [{}], rhs_contracting_dimensions = [{}]"
        attribute = f"dot_dimension_numbers = #stablehlo.dot<{numbers.format(*along)}>"
        return self.op("dot_general", [left, right], type_of(expected), attributes=[attribute])

    def convolve(self, x, weights, layout, stride=1, dilation=1, margin=1, hold=None):
        numbers, order, weight_order = layout
        self.expect_op(
            "convolution",
            [(hold or self.dense)(x.transpose(order)), weights.transpose(weight_order)],
            convolved(x, weights, stride, dilation, margin).transpose(order),
            f"dimension_numbers = #stablehlo.conv<{numbers}>",
            "feature_group_count = 1, batch_group_count = 1",
            listed("window_strides", [stride] * 2),
            listed("rhs_dilation", [dilation] * 2),
            f"padding = dense<{margin}> : tensor<2x2xi64>",
        )

    def test_pruned_convolutions(self):
        x = self.sample((2, 13, 9, 14))
        for layout in (CHANNELS_FIRST, CHANNELS_LAST):
            self.convolve(x, self.pruned((45, 13, 3, 3), 0.3), layout)
            self.convolve(x, self.pruned((45, 13, 1, 1), 0.3), layout, margin=0)
        self.convolve(x, self.pruned((45, 13, 3, 2), 0.3), CHANNELS_FIRST, stride=2)
        self.convolve(x[:1], self.pruned((45, 13, 3, 2), 0.3), CHANNELS_LAST, dilation=2)
        self.convolve(x, self.pruned((5, 13, 3, 3), 0.3), CHANNELS_LAST)
        x = x.copy()
        x[1, 5, 4, 4] = np.inf
        self.convolve(x, self.pruned((45, 13, 3, 3), 0.3), CHANNELS_FIRST)
        self.finish()

    def test_dense_convolution_of_short_rows(self):
        self.convolve(self.sample((2, 40, 5, 9)), self.sample((32, 40, 3, 3)), CHANNELS_FIRST)
        self.finish()

    def test_convolutions_of_a_sparse_image(self):
        image, weights = self.pruned((2, 3, 19, 23), 0.1), self.sample((9, 3, 3, 2))
        self.convolve(image[:1, :1], weights[:1, :1], CHANNELS_FIRST, margin=0, hold=self.sparse)
        self.convolve(image, weights, CHANNELS_FIRST, stride=2, hold=self.sparse)
        self.convolve(image, weights, CHANNELS_LAST, dilation=2, hold=self.sparse)
        self.finish()

    def test_views_of_constant_weights(self):
        x = self.sample((3, 11, 20))
        for weights in (self.pruned((70, 40), 0.3), self.sample((70, 40))):
            part = weights[5:65, 1::2]
            bounds = {"start_indices": [5, 1], "limit_indices": [65, 40], "strides": [1, 2]}
            attributes = [listed(*pair) for pair in bounds.items()]
            view = self.op("slice", [weights], type_of(part), attributes=attributes)
            for rows in (x, x[0]):
                expected = rows @ part.T
                product = self.dot(self.dense(rows), view, expected, (rows.ndim - 1, 1))
                self.expect(product, expected)
        self.finish()

    def test_product_of_joined_features(self):
        parts = [self.sample((50, width)) for width in (16, 21, 17)]
        joined, weights = np.hstack(parts), self.sample((54, 9))
        for along, expected in (((1, 0), joined @ weights), ((0, 1), weights.T @ joined.T)):
            operands = [self.dense(part) for part in parts]
            value = self.op("concatenate", operands, type_of(joined), attributes=["dimension = 1"])
            sides = [value, self.dense(weights)][:: 1 if along[0] else -1]
            self.expect(self.dot(*sides, expected, along), expected)
        self.finish()

    def diagonal(self, values):
        zeros = np.zeros((len(values),) * 2, np.float32)
        square, places = type_of(zeros), type_of(np.int32(zeros))
        counts = [self.op("iota", [], places, attributes=[f"iota_dimension = {d}"]) for d in (0, 1)]
        direction = "comparison_direction = #stablehlo<comparison_direction EQ>"
        is_diagonal = self.op("compare", counts, type_of(zeros != 0), attributes=[direction])
        spread = self.along(self.dense(values), zeros, 1)
        return self.op("select", [is_diagonal, spread, zeros], square)

    def test_diagonal_factors(self):
        a, scales = self.pruned((30, 30), 0.1), self.sample((30,))
        diagonal = self.diagonal(scales)
        left = self.dot(diagonal, self.sparse(a), a)
        self.expect(left, scales[:, None] * a)
        self.expect(self.dot(left, diagonal, a), scales[:, None] * a * scales)
        self.finish()

    def test_added_diagonal(self):
        a, shifts, x = self.pruned((40, 40), 0.1), self.sample((40,)), self.sample((40, 9))
        a[3, 3], a[7, 7], shifts[7] = 2, 1, 1
        whole = np.diag(shifts) - a
        value = self.op("subtract", [self.diagonal(shifts), self.sparse(a)], type_of(a))
        self.expect(self.dot(value, self.dense(x), x), whole @ x)
        self.expect(self.dot(value, self.dense(x[:, 0]), shifts, (0, 0)), whole.T @ x[:, 0])
        self.expect(self.fold_rows(value, "add", 0, 40), whole.sum(1))
        self.finish()

    def test_scaled_columns(self):
        a, x = self.pruned((90, 40), 0.1), self.sample((40,))
        scales = 2 ** self.sample((40,))
        a[:, 5], scales[5] = 0, 0
        spread = self.along(self.dense(scales), a, 1)
        scaled = self.op("divide", [self.sparse(a), spread], type_of(a))
        expected = np.nan_to_num(a / scales) @ x
        self.expect(self.dot(scaled, self.dense(x), expected), expected)
        self.finish()

    def test_few_rows_times_a_wide_matrix(self):
        for rows, depth in ((1, 256), (7, 259)):
            x, weights = self.sample((rows, depth)), self.sample((depth, 1030))
            self.expect(self.dot(self.dense(x), self.dense(weights), x @ weights), x @ weights)
        self.finish()

    def test_attention_with_empty_rows(self):
        mask, values = self.pruned((9000, 16), 0.2), self.sample((16, 12))
        scores = self.where_stored(mask, np.zeros_like(mask), -1e9)
        best = self.along(self.fold_rows(scores, "maximum", -np.inf, 9000), mask, 0)
        shifted = self.op("subtract", [scores, best], scores.type)
        weights = self.op("exponential", [shifted], scores.type)
        expected = np.float32((mask != 0) | ~mask.any(1, keepdims=True)) @ values
        self.expect(self.dot(weights, self.dense(values), expected), expected)
        self.finish()

    def test_reshaped_product(self):
        t, u = self.pruned((40, 6, 9), 0.05), self.sample((9, 8))
        for shape in ((240, 8), (8, 1, 240)):
            product = self.dot(self.sparse(t), self.dense(u), t @ u, (2, 0))
            self.expect_op("reshape", [product], (t @ u).reshape(shape))
        self.expect(product, t @ u)
        self.finish()


if __name__ == "__main__":
    unittest.main()
