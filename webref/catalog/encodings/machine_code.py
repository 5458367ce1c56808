"""The instructions that have bits. Get them with `context.shared(Encoded)`."""

from collections import Counter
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
        namespaces = Counter[str]()
        self.layouts = {}
        for instruction in context.shared(Instructions):
            namespace = instruction.record.string("Namespace")
            if namespace != _GENERIC_NAMESPACE:
                namespaces[namespace] += 1
                layout = layout_of(instruction.record, self.is_reversed) if instruction.is_real else None
                if layout and (layout.mask or layout.pieces):
                    self.layouts[instruction] = layout
        self.namespace = max(namespaces, key=namespaces.__getitem__, default=None)
        self.decodable = {
            instruction: layout
            for instruction, layout in self.layouts.items()
            if layout.mask and instruction.record.integer("Size")
        }


def derive(context: Context) -> Iterator[MachineCode]:
    encoded = context.shared(Encoded)
    if encoded.namespace is not None:
        yield MachineCode(
            unit=context.unit.name,
            name="",
            namespace=encoded.namespace,
            is_reversed=encoded.is_reversed,
            is_decodable=bool(encoded.decodable),
        )
