"""Each check passes just inside its tolerance, and fails just outside."""

import unittest

import numpy as np

from self_checking import Program


def ulps_from(values, count):
    return (values.view(np.int32) + count).view(np.float32)


class Checks(Program):
    def test_what_passes(self):
        special = np.float32([np.nan, np.inf, 0, 1])
        for check in ("eq", "close", "almost_eq"):
            self.expect(self.value(special), np.float32([-np.nan, np.inf, -0.0, 1]), check)
        x = np.float32([1, -2, 1e-45])
        self.expect(self.value(x), ulps_from(x, 3), "close")
        self.expect(self.value(x[2:]), -2 * x[2:], "close")
        self.expect(self.value(x), x + np.float32(0.0009), "almost_eq")
        self.call(
            "shape_assertion", [self.argument(np.bool_(True))], attributes=['error_message = ""']
        )
        self.finish()

    def test_the_first_difference_is_shown(self):
        x = np.arange(60, dtype=np.int32).reshape(3, 20)
        self.expect(self.value(x), np.where(x > 24, -x, x))
        self.finish_failing("check.expect_eq: element [1, 5] is 25, but -25 is expected")
        self.expect(self.value(np.uint64(2**64 - 1)), np.uint64(2**64 - 2))
        self.finish_failing("is 18446744073709551615, but 18446744073709551614 is expected")
        self.expect(self.value(np.complex64([1 + 2j])), np.complex64([1 + 3j]), "close")
        self.finish_failing("element [0] is (1, 2), but (1, 3) is expected")

    def test_what_fails(self):
        x = np.float32([1, np.finfo(np.float32).max])
        for check, expected, where in (
            ("eq", ulps_from(x, -1), 0),
            ("close", ulps_from(x, -4), 0),
            ("close", ulps_from(x, 1), 1),
            ("almost_eq", x + np.float32(0.0011), 0),
            ("almost_eq", np.float32([1, np.nan]), 1),
        ):
            self.expect(self.value(x), expected, check)
            self.finish_failing(f"check.expect_{check}: element [{where}]")

    def test_a_shape_assertion_fills_in_its_message(self):
        operands = [self.argument(np.bool_(False)), np.int32(-3), np.int64(8)]
        self.call("shape_assertion", operands, attributes=['error_message = "n = {1}, m = {0}"'])
        self.finish_failing("n = 8, m = -3")


if __name__ == "__main__":
    unittest.main()
