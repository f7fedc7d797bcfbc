"""Times spcc beside SciPy, MKL, PyTorch, XLA, GraphBLAS and MLIR. See docs/performance.md."""
