"""The plan's quick ways must give way to Inf, NaN, ties and empty rows."""

import unittest

import numpy as np

from masks import Masks
from self_checking import listed, tensor_type, type_of

F32, I32, I1 = "tensor<f32>", "tensor<i32>", "tensor<i1>"
CONTRACT = (
    "dot_dimension_numbers = "
    "#stablehlo.dot<lhs_contracting_dimensions = [1], rhs_contracting_dimensions = [0]>"
)


def argmax_region(tie):
    """`tie` compares two indices, and holds if the earlier one wins."""
    return f"""{{ ^bb0(%a: {F32}, %i: {I32}, %b: {F32}, %j: {I32}):
        %above = stablehlo.compare GT, %a, %b : ({F32}, {F32}) -> {I1}
        %level = stablehlo.compare EQ, %a, %b : ({F32}, {F32}) -> {I1}
        %first = stablehlo.compare {tie}, %i, %j : ({I32}, {I32}) -> {I1}
        %tied = stablehlo.and %level, %first : {I1}
        %wins = stablehlo.or %above, %tied : {I1}
        %best = stablehlo.select %above, %a, %b : {I1}, {F32}
        %index = stablehlo.select %wins, %i, %j : {I1}, {I32}
        stablehlo.return %best, %index : {F32}, {I32} }}"""


def product(left, right):
    """Without BLAS, which may skip zeros."""
    return (left[:, :, None] * right).sum(1)


class UnusualValues(Masks):
    def spoiled(self, shape):
        """Operands without and with each unusual value."""
        for special in (1, np.inf, -np.inf, np.nan):
            array = self.sample(shape)
            array.flat[array.size // 3] = special
            yield array

    def test_zeros_of_a_pruned_constant_spread_inf_and_nan(self):
        weights = self.pruned((40, 40))
        for x in self.spoiled((40, 40)):
            self.expect_op("dot_general", [weights, self.dense(x)], product(weights, x), CONTRACT)
            self.expect_op("dot_general", [self.dense(x), weights], product(x, weights), CONTRACT)
        self.finish()

    def test_min_plus_product(self):
        costs = self.pruned((12, 20))
        for so_far in self.spoiled((20,)):
            padded = self.where_stored(costs, self.sparse(costs), np.inf)
            paths = self.op("add", [padded, self.along(self.dense(so_far), costs, 1)], padded.type)
            expected = (np.where(costs != 0, costs, np.inf) + so_far).min(1)
            self.expect(self.fold_rows(paths, "minimum", np.inf, 12), expected)
        self.finish()

    def test_best_background_under_an_entry(self):
        a = self.sample((40, 6)) * (self.random.random((40, 6)) < 0.6)
        for shifts in self.spoiled((6,)):
            operands = [self.sparse(a), self.along(self.dense(shifts), a, 1)]
            shifted = self.op("add", operands, type_of(a))
            self.expect(self.fold_rows(shifted, "maximum", -np.inf, 40), (a + shifts).max(1))
        self.finish()

    def test_added_mask(self):
        mask = self.pruned((20, 20))
        for x in self.spoiled((20, 2)):
            operands = [self.dense(x), self.dense(x.T.copy())]
            scores = self.op("dot_general", operands, type_of(mask), attributes=[CONTRACT])
            bias = self.where_stored(mask, np.zeros_like(mask), -np.inf)
            masked = self.op("add", [scores, bias], type_of(mask))
            expected = product(x, x.T) + np.where(mask != 0, 0, -np.inf).astype("f4")
            self.expect(self.fold_rows(masked, "maximum", -np.inf, 20), expected.max(1))
        self.finish()

    def test_empty_row_of_a_masked_softmax(self):
        mask, factors = self.pruned((12, 20)), self.sample((12, 20))
        mask[3] = 0
        scores = self.where_stored(mask, np.zeros_like(mask), -1e9)
        best = self.along(self.fold_rows(scores, "maximum", -np.inf, 12), mask, 0)
        shifted = self.op("subtract", [scores, best], scores.type)
        weights = self.op("exponential", [shifted], scores.type)
        expected = ((mask != 0) | ~mask.any(1, keepdims=True)).astype("f4")
        terms = self.op("multiply", [weights, self.dense(factors)], scores.type)
        self.expect(self.fold_rows(terms, "add", 0, 12), (expected * factors).sum(1))
        x = self.sample((20, 9))
        self.expect_op("dot_general", [weights, self.dense(x)], expected @ x, CONTRACT)
        self.finish()

    def test_absent_entries_take_part_in_an_argmax(self):
        a = np.minimum(self.sample((40, 5)), 1)
        a[:2] = [[0], [-1]]
        iota = ["iota_dimension = 1 : i64"]
        indices = self.op("iota", [], tensor_type(a.shape, "i32"), attributes=iota)
        for tie, expected in ("LT", a.argmax(1)), ("GT", 4 - a[:, ::-1].argmax(1)):
            best, index = self.op(
                "reduce",
                [self.sparse(a), indices, np.float32(-np.inf), np.int32(0)],
                *(tensor_type([40], element) for element in ("f32", "i32")),
                attributes=[listed("dimensions", [1])],
                region=argmax_region(tie),
            )
            self.expect(best, a.max(1))
            self.expect(index, expected.astype("i4"))
        self.finish()


if __name__ == "__main__":
    unittest.main()
