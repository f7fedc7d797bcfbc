"""Functions of real and complex numbers, against NumPy and SciPy in double precision."""

import unittest

import numpy as np
from scipy import special

from self_checking import COMPLEXES, FLOATS, Program, tensor_type, type_of

ANALYTIC = {
    "chlo.acos": np.arccos,
    "chlo.acosh": np.arccosh,
    "chlo.asin": np.arcsin,
    "chlo.asinh": np.arcsinh,
    "chlo.atan": np.arctan,
    "chlo.atanh": np.arctanh,
    "chlo.cosh": np.cosh,
    "chlo.sinh": np.sinh,
    "cosine": np.cos,
    "exponential": np.exp,
    "exponential_minus_one": special.expm1,
    "log": np.log,
    "log_plus_one": special.log1p,
    "logistic": lambda x: 1 / (1 + np.exp(-x)),
    "negate": np.negative,
    "rsqrt": lambda x: 1 / np.sqrt(x),
    "sine": np.sin,
    "sqrt": np.sqrt,
    "tan": np.tan,
    "tanh": np.tanh,
}
REAL = {
    "abs": np.abs,
    "cbrt": np.cbrt,
    "ceil": np.ceil,
    "chlo.erf": special.erf,
    "chlo.erfc": special.erfc,
    "floor": np.floor,
    "round_nearest_afz": lambda x: np.trunc(x + np.copysign(0.5, x)),
    "round_nearest_even": np.rint,
    "sign": np.sign,
}
BINARY = {
    "add": np.add,
    "atan2": np.arctan2,
    "divide": np.divide,
    "maximum": np.maximum,
    "minimum": np.minimum,
    "multiply": np.multiply,
    "power": np.power,
    "remainder": np.fmod,
    "subtract": np.subtract,
}
AS_CHLO_DEFINES = {
    "chlo.cosh": lambda x: half_exp(x) + half_exp(-x),
    "chlo.sinh": lambda x: np.where(abs(x) < 1, np.sinh(x), half_exp(x) - half_exp(-x)),
}
SPECIAL_VALUES = [0, -0.0, 0.5, 1, -1, 2.5, -3, np.inf, -np.inf, np.nan]


def half_exp(x):
    return np.exp(np.float64(np.float32(x) - np.log(np.float32(2))))


def bfloat16(values):
    """Rounds to nearest even, and keeps the result in f32."""
    bits = np.float32(values).view(np.uint32)
    rounded = (bits + 0x7FFF + (bits >> 16 & 1)) & 0xFFFF0000
    return np.where(np.isnan(values), np.float32(np.nan), np.uint32(rounded).view(np.float32))


