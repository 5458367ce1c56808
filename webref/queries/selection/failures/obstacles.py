"""What stands between a pattern and the node of a message. Whatever the message does not show, passes."""

import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from msgspec import Struct

from webref.model.places import Place
from webref.model.selection.patterns import Pattern, PatternGate, PatternTables, Term
from webref.queries.instructions.target import Target
from webref.queries.selection.failures.machine import Machine
from webref.queries.selection.failures.message import Access, Operand, Value
from webref.queries.selection.failures.names import intrinsic_record, size_of

Kind: TypeAlias = Literal[
    "type",
    "operand",
    "address-space",
    "predicate",
    "instruction",
    "import",
    "used-result",
    "mode",
    "unseen",
    "cpp",
]
MISFITS: tuple[Kind, ...] = ("type", "operand", "address-space")  # the pattern is for something else
BARRIERS: tuple[Kind, ...] = ("predicate", "instruction", "import")  # it fits, and cannot be used

_LONGEST_NEED = 70
_CHAIN_TYPES = ("Other", "iPTR", "untyped", "isVoid")

# The statements that tblgen writes for a fragment's fields, and the one test of divergence.
_SPACES = r"unsigned AddrSpace = [^;]*; if \((?P<spaces>AddrSpace != \d+(?: && AddrSpace != \d+)*)\)"
_STATEMENT = re.compile(
    rf"(?:{_SPACES}|if \(cast<\w+>\(N\)->getMemoryVT\(\) != MVT::(?P<memory>\w+)\)"
    r"|if \(cast<LoadSDNode>\(N\)->getExtensionType\(\) != ISD::(?P<extension>\w+)\)"
    r"|if \((?P<truncation>!?)cast<StoreSDNode>\(N\)->isTruncatingStore\(\)\)"
    r"|if \(cast<\w+>\(N\)->getAddressingMode\(\) != ISD::UNINDEXED\)"
    r"|if \(N->hasAnyUseOfValue\(0\)\)) return false;"
    r"|return (?P<divergence>!?)N->isDivergent\(\);$|return true;$"
)
_EXTENSIONS = {"NON_EXTLOAD": "", "EXTLOAD": "anyext", "SEXTLOAD": "sext", "ZEXTLOAD": "zext"}


class Obstacle(Struct, frozen=True):
    kind: Kind
    text: str
    name: str = ""  # of the predicate, the mode or the C++ condition
    place: Place | None = None


@dataclass(frozen=True)
class Judge:
    tables: PatternTables
    printed: Mapping[str, str]  # enumerators, by what llc prints
    is_mir: bool
    inferred: Callable[[str], Collection[int]]  # a node's operands whose types the selector does not test

    def obstacles(self, pattern: Pattern, root: Value) -> Iterator[Obstacle]:
        """Those that do not depend on the processor."""
        for wanted, actual in zip(pattern.source.types, root.types, strict=False):
            if self._differ(wanted, actual):
                yield Obstacle("type", f"Its result is {wanted}, not {actual}")
        yield from self._operation(pattern.source, root, "")
        if self.is_mir and pattern.global_isel and not pattern.global_isel.imported:
            yield Obstacle("import", f"GlobalISel does not import it: {pattern.global_isel.reason}")

    def _operation(self, term: Term, value: Value, path: str) -> Iterator[Obstacle]:
        yield from self._conditions(term, value, path)
        # The matcher takes a mask that differs only in bits which are known to be zero.
        is_mask = self._root_of(term) in ("ISD::AND", "ISD::OR")
        for at, part in enumerate(term.operands):
            operand = value.operands[at] if at < len(value.operands) else Operand(Value())
            own = f"{path}.{at + 1}".lstrip(".")
            differs = part.types and not operand.result and self._differ(part.types[0], operand.type)
            if differs and (self.is_mir or at not in self.inferred(term.operator)):
                yield Obstacle("type", f"Operand {own} must be {part.types[0]}, not {operand.type}")
            elif not (is_mask and part.role == "literal" and operand.value.constant):
                yield from self._operand(part, operand, own)

    def _operand(self, term: Term, operand: Operand, path: str) -> Iterator[Obstacle]:
        value = operand.value
        if term.role == "literal":
            yield from self._literal(term, operand, path)
        elif term.role != "operation":
            yield from self._conditions(term, value, path)
        elif (actual := self._enumerator(value)) and actual != self._root_of(term):
            yield Obstacle("operand", f"Operand {path} must be {term.operator}, not {value.name}")
        else:
            if not actual and value.constant is None and term.operator != "timm":
                yield Obstacle("unseen", f"Operand {path} must be {term.operator}")
            yield from self._operation(term, value, path)

    def _literal(self, term: Term, operand: Operand, path: str) -> Iterator[Obstacle]:
        value, wanted, size = operand.value, term.operator, size_of(term.types[0] if term.types else "")
        actual = self._enumerator(value)
        if _is_number(wanted) and size and value.constant and _is_number(value.constant):
            is_met = (int(wanted) - int(value.constant)) % (1 << size[2]) == 0
        elif _is_number(wanted) and actual and "Constant" not in actual:
            is_met = False
        elif actual.startswith("ISD::SET") and wanted.startswith("SET"):
            is_met = actual == f"ISD::{wanted}"
        elif value.name == "ValueType" and value.constant:
            is_met = value.constant == wanted
        else:
            yield Obstacle("unseen", f"Operand {path} must be {wanted}")
            return
        if not is_met:
            yield Obstacle("operand", f"Operand {path} must be {wanted}, not {value.constant or value.name}")

    def _conditions(self, term: Term, value: Value, path: str) -> Iterator[Obstacle]:
        subject = f"Operand {path}" if path else "It"
        for name in (*term.conditions, term.operator) if term.role == "complex" else term.conditions:
            if (test := self.tables.tests.get(name)) is None:
                continue
            if test.needs_unused_result:
                yield Obstacle("used-result", "Its result must be unused", name, test.place)
            statements, has_more = _statements(test.cpp)
            verdicts = [self._unmet(statement, value) for statement in statements]
            for statement, unmet in zip(statements, verdicts, strict=True):
                kind: Kind = "address-space" if statement["spaces"] and not path else "operand"
                if unmet:
                    yield Obstacle(kind, f"{subject} must {unmet}", name, test.place)
            if has_more or None in verdicts:
                yield Obstacle(
                    "cpp", f"C++ must accept {subject.lower()}: {test.label}", test.label, test.place
                )

    def _unmet(self, statement: re.Match[str], value: Value) -> str | None:
        """What the node should be, where it is not. None where the message does not tell."""
        if statement["divergence"] is not None:
            if value.is_divergent is None:
                return None
            wanted = "uniform" if statement["divergence"] else "divergent"
            return "" if value.is_divergent == (wanted == "divergent") else f"be {wanted}"
        if not any(each is not None for each in statement.groups()):
            return ""
        return _unmet_by_access(statement, value.access) if value.access else None

    def _differ(self, wanted: str, actual: str) -> bool:
        choices = wanted.split("|")
        if not actual or any(each in _CHAIN_TYPES for each in choices):
            return False
        if not self.is_mir:
            return actual not in choices
        sizes = [size_of(each) for each in (actual, *choices)]
        return None not in sizes and sizes[0] not in sizes[1:]

    def _enumerator(self, value: Value) -> str:
        is_intrinsic = value.name.startswith("llvm.")
        return intrinsic_record(value.name) if is_intrinsic else self.printed.get(value.name, "")

    def _root_of(self, term: Term) -> str:
        known = self.tables.operators.get(term.operator)
        return known.root if known else term.operator


