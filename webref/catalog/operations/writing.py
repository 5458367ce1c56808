"""Writes a pattern's tree as a formula in an instruction's operands."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache

from webref.catalog.context import Context
from webref.catalog.intrinsics.names import ir_names
from webref.catalog.operations.bindings import Binding
from webref.catalog.operations.references import ON_MEMORY, reference_of
from webref.catalog.operations.trees import Node, Unfolder, UnreadableError
from webref.catalog.targets.known import target_hooks
from webref.model.instructions.instruction import Operand
from webref.model.instructions.operations import Term
from webref.model.records.record import Record

_CONSTANTS = ("imm", "timm", "fpimm")
_ANYTHING = ("srcvalue", "node")
_REGISTERS = ("RegisterClass", "RegisterOperand")
_PLAIN_TYPE = re.compile(r"(nx)?(v\d+)?(i|f|bf)\d+")
_COMMA = Term(", ")
_ALWAYS = re.compile(r"(return true;)?")
# These leave a part of their result open, so that many instructions would do.
_LOOSE = re.compile(r"anyext|^extload|undef|poison")


class Vocabulary:
    """What a unit's formulas share. Get it with `context.shared(Vocabulary)`."""

    def __init__(self, context: Context) -> None:
        self.records, self.hooks = context.records, context.shared(target_hooks)
        self.unfolder = Unfolder(context.records)
        self.like_result = cache(self._like_result)
        self._ir_names = context.shared(ir_names)
        self._intrinsics = frozenset(self._ir_names.values())

    def term(self, record: Record, operand_type: str = "") -> Term:
        if record.name in self._ir_names:
            return Term(self._ir_names[record.name], "intrinsic", record.name)
        if record.is_anonymous:
            raise UnreadableError
        core = self.unfolder.core(record)
        reference = reference_of(core.string("Opcode"), operand_type, self._intrinsics)
        return Term(record.name, "record", record.name, self._ir_names.get(core.name, reference))

    def is_needed_register(self, operand: Operand) -> bool:
        classes = record.classes if (record := self.records.get(operand.type)) else ()
        is_register = any(name in classes for name in _REGISTERS)
        return is_register and not operand.is_output and not self.hooks.is_mode(operand, None)

    def result_count(self, node: Node) -> int:
        if node.record is None or (not node.args and not node.is_a("Intrinsic", "SDNode")):
            return 1
        core = self.unfolder.core(node.record)
        if "Intrinsic" in core.classes:
            return len(core.items("RetTypes"))
        profile = self.records.get(core.ref("TypeProfile"))
        return 1 if profile is None else profile.integer("NumResults") or 0

    def type_of(self, node: Node) -> str:
        """As the pattern writes it, or as the node's definition fixes it. Empty where neither does."""
        record = node.record
        if node.type or record is None or not node.args:
            return node.type or self.only_type(record)
        if node.is_a("ComplexPattern"):
            return self.type_of(node.args[0]) if self.hooks.is_source_modifier(record) else ""
        if node.is_a("Intrinsic"):
            fixed = (self.records[name].ref("VT") or "" for name in record.refs("RetTypes")[:1])
            return next(filter(_PLAIN_TYPE.fullmatch, fixed), "")
        alike = (arg for at, arg in enumerate(node.args) if at in self.like_result(record))
        return next(filter(None, map(self.type_of, alike)), "")

    def _like_result(self, record: Record) -> frozenset[int]:
        """The positions of the operands that have the type of a node's first result."""
        profile = self.records.get(record.ref("TypeProfile"))
        results = profile.integer("NumResults") if profile else None
        if profile is None or not results:
            return frozenset()
        rules = (self.records[name] for name in profile.refs("Constraints"))
        pairs = (
            sorted((rule.integer("OperandNum") or 0, rule.integer("OtherOperandNum") or 0))
            for rule in rules
            if "SDTCisSameAs" in rule.classes
        )
        return frozenset(second - results for first, second in pairs if first == 0)

    def only_type(self, record: Record | None) -> str:
        """That of a register class that holds only one."""
        registers = record and (self.records.get(record.ref("RegClass")) or record)
        types = registers.refs("RegTypes") if registers else []
        return types[0] if len(types) == 1 and types[0] != "untyped" else ""


