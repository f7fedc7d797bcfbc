"""Integer and boolean arithmetic, against Python's unbounded integers."""

import unittest

import numpy as np

from self_checking import FLOATS, SIGNED, UNSIGNED, Program

COMPARISONS = {
    "EQ": np.equal,
    "NE": np.not_equal,
    "LT": np.less,
    "LE": np.less_equal,
    "GT": np.greater,
    "GE": np.greater_equal,
}


def edges(dtype):
    limits = np.iinfo(dtype)
    numbers = [limits.min, limits.max, -7, -1, 0, 1, 2, 3, limits.bits - 1, limits.bits, 101]
    return wrapped(numbers, dtype)


def wrapped(numbers, dtype):
    return np.array([number % 2**64 for number in numbers], np.uint64).astype(dtype)


def pairs(values):
    return [grid.ravel() for grid in np.meshgrid(values, values)]


def quotient(x, y):
    if y == 0:
        return -1 if x else 0
    return abs(x) // abs(y) * (1 if (x < 0) == (y < 0) else -1)


def binary_references(bits):
    size = 2**bits

    def signed(x):
        return (x + size // 2) % size - size // 2

    def amount(y):
        return min(y % size, bits)

    return {
        "add": lambda x, y: x + y,
        "subtract": lambda x, y: x - y,
        "multiply": lambda x, y: x * y,
        "divide": quotient,
        "remainder": lambda x, y: x - quotient(x, y) * y,
        "power": lambda x, y: pow(x, abs(y), size) if y >= 0 or abs(x) == 1 else 0,
        "maximum": max,
        "minimum": min,
        "xor": lambda x, y: x ^ y,
        "shift_left": lambda x, y: x << amount(y),
        "shift_right_logical": lambda x, y: x % size >> amount(y),
        "shift_right_arithmetic": lambda x, y: signed(x) >> amount(y),
    }


def unary_references(bits, is_signed):
    references = {
        "negate": lambda x: -x,
        "not": lambda x: ~x,
        "popcnt": lambda x: bin(x % 2**bits).count("1"),
        "count_leading_zeros": lambda x: bits - (x % 2**bits).bit_length(),
    }
    return references | ({"abs": abs, "sign": lambda x: (x > 0) - (x < 0)} if is_signed else {})


class Integers(Program):
    def compare_all(self, x, y):
        for name, reference in COMPARISONS.items():
            direction = f"comparison_direction = #stablehlo<comparison_direction {name}>"
            self.expect_op("compare", [x, y], reference(x, y), direction)

    def test_arithmetic_at_the_edges(self):
        for dtype in (np.int8, np.uint16, np.int32, np.int64, np.uint64):
            x, y = pairs(edges(dtype))
            bits = np.iinfo(dtype).bits
            for name, reference in binary_references(bits).items():
                self.expect_op(name, [x, y], wrapped(map(reference, x.tolist(), y.tolist()), dtype))
            for name, reference in unary_references(bits, dtype in SIGNED).items():
                self.expect_op(name, [x], wrapped(map(reference, x.tolist()), dtype))
        self.finish()

    def test_comparisons(self):
        for values in (edges(np.int16), edges(np.uint32), np.array([False, True])):
            self.compare_all(*pairs(values))
        self.compare_all(*pairs(np.float32([-np.inf, -0.0, 0, 1, np.nan])))
        self.compare_all(*pairs(np.complex64([1 + 2j, 1 - 2j, 3j])))
        self.finish()

    def test_booleans(self):
        x, y = pairs(np.array([False, True]))
        for name in ("add", "maximum", "or"):
            self.expect_op(name, [x, y], x | y)
        for name in ("multiply", "minimum", "and"):
            self.expect_op(name, [x, y], x & y)
        self.expect_op("not", [x], ~x)
        for dtype in (np.int8, np.uint64, np.float16, np.complex64):
            self.expect_op("convert", [x], x.astype(dtype))
            self.expect_op("convert", [(2 * x).astype(dtype)], x)
        self.finish()

    def test_conversions_wrap_integers_and_saturate_floats(self):
        floats = [
            np.nan,
            np.inf,
            -np.inf,
            -1.9,
            -0.5,
            2.9,
            127.5,
            256,
            -129,
            2**31,
            2**63,
            -1e30,
        ]
        for target in (np.int8, np.uint8, np.int32, np.uint32, np.int64, np.uint64):
            limits = np.iinfo(target)
            for source in FLOATS:
                x = np.array(floats, source)
                inside = [0 if v != v else min(max(v, limits.min), limits.max) for v in x.tolist()]
                self.expect_op("convert", [x], wrapped(map(int, inside), target))
            for other in (SIGNED[1], UNSIGNED[1], np.float32):
                self.expect_op("convert", [edges(target)], edges(target).astype(other))
        self.finish()

    def test_bitcasts_put_the_lowest_bits_first(self):
        wide = self.random.normal(size=(3, 5))
        self.expect_op("bitcast_convert", [wide], wide.view(np.uint64))
        for dtype in (np.uint8, np.int32):
            narrow = wide[..., None].view(dtype)
            self.expect_op("bitcast_convert", [wide], narrow)
            self.expect_op("bitcast_convert", [narrow], wide)
        self.finish()


if __name__ == "__main__":
    unittest.main()
