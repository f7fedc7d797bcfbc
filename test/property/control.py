"""Loops, branches and calls, whose bodies are random programs too."""

from collections.abc import Sequence
from dataclasses import replace

from builder import Builder, Step, require
from elements import BOOL, I32, Data
from elementwise import comparison
from program import Printer, Program, Ref, Value, tensor_type

COUNTER, FLAG = tensor_type((), I32), tensor_type((), BOOL)


def random_body(b: Builder, x: Value, same_type: bool) -> tuple[Program, list[Value]]:
    """A program that starts from `x`, and the values to pass it."""
    require(b.depth < 2)
    parameter = Value(x.shape, x.element, x.encoding, x.data)
    inner = replace(b, depth=b.depth + 1, pool=[parameter])
    chain = [parameter]
    for _ in range(b.rng.randint(1, 3)):
        chain.append(inner.extend(chain[-1]))
    if same_type:
        chain = [value for value in chain if value.is_like(x.shape, x.element)]
    body = Program((chain[-1],))
    require(len(chain) > 1 or b.chance(0.1))
    return body, [x if value is parameter else value for value in body.arguments()]


def call(b: Builder, x: Value) -> Value:
    body, operands = random_body(b, x, same_type=False)

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        name = "@" + printer.fresh("").name[1:]
        printer.function(
            f"private {name}",
            [ref.type for ref in refs],
            lambda *parameters: [printer.convert(printer.inline(body, parameters)[0], result)],
        )
        return printer.op("func.call", refs, result, f"callee = {name}")

    last = body.results[0]
    return b.node(operands, last.shape, last.element, emit, lambda *data: body.evaluate(data))


def branch(b: Builder, x: Value) -> Value:
    is_if = b.chance(0.5)
    arms = [random_body(b, x, same_type=True) for _ in range(2 if is_if else b.rng.randint(1, 3))]
    index = b.rng.randint(0, 1) if is_if else b.rng.randint(-1, len(arms))
    taken = 1 - index if is_if else index if 0 <= index < len(arms) else len(arms) - 1
    operands = [b.given((), BOOL if is_if else I32, index)]
    spans = []
    for _, values in arms:
        spans.append(slice(len(operands), len(operands) + len(values)))
        operands += values

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        def region(body: Program, captured: Sequence[Ref]) -> str:
            return printer.region(
                [], lambda: [printer.convert(printer.inline(body, captured)[0], result)]
            )

        regions = ", ".join(region(body, refs[span]) for (body, _), span in zip(arms, spans))
        return printer.ops("if" if is_if else "case", refs[:1], [result], f" ({regions})")[0]

    def evaluate(*data: Data) -> Data:
        return arms[taken][0].evaluate(data[spans[taken]])

    return b.node(operands, x.shape, x.element, emit, evaluate)


def loop(b: Builder, x: Value) -> Value:
    """Carries `x`, and also what the body only reads, as JAX does."""
    body, operands = random_body(b, x, same_type=True)
    require(x in operands)
    carried = operands.index(x)
    count = b.rng.choice([0, 1, 2, 2, 3, 3, 20])
    trips = b.given((), I32, count) if b.chance(0.5) else b.constant(I32, count)

    def emit(printer: Printer, refs: list[Ref], result: str) -> Ref:
        def test(done: Ref, *_: Ref) -> list[Ref]:
            return [printer.op("compare", [done, refs[0]], FLAG, comparison("LT"))]

        def trip(done: Ref, *state: Ref) -> list[Ref]:
            following = list(state)
            following[carried] = printer.convert(printer.inline(body, state)[0], result)
            return [printer.op("add", [done, printer.constant("1", COUNTER)], COUNTER), *following]

        first = [printer.constant("0", COUNTER), *refs[1:]]
        first[1 + carried] = printer.convert(first[1 + carried], result)
        kinds = [ref.type for ref in first]
        regions = f" ({printer.region(kinds, test)}, {printer.region(kinds, trip)})"
        return printer.ops("while", first, kinds, regions)[1 + carried]

    def evaluate(_: Data, *data: Data) -> Data:
        state = list(data)
        for _trip in range(count):
            state[carried] = body.evaluate(state)
            require(state[carried].is_telling())
        return state[carried]

    return b.node([trips, *operands], x.shape, x.element, emit, evaluate)


STEPS: list[Step] = [call, branch, loop, loop]