class Writer:
    """For one pattern. `renamed` has the operands' names in the opcode's syntax, where these differ."""

    def __init__(self, vocabulary: Vocabulary, binding: Binding, renamed: Mapping[str, str]) -> None:
        self._vocabulary, self._binding, self._renamed = vocabulary, binding, renamed
        self._types: dict[str, str] = {}
        self._seen: set[str] = set()
        self._inputs = {node.variable for _, value in binding.given for node in value.walk() if node.variable}
        self._taken = {operand.name for operand in (*binding.operands.values(), *dict(binding.given))}
        self.opaque = 0  # how many of its parts only C++ explains
        self.is_narrow = False  # it is about some values only, or some of the result's bits
        self._limits: dict[str, Record] = {}  # by operand, the leaf that a constant must satisfy

    def statement(self, results: Sequence[Node], value: Node) -> list[Term]:
        if results and (type_name := self._vocabulary.type_of(value)):
            results = [replace(results[0], type=results[0].type or type_name), *results[1:]]
        self.opaque += value.is_a("ComplexPattern")
        self.is_narrow |= any(_is_targets_own(node) for arg in value.args for node in arg.walk())
        left = [*self._listed(results), Term(" = ")] if results else []
        return [*left, *self._terms(value)]

    def given(self, in_syntax: Sequence[str], modes: Sequence[str], *, states_limits: bool) -> list[Term]:
        """What the pattern and the form's `modes` fix, but for what holds unless it is written otherwise.

        Raises `UnreadableError` where it fixes something that a reader could not find in the syntax.
        """
        hooks, clauses = self._vocabulary.hooks, []
        for operand, value in self._binding.given:
            name = self._name(operand)
            if hooks.goes_unsaid(operand, value.number):
                continue
            if not hooks.is_mode(operand, value.number):
                stem = name.partition(".")[0]
                if not any(each == stem or each.startswith(f"{stem}_") for each in in_syntax):
                    raise UnreadableError
                self.is_narrow = True
            clauses.append([Term(name, "operand"), Term(" = "), *self._terms(value, is_aside=True)])
        clauses += [[Term(mode, "operand"), Term(" = 1")] for mode in modes]
        for name, leaf in self._limits.items() if states_limits else ():
            self.is_narrow = True
            clauses.append([Term(name, "operand"), Term(" is "), self._vocabulary.term(leaf)])
        return [term for clause in clauses for term in (_COMMA, *clause)][1:]

    def typing(self) -> str:
        names: dict[str, list[str]] = {}
        for name, type_name in self._types.items():
            names.setdefault(type_name, []).append(name)
        if len(names) == 1 and not self._types.keys() < self._seen:
            return next(iter(names))
        return "; ".join(f"{type_name} {', '.join(alike)}" for type_name, alike in names.items())

    def _name(self, operand: Operand) -> str:
        return self._renamed.get(operand.name, operand.name)

    def _listed(self, nodes: Iterable[Node], is_aside: bool = False) -> Iterator[Term]:
        for position, node in enumerate(nodes):
            yield from [_COMMA] * bool(position)
            yield from self._terms(node, is_aside)

    def _terms(self, node: Node, is_aside: bool = False) -> Iterator[Term]:
        """What is an aside, such as an address, adds nothing to the types."""
        if node.variable and node.args and not node.is_a("ComplexPattern"):
            raise UnreadableError  # an operand that must also be the result of some operation
        if operand := self._binding.operands.get(node.variable):
            yield from self._operand(node, operand, is_aside)
        elif node.variable in self._inputs:
            if node.record and _has_condition(node.record):
                self._limits[node.variable + "′" * (node.variable in self._taken)] = node.record
            yield Term(node.variable + "′" * (node.variable in self._taken), "operand")
        elif node.number is not None:
            yield Term(f"{node.number:#x}" if node.number > 255 else str(node.number))
        elif node.record is None or node.record.name in _ANYTHING:
            yield Term("_")
        elif node.is_a("ComplexPattern") and node.args:
            yield from self._complex(node, node.record)
        elif node.args or node.is_a("Intrinsic"):
            yield from self._call(node, node.record, is_aside)
        elif node.record.name in _CONSTANTS or node.is_a(*_REGISTERS):
            if not node.variable:
                raise UnreadableError  # C++ ties it to the other operands
            yield Term("_")
        else:
            self.is_narrow |= bool(_LOOSE.search(node.record.name))
            yield self._vocabulary.term(node.record)

    def _call(self, node: Node, record: Record, is_aside: bool) -> Iterator[Term]:
        own, alike = self._vocabulary.type_of(node), self._vocabulary.like_result(record)
        args = [
            replace(arg, type=arg.type or own) if at in alike else arg for at, arg in enumerate(node.args)
        ]
        head = self._vocabulary.term(record, self._vocabulary.type_of(args[0]) if args else "")
        is_opaque = node.is_a("PatFrags", "SDNodeXForm") and head.reference not in ON_MEMORY
        self.opaque += is_opaque
        is_access = "SDNPMemOperand" in self._vocabulary.unfolder.core(record).refs("Properties")
        is_ordered = head.reference in ("load", "store") and record.name.startswith("atomic")
        self.is_narrow |= is_ordered or bool(_LOOSE.search(record.name))
        self.is_narrow |= is_opaque and not is_aside and not is_access
        yield from (head, Term("("), *self._listed(args, is_aside), Term(")"))

    def _operand(self, node: Node, operand: Operand, is_aside: bool) -> Iterator[Term]:
        name, record = self._name(operand), node.record
        if not is_aside:
            self._seen.add(name)
            if type_name := node.type or self._vocabulary.only_type(record):
                result = self._types.setdefault(name, type_name)
                if type_name not in result.split("→") and not operand.is_output:
                    self._types[name] = f"{type_name}→{result}"  # one register is read and written
        if record and not is_aside and record.name != operand.type:
            if self._says_more(node, record):
                self.opaque += 1
                self.is_narrow |= node.is_a("PatFrags")
                yield from (self._vocabulary.term(record), Term("("), Term(name, "operand"), Term(")"))
                return
            if _has_condition(record):
                self._limits[name] = record
        yield Term(name, "operand")

    def _says_more(self, leaf: Node, record: Record) -> bool:
        """Whether C++ stands between the matched value and the operand, or limits what the value can be."""
        if leaf.is_a("ComplexPattern"):
            return record.ref("Ty") != "iPTR" and not self._vocabulary.hooks.is_source_modifier(record)
        is_limited = leaf.is_a("PatFrags") and not leaf.args and bool(record.string("PredicateCode").strip())
        return is_limited and self._vocabulary.unfolder.core(record).name not in _CONSTANTS

    def _complex(self, node: Node, record: Record) -> Iterator[Term]:
        first, is_address = node.args[0], record.ref("Ty") == "iPTR"
        if self._vocabulary.hooks.is_source_modifier(record) or (is_address and len(node.args) == 1):
            yield from self._terms(replace(first, type=first.type or node.type))
        else:
            self.opaque += not is_address
            head = Term("address", "record", record.name) if is_address else self._vocabulary.term(record)
            yield from (head, Term("("), *self._listed(node.args, is_address), Term(")"))


def _has_condition(leaf: Record) -> bool:
    """Whether it takes only some constants, or only a symbol of some kind."""
    if "SDNode" in leaf.classes:
        return leaf.name not in (*_CONSTANTS, "bb")
    code = (leaf.string("PredicateCode") + leaf.string("ImmediateCode")).strip()
    return "PatFrags" in leaf.classes and not _ALWAYS.fullmatch(code)


def _is_targets_own(node: Node) -> bool:
    """Inside a pattern, such a node carries what C++ found out, as AMDGPU's 24-bit multiply does."""
    if node.record is None or not node.args:
        return False
    if node.is_a("Intrinsic"):
        return bool(node.record.string("TargetPrefix"))
    return node.is_a("SDNode") and not node.record.string("Opcode").startswith("ISD::")
