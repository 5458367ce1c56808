import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from webref.model.errors import BadInputError
from webref.pastes.reading import looks_like_bytes, read_pasted
from webref.pastes.text import MAX_PASTED_SIZE

LISTING = """
a.o:\tfile format elf64-littleriscv

Disassembly of section .text:

0000000000000000 <f>:
       0: 1141         \taddi\tsp, sp, -0x10
       2: 00000097     \tauipc\tra, 0x0
\t\t0000000000000002:  R_RISCV_CALL_PLT\tg
\t\t...
"""


def little_endian(text):
    return read_pasted(text).data(lambda number: number[::-1]).hex()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("0a 00 cd d3", "0a00cdd3"),
        ("0x0a,0x00,0xcd,0xd3", "0a00cdd3"),
        ("[0x0a, 0x00, 0xCD, 0XD3]", "0a00cdd3"),
        ("{0xa, 0x0, 0xcd, 0xd3};", "0a00cdd3"),
        ("0x0a,0x00,…", "0a00"),
        ("\ufeff `0a\xa000`\r\ncd d3.\r\n", "0a00cdd3"),
        (r'"\x0a\x00\xcd\xd3"', "0a00cdd3"),
        ("D3CD000A 0C1A0902", "0a00cdd302091a0c"),
        ("```c\n0x0a, 0x00\n```", "0a00"),
        ("```0a 00```", "0a00"),
        ("0xD3CD000A", "0a00cdd3"),
        ("0x0C1A0902D3CD000A", "0a00cdd302091a0c"),
        ("0a00cdd302091a0c", "0a00cdd302091a0c"),
        (".long 0x13, 0xD3CD000A", "130000000a00cdd3"),
        ("0x01 0x02 # a comment\n# another\n0x03", "010203"),
        ("\tadd v0, v1 ; encoding: [0x01,0x02]\n\tnop ; encoding: [0x03]", "010203"),
        ("\ts_branch 3 // 000000001A04: BF820003 <k+0x14>", "030082bf"),
        ("\tv_op v1, v2 // 000000000010: D3CD000A 0C1A0902", "0a00cdd302091a0c"),
        ("   4: 8b020020     \tadd\tx0, x1, x2", "2000028b"),
        ("4: 8b020020 add x0, x1, x2", "2000028b"),
        ("8: 41 82 00 08 bc 12, 2, 0x10", "41820008"),
        ("8: f000 b800    \tb.w\t0xc", "00f000b8"),
        ("0x1000 <f+4>:\t0x0a\t0x00", "0a00"),
        (LISTING, "411197000000"),
    ],
)
def test_forms(text, expected):
    assert little_endian(text) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0a 0", "'0' has an odd number of hex digits"),
        ("0xD3CD000", "odd number"),
        ("0a zz", "'zz' is not hexadecimal"),
        ("0x", "not hexadecimal"),
        ("١٢", "not hexadecimal"),
        (".byte 10", "decimal"),
        ("b f ; encoding: [A,A,0x82,0xbf]", "fixup"),
        (" [] ", "no bytes"),
        ("0" * (MAX_PASTED_SIZE + 2), "limit of 2 MB"),
    ],
    ids=lambda value: value[:20],
)
def test_refusals(text, message):
    with pytest.raises(BadInputError, match=message):
        read_pasted(text)


def test_says_how_it_read():
    assert read_pasted("0a 00").describe("big-endian") == "2 bytes in memory order"
    assert read_pasted("D3CD000A").describe("little-endian") == "1 word of 32 bits, little-endian"


def test_names_are_not_offered_as_bytes():
    assert not any(map(looks_like_bytes, ["fadd", "bf16", "f32", "dead beef", "12", "0x10", "v_add", ""]))
    assert all(map(looks_like_bytes, ["D3CD000A", "41 11", "0x1141", "[0x0a,0x00]", "0: 1141 \tnop"]))


@given(st.binary(min_size=1), st.sampled_from(["{:02x}", "0x{:02X}", "{:#x}"]), st.sampled_from(" ,\n"))
def test_any_bytes_come_back(data, spelling, separator):
    assert little_endian(separator.join(map(spelling.format, data))) == data.hex()


PIECES = [*"0aF:,[]<>#; \t\n\\x.", "0x", "// 000000: ", "encoding: [", ".long", "\x1f", "\u2003"]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2)).map("".join))
def test_any_text_is_read_or_refused(text):
    with contextlib.suppress(BadInputError):
        assert read_pasted(text).groups
