"""Element types, and reference values that know how far a correct result may be from them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]


class Unsuitable(Exception):
    """The operation has no single right answer on these values, so the generator tries another."""


@dataclass(frozen=True)
class Element:
    name: str
    file_dtype: str
    precision: int = 0  # significand bits; 0 for integers
    largest: float = 1e30
    smallest: float = 1e-37

    @property
    def kind(self) -> str:
        return np.dtype(self.file_dtype).kind

    @property
    def dtype(self) -> str:
        """What the reference computes in."""
        return {"f": "f8", "c": "c16"}.get(self.kind, self.file_dtype)

    def literal(self, value: Any) -> str:
        if self.kind == "b":
            return "true" if value else "false"
        if self.kind == "c":
            return f"({value.real:.17e}, {value.imag:.17e})"
        if self.kind != "f":
            return str(int(value))
        if np.isinf(value):
            bits = np.array(value, ">" + self.file_dtype).tobytes().hex().upper()
            return "0x" + (bits[:4] if self.name == "bf16" else bits)
        return f"{value:.17e}"


BOOL, I32 = Element("i1", "?"), Element("i32", "i4")
F32, F64 = Element("f32", "f4", 24), Element("f64", "f8", 53)
C32, C64 = Element("complex<f32>", "c8", 24), Element("complex<f64>", "c16", 53)
ELEMENTS = [
    *(BOOL, F32, F64, C32, C64),
    Element("f16", "f2", 11, largest=3e4, smallest=1e-4),
    Element("bf16", "f4", 8),
    *(Element(f"i{8 * size}", f"i{size}") for size in (1, 2, 4, 8)),
    *(Element(f"ui{8 * size}", f"u{size}") for size in (1, 2, 4, 8)),
]


@dataclass(frozen=True)
class Data:
    """A correct result is within `error` of `values`, cell by cell."""

    values: Array
    error: Array

    @staticmethod
    def exact(values: Any) -> "Data":
        return Data(np.asarray(values), np.zeros(np.shape(values)))

    @property
    def magnitude(self) -> Array:
        return np.asarray(np.abs(self.values.astype("c16")) + self.error)

    def certain(self) -> Array:
        """The values, for an operation that would turn a rounding error into a jump."""
        if self.error.any():
            raise Unsuitable
        return self.values

    def is_telling(self) -> bool:
        """Whether the values are tame, and known well enough to show a wrong result."""
        if self.values.dtype.kind not in "fc":
            return True
        size = np.abs(self.values).max(initial=1e-3)
        return bool(size < 2e4 and self.error.max(initial=0) < 0.1 * size)


def fits(values: Array, bits: int) -> Array:
    """Where real and imaginary parts have at most `bits` significant bits."""
    scaled = np.ldexp(np.frexp(np.stack([values.real, values.imag]))[0], bits)
    return np.asarray((scaled == np.trunc(scaled)).all(axis=0))


def inexact(element: Element, values: Any, error: Any, slack: Any, where: Any = True) -> Data:
    """Adds to `error` the rounding of numbers as large as `slack`."""
    values = np.asarray(values, element.dtype)
    finite = np.isfinite(values)
    if np.isnan(values).any() or np.abs(values[finite]).max(initial=0) > element.largest:
        raise Unsuitable
    rounding = np.where(where, slack * 2.0 ** (1 - element.precision) + element.smallest, 0)
    total = np.where(finite, error + rounding, 0)
    if not np.isfinite(total).all():
        raise Unsuitable
    return Data(values, total)


def rounded(element: Element, values: Any, error: Any = 0) -> Data:
    """The result of an operation that rounds once."""
    values = np.asarray(values).astype(element.dtype)
    if not element.precision:
        return Data.exact(values)
    # Keeping to 24 bits leaves the reference's own products exact.
    changed = (error != 0) | ~fits(values, min(element.precision, 24))
    changed |= (values != 0) & (np.abs(values) < element.smallest)
    return inexact(element, values, error, np.abs(values) + error, changed)


def quantum(values: Array) -> float:
    """The largest power of two that divides every value; 0 if that is very small."""
    for exponent in range(7):
        scaled = values * 2**exponent
        if (scaled == np.round(scaled)).all():
            return 2.0**-exponent
    return 0


def summed(element: Element, values: Any, error: Any, bound: Any, step: float, terms: int) -> Data:
    """A sum, in any order, of multiples of `step` whose magnitudes add up to `bound`."""
    if not element.precision:
        return Data.exact(np.asarray(values).astype(element.dtype))
    if np.max(bound, initial=0) > element.largest:
        raise Unsuitable
    changed = (error != 0) | (bound > step * 2.0 ** min(element.precision, 24))
    return inexact(element, values, error, bound * (terms + 1), changed)
