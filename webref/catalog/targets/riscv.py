"""What is particular to RISC-V."""

from collections.abc import Iterator, Mapping

from webref.catalog.instructions.assembly_strings import syntax_of, with_operands
from webref.catalog.targets.hooks import TargetHooks
from webref.model.instructions.instruction import Operand, operands_of
from webref.model.processors import Condition, all_of, any_of, has
from webref.model.records.record import Record

_DYNAMIC_ROUNDING = 7
_BARE_ADDRESS = "GPRMemZeroOffset"
# By an operand's type, what its printer writes around it.
_PRINTED = {_BARE_ADDRESS: "(${})", "rtzarg": ", ${}"}
# From LLVM 23 the compressed loads and stores of floats ask only for these, which no record implies.
_INFERRED = {
    has("zcd"): all_of([has("c"), has("d")]),
    has("zcf"): all_of([has("f"), any_of([has("c"), has("zce")])]),
}


class Riscv(TargetHooks):
    def pseudo_real_pairs(self) -> Iterator[tuple[Record, Record]]:
        for pseudo in self.records.of_class("RISCVVPseudo"):
            if (real := self.records.get(pseudo.ref("BaseInstr"))) and real is not pseudo:
                yield pseudo, real

    def written_syntax(self, record: Record) -> str:
        operands = (operand for operand in operands_of(record) if operand.type in _PRINTED)
        printed = {operand.name: _PRINTED[operand.type].format(operand.name) for operand in operands}
        return with_operands(syntax_of(record.string("AsmString")), printed) if printed else ""

    def operand_words(self, name: str, types: Mapping[str, Record | None], pseudo: Record) -> tuple[str, str]:
        name, takes = super().operand_words(name, types, pseudo)
        return name, "" if takes == _BARE_ADDRESS else takes

    def optional_words(self, name: str, kind: Record) -> str:
        """Their printers write the comma."""
        return {"vm": ", v0.t", "frm": ", frm"}.get(name, name)

    def completed_condition(self, stated: Condition) -> Condition:
        inferred = _INFERRED.get(stated.simplified())
        return any_of([stated, inferred]) if inferred else stated

    def is_source_modifier(self, complex_pattern: Record) -> bool:
        return complex_pattern.name == "VLOp"

    def goes_unsaid(self, operand: Operand, value: int | None) -> bool:
        """A vector instruction works on the elements that vsetvli chose."""
        is_dynamic = operand.name in ("frm", "rm") and value == _DYNAMIC_ROUNDING
        return is_dynamic or operand.name in ("vl", "sew", "policy")

    def is_mode(self, operand: Operand, value: int | None) -> bool:
        return operand.name in ("frm", "rm", "vm")

    def is_special_form(self, record: Record) -> bool:
        return "_MASK" in record.name

    def written_operands(self, selected: Record, written: Record) -> dict[str, str]:
        """A vector pseudo has its real form's operands in order, and may have a passthru after its result."""
        if selected is written:
            return {}
        own, real = (list(operands_of(record)) for record in (selected, written))
        has_passthru = "=" in selected.string("Constraints") and "=" not in written.string("Constraints")
        names = {own.pop(1).name: "passthru"} if has_passthru and "_TIED" not in selected.name else {}
        return names | {
            ours.name: theirs.name
            for ours, theirs in zip(own, real, strict=False)
            if ours.name not in ("vl", "sew", "policy", "rm")
        }
