"""spcc as a user calls it: a shared library, through the C API."""

import subprocess
import tempfile
from ctypes import CDLL, POINTER, Structure, byref, c_char_p, c_int32, c_int64, c_void_p
from pathlib import Path
from typing import Any

import jax
import numpy as np
from scipy import sparse

from .workload import Sparse, Workload, address, aligned

ELEMENTS = {"bool": 0, "int32": 3, "float32": 11, "float64": 12}
DENSE, COMPRESSED, SINGLETON, TWO_OF_FOUR, NONUNIQUE, BLOCK, IN_BLOCK = 0, 1, 3, 4, 1, 1, 2
# Each format's spelling for --sparse, if that is not its name, and its `spcc_level`s.
SPELLINGS = {
    "2:4": "#sparse_tensor.encoding<{ map = (i, j) -> (i : dense, j floordiv 4 : dense,"
    " j mod 4 : structured[2, 4]), posWidth = 32, crdWidth = 32 }>"
}
LEVELS: dict[str, list[tuple[int, ...]]] = {
    "csr": [(DENSE, 0), (COMPRESSED, 1)],
    "csc": [(DENSE, 1), (COMPRESSED, 0)],
    "dcsr": [(COMPRESSED, 0), (COMPRESSED, 1)],
    "csf": [(COMPRESSED, 0), (COMPRESSED, 1), (COMPRESSED, 2)],
    "coo": [(COMPRESSED, 0, NONUNIQUE), (SINGLETON, 1)],
    "bsr4x4": [
        (DENSE, 0, 0, BLOCK, 4),
        (COMPRESSED, 1, 0, BLOCK, 4),
        (DENSE, 0, 0, IN_BLOCK, 4),
        (DENSE, 1, 0, IN_BLOCK, 4),
    ],
    "2:4": [(DENSE, 0), (DENSE, 1, 0, BLOCK, 4), (TWO_OF_FOUR, 1, 0, IN_BLOCK, 4)],
}


class TensorType(Structure):
    _fields_ = [
        ("element", c_int32),
        ("rank", c_int32),
        ("shape", c_void_p),
        ("level_count", c_int32),
        ("levels", c_void_p),
        ("position_width", c_int32),
        ("coordinate_width", c_int32),
    ]


class Compiled:
    def __init__(self, spcc: Path, workload: Workload) -> None:
        self.workload = workload
        shapes = [jax.ShapeDtypeStruct(each.shape, each.dtype) for each in workload.operands]
        self.result = jax.eval_shape(workload.function, *shapes)
        if workload.is_dynamic:
            rows, columns = jax.export.symbolic_shape("rows, columns")
            shapes[0] = shapes[0].update(shape=(rows, columns))
            shapes[1] = shapes[1].update(shape=(columns, *shapes[1].shape[1:]))
        text = jax.export.export(jax.jit(workload.function))(*shapes).mlir_module()

        flags = [*workload.flags]
        for number, operand in enumerate(workload.operands):
            if isinstance(operand, Sparse):
                flags += ["--sparse", f"{number}={SPELLINGS.get(operand.format, operand.format)}"]
        if workload.result_format:
            flags += ["--sparse", f"result0={workload.result_format}"]
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "model.mlir").write_text(text)
            command = [str(spcc), "model.mlir", "--cpu", "native", "-o", "model.so", *flags]
            subprocess.run(command, cwd=folder, check=True)
            self.library = CDLL(f"{folder}/model.so")
        self.library.spcc_last_error.restype = c_char_p
        self.handles: list[c_void_p] = []

    def close(self) -> None:
        for handle in self.handles:
            self.library.spcc_tensor_free(handle)
        self.library.spcc_shutdown()

    def check(self, status: int) -> None:
        if status != 0:
            raise RuntimeError(self.library.spcc_last_error().decode())

    def new_handle(self) -> c_void_p:
        self.handles.append(c_void_p())
        return self.handles[-1]

    def argument(self, operand: Any, freezes: bool) -> c_void_p:
        if not isinstance(operand, Sparse) and not self.workload.is_dynamic:
            return address(operand)
        handle = self.new_handle()
        element, shape = ELEMENTS[operand.dtype.name], np.array(operand.shape, np.int64)
        if not isinstance(operand, Sparse):
            view = self.library.spcc_tensor_view_dense
            self.check(view(element, len(shape), address(shape), address(operand), byref(handle)))
            return handle
        levels = np.array([(*level, 0, 0, 0)[:5] for level in LEVELS[operand.format]], np.int32)
        kind = TensorType(element, len(shape), address(shape), len(levels), address(levels), 32, 32)
        points = np.stack(operand.entries.coords, 1).astype(np.uint64)
        entries = c_int64(len(points)), address(points), address(operand.entries.data)
        self.check(self.library.spcc_tensor_from_entries(byref(kind), *entries, byref(handle)))
        if freezes:
            self.check(self.library.spcc_tensor_freeze(handle))
        return handle

    def bind(self, freezes: bool) -> tuple[Any, Any]:
        """The call, and the result of a first one."""
        parameters: list[Any] = [self.argument(each, freezes) for each in self.workload.operands]
        memory, handle = None, self.new_handle()
        if not self.workload.result_format and not self.workload.is_dynamic:
            memory = aligned(self.result.shape, self.result.dtype)
        parameters.append(byref(handle) if memory is None else address(memory))
        main = self.library.model_main

        def call() -> tuple[int, Any]:
            return main(*parameters), memory

        self.check(call()[0])
        return call, self.contents(handle) if memory is None else memory

    def contents(self, handle: c_void_p) -> Any:
        values = POINTER(np.ctypeslib.as_ctypes_type(self.result.dtype))()
        if not self.workload.result_format:
            self.check(self.library.spcc_tensor_get_dense(handle, byref(values)))
            return np.ctypeslib.as_array(values, self.result.shape).copy()
        count, rows, columns = c_int64(), POINTER(c_int32)(), POINTER(c_int32)()
        outputs = map(byref, (count, rows, columns, values))
        self.check(self.library.spcc_tensor_get_coo(handle, *outputs))
        if count.value == 0:
            return sparse.coo_array(self.result.shape)
        data, *coordinates = (
            np.ctypeslib.as_array(each, (count.value,)).copy() for each in (values, rows, columns)
        )
        return sparse.coo_array((data, coordinates), self.result.shape)
