"""Instructions put together from a record's fixed bits and values for its fields."""

from collections.abc import Mapping

from webref.decode.machine import Machine
from webref.model.encodings.formats import Row


def word_of(machine: Machine, row: Row, values: Mapping[str, int], others: int = 0) -> bytes:
    """`others` goes into every field that `values` does not name."""
    word = int(row.bits, 16)
    for piece in machine.table.pieces[row.pieces]:
        word |= values.get(piece.name, others) >> piece.first << piece.low & piece.mask
    return word.to_bytes(row.size, "little")
