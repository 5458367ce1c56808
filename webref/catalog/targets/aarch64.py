"""What is particular to AArch64."""

import re
from collections.abc import Mapping

from webref.catalog.instructions.assembly_strings import first_dialect, with_operands
from webref.catalog.targets.hooks import TargetHooks
from webref.model.instructions.instruction import operands_of
from webref.model.records.record import Record

_INDEX = "printVectorIndex"
_AFTER_A_COMMA = ("printShifter", "printArithExtend")
_ELEMENT = re.compile(r"printSVERegOp<'(\w)'>")
_LIST = re.compile(r"printTypedVectorList<(\d+), ?'(\w)'>")
_LIST_TYPE = re.compile(r"(Z+|P+)_|VecList(One|Two|Three|Four)")
_ARRANGEMENT = re.compile(r"\.\d*[bhsdq]$")
_NUMBERS = ("One", "Two", "Three", "Four")


class AArch64(TargetHooks):
    def mnemonic(self, word: str) -> str:
        """Apple's dialect joins the vectors' arrangement to it, as in `faclt.4h`."""
        return _ARRANGEMENT.sub("", word)

    def written_syntax(self, record: Record) -> str:
        """In Arm's dialect, as the other is Apple's."""
        types = {operand.name: self.records.get(operand.type) for operand in operands_of(record)}
        printed = {name: _printed(name, kind) for name, kind in types.items() if kind}
        return with_operands(first_dialect(record.string("AsmString")), printed)

    def operand_words(self, name: str, types: Mapping[str, Record | None], pseudo: Record) -> tuple[str, str]:
        """`_Zdn` is `Zdn` written again."""
        kind, (_, takes) = types.get(name), super().operand_words(name, types, pseudo)
        is_index = kind is not None and kind.string("PrintMethod").startswith(_INDEX)
        return name.removeprefix("_"), "" if is_index else takes


def _printed(name: str, kind: Record) -> str:
    method, operand = kind.string("PrintMethod"), f"${name}"
    if method.startswith(_INDEX):
        return f"[{operand}]"
    if method in _AFTER_A_COMMA:
        return f", {operand}"
    if element := _ELEMENT.fullmatch(method):
        return f"{operand}.{element[1]}"
    if (listed := _LIST.fullmatch(method)) and (named := _LIST_TYPE.match(kind.name)):
        length = len(named[1]) if named[1] else _NUMBERS.index(named[2]) + 1
        registers = [operand, *(f"{name.removeprefix('_')}{number}" for number in range(2, length + 1))]
        shape = listed[1].lstrip("0") + listed[2]
        return "{" + ", ".join(f"{register}.{shape}" for register in registers) + "}"
    return operand
