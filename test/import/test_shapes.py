"""Ops that move elements, with static and dynamic shapes."""

import unittest

import numpy as np

from self_checking import Program, binary_region, listed, type_of

MATRIX = "tensor<?x?xf32>"


def counting(*shape):
    return np.arange(1, np.prod(shape) + 1, dtype=np.float32).reshape(shape)


def padded(x, filler, lows, highs, interiors):
    for axis, (low, high, interior) in enumerate(zip(lows, highs, interiors)):
        x = np.moveaxis(x, axis, 0)
        places = low + (interior + 1) * np.arange(len(x))
        size = (places[-1] + 1 if len(x) else low) + high
        kept = (places >= 0) & (places < size)
        result = np.full((size, *x.shape[1:]), filler, x.dtype)
        result[places[kept]] = x[kept]
        x = np.moveaxis(result, 0, axis)
    return x


class Static(Program):
    def test_rearranging(self):
        x = counting(2, 3, 4)
        for shape in ((24,), (6, 4), (2, 12), (4, 1, 3, 2), (1, 2, 3, 2, 2, 1)):
            self.expect_op("reshape", [x], x.reshape(shape))
        self.expect_op("reshape", [counting(1, 1)], np.float32(1))
        self.expect_op("reshape", [counting(0, 3)], counting(2, 0))
        self.expect_op("transpose", [x], x.transpose(2, 0, 1), listed("permutation", [2, 0, 1]))
        self.expect_op("reverse", [x], x[::-1, :, ::-1], listed("dimensions", [0, 2]))
        row = counting(3, 1)
        wide = np.broadcast_to(row.T[:, None], (5, 2, 3))
        self.expect_op("broadcast_in_dim", [row], wide, listed("broadcast_dimensions", [2, 0]))
        for dtype in (np.uint8, np.float16, np.complex64):
            self.expect_op("iota", [], np.indices((2, 5))[1].astype(dtype), "iota_dimension = 1")
        self.finish()

    def test_slicing_padding_and_joining(self):
        x = counting(5, 7)
        bounds = listed("start_indices", [1, 0]), listed("limit_indices", [5, 6])
        self.expect_op("slice", [x], x[1::3, :6], *bounds, listed("strides", [3, 1]))
        for operand, lows, highs, interiors in (
            (x, [1, 0], [2, 0], [0, 0]),
            (x, [-2, 1], [0, -3], [2, 1]),
            (x, [-1, 0], [-1, -2], [0, 0]),
            (counting(0, 2), [1, 0], [1, 0], [3, 0]),
        ):
            self.expect_op(
                "pad",
                [operand, np.float32(-1)],
                padded(operand, -1, lows, highs, interiors),
                listed("edge_padding_low", lows),
                listed("edge_padding_high", highs),
                listed("interior_padding", interiors),
            )
        for count in (4, 40):
            parts = [self.sample((2, size % 3)) for size in range(count)]
            self.expect_op("concatenate", parts, np.hstack(parts), "dimension = 1")
        self.finish()

    def test_starts_are_clamped(self):
        x, update = counting(5, 7), -counting(2, 3)
        for starts, (i, j) in ((np.int8([-3, 9]), (0, 4)), (np.uint64([2**64 - 1, 1]), (3, 1))):
            starts = [self.argument(np.asarray(start)) for start in starts]
            part = np.s_[i : i + 2, j : j + 3]
            self.expect_op("dynamic_slice", [x, *starts], x[part], listed("slice_sizes", [2, 3]))
            updated = x.copy()
            updated[part] = update
            self.expect_op("dynamic_update_slice", [x, update, *starts], updated)
        self.finish()

    def gather(self, operands, expected, numbers, sizes):
        numbers = f"dimension_numbers = #stablehlo.gather<{numbers}>"
        self.expect_op("gather", operands, expected, numbers, listed("slice_sizes", sizes))

    def test_gather(self):
        x = counting(4, 6)
        rows = np.int32([[3, -1], [9, 1]])
        self.gather(
            [x, rows],
            x[rows.clip(0, 3)],
            "offset_dims = [2], collapsed_slice_dims = [0], start_index_map = [0], "
            "index_vector_dim = 2",
            [1, 6],
        )
        self.gather(
            [x, np.uint8([[1, 200], [0, 1]])],
            np.stack([x[0:2, 1:4], x[1:3, 3:6]], axis=1),
            "offset_dims = [0, 2], start_index_map = [1, 0], index_vector_dim = 0",
            [2, 3],
        )
        columns = self.random.integers(0, 6, (3, 4, 1))
        self.gather(
            [x, columns],
            x[np.arange(4), columns[..., 0]],
            "collapsed_slice_dims = [1], operand_batching_dims = [0], "
            "start_indices_batching_dims = [1], start_index_map = [1], index_vector_dim = 2",
            [1, 1],
        )
        self.finish()

    def scatter(self, operands, expected, numbers, region):
        numbers = f"scatter_dimension_numbers = #stablehlo.scatter<{numbers}>"
        self.expect_op("scatter", operands, expected, numbers, region=region)

    def test_scatter_drops_what_is_out_of_range(self):
        x, updates = counting(4, 6), -counting(5, 6)
        rows = np.int32([2, -1, 0, 2, 4])
        numbers = (
            "update_window_dims = [1], inserted_window_dims = [0], "
            "scatter_dims_to_operand_dims = [0], index_vector_dim = 1"
        )
        sums, latest = x.copy(), x.copy()
        for i in (0, 2, 3):
            sums[rows[i]] += updates[i]
            latest[rows[i]] = updates[i]
        self.scatter([x, rows, updates], sums, numbers, binary_region("add", "f32"))
        second = "{ ^bb0(%a: tensor<f32>, %b: tensor<f32>): stablehlo.return %b : tensor<f32> }"
        self.scatter([x, rows, updates], latest, numbers, second)
        self.scatter(
            [counting(5), np.int64([[3], [-2]]), 10 * counting(2, 3)],
            np.float32([60, 2, 3, 10, 20]),
            "update_window_dims = [1], scatter_dims_to_operand_dims = [0], index_vector_dim = 1",
            binary_region("maximum", "f32"),
        )
        self.finish()


