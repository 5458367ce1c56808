"""The line that works out a packed argument, for one processor."""

from contextlib import suppress

from msgspec.structs import replace

from webref.decode.packed import PackedArgument
from webref.model.errors import WebrefError
from webref.queries.arguments import Window
from webref.queries.encodings.encode import encode_page
from webref.queries.encodings.requests import EncodeRequest
from webref.store.snapshot import Snapshot


def packed_for(snapshot: Snapshot, packed: PackedArgument | None, cpu: str) -> PackedArgument | None:
    """None where the assembler takes none of the example's lines for it."""
    if packed:
        with suppress(WebrefError):  # there is no assembler, or the processor is another target's
            for line in packed.example.split("\n"):
                if not encode_page(snapshot, packed.unit, EncodeRequest(line, cpu), Window(0, 1)).errors:
                    return replace(packed, example=line, cpu=cpu)
    return None
