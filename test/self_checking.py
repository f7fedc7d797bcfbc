"""Writes programs that check themselves against values from NumPy, and runs them."""

import os
import re
import subprocess
import tempfile
import unittest
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

SIGNED = (np.int8, np.int16, np.int32, np.int64)
UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)
FLOATS = (np.float16, np.float32, np.float64)
COMPLEXES = (np.complex64, np.complex128)
TARGETS = ("x86_64-linux-gnu", "aarch64-linux-gnu")

np.seterr(all="ignore")


def element_name(element: DTypeLike) -> str:
    dtype = np.dtype(element)
    bits = 8 * dtype.itemsize
    names = {"b": "i1", "i": f"i{bits}", "u": f"ui{bits}", "f": f"f{bits}"}
    return names.get(dtype.kind, f"complex<f{bits // 2}>")


def tensor_type(shape: Iterable[int | str], element: str) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def type_of(array: ArrayLike) -> str:
    return tensor_type(np.shape(array), element_name(np.asarray(array).dtype))


def listed(name: str, numbers: Sequence[int]) -> str:
    """An attribute that is a list of integers."""
    return f"{name} = array<i64{': ' if len(numbers) else ''}{', '.join(map(str, numbers))}>"


def binary_region(op: str, element: str) -> str:
    scalar = f"tensor<{element}>"
    return f"""{{ ^bb0(%a: {scalar}, %b: {scalar}):
        %c = stablehlo.{op} %a, %b : {scalar} stablehlo.return %c : {scalar} }}"""


@dataclass
class Value:
    name: str
    type: str


Operand = Value | np.ndarray | np.generic


class Program(unittest.TestCase):
    """A test adds ops, one to a line. When it calls `finish`, they run on both targets."""

    def setUp(self) -> None:
        self.lines: list[str] = []
        self.arguments: list[tuple[Value, np.ndarray]] = []
        self.random = np.random.default_rng(7)

    def sample(self, shape: Sequence[int], dtype: DTypeLike = np.float32) -> np.ndarray:
        """Small whole numbers, whose sums and products are exact in any order."""
        parts = self.random.integers(-4, 5, (2, *shape))
        whole = parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]
        return np.asarray(whole).astype(dtype)

    def line(self, text: str, *types: str) -> Any:
        """Gives the line's one result, or a list of them."""
        name = f"%v{len(self.lines)}"
        named = f"{name}:{len(types)} = " if types else ""
        self.lines.append(named + " ".join(text.split()))
        values = [Value(f"{name}#{i}", type) for i, type in enumerate(types)]
        return values[0] if len(values) == 1 else values

    def value(self, source: Operand) -> Value:
        if isinstance(source, Value):
            return source
        array = np.asarray(source)
        data = f'"0x{array.tobytes().hex()}"' if array.size else ""
        if array.dtype == bool and array.size:
            data = str(array.tolist()).lower()
        return self.line(f"stablehlo.constant dense<{data}> : {type_of(array)}", type_of(array))

    def argument(self, array: np.ndarray, type: str = "") -> Value:
        """A value that the compiler cannot know. By default its sizes are unknown too."""
        type = type or tensor_type("?" * array.ndim, element_name(array.dtype))
        self.arguments.append((Value(f"%in{len(self.arguments)}", type), array))
        return self.arguments[-1][0]

    def sparse(self, array: np.ndarray) -> Value:
        """An argument with every level compressed."""
        names = [f"d{number}" for number in range(array.ndim)]
        levels = ", ".join(f"{name} : compressed" for name in names)
        encoding = f"#sparse_tensor.encoding<{{ map = ({', '.join(names)}) -> ({levels}) }}>"
        return self.argument(array, f"{type_of(array)[:-1]}, {encoding}>")

    def op(
        self,
        name: str,
        operands: Sequence[Operand],
        *types: str,
        attributes: Sequence[str] = (),
        region: str = "",
    ) -> Any:
        values = [self.value(operand) for operand in operands]
        return self.line(
            f"""
            "{name if '.' in name else f'stablehlo.{name}'}"({', '.join(v.name for v in values)})
            {f'({region})' if region else ''} {{{', '.join(attributes)}}}
            : ({', '.join(v.type for v in values)}) -> ({', '.join(types)})""",
            *types,
        )

    def call(
        self, target: str, operands: Sequence[Operand], *types: str, attributes: Sequence[str] = ()
    ) -> Any:
        named = [f'call_target_name = "{target}"', *attributes]
        return self.op("custom_call", operands, *types, attributes=named)

    def expect(self, actual: Value, expected: Operand, check: str = "eq") -> None:
        expected = self.value(expected)
        if actual.type != expected.type:
            actual = self.op("convert", [actual], expected.type)
        self.call(f"check.expect_{check}", [actual, expected])

    def expect_op(
        self,
        name: str,
        operands: Sequence[Operand],
        expected: np.ndarray | np.generic,
        *attributes: str,
        region: str = "",
        check: str = "eq",
    ) -> None:
        actual = self.op(name, operands, type_of(expected), attributes=attributes, region=region)
        self.expect(actual, expected, check)

    def execute(self, *flags: str) -> tuple[int, str, str]:
        """Runs the program, and gives its exit status and its errors with the lines they blame."""
        parameters = ", ".join(f"{value.name}: {value.type}" for value, _ in self.arguments)
        text = [f"func.func @main({parameters}) {{", *self.lines, "return }"]
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.mlir")
            model.write_text("\n".join(text))
            command = [os.environ["SPCC"], "run", str(model), *flags]
            for number, (_, array) in enumerate(self.arguments):
                command += ["--input", f"{folder}/{number}.npy"]
                np.save(command[-1], array)
            done = subprocess.run(command, capture_output=True, text=True)
        blamed = re.search(r"model\.mlir:(\d+)", done.stderr)
        last = int(blamed[1]) if blamed else 0
        context = [line[:400] for line in text[max(0, last - 4) : last]]
        return done.returncode, done.stderr, "\n".join(context)

    def finish(self) -> None:
        for target in TARGETS:
            status, errors, context = self.execute("--target", target)
            self.assertEqual(status, 0, f"on {target}: {errors[:2000]}{context}")

    def finish_failing(self, message: str) -> None:
        """The program fails with this message. The test may then start another."""
        status, errors, _ = self.execute()
        self.assertEqual(status, 1, errors)
        self.assertIn(message, errors)
        self.setUp()