class Dynamic(Program):
    def numbers(self, *values):
        """A list that is only known at run time."""
        return self.argument(np.int32(values), type_of(np.int32(values)))

    def shape(self, tensor, *dimensions):
        sizes = [
            self.op("get_dimension_size", [tensor], "tensor<i32>", attributes=[f"dimension = {d}"])
            for d in dimensions
        ]
        parts = [self.op("reshape", [size], "tensor<1xi32>") for size in sizes]
        type = f"tensor<{len(parts)}xi32>"
        return self.op("concatenate", parts, type, attributes=["dimension = 0"])

    def broadcast(self, operand, shape):
        dimensions = [listed("broadcast_dimensions", [0, 1])]
        return self.op("dynamic_broadcast_in_dim", [operand, shape], MATRIX, attributes=dimensions)

    def slice(self, operand, *bounds):
        lists = [self.numbers(*bound) for bound in bounds]
        return self.op("real_dynamic_slice", [operand, *lists], MATRIX)

    def test_shapes_that_are_computed(self):
        x = counting(4, 6)
        a = self.argument(x)
        self.expect(self.op("dynamic_reshape", [a, self.shape(a, 1, 0)], MATRIX), x.reshape(6, 4))
        self.expect(self.op("dynamic_reshape", [a, self.numbers(3, 8)], MATRIX), x.reshape(3, 8))
        self.expect(self.broadcast(self.argument(x[:1]), self.shape(a, 0, 1)), x[[0, 0, 0, 0]])
        iota = self.op(
            "dynamic_iota", [self.numbers(2, 3)], MATRIX, attributes=["iota_dimension = 0"]
        )
        self.expect(iota, np.float32(np.indices((2, 3))[0]))
        self.expect(self.slice(a, (1, 0), (4, 5), (1, 2)), x[1:, :5:2])
        paddings = (1, -1), (0, 2), (1, 0)
        lists = [self.numbers(*padding) for padding in paddings]
        self.expect(
            self.op("dynamic_pad", [a, np.float32(9), *lists], MATRIX), padded(x, 9, *paddings)
        )
        joined = self.op("concatenate", [a, x, a], MATRIX, attributes=["dimension = 0"])
        self.expect(joined, np.vstack([x, x, x]))
        self.finish()

    def test_sizes_that_do_not_fit_are_refused(self):
        x = counting(4, 6)
        self.expect(self.op("add", [self.argument(x), self.argument(x[:3])], MATRIX), x)
        self.finish_failing(
            "add: the operands' sizes in dimension 0 must be equal, but are 4 and 3"
        )
        self.expect(self.op("dynamic_reshape", [x, self.numbers(5, 5)], MATRIX), x)
        self.finish_failing("the numbers of elements must be equal, but are 24 and 25")
        self.expect(self.op("dynamic_reshape", [x, self.numbers(-4, -6)], MATRIX), x)
        self.finish_failing("dimension 0 of the result has the negative size -4")
        self.expect(self.broadcast(self.argument(x[:2]), self.numbers(4, 6)), x)
        self.finish_failing("dimension 0 has size 2, but must have size 1 or 4")
        self.expect(self.slice(x, (0, 0), (4, 7), (1, 1)), x)
        self.finish_failing("[0:7:1] is no slice of dimension 1, whose size is 6")
        operands = [self.argument(x[:1]), np.int32(0), np.int32(0)]
        self.expect_op("dynamic_slice", operands, x, listed("slice_sizes", x.shape))
        self.finish_failing("a slice of size 4 does not fit dimension 0, whose size is 1")


if __name__ == "__main__":
    unittest.main()
