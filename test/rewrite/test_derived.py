"""The ops that are rewritten to other ops, against NumPy."""

import unittest

import numpy as np

from self_checking import Program, binary_region, listed, type_of

NOT_BELOW = """{ ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %c = stablehlo.compare GE, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
    stablehlo.return %c : tensor<i1> }"""
RUNNING_SUM = """{ ^bb0(%x: tensor<3xf32>, %sum: tensor<3xf32>):
    %next = stablehlo.add %x, %sum : tensor<3xf32>
    stablehlo.return %next, %next : tensor<3xf32>, tensor<3xf32> }"""


class Derived(Program):
    def expect_all(self, name, operands, expected, *attributes, region="", check="eq"):
        types = map(type_of, expected)
        results = self.op(name, operands, *types, attributes=attributes, region=region)
        for result, value in zip(results, expected, strict=True):
            self.expect(result, value, check)

    def test_elements(self):
        x, row = self.sample((2, 3)), self.sample((3,))
        self.expect_op("chlo.broadcast_add", [x, row], x + row)
        self.expect_op("chlo.broadcast_select", [row > 0, x, row], np.where(row > 0, x, row))
        along_rows = listed("broadcast_dimensions", [0])
        self.expect_op("chlo.broadcast_multiply", [row[:2], x], row[:2, None] * x, along_rows)
        less = "comparison_direction = #chlo<comparison_direction LT>"
        self.expect_op("chlo.broadcast_compare", [x, np.float32(1)], x < 1, less)
        unknown = [self.argument(x[:, :1]), self.argument(row)]
        self.expect(self.op("chlo.broadcast_subtract", unknown, "tensor<?x?xf32>"), x[:, :1] - row)
        self.expect_op("mhlo.broadcast", [row], np.stack([row] * 2), listed("broadcast_sizes", [2]))
        self.expect_op("chlo.constant_like", [x], np.full_like(x, 2.5), "value = 2.5 : f32")
        self.expect_op("chlo.square", [x], x * x)
        z = self.sample((4,), np.complex64)
        self.expect_op("chlo.conj", [z], z.conj())
        edges = np.float32([np.inf, -np.inf, np.nan, 1])
        for name, test in (("inf", np.isinf), ("pos_inf", np.isposinf), ("neg_inf", np.isneginf)):
            self.expect_op(f"chlo.is_{name}", [edges], test(edges))
        self.finish()

    def test_products(self):
        x, y, z = self.sample((4, 3)), self.sample((3, 3)), self.sample((2, 3, 5))
        self.expect_op("mhlo.dot", [x, y], x @ y)
        self.expect_op("mhlo.dot", [y[0], y], y[0] @ y)
        for config, operands in (
            ("ij,bjk->kbi", [x, z]),
            ("ij,jj->i", [x, y]),
            ("ij,...jk", [x, z]),
            ("ii->", [y]),
            ("abc->ca", [z]),
        ):
            name = "mhlo.einsum" if len(operands) == 2 else "mhlo.unary_einsum"
            self.expect_op(
                name, operands, np.einsum(config, *operands), f'einsum_config = "{config}"'
            )
        self.expect_op(
            "chlo.ragged_dot",
            [x, z, np.int32([1, 3])],
            np.concatenate([x[:1] @ z[0], x[1:] @ z[1]]),
            """ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1],
               rhs_contracting_dimensions = [1], lhs_ragged_dimensions = [0],
               rhs_group_dimensions = [0]>""",
        )
        signal, taps, padding = x.reshape(1, 12, 1), y[0].reshape(3, 1, 1), np.int32([[2, 1]])
        for given in (padding, self.argument(padding, type_of(padding))):
            self.expect_op(
                "dynamic_conv",
                [signal, taps, given],
                np.correlate(np.pad(x.ravel(), (2, 1)), y[0]).reshape(1, -1, 1),
                "dimension_numbers = #stablehlo.conv<[b, 0, f]x[0, i, o]->[b, 0, f]>",
            )
        self.finish()

    def test_batch_norm(self):
        x, gradient = self.sample((5, 3)), self.sample((5, 3))
        scale, offset = self.sample((2, 3))
        options = "epsilon = 0.25 : f32", "feature_index = 1"
        mean, variance = x.mean(0), x.var(0)
        deviation = np.sqrt(variance + np.float32(0.25))
        unit = (x - mean) / deviation
        y = unit * scale + offset
        operands = [x, scale, offset, mean, variance]
        self.expect_op("batch_norm_inference", operands, y, *options, check="almost_eq")
        self.expect_all(
            "batch_norm_training", operands[:3], [y, mean, variance], *options, check="almost_eq"
        )
        along_unit = gradient * unit
        residual = gradient - gradient.mean(0) - unit * along_unit.mean(0)
        self.expect_all(
            "batch_norm_grad",
            [x, scale, mean, variance, gradient],
            [residual * scale / deviation, along_unit.sum(0), gradient.sum(0)],
            *options,
            check="almost_eq",
        )
        self.finish()

    def test_selections(self):
        x = self.sample((4, 3))
        order = np.int32(np.argsort(-x, kind="stable")[:, :2])
        self.expect_all("chlo.top_k", [x], [np.take_along_axis(x, order, 1), order], "k = 2")
        self.expect_op(
            "mhlo.torch_index_select", [x, order], x[:, order], "dim = 1", "batch_dims = 0"
        )
        size = self.argument(np.int32(2))
        cut = self.op(
            "set_dimension_size", [x, size], "tensor<?x3xf32>", attributes=["dimension = 0"]
        )
        self.expect(cut, x[:2])
        # Padding is never selected, and the first of equals is.
        self.expect_op(
            "select_and_scatter",
            [np.float32([-1, -5, 2, 2, 0]), np.float32([1, 2, 4, 8, 16]), np.float32(0)],
            np.float32([3, 0, 12, 16, 0]),
            listed("window_dimensions", [2]),
            "padding = dense<[[1, 0]]> : tensor<1x2xi64>",
            region=f"{NOT_BELOW}, {binary_region('add', 'f32')}",
        )
        self.expect_all(
            "chlo.scan",
            [x, np.zeros(3, np.float32)],
            [x[::-1].cumsum(0)[::-1], x.sum(0)],
            "dimension = 0",
            "is_reverse = true",
            "operandSegmentSizes = array<i32: 1, 1>",
            region=RUNNING_SUM,
        )
        self.finish()

    def test_random_numbers(self):
        # The known answers for a key and a counter of zeros.
        for algorithm, state, words in (
            ("THREE_FRY", [0, 1], [0x6B200159, 0x99BA4EFE]),
            ("PHILOX", [0, 1, 0], [0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]),
        ):
            self.expect_all(
                "rng_bit_generator",
                [np.zeros(len(state), np.uint64)],
                [np.uint64(state), np.uint32(words)],
                f"rng_algorithm = #stablehlo<rng_algorithm {algorithm}>",
            )
        count = 40000
        for distribution, mean, square in (("UNIFORM", 2, 13 / 3), ("NORMAL", 1, 10)):
            draws = self.op(
                "rng",
                [np.float64(1), np.float64(3), np.int64([count])],
                f"tensor<{count}xf64>",
                attributes=[f"rng_distribution = #stablehlo<rng_distribution {distribution}>"],
            )
            # Scaled so that the check allows an error of 5%.
            for other, moment in ((np.ones(count), mean), (draws, square)):
                total = self.op("mhlo.dot", [draws, other], "tensor<f64>")
                scale = np.float64(50 * count * moment)
                self.expect_op("divide", [total, scale], np.float64(0.02), check="almost_eq")
        self.finish()


if __name__ == "__main__":
    unittest.main()
