"""What `llvm-tblgen -gen-register-info -register-info-debug` says of classes and registers."""

import re
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing

from msgspec import Struct

from webref.model.source.corpus import Tree, Unit
from webref.sources.cmake import back_end_of
from webref.sources.tblgen import TblgenError, messages_of
from webref.sources.tools import Tblgen

BACK_END = "--gen-register-info"

_HEAD = re.compile(r"(RegisterClass|SubRegIndex|Register) (\S+):\n")


class Block(Struct):
    kind: str  # RegisterClass, SubRegIndex or Register, in the order in which they come
    name: str
    lines: list[str]

    def words(self, key: str) -> list[str]:
        return next((line.split()[1:] for line in self.lines if line.startswith(f"\t{key}:")), [])

    def numbers(self, key: str) -> list[int]:
        """One for each hardware mode, or one for all."""
        values = (word.rpartition(":")[2] for word in self.words(key))
        return [int(value) for value in values if value.isdigit()]

    def subregisters(self) -> list[str]:
        return [line.split()[-1] for line in self.lines if line.startswith("\tSubReg ")]


def register_info(tblgen: Tblgen, tree: Tree, unit: Unit) -> Generator[Block, None, None]:
    """Closing it ends tblgen. That saves a third of its time on AMDGPU, whose registers take 140 MB."""
    stated = back_end_of(tree, unit, BACK_END)
    root, flags = (stated.root, stated.flags) if stated else (unit.root, (BACK_END,))
    with closing(messages_of(tblgen, tree, unit, root, (*flags, "--register-info-debug"))) as lines:
        yield from read_blocks(lines)


def read_blocks(lines: Iterable[str]) -> Iterator[Block]:
    """Warnings can come before them, and the generated C++ comes after."""
    block = None
    for line in lines:
        if block and line.startswith("\t"):
            block.lines.append(line)
            continue
        head = _HEAD.fullmatch(line)
        if block:
            yield block
            if not head:
                return
        block = Block(head[1], head[2], []) if head else None
    if block is None:
        raise TblgenError(f"llvm-tblgen {BACK_END} lists no register classes")
    yield block
