"""Writes the models of the front end's tests to a folder, as seeds for hlo_fuzzer."""

import re
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parents[1]


def main() -> None:
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    for part in ("hlo", "rewrite", "import"):
        for path in (TESTS / part).glob("*.mlir"):
            for number, model in enumerate(re.split(r"// ?---.*", path.read_text())):
                (folder / f"{path.stem}-{number}").write_text(re.sub(r"//.*\n", "", model))


if __name__ == "__main__":
    main()
