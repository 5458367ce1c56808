"""The packed immediates of AMDGPU's scalar control instructions."""

from webref.decode.match import Match
from webref.decode.targets.amdgpu.features import GFX9, GFX10, GFX11
from webref.model.encodings.bits import Piece, field_values, stored_bits

_LOW_COUNTS = Piece("vmcnt", 0, 4, 0), Piece("expcnt", 4, 3, 0)
_HIGH_VMCNT = Piece("vmcnt", 14, 2, 4)
# By the feature that marks a generation, the newest first.
_COUNTS = {
    GFX11: (Piece("vmcnt", 10, 6, 0), Piece("expcnt", 0, 3, 0), Piece("lgkmcnt", 4, 6, 0)),
    GFX10: (*_LOW_COUNTS, Piece("lgkmcnt", 8, 6, 0), _HIGH_VMCNT),
    GFX9: (*_LOW_COUNTS, Piece("lgkmcnt", 8, 4, 0), _HIGH_VMCNT),
}
_FIRST_COUNTS = (*_LOW_COUNTS, Piece("lgkmcnt", 8, 4, 0))

_DEPENDENCIES = (
    "NO_DEP",
    *(f"VALU_DEP_{distance}" for distance in range(1, 5)),
    *(f"TRANS32_DEP_{distance}" for distance in range(1, 4)),
    "FMA_ACCUM_CYCLE_1",
    *(f"SALU_CYCLE_{cycles}" for cycles in range(1, 4)),
)
_SKIPS = ("SAME", "NEXT", *(f"SKIP_{count}" for count in range(1, 5)))


def counter_pieces(match: Match) -> tuple[Piece, ...]:
    return next((_COUNTS[feature] for feature in _COUNTS if feature in match.features), _FIRST_COUNTS)


def wait_counts(match: Match, value: int) -> str:
    """A counter at its maximum waits for nothing and is left out, unless all are."""
    pieces = counter_pieces(match)
    counts, highest = field_values(pieces, value), stored_bits(pieces)
    waited = {name: count for name, count in counts.items() if count != highest[name]}
    return " ".join(f"{name}({count})" for name, count in (waited or counts).items())


def delay(_: Match, value: int) -> str | None:
    fields = (
        ("instid0", value & 0xF, _DEPENDENCIES),
        ("instskip", value >> 4 & 7, _SKIPS),
        ("instid1", value >> 7 & 0xF, _DEPENDENCIES),
    )
    if any(number >= len(words) for _name, number, words in fields):
        return None
    return " | ".join(f"{name}({words[number]})" for name, number, words in fields if number) or "0"


def index_mode(_: Match, value: int) -> str:
    indexed = (word for at, word in enumerate(("SRC0", "SRC1", "SRC2", "DST")) if value >> at & 1)
    return hex(value) if value > 0xF else f"gpr_idx({','.join(indexed)})"
