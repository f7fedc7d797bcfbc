"""Reduces a failing program to one that fails with nothing to spare."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from program import Program

Fails = Callable[[Program], bool]


def failing_part(programs: list[Program], fails: Fails) -> list[Program]:
    """Bisects programs that fail when they are joined."""
    if len(programs) > 1:
        middle = len(programs) // 2
        for half in (programs[:middle], programs[middle:]):
            if fails(Program.join(half)):
                return failing_part(half, fails)
    return programs


def shrink(program: Program, fails: Fails) -> Program:
    def attempt(candidate: Program) -> bool:
        nonlocal program
        smaller = fails(candidate)
        program = candidate if smaller else program
        return smaller

    for result in program.results:
        if len(program.results) > 1:
            attempt(program.returning(*(other for other in program.results if other is not result)))
    for value in program.values():
        if value.operands and attempt(program.returning(value)):
            break
    for value in reversed(program.values()):
        # An argument's infinities could meet an implicit zero, which has no one right answer.
        passable = value.operands and np.isfinite(value.data.values).all()
        if passable and value in program.values() and value not in program.results:
            attempt(replace(program, cut=program.cut | {value}))
    for value in program.values():
        if value.encoding:
            attempt(replace(program, plain=program.plain | {value}))
    return program
