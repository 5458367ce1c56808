"""What an object file holds beside the code that llvm-objdump lists: its symbols and descriptors."""

import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from io import BytesIO
from itertools import islice

from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.relocation import RelocationSection
from elftools.elf.sections import NoteSection, Section, SymbolTableSection

from webref.listings.amdgpu import descriptors
from webref.listings.amdgpu.metadata import Metadata, from_note
from webref.model.errors import BadInputError

MAX_OBJECT_SIZE = 8 << 20
TOO_LARGE = "the file is more than the limit of 8 MB; strip it, or give the disassembly of one function"

_ELF, _BUNDLE = b"\x7fELF", b"__CLANG_OFFLOAD_BUNDLE__"
_MACH_O = (b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe")
_COFF = (b"\x64\x86", b"\x4c\x01", b"\x64\xaa")
_REFUSED = {
    b"CCOB": "a compressed offload bundle; unpack it with `clang-offload-bundler --unbundle`",
    b"\x10\xff\x10\xad": "an offload binary; unpack it with `llvm-offload-binary`",
    b"BC\xc0\xde": "LLVM bitcode; compile it with llc first",
    b"\xde\xc0\x17\x0b": "LLVM bitcode; compile it with llc first",
    b"!<arch>": "an archive; give one of its members",
    b"!<thin>": "an archive; give one of its members",
}
_MOST_SECTIONS, _MOST_SYMBOLS, _MOST_NOTES, _MOST_BUNDLED = 10_000, 50_000, 1000, 1000
_METADATA_NOTE = "32"  # pyelftools gives the types that it knows by their names
_SAMPLE = 4096
_RELAXING = ("EM_RISCV", "EM_LOONGARCH")  # whose linkers shorten code, and so fill in local branches too


@dataclass
class ObjectFile:
    data: bytes
    is_amdgpu: bool = False
    functions: dict[str, tuple[int, memoryview]] = field(default_factory=dict)  # with address and code
    constants: dict[str, str] = field(default_factory=dict)  # the absolute symbols
    descriptors: dict[str, bytes] = field(default_factory=dict)  # by kernel
    label_addresses: dict[int, int] = field(default_factory=dict)  # by the branch that the linker aims there
    metadata: Metadata | None = None
    others: list[str] = field(default_factory=list)  # the processors of a bundle's other members


class _Metered(BytesIO):
    """A file's tables can all point at the same long stretch, so their number alone bounds nothing."""

    _left = 4 * MAX_OBJECT_SIZE

    def read(self, size: int | None = -1, /) -> bytes:
        data = super().read(size)
        self._left -= len(data)
        if self._left < 0:
            raise ValueError("its tables overlap")
        return data


def is_binary(data: bytes) -> bool:
    return data.startswith((_ELF, _BUNDLE, *_REFUSED)) or b"\0" in data[:_SAMPLE]


def read_object(data: bytes, cpu: str) -> ObjectFile:
    """Of a bundle, as hipcc writes for several GPUs, the member for `cpu` or else the first."""
    if len(data) > MAX_OBJECT_SIZE:
        raise BadInputError(TOO_LARGE)
    if refused := next((what for magic, what in _REFUSED.items() if data.startswith(magic)), ""):
        raise BadInputError(f"this is {refused}")
    if not data.startswith((_ELF, _BUNDLE, *_MACH_O, *_COFF)):
        raise BadInputError("this is neither text in UTF-8 nor an ELF, Mach-O or COFF object file")
    found = ObjectFile(data)
    try:
        if data.startswith(_BUNDLE):
            members = dict(_bundled(data))
            chosen = cpu if cpu in members else next(iter(members))
            found = ObjectFile(bytes(members.pop(chosen)), others=list(members))
        if found.data.startswith(_ELF):
            _read_elf(found)
    except BadInputError:
        raise
    except Exception as error:  # pyelftools lets a damaged file end in any kind
        raise BadInputError("the object file is damaged or cut short") from error
    return found


def _bundled(data: bytes) -> Iterator[tuple[str, memoryview]]:
    at = len(_BUNDLE) + 8
    for _ in range(min(struct.unpack_from("<Q", data, len(_BUNDLE))[0], _MOST_BUNDLED)):
        offset, size, length = struct.unpack_from("<3Q", data, at)
        name, at = data[at + 24 : at + 24 + length].decode(), at + 24 + length
        if size and not name.startswith("host-"):
            yield name.partition(":")[0].rpartition("--")[2], memoryview(data)[offset : offset + size]


def _read_elf(found: ObjectFile) -> None:
    """Sections are cut from the file's bytes, as a compressed one could unpack to any size."""
    elf, whole = ELFFile(_Metered(found.data)), memoryview(found.data)
    found.is_amdgpu = elf["e_machine"] == "EM_AMDGPU"
    if elf.num_sections() > _MOST_SECTIONS:
        raise BadInputError(f"the file has more than the limit of {_MOST_SECTIONS:,} sections")
    sections = list(elf.iter_sections())
    tables = [each for each in sections if isinstance(each, SymbolTableSection)]
    if sum(table.num_symbols() for table in tables) > _MOST_SYMBOLS:
        raise BadInputError(f"the file has more than the limit of {_MOST_SYMBOLS:,} symbols")
    for symbol in (symbol for table in tables for symbol in table.iter_symbols()):
        home, value = symbol["st_shndx"], symbol["st_value"]
        if home == "SHN_ABS":
            found.constants[symbol.name] = str(value)
        elif isinstance(home, int):
            start = sections[home]["sh_offset"] + value - sections[home]["sh_addr"]
            content = whole[start : start + symbol["st_size"]]
            if symbol["st_info"]["type"] == "STT_FUNC":
                found.functions[symbol.name] = value, content
            elif found.is_amdgpu and symbol.name.endswith(".kd") and len(content) == descriptors.SIZE:
                found.descriptors[symbol.name.removesuffix(".kd")] = bytes(content)
    if elf["e_machine"] in _RELAXING:
        found.label_addresses = dict(_relocated_branches(sections))
    notes = (note for each in sections if isinstance(each, NoteSection) for note in each.iter_notes())
    for note in islice(notes, _MOST_NOTES) if found.is_amdgpu else ():
        is_metadata = note["n_name"] == "AMDGPU" and str(note["n_type"]) == _METADATA_NOTE
        if is_metadata and (own := from_note(note["n_descdata"])):
            own.kernels += found.metadata.kernels if found.metadata else []  # a linker joins several
            found.metadata = own


def _relocated_branches(sections: Sequence[Section]) -> Iterator[tuple[int, int]]:
    """Each section starts at address 0, so this leaves out an address at which several have a relocation."""
    tables = (each for each in sections if isinstance(each, RelocationSection))
    of_code = (each for each in tables if sections[each["sh_info"]]["sh_flags"] & SH_FLAGS.SHF_EXECINSTR)
    relocations = ((table, each) for table in of_code for each in table.iter_relocations())
    found = defaultdict[int, set[int]](set)
    for table, relocation in islice(relocations, _MOST_SYMBOLS):
        symbols = sections[table["sh_link"]]
        if relocation["r_info_sym"] and isinstance(symbols, SymbolTableSection):
            symbol = symbols.get_symbol(relocation["r_info_sym"])
            is_local = symbol["st_shndx"] == table["sh_info"]
            found[relocation["r_offset"]].add(symbol["st_value"] + relocation["r_addend"] if is_local else -1)
    return ((address, min(targets)) for address, targets in found.items() if len(targets) == 1)
