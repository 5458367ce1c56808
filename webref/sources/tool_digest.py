"""Tells one build of a tool from another. Its version cannot, as that stays the same on main for months."""

import hashlib
import os
import re
from pathlib import Path

_LIBRARY = re.compile(rb"lib(?:LLVM|clang)[\w.+-]*\.(?:so|dylib)[\w.]*")
_COMPONENT = re.compile(r"lib(?:LLVM|clang)[A-Z]")  # with BUILD_SHARED_LIBS, these load one another
_ABSOLUTE_PATH = re.compile(rb"/[\w./+@~-]+")


def tool_digest(tool: Path) -> str:
    """Of the program's bytes, and of the size and time of the other code that it names."""
    program = tool.resolve()
    code = program.read_bytes()
    digest = hashlib.sha256(code)
    for file in sorted(filter(os.path.isfile, _named_files(program, code))):
        digest.update(b"%d %d\0" % (file.stat().st_size, file.stat().st_mtime_ns))
    return digest.hexdigest()[:32]


def _named_files(program: Path, code: bytes) -> set[Path]:
    """The programs that a wrapper script runs, or the libraries of LLVM's that a binary loads."""
    if code.startswith(b"#!"):
        named = (Path(path.decode()) for path in _ABSOLUTE_PATH.findall(code))
        return {path for path in named if os.access(path, os.X_OK)}
    found, pending = set[Path](), {name.decode() for name in _LIBRARY.findall(code)}
    while pending:
        for library in set(program.parent.parent.glob(f"lib*/{pending.pop()}")) - found:
            found.add(library)
            if _COMPONENT.match(library.name) and library.is_file():
                pending.update(name.decode() for name in _LIBRARY.findall(library.read_bytes()))
    return found
