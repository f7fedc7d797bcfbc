"""Fills a folder with first inputs for files_fuzzer: seed_files.py FOLDER"""

import io
import sys
import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io
import scipy.sparse

MEMBERS = ["format", "shape", "data", "indptr", "indices", "row", "col", "offsets", "coords"]


def saved(save: Callable[[io.BytesIO, Any], None], value: Any) -> bytes:
    stream = io.BytesIO()
    save(stream, value)
    return stream.getvalue()


def samples() -> Iterator[bytes]:
    square = np.array([[0, 1], [3, 0]])
    skew = square - square.T
    for matrix in (square, square / 3, square + square.T, skew, 1j * skew):
        yield saved(scipy.io.mmwrite, matrix)
        yield saved(scipy.io.mmwrite, scipy.sparse.coo_matrix(matrix))
        yield saved(np.save, matrix.T.astype(matrix.dtype.newbyteorder(">")))
    for layout in ("csr", "csc", "coo", "bsr", "dia"):
        stored = scipy.sparse.coo_matrix(square).asformat(layout)
        with zipfile.ZipFile(io.BytesIO(saved(scipy.sparse.save_npz, stored))) as archive:
            found = {Path(name).stem: archive.read(name) for name in archive.namelist()}
        yield b"".join(b"||||" + found.get(name, b"") for name in MEMBERS)
    yield b"# extended FROSTT format\n2 2\n3 3\n1 2 1.5D+01\n3 3 -inf\n"
    yield b"%%MatrixMarket vector coordinate pattern general\r\n3 1\r\n2\r\n"


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    sparse_complex_matrix = bytes([14, 2 | 4 | 16])
    for index, sample in enumerate(samples()):
        (folder / f"seed{index}").write_bytes(sparse_complex_matrix + sample)


if __name__ == "__main__":
    main()
