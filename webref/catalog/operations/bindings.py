"""Which operand of an instruction each of a pattern's variables becomes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from webref.catalog.operations.trees import Node, UnreadableError
from webref.model.instructions.instruction import Operand, operands_of
from webref.model.records.record import Record, RecordSet

# A copy, and the transforms that only retype a constant.
_SAME_VALUE = re.compile(r"COPY_TO_REGCLASS|NOOP_SDNodeXForm|as_i\d+t?imm\w*")


@dataclass
class Binding:
    operands: dict[str, Operand] = field(default_factory=dict)  # by the variable that is passed as it is
    given: list[tuple[Operand, Node]] = field(default_factory=list)  # constants, and values made from others


def own_binding(instruction: Record) -> Binding:
    """An instruction's own pattern uses its operands' names, and the names of complex operands' parts."""
    operands = operands_of(instruction)
    return Binding({name: _renamed(each, name) for each in operands for name in each.name.split(", $")})


def result_binding(records: RecordSet, instruction: Record, source: Node, result: Node) -> Binding:
    """Raises `UnreadableError` unless the result is the instruction alone."""
    result, binding = _uncopied(result), Binding()
    if result.record is not instruction:
        raise UnreadableError
    leaves = {node.variable: node for node in source.walk() if node.variable}
    for operand, argument in _pairs(records, instruction, result.args):
        node = _uncopied(argument)
        if node.record and node.record.name == "IMPLICIT_DEF":
            continue
        if any(part.is_a("Instruction") or part.variable not in ("", *leaves) for part in node.walk()):
            raise UnreadableError
        if node.variable and (transform := _transform(records, operand, node, leaves.get(node.variable))):
            node = Node(transform, (node,))
        if node.variable and node.variable not in binding.operands:
            binding.operands[node.variable] = operand
        else:
            binding.given.append((operand, node))
    return binding


def _renamed(operand: Operand, name: str) -> Operand:
    return Operand(name, operand.type, operand.is_output)


def _uncopied(node: Node) -> Node:
    while node.record and node.args and _SAME_VALUE.fullmatch(node.record.name):
        node = replace(node.args[0], type=node.type or node.args[0].type)
    return node


def _transform(records: RecordSet, operand: Operand, *leaves: Node | None) -> Record | None:
    """A leaf such as `neg_imm` changes its value on the way. The operand's own type only encodes it."""
    for leaf in leaves:
        if leaf and leaf.record and leaf.record.name != operand.type and not leaf.args:
            name = leaf.record.ref("OperandTransform")
            if name and not _SAME_VALUE.fullmatch(name):
                return records[name]
    return None


def _pairs(records: RecordSet, instruction: Record, args: Sequence[Node]) -> list[tuple[Operand, Node]]:
    """As llvm-tblgen pairs them: an operand with a default is left out, unless it is among the last."""
    inputs = [operand for operand in operands_of(instruction) if not operand.is_output and operand.name]
    optional = [_has_default(records.get(operand.type)) for operand in inputs]
    last_needed = max((at for at, is_optional in enumerate(optional) if not is_optional), default=-1)
    needed = [operand for operand, is_optional in zip(inputs, optional, strict=True) if not is_optional]
    last = inputs[last_needed + 1 :]
    for slots in (needed, [part for operand in needed for part in _parts(records, operand)]):
        if len(slots) <= len(args) <= len(slots) + len(last):
            return list(zip([*slots, *last], args, strict=False))
    raise UnreadableError


def _has_default(operand_type: Record | None) -> bool:
    return operand_type is not None and "OperandWithDefaultOps" in operand_type.classes


def _parts(records: RecordSet, operand: Operand) -> Iterator[Operand]:
    """A complex operand can be given part by part."""
    record = records.get(operand.type)
    info = record.dag("MIOperandInfo") if record else None
    if info is None or len(info.args) < 2:
        yield operand
    elif ", $" in operand.name:
        yield from (_renamed(operand, name) for name in operand.name.split(", $"))
    else:
        for number, name in enumerate(info.names):
            yield _renamed(operand, f"{operand.name}.{name or number}")
