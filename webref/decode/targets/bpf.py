"""BPF, which orders each field's bytes separately, and gives `ld_imm64` a second slot."""

from webref.decode.dialect import Dialect
from webref.decode.match import Match
from webref.decode.modes import ByteOrder, Mode, reverse
from webref.decode.toolchain import Toolchain
from webref.pastes.pasted import Conventions

_WIDE_LOAD = 0x18


def _little(data: bytes) -> bytes:
    return data[:2] + data[2:4][::-1] + data[4:][::-1]


def _big(data: bytes) -> bytes:
    """The two registers change places."""
    return bytes([data[0], data[1] >> 4 | data[1] << 4 & 0xF0]) + data[2:]


class _Toolchain(Toolchain):
    elf_machine = 247
    pastes = Conventions(has_words=False, read_address=lambda digits: 8 * int(digits))  # slots, in decimal
    directives = ((8, ".quad"), (1, ".byte"))
    is_algebraic = True


class Bpf(Dialect):
    modes = (
        Mode(
            "little-endian",
            ByteOrder("little-endian", _little, reverse),
            triple="bpfel",
            listed_as="bpf(le)?$",
        ),
        Mode(
            "big-endian",
            ByteOrder("big-endian", _big, bytes),
            invoked_by="^bpfeb",
            triple="bpfeb",
            listed_as="bpf(be)?$",
        ),
    )
    toolchain = _Toolchain()
    number_prefix = None

    def trailing_size(self, match: Match) -> int:
        return 8 if match.word >> 56 == _WIDE_LOAD else 0


DIALECTS = {"BPF": Bpf}
