"""Runs clang-tidy on the given sources, with the compile commands in build/.

Most of its time goes to the headers that all sources share. So the sources of a folder that
have the same flags and namespaces are checked as one. A batch whose names clash is split.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

Flags = tuple[str, ...]
TIDY = ["clang-tidy-22", "--quiet", "--config-file=.clang-tidy"]


def read_flags() -> dict[Path, Flags]:
    entries = json.loads(Path("build/compile_commands.json").read_text())
    # Each command is: compiler FLAGS -o object -c source
    return {Path(e["file"]).resolve(): tuple(shlex.split(e["command"])[1:-4]) for e in entries}


def run(*arguments: str) -> str:
    """What clang-tidy said if it failed, or else nothing."""
    done = subprocess.run([*TIDY, *arguments], capture_output=True, text=True, check=False)
    return f"{done.stdout}{done.stderr}status {done.returncode}\n" if done.returncode else ""


def check(sources: list[Path], flags: Flags) -> str:
    if len(sources) == 1:
        return run("-p", "build", str(sources[0]))
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as batch:
        for source in sources:
            print(f'#include "{source}" // NOLINT(bugprone-suspicious-include)', file=batch)
        batch.flush()
        problems = run(batch.name, "--", *flags)
    broken = re.findall(r"^(.+?):\d+:\d+: .*\[clang-diagnostic-", problems, re.MULTILINE)
    if not broken:
        return problems
    apart = [source for source in sources[1:] if str(source) in broken] or sources[1::2]
    rest = [source for source in sources if source not in apart]
    return check(rest, flags) + check(apart, flags)


def main() -> int:
    flags = read_flags()
    batches: dict[tuple[Flags, Path, frozenset[str]], list[Path]] = defaultdict(list)
    for source in (Path(name).resolve() for name in sys.argv[1:]):
        namespaces = frozenset(re.findall(r"using namespace (llvm|mlir);", source.read_text()))
        # For a source that the build leaves out, clang-tidy borrows a neighbour's flags.
        place = source.parent if source in flags else source
        batches[flags.get(source, ()), place, namespaces].append(source)
    has_failed = False
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        for problems in pool.map(check, batches.values(), (key[0] for key in batches)):
            print(problems, end="", flush=True)
            has_failed |= bool(problems)
    return int(has_failed)


if __name__ == "__main__":
    sys.exit(main())
