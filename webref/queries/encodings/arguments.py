"""The argument of an intrinsic or a builtin that is a packed immediate; a part of their pages."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from webref.decode.dialects import dialect_of
from webref.decode.packed import PackedArgument
from webref.model.encodings.formats import MachineCode
from webref.model.intrinsics.positions import argument_called
from webref.store.snapshot import Snapshot


def packed_argument(
    snapshot: Snapshot, unit: str | None, name: str, arguments: Sequence[str]
) -> PackedArgument | None:
    """Takes the arguments' names, which can be empty."""
    code = snapshot.facts.get(MachineCode, unit, "") if unit else None
    found = dialect_of(snapshot.unit(code.unit), code).packed_argument(name, len(arguments)) if code else None
    return (
        replace(found, called=argument_called(found.position, arguments[found.position])) if found else None
    )


def parameter_count(signature: str) -> int:
    """Of a builtin, in which a vector's type has a comma of its own."""
    parameters = re.sub(r"<[^<>]*>", "", signature.partition("(")[2].rpartition(")")[0])
    return 0 if parameters in ("", "void") else parameters.count(",") + 1
