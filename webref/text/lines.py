"""The one reading of a file's bytes as text and lines, so that every layer counts lines like `grep -n`."""

import re

CHUNK_LINES = 128

_NUMBERED_STEM = re.compile(r"(\D*)(\d.*)?", re.DOTALL)


def decode_text(data: bytes) -> str:
    """Drops a BOM and the CR of each CRLF. A byte that is not UTF-8 becomes U+FFFD."""
    return data.decode("utf-8-sig", errors="replace").replace("\r\n", "\n")


def split_lines(text: str) -> list[str]:
    """Lines end at a line feed only; `str.splitlines` would also break at form feeds."""
    lines = text.split("\n")
    if not lines[-1]:
        lines.pop()
    return lines


def split_chunks(data: bytes) -> list[bytes]:
    """Cuts a file into runs of CHUNK_LINES lines that join back into its exact bytes."""
    lines = data.split(b"\n")
    chunks = [b"\n".join(lines[at : at + CHUNK_LINES]) + b"\n" for at in range(0, len(lines), CHUNK_LINES)]
    chunks[-1] = chunks[-1][:-1]
    return chunks if chunks[-1] else chunks[:-1]


def natural_key(name: str) -> tuple[str, int, str]:
    """Sorts gfx900 before gfx90a, and both before gfx1010."""
    stem, numbered = _NUMBERED_STEM.findall(name.lower())[0]
    return stem, len(re.split(r"[^0-9a-f]", numbered)[0]), numbered