def gate_obstacles(tables: PatternTables, gate: PatternGate, machine: Machine | None) -> list[Obstacle]:
    """Without a processor, only the mode and the predicates that webref can judge for none."""
    predicates = [tables.predicates[name] for name in gate.predicates]
    mode, undecided, found = gate.mode, gate.undecided, []
    if machine:
        passed = {
            mode: held
            for mode, held in machine.modes.items()
            if all(each.requirement.holds(held) for each in predicates)
        }
        mode = next(iter(passed)) if len(passed) == 1 < len(machine.modes) else ""
        sure = (each for each in predicates if all(map(each.requirement.surely_holds, passed.values())))
        undecided = tuple(set(gate.predicates).difference(each.name for each in sure))
        if not passed:
            nearest = min(
                machine.modes.values(),
                key=lambda held: sum(not p.requirement.holds(held) for p in predicates),
            )
            for each in predicates:
                if unmet := " and ".join(map(str, each.requirement.unmet(nearest))):
                    name = each.label or each.name
                    name += f" ({unmet})" if len(unmet) <= _LONGEST_NEED else ""
                    found.append(
                        Obstacle("predicate", f"{machine.name} does not meet {name}", name, each.place)
                    )
    if mode:
        found.append(Obstacle("mode", f"It applies only in {mode}", mode))
    for each in predicates:
        if each.name in undecided:
            name = each.label or each.name
            found.append(Obstacle("cpp", f"C++ must accept the processor: {name}", name, each.place))
    return found


def absent_instructions(target: Target, records: Sequence[str], machine: Machine) -> Iterator[Obstacle]:
    """A pattern need not repeat the predicates of the instructions that it produces."""
    for name in filter(target.forms.__contains__, records):
        form = target.forms[name]
        needs = [
            target.requirement(target.gate(target.forms[each]).predicates) for each in form.reals or [name]
        ]
        is_added = machine.switches and any(
            need.holds(held) for need in needs for held in machine.modes.values()
        )
        if machine.name not in target.gate(form).processors and not is_added:
            held = next(iter(machine.modes.values()))
            unmet = min((" and ".join(map(str, need.unmet(held))) for need in needs), key=len)
            asked = f", which asks for {unmet}" if 0 < len(unmet) <= _LONGEST_NEED else ""
            yield Obstacle("instruction", f"{machine.name} does not have {name}{asked}", name)


def _unmet_by_access(statement: re.Match[str], access: Access) -> str | None:
    if statement["spaces"]:
        spaces = re.findall(r"\d+", statement["spaces"])
        return (
            ""
            if str(access.space) in spaces
            else f"be in address space {' or '.join(spaces)}, not {access.space}"
        )
    if statement["memory"]:
        wanted, actual = (
            size and size[1] * size[2] for size in map(size_of, (statement["memory"], access.type))
        )
        if not wanted or not actual or wanted % 8 or actual % 8:
            return None
        return "" if wanted == actual else f"access {wanted} bits, not {actual}"
    if access.widening is None:
        return None
    if statement["extension"]:
        extension = _EXTENSIONS.get(statement["extension"], access.widening)
        return "" if extension == access.widening else f"be a load with {extension or 'no extension'}"
    truncates = bool(statement["truncation"])
    return "" if truncates == bool(access.widening) else "truncate" if truncates else "not truncate"


@lru_cache(1 << 12)
def _statements(cpp: str) -> tuple[tuple[re.Match[str], ...], bool]:
    """Those at its start that webref can read, and whether there is more."""
    text, found = " ".join(cpp.split()).replace("( ", "("), []
    while statement := _STATEMENT.match(text):
        found.append(statement)
        text = text[statement.end() :].lstrip()
    return tuple(found), bool(text)


def _is_number(text: str) -> bool:
    return text.removeprefix("-").isdecimal()
