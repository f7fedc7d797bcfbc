"""Times spcc beside SciPy, MKL, PyTorch and XLA. See docs/performance.md."""