class Floats(Program):
    def numbers(self, dtype):
        """Of every magnitude that the type has, and more of the usual ones."""
        everywhere = np.frombuffer(self.random.bytes(4000), dtype)
        usual = self.random.normal(size=(3, 500)) * [[0.3], [3], [50]]
        return np.concatenate([everywhere, usual.ravel(), SPECIAL_VALUES]).astype(dtype)

    def expect_near(self, name, operands, expected, tolerance):
        """For functions of f64, whose references are not exact either."""
        actual = self.op(name, operands, type_of(expected))
        scale = np.abs(expected) + 1e-3
        scale = np.where(np.isfinite(scale), scale * tolerance * 1e3, 1).astype(expected.dtype)
        scaled = self.op("divide", [actual, scale], actual.type)
        self.expect(scaled, expected / scale, "almost_eq")

    def test_narrow_functions_are_within_3_ulp(self):
        for dtype in (np.float16, np.float32):
            x = self.numbers(dtype)
            for name, reference in (ANALYTIC | REAL | AS_CHLO_DEFINES).items():
                self.expect_op(name, [x], reference(np.float64(x)).astype(dtype), check="close")
        self.finish()

    def test_functions_of_doubles(self):
        x = np.concatenate([3 * self.random.normal(size=50), SPECIAL_VALUES])
        for name, reference in (ANALYTIC | REAL).items():
            self.expect_near(name, [x], reference(x), 1e-14)
        self.finish()

    def test_two_operands(self):
        for dtype in FLOATS:
            x, y = (grid.ravel() for grid in np.meshgrid(*[np.array(SPECIAL_VALUES, dtype)] * 2))
            for name, reference in BINARY.items():
                expected = reference(np.float64(x), np.float64(y)).astype(dtype)
                self.expect_op(name, [x, y], expected, check="close")
            self.expect_op("chlo.next_after", [x, y], np.nextafter(x, y))
            self.expect_op("is_finite", [x], np.isfinite(x))
        self.finish()

    def test_special_functions(self):
        x = np.concatenate([self.random.normal(size=60) * 8, [1e-9, 19.9, 20.1, 700, 1e9, np.nan]])
        self.expect_near("chlo.bessel_i1e", [x], special.i1e(x), 1e-14)
        self.expect_near("chlo.digamma", [x], special.digamma(x), 1e-12)
        self.expect_near("chlo.lgamma", [x], special.gammaln(x), 1e-12)
        # In f32 they keep the formula's rounding errors: the true values are 0 and about -1e-7.
        self.expect_op("chlo.lgamma", [np.float32([1])], np.float32([2**-21]))
        self.expect_op("chlo.digamma", [np.float32([1.461632])], np.float32([5 * 2**-24]))
        unit = np.concatenate([np.tanh(x[:60] / 2), [0, 1e-20, 1, -1, 2]])
        # The formula starts from 1 - x^2, in which the rounding of x^2 grows.
        tolerance = 1e-14 / np.maximum(1 - unit**2, 1e-9)
        self.expect_near("chlo.erf_inv", [unit], special.erfinv(unit), tolerance)
        # SciPy has the same fit, which libm's more accurate values do not match.
        self.expect_op("chlo.erfc", [x], special.erfc(x), check="close")
        order = self.random.integers(0, 6, x.size).astype(np.float64)
        self.expect_near("chlo.polygamma", [order, x], special.polygamma(order, x), 1e-10)
        s, q = order + 1.25, np.abs(x)
        self.expect_near("chlo.zeta", [s, q], special.zeta(s, q), 1e-13)
        self.finish()

    def test_complex_numbers(self):
        for dtype, tolerance in zip(COMPLEXES, (1e-6, 1e-14)):
            x, y = (self.random.normal(size=(2, 40, 2)) @ [1, 1j]).astype(dtype)
            references = ANALYTIC | {"sign": lambda z: z / abs(z), "cbrt": lambda z: z ** (1 / 3)}
            for name, reference in references.items():
                self.expect_near(name, [x], reference(np.complex128(x)).astype(dtype), tolerance)
            for name in ("add", "divide", "maximum", "minimum", "multiply", "power", "subtract"):
                self.expect_near(name, [x, y], BINARY[name](x, y), 4 * tolerance)
            self.expect_op("abs", [x], np.abs(x), check="close")
            self.expect_op("complex", [x.real, x.imag], x)
            self.expect_op("convert", [x], x.real)
            huge = np.array([1 + 1j, 2], dtype) * (np.finfo(dtype).max / 4).astype(dtype)
            self.expect_op("divide", [huge, huge], np.ones(2, dtype), check="close")
        self.finish()

    def test_bfloat16_rounds_each_step(self):
        x, y = self.numbers(np.float32), self.numbers(np.float32)
        narrow = tensor_type(x.shape, "bf16")
        operands = [self.op("convert", [values], narrow) for values in (x, y)]
        self.expect(operands[0], bfloat16(x))
        for name in ("add", "divide", "maximum", "multiply"):
            expected = bfloat16(BINARY[name](bfloat16(x), bfloat16(y)))
            self.expect(self.op(name, operands, narrow), expected)
        self.expect(self.op("negate", operands[:1], narrow), -bfloat16(x))
        self.finish()

    def test_reduce_precision(self):
        x = self.numbers(np.float32)
        half = np.float32(np.float16(x))
        normal = np.abs(x) >= np.finfo(np.float16).tiny
        for exponent, mantissa, expected in ((8, 7, bfloat16(x)), (5, 10, half * normal)):
            bits = f"exponent_bits = {exponent} : i32", f"mantissa_bits = {mantissa} : i32"
            self.expect_op("reduce_precision", [x], expected, *bits)
        self.finish()

    def test_total_order(self):
        ascending = np.float32([-np.nan, -np.inf, -1, -0.0, 0, 1, np.inf, np.nan])
        left, right = np.indices((8, 8))
        self.expect_op(
            "compare",
            [ascending[left], ascending[right]],
            left < right,
            "comparison_direction = #stablehlo<comparison_direction LT>",
            "compare_type = #stablehlo<comparison_type TOTALORDER>",
        )
        self.finish()


if __name__ == "__main__":
    unittest.main()
