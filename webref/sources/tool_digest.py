"""Tells one build of a tool from another. Its version cannot, as that stays the same on main for months."""

import hashlib
import re
from pathlib import Path

_LIBRARY = re.compile(rb"lib(?:LLVM|clang)[\w.+-]*\.(?:so|dylib)[\w.]*")


def tool_digest(tool: Path) -> str:
    """Of the program's bytes, and of the size and time of each of LLVM's libraries that it names."""
    program = tool.resolve()
    code = program.read_bytes()
    digest = hashlib.sha256(code)
    for name in sorted(set(_LIBRARY.findall(code))):
        for library in sorted(program.parent.parent.glob(f"lib*/{name.decode()}")):
            if library.exists():
                digest.update(b"%d %d\0" % (library.stat().st_size, library.stat().st_mtime_ns))
    return digest.hexdigest()[:32]
