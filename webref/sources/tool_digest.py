"""Tells one build of a tool from another. Its version cannot, as that stays the same on main for months."""

import hashlib
import os
import re
from pathlib import Path

_LIBRARY = re.compile(rb"lib(?:LLVM|clang)[\w.+-]*\.(?:so|dylib)[\w.]*")


def tool_digest(tool: Path) -> str:
    """Of the program's bytes, and of the size and time of each of LLVM's shared libraries beside it.

    Those that it does not name count too, as one library loads another."""
    program = tool.resolve()
    code = program.read_bytes()
    digest = hashlib.sha256(code)
    for library in sorted(program.parent.parent.glob("lib*/lib*")) if _LIBRARY.search(code) else ():
        if _LIBRARY.fullmatch(os.fsencode(library.name)) and library.exists():
            digest.update(b"%d %d\0" % (library.stat().st_size, library.stat().st_mtime_ns))
    return digest.hexdigest()[:32]
