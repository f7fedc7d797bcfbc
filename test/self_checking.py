"""Writes programs that check themselves against values from NumPy, and runs them."""

import os
import re
import subprocess
import tempfile
import unittest
from dataclasses import dataclass
from pathlib import Path

import numpy as np

SIGNED = (np.int8, np.int16, np.int32, np.int64)
UNSIGNED = (np.uint8, np.uint16, np.uint32, np.uint64)
FLOATS = (np.float16, np.float32, np.float64)
COMPLEXES = (np.complex64, np.complex128)
TARGETS = ("x86_64-linux-gnu", "aarch64-linux-gnu")

np.seterr(all="ignore")


def element_name(dtype):
    dtype = np.dtype(dtype)
    bits = 8 * dtype.itemsize
    names = {"b": "i1", "i": f"i{bits}", "u": f"ui{bits}", "f": f"f{bits}"}
    return names.get(dtype.kind, f"complex<f{bits // 2}>")


def tensor_type(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def type_of(array):
    return tensor_type(np.shape(array), element_name(np.asarray(array).dtype))


def listed(name, numbers):
    """An attribute that is a list of integers."""
    return f"{name} = array<i64{': ' if len(numbers) else ''}{', '.join(map(str, numbers))}>"


def binary_region(op, element):
    scalar = f"tensor<{element}>"
    return f"""{{ ^bb0(%a: {scalar}, %b: {scalar}):
        %c = stablehlo.{op} %a, %b : {scalar} stablehlo.return %c : {scalar} }}"""


@dataclass
class Value:
    name: str
    type: str


class Program(unittest.TestCase):
    """A test adds ops, one to a line. When it calls `finish`, they run on both targets."""

    def setUp(self):
        self.lines = []
        self.arguments = []
        self.random = np.random.default_rng(7)

    def sample(self, shape, dtype=np.float32):
        """Small whole numbers, whose sums and products are exact in any order."""
        parts = self.random.integers(-4, 5, (2, *shape))
        whole = parts[0] + 1j * parts[1] if np.dtype(dtype).kind == "c" else parts[0]
        return np.asarray(whole).astype(dtype)

    def line(self, text, *types):
        name = f"%v{len(self.lines)}"
        named = f"{name}:{len(types)} = " if types else ""
        self.lines.append(named + " ".join(text.split()))
        values = [Value(f"{name}#{i}", type) for i, type in enumerate(types)]
        return values[0] if len(values) == 1 else values

    def value(self, source):
        if isinstance(source, Value):
            return source
        array = np.asarray(source)
        data = f'"0x{array.tobytes().hex()}"' if array.size else ""
        if array.dtype == bool and array.size:
            data = str(array.tolist()).lower()
        return self.line(f"stablehlo.constant dense<{data}> : {type_of(array)}", type_of(array))

    def argument(self, array, type=None):
        """A value that the compiler cannot know. By default its sizes are unknown too."""
        type = type or tensor_type("?" * array.ndim, element_name(array.dtype))
        self.arguments.append((Value(f"%in{len(self.arguments)}", type), array))
        return self.arguments[-1][0]

    def sparse(self, array):
        """An argument with every level compressed."""
        names = [f"d{number}" for number in range(array.ndim)]
        levels = ", ".join(f"{name} : compressed" for name in names)
        encoding = f"#sparse_tensor.encoding<{{ map = ({', '.join(names)}) -> ({levels}) }}>"
        return self.argument(array, f"{type_of(array)[:-1]}, {encoding}>")

    def op(self, name, operands, *types, attributes=(), region=""):
        values = [self.value(operand) for operand in operands]
        return self.line(
            f"""
            "{name if '.' in name else f'stablehlo.{name}'}"({', '.join(v.name for v in values)})
            {f'({region})' if region else ''} {{{', '.join(attributes)}}}
            : ({', '.join(v.type for v in values)}) -> ({', '.join(types)})""",
            *types,
        )

    def call(self, target, operands, *types, attributes=()):
        named = [f'call_target_name = "{target}"', *attributes]
        return self.op("custom_call", operands, *types, attributes=named)

    def expect(self, actual, expected, check="eq"):
        expected = self.value(expected)
        if actual.type != expected.type:
            actual = self.op("convert", [actual], expected.type)
        self.call(f"check.expect_{check}", [actual, expected])

    def expect_op(self, name, operands, expected, *attributes, region="", check="eq"):
        actual = self.op(name, operands, type_of(expected), attributes=attributes, region=region)
        self.expect(actual, expected, check)

    def execute(self, *flags):
        """Runs the program, and gives its exit status and its errors with the lines they blame."""
        parameters = ", ".join(f"{value.name}: {value.type}" for value, _ in self.arguments)
        text = [f"func.func @main({parameters}) {{", *self.lines, "return }"]
        with tempfile.TemporaryDirectory() as folder:
            command = [os.environ["SPCC"], "run", Path(folder, "model.mlir"), *flags]
            command[2].write_text("\n".join(text))
            for number, (_, array) in enumerate(self.arguments):
                command += ["--input", Path(folder, f"{number}.npy")]
                np.save(command[-1], array)
            done = subprocess.run(command, capture_output=True, text=True)
        blamed = re.search(r"model\.mlir:(\d+)", done.stderr)
        last = int(blamed[1]) if blamed else 0
        context = [line[:400] for line in text[max(0, last - 4) : last]]
        return done.returncode, done.stderr, "\n".join(context)

    def finish(self):
        for target in TARGETS:
            status, errors, context = self.execute("--target", target)
            self.assertEqual(status, 0, f"on {target}: {errors[:2000]}{context}")

    def finish_failing(self, message):
        """The program fails with this message. The test may then start another."""
        status, errors, _ = self.execute()
        self.assertEqual(status, 1, errors)
        self.assertIn(message, errors)
        self.setUp()
