"""A program is a graph of values. Each knows its text and how NumPy computes it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from elements import Data, Element


class Dynamic(int):
    """A size that the program's types leave open."""


Shape = tuple[int, ...]


def is_dynamic(*sizes: int) -> bool:
    return any(isinstance(size, Dynamic) for size in sizes)


def tensor_type(shape: Shape, element: Element, encoding: str = "") -> str:
    sizes = "".join("?x" if is_dynamic(size) else f"{size}x" for size in shape)
    return f"tensor<{sizes}{element.name}{encoding and ', ' + encoding}>"


class Ref(NamedTuple):
    """A value in the text."""

    name: str
    type: str


Emit = Callable[["Printer", list[Ref], str], Ref]
Evaluate = Callable[..., Data]


@dataclass(eq=False)
class Value:
    shape: Shape
    element: Element
    encoding: str
    data: Data
    operands: Sequence["Value"] = ()
    emit: Emit | None = None  # None for an argument
    evaluate: Evaluate | None = None

    @property
    def rank(self) -> int:
        return len(self.shape)

    def is_like(self, shape: Shape, element: Element) -> bool:
        """Whether the sizes are the same, and the same ones are dynamic."""
        same_type = tensor_type(self.shape, self.element) == tensor_type(shape, element)
        return same_type and self.shape == shape


@dataclass(frozen=True)
class Program:
    results: tuple[Value, ...]
    cut: frozenset[Value] = frozenset()  # computed values that are passed in instead
    plain: frozenset[Value] = frozenset()  # values whose encodings are left out

    def is_argument(self, value: Value) -> bool:
        return value.emit is None or value in self.cut

    def values(self) -> list[Value]:
        """What the results need, operands first."""
        order: dict[Value, None] = {}

        def visit(value: Value) -> None:
            if value not in order:
                for operand in () if self.is_argument(value) else value.operands:
                    visit(operand)
                order[value] = None

        for result in self.results:
            visit(result)
        return list(order)

    def arguments(self) -> list[Value]:
        return [value for value in self.values() if self.is_argument(value)]

    def evaluate(self, arguments: Sequence[Data]) -> Data:
        """The first result, for other arguments than those that the program was built with."""
        known = dict(zip(self.arguments(), arguments))
        for value in self.values():
            if value not in known and value.evaluate:
                known[value] = value.evaluate(*(known[operand] for operand in value.operands))
        return known[self.results[0]]

    def returning(self, *results: Value) -> "Program":
        return replace(self, results=results)

    @staticmethod
    def join(programs: Sequence["Program"]) -> "Program":
        return Program(tuple(result for program in programs for result in program.results))


def names(refs: Iterable[Ref]) -> str:
    return ", ".join(ref.name for ref in refs)


def types(refs: Iterable[Ref]) -> str:
    return ", ".join(ref.type for ref in refs)


def declare(refs: Iterable[Ref]) -> str:
    return ", ".join(f"{ref.name}: {ref.type}" for ref in refs)


@dataclass
class Printer:
    """Writes a program as StableHLO."""

    encoded: bool
    aliases: dict[str, str] = field(default_factory=dict)
    functions: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)
    count: int = 0

    def fresh(self, result_type: str) -> Ref:
        self.count += 1
        return Ref(f"%v{self.count}", result_type)

    def type_of(self, value: Value, program: Program) -> str:
        if not (self.encoded and value.encoding) or value in program.plain:
            return tensor_type(value.shape, value.element)
        alias = self.aliases.setdefault(value.encoding, f"#format{len(self.aliases)}")
        return tensor_type(value.shape, value.element, alias)

    def assign(self, text: str, result_types: Sequence[str]) -> list[Ref]:
        results = [self.fresh(result_type) for result_type in result_types]
        self.lines += f"{names(results)} = {text}".split("\n")
        return results

    def ops(self, name: str, operands: list[Ref], results: Sequence[str], rest: str) -> list[Ref]:
        """An op in generic form; `rest` is its regions and attributes."""
        name = name if "." in name else f"stablehlo.{name}"
        signature = f"({types(operands)}) -> ({', '.join(results)})"
        return self.assign(f'"{name}"({names(operands)}){rest} : {signature}', results)

    def op(self, name: str, operands: list[Ref], result_type: str, attributes: str = "") -> Ref:
        return self.ops(name, operands, [result_type], attributes and f" {{{attributes}}}")[0]

    def constant(self, literal: str, result_type: str) -> Ref:
        return self.assign(f"stablehlo.constant dense<{literal}> : {result_type}", [result_type])[0]

    def convert(self, ref: Ref, result_type: str) -> Ref:
        return ref if ref.type == result_type else self.op("convert", [ref], result_type)

    def inline(self, program: Program, arguments: Sequence[Ref]) -> list[Ref]:
        refs = dict(zip(program.arguments(), arguments))
        for value in program.values():
            if value not in refs and value.emit:
                operands = [refs[operand] for operand in value.operands]
                refs[value] = value.emit(self, operands, self.type_of(value, program))
        return [refs[result] for result in program.results]

    def block(
        self, parameter_types: Iterable[str], body: Callable[..., list[Ref]], terminator: str
    ) -> tuple[list[Ref], list[Ref], str]:
        """The parameters, results and text of a block."""
        parameters = [self.fresh(parameter_type) for parameter_type in parameter_types]
        outer, self.lines = self.lines, []
        results = body(*parameters)
        self.lines.append(f"{terminator} {names(results)} : {types(results)}")
        text, self.lines = "".join(f"  {line}\n" for line in self.lines), outer
        return parameters, results, text

    def region(self, parameter_types: Iterable[str], body: Callable[..., list[Ref]]) -> str:
        parameters, _, text = self.block(parameter_types, body, "stablehlo.return")
        label = f"^bb0({declare(parameters)}):\n" if parameters else ""
        return f"{{\n{label}{text}}}"

    def function(
        self, head: str, parameter_types: Iterable[str], body: Callable[..., list[Ref]]
    ) -> None:
        parameters, results, text = self.block(parameter_types, body, "return")
        signature = f"({declare(parameters)}) -> ({types(results)})"
        self.functions.append(f"func.func {head}{signature} {{\n{text}}}\n")

    def module(self, program: Program) -> str:
        parameter_types = [self.type_of(value, program) for value in program.arguments()]
        self.function("@main", parameter_types, lambda *refs: self.inline(program, refs))
        aliases = [f"{alias} = {encoding}\n" for encoding, alias in self.aliases.items()]
        return "".join(aliases + self.functions)
