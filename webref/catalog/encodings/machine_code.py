"""The instructions that have bits. Get them with `context.shared(Encoded)`."""

from collections.abc import Iterator

from webref.catalog.context import Context
from webref.catalog.instructions.records import Instructions
from webref.model.encodings.bits import layout_of
from webref.model.encodings.formats import MachineCode

_GENERIC_NAMESPACE = "TargetOpcode"


class Encoded:
    def __init__(self, context: Context) -> None:
        infos = context.records.of_class("InstrInfo")
        self.is_reversed = any(info.flag("isLittleEndianEncoding") for info in infos)
        self.has_own_instructions = False
        self.layouts = {}
        for instruction in context.shared(Instructions):
            if instruction.record.string("Namespace") != _GENERIC_NAMESPACE:
                self.has_own_instructions = True
                layout = layout_of(instruction.record, self.is_reversed) if instruction.is_real else None
                if layout and (layout.mask or layout.pieces):
                    self.layouts[instruction] = layout
        self.decodable = {
            instruction: layout
            for instruction, layout in self.layouts.items()
            if layout.mask and instruction.record.integer("Size")
        }


def derive(context: Context) -> Iterator[MachineCode]:
    encoded = context.shared(Encoded)
    if encoded.has_own_instructions:
        yield MachineCode(
            unit=context.unit.name,
            name="",
            is_reversed=encoded.is_reversed,
            is_decodable=bool(encoded.decodable),
        )
