"""Names the register that a field's number stands for. The instruction's text has the name, and its width."""

import re

_FIRST_EIGHT = ("ax", "cx", "dx", "bx", "sp", "bp", "si", "di")
_NUMBERS = {
    **{prefix + name: at for at, name in enumerate(_FIRST_EIGHT) for prefix in ("", "e", "r")},
    **{f"{name.rstrip('x')}l": at for at, name in enumerate(_FIRST_EIGHT)},
    **{name: at for at, name in enumerate(("ah", "ch", "dh", "bh"), 4)},
    **{name: at for at, name in enumerate(("es", "cs", "ss", "ds", "fs", "gs"))},
}
_NUMBERED = re.compile(r"(?:[txyz]?mm|[cd]?r|k|bnd)(\d+)[bwd]?|st\((\d)\)")
_WORD = re.compile(r"st\(\d\)|\b[a-z]\w*\b(?!:)")
_ADDRESS = re.compile(r"(?<!st)\([^)]*\)|\[[^\]]*\]")
_MASK = re.compile(r"\{[^}]*\}")


def register_name(number: int, text: str, *, is_in_address: bool = False) -> str:
    """Only its number where the text has no register of that number, or two of them."""
    part = " ".join(_ADDRESS.findall(text)) if is_in_address else _MASK.sub("", _ADDRESS.sub("", text))
    names = {word for word in _WORD.findall(part) if _number(word) == number}
    return names.pop() if len(names) == 1 else f"register {number}"


def _number(name: str) -> int | None:
    found = _NUMBERED.fullmatch(name)
    return int(found[1] or found[2]) if found else _NUMBERS.get(name)
