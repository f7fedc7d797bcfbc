"""MLIR's own sparsifier, on the product of a CSR matrix and a dense one."""

import os
import subprocess
import sys
import tempfile
from ctypes import CDLL

import numpy as np
from scipy import sparse

from .workload import Call, address, aligned

KERNEL = """
#csr = #sparse_tensor.encoding<{{ map = (i, j) -> (i : dense, j : compressed),
                                  posWidth = 32, crdWidth = 32 }}>
func.func @kernel({parameters}) {{
  %zero = arith.constant 0.0 : {element}
  linalg.fill ins(%zero : {element}) outs(%memory4 : memref<{4}>)
  {views}
  %a = sparse_tensor.assemble (%0, %1), %2 : (tensor<{0}>, tensor<{1}>), tensor<{2}> to {matrix}
  %sum = linalg.generic {{
      indexing_maps = [affine_map<(i, k, j) -> (i, k)>, affine_map<(i, k, j) -> (k, j)>,
                       affine_map<(i, k, j) -> (i, j)>],
      iterator_types = ["parallel", "reduction", "parallel"]}}
      ins(%a, %3 : {matrix}, tensor<{3}>) outs(%4 : tensor<{4}>) {{
  ^bb0(%left: {element}, %right: {element}, %old: {element}):
    %term = arith.mulf %left, %right fastmath<fast> : {element}
    %new = arith.addf %old, %term fastmath<fast> : {element}
    linalg.yield %new : {element}
  }} -> tensor<{4}>
  bufferization.materialize_in_destination %sum in writable %memory4
      : (tensor<{4}>, memref<{4}>) -> ()
  return
}}
"""
LOWERING = [
    "--sparse-storage-specifier-to-llvm",
    "--canonicalize",
    "--convert-linalg-to-loops",
    "--convert-vector-to-scf",
    "--expand-strided-metadata",
    "--lower-affine",
    "--convert-scf-to-cf",
    "--convert-vector-to-llvm",
    "--convert-func-to-llvm=use-bare-ptr-memref-call-conv",
    "--convert-to-llvm",
    "--reconcile-unrealized-casts",
]


def through(text: str, *command: str) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def product(a: sparse.csr_array, x: np.ndarray) -> Call:
    result = aligned((a.shape[0], x.shape[1]), x.dtype)
    arrays = a.indptr, a.indices, a.data, x, result
    types = ["x".join([*map(str, v.shape), f"{v.dtype.kind}{8 * v.itemsize}"]) for v in arrays]
    element = f"f{8 * x.itemsize}"
    text = KERNEL.format(
        *types,
        element=element,
        matrix=f"tensor<{a.shape[0]}x{a.shape[1]}x{element}, #csr>",
        parameters=", ".join(
            f"%memory{n}: memref<{t}> {{llvm.noalias}}" for n, t in enumerate(types)
        ),
        views="\n".join(
            f"%{n} = bufferization.to_tensor %memory{n} restrict writable"
            f" : memref<{t}> to tensor<{t}>"
            for n, t in enumerate(types)
        ),
    )
    passes = [f"--sparsification-and-bufferization=vl={16 if x.shape[1] >= 16 else 0}"]
    if len(os.sched_getaffinity(0)) > 1:
        passes = [
            f"{passes[0]} parallelization-strategy=dense-outer-loop",
            "--convert-scf-to-openmp",
        ]
    text = through(text, "mlir-opt-22", *passes, *LOWERING)
    text = through(text, "mlir-translate-22", "--mlir-to-llvmir")
    with tempfile.TemporaryDirectory() as folder:
        flags = "-O3 -march=native -fopenmp -shared -fPIC -w -xir -".split()
        through(text, "clang-22", *flags, f"-L{sys.prefix}/lib", "-o", f"{folder}/kernel.so")
        kernel = CDLL(f"{folder}/kernel.so").kernel
    pointers = [*map(address, arrays)]
    return lambda: (kernel(*pointers), result, arrays)[1]
