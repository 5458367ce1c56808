"""A page's address, as pages and hints print it: `opcode/AMDGPU/v_add_f32`, or a whole link."""

import re
from typing import NamedTuple
from urllib.parse import parse_qs, unquote

from webref.model.kinds import ENTRY_KINDS, UNITLESS_KINDS
from webref.queries.arguments import Arguments

_ADDRESS = re.compile(
    rf"(?:(?:https?://[^/\s]+)?/(?:[^/\s]+/)+?)?(?P<kind>matrix|{'|'.join(ENTRY_KINDS)})/"
    r"(?:(?P<unit>[^/?#\s]+)/)?(?P<name>[^/?#\s]+)(?:\?(?P<query>[^#\s]*))?(?:#\S*)?"
)
_LONGEST = 2_000


class Address(NamedTuple):
    kind: str
    unit: str
    name: str
    arguments: Arguments


def address_in(text: str) -> Address | None:
    found = _ADDRESS.fullmatch(text.strip()) if len(text) <= _LONGEST else None
    if not found or (found["kind"] in UNITLESS_KINDS) == bool(found["unit"]):
        return None
    arguments = Arguments(parse_qs(found["query"] or ""))
    return Address(found["kind"], unquote(found["unit"] or ""), unquote(found["name"]), arguments)
