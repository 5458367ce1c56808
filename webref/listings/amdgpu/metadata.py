"""What a code object's metadata says of its kernels: YAML in assembly, and MessagePack in an object file."""

from contextlib import suppress
from typing import Annotated, Any

import msgspec
import yaml
from msgspec import Meta, Struct, field

Count = Annotated[int, Meta(ge=0, lt=1 << 32)]
Size = Annotated[int, Meta(gt=0, le=1 << 16)]

_DEEPEST = 10


def _dotted(name: str) -> str:
    return f".{name}"


class Argument(Struct, rename=_dotted):
    offset: Count
    size: Count
    name: str = ""
    type_name: str = ""
    value_kind: str = ""


class Kernel(Struct, rename=_dotted):
    name: str = ""
    symbol: str = ""
    args: list[Argument] = field(default_factory=list)
    vgpr_count: Count | None = None  # with the AGPRs
    agpr_count: Count | None = None
    sgpr_count: Count | None = None
    vgpr_spill_count: Count | None = None
    sgpr_spill_count: Count | None = None
    max_flat_workgroup_size: Size | None = None
    reqd_workgroup_size: tuple[int, int, int] | None = None  # llc passes on whatever the IR says


class Metadata(Struct, rename=lambda name: f"amdhsa.{name}"):
    kernels: list[Any] = field(default_factory=list)
    target: str = ""

    def by_function(self) -> dict[str, Kernel]:
        """One kernel that is malformed costs no other."""
        found = {}
        for written in self.kernels:
            with suppress(msgspec.ValidationError):
                kernel = msgspec.convert(written, Kernel, strict=False)
                found[kernel.symbol.removesuffix(".kd") or kernel.name] = kernel
        return found


def from_yaml(text: str) -> Metadata | None:
    """None where it is malformed."""
    try:
        return msgspec.convert(_plain_data(text), Metadata, strict=False)
    except (yaml.YAMLError, ValueError, msgspec.ValidationError):
        return None


def from_note(data: bytes) -> Metadata | None:
    try:
        return msgspec.msgpack.decode(data, type=Metadata)
    except (ValueError, msgspec.DecodeError, RecursionError):
        return None


def _plain_data(text: str) -> object:
    """From the parser's events. A loader would refuse LLVM's tag `!str`, and recurse without a limit."""
    stack: list[list[Any]] = [[]]
    for event in yaml.parse(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader)):
        if isinstance(event, yaml.ScalarEvent):
            stack[-1].append(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            stack.append([])
        elif isinstance(event, yaml.CollectionEndEvent):
            items = stack.pop()
            is_list = isinstance(event, yaml.SequenceEndEvent)
            stack[-1].append(items if is_list else dict(zip(map(str, items[::2]), items[1::2], strict=True)))
        if len(stack) > _DEEPEST:
            raise ValueError("nested too deeply")
    return stack[0][0] if stack[0] else {}
