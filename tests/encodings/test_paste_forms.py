"""tests/fixtures/pastes holds what the real programs printed for CODE, an RV32 function."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from webref.model.errors import BadInputError
from webref.pastes.pasted import Conventions
from webref.pastes.reading import looks_like_bytes, read_pasted

CODE = bytes.fromhex("411126e629c173a00230b735207c" + "0100" * 28 + "3385c5003305b5028280")
X86_CODE = "554889e548897df848837df8007414488b45f848babc9a785634120000480fafc2eb05b8070000005dc3"
DUMPS = (
    "xxd xxd-g4 xxd-e xxd-p xxd-i od od-x od-Ax-tx4 od-tx1z hexdump hexdump-C llvm-objdump-s llvm-readelf-x"
)


def read(text, **conventions):
    return read_pasted(text, Conventions(**conventions)).data(lambda number: number[::-1])


@pytest.fixture
def sample(fixtures):
    return lambda name: (fixtures / "pastes" / f"{name}.txt").read_text()


@pytest.mark.parametrize("name", [*DUMPS.split(), "llvm-objdump"])
def test_each_programs_output(sample, name):
    assert read(sample(name)) == read(f"\ufeff$ {name} f.bin\n{sample(name)}".replace("\n", "\r\n")) == CODE


@pytest.mark.parametrize("name", ["gdb", "objdump"])
def test_a_debuggers_listing_and_a_coloured_one(sample, name):
    for text in (sample(name), sample(name).replace("\x1b", "")):
        assert read(text, has_words=False).hex() == X86_CODE


def test_a_listing_keeps_its_address_and_its_mark(sample):
    pasted = read_pasted(sample("gdb"))
    assert (pasted.origins, pasted.marks) == (((0, 0x555555555129),), (4,))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("00000000: 4111 06e4", "411106e4"),
        ("00000000: 411106e4", "411106e4"),
        ("000000 e4061141", "411106e4"),
        ("00000000  41 11 06 e4", "411106e4"),
        ("00a58533 8082", "3385a5008280"),
        ("0000000 1141 00e4\n0000003", "4111e4"),
        ("0000000 00000001 00000002 ffff0003\n0000012", "01000000020000000300ffff"),  # od -Ad -tx4
        ("000000 010501 162006\n000004", "411106e4"),  # od -Ax
        ("0000000  010501  162006\n0000004", "411106e4"),  # hexdump -o
        ("00000000: 01000001 00010001                                      A.", "4111"),  # xxd -b
        (" 715d          \taddi\tsp, sp, -0x50\n e486          \tsd\tra, 0x48(sp)", "5d7186e4"),
        ("0000000000000001 <f+0x1> 48 89 e5             \tmov    %rsp,%rbp", "4889e5"),
        ("  28:\t|     /-- eb 2a      \tjmp    54 <f+0x54>\n  2a:\t\\-----|-> 90\tnop", "eb2a90"),
        ("1: .inst 0xa9bf7bfd\n.inst 0xd503201f", "fd7bbfa91f2003d5"),
        (".inst 0xa9bf7bfd; .inst 0xd503201f // two", "fd7bbfa91f2003d5"),
        ('asm(".4byte 0x13\\n\\t.2byte 0x1141");', "130000004111"),
        (".insn 0x1141\n.insn 4, 0x13\n.insn 0x0b", "4111130000000b000000"),
        ("b'A\\x11\\n\\\\\\''", "41110a5c27"),
        ('code = bytearray(b"\\x82\\x80")', "8280"),
        ("000000003002a073", "73a00230"),
        ("vex: unhandled instruction 0x20BECE33", "33cebe20"),
        ("cause: 2, epc: 0x0000000080200000, tval: 0x00000000da002573", "732500da"),
        ("status: 0000000200000120 badaddr: 00000000da002573 cause: 0000000000000002", "732500da"),
        ("vex amd64->IR: unhandled instruction bytes: 0xC5 0xF8 0x77 0x5", "c5f87705"),
        ("SIGILL at 0x00401000 while running 0xd4200000", "000020d4"),
        ("[  3.1] pc : f+0x4\n[  3.2] Code: d503201f (f9400000) ", "1f2003d5000040f9"),
        ("[ 12.345678] Code: 48 89 e5 <0f> 0b", "4889e50f0b"),
        ("Code: 1141 (a073) 3002", "411173a00230"),
    ],
)
def test_forms(text, expected):
    assert read(text).hex() == expected
    assert looks_like_bytes(text)


@pytest.mark.parametrize(
    "text",
    [
        "D3CD000A 0C1A09O2",
        "4: fadd s0, s1, s2",
        "0: add x0, x1, x2",
        "fadd \ts0, s1, s2",
        "0x0 <f>:\t85\t72\t137\t229",  # gdb's x/4ub
        " 010501 162006",  # od -An
        ".insn r 0x33, 0, 0, a0, a1, a2",
        "0000000 00\n*\n7777777",
    ],
)
def test_what_cannot_be_told_is_refused(text):
    with pytest.raises(BadInputError):
        read(text)


def test_a_second_reading_is_offered():
    assert read(read_pasted("000000003002a073").other_way.bytes).hex() == "000000003002a073"


def test_offsets_that_can_be_in_either_base_are_said_to_be():
    repeated = "0000000" + " 0001" * 8 + "\n*\n0000040"  # 64 bytes from hexdump, or 32 from od -x
    assert "if od wrote them" in read_pasted(repeated).source
    assert read_pasted(repeated.replace("40", "30")).source == "a dump with offsets"


def test_bare_groups_for_x86_can_be_words():
    assert read(read_pasted("4855 e589", Conventions(has_words=False)).other_way.bytes).hex() == "554889e5"


def rows(data, width=16):
    return [(at, data[at : at + width]) for at in range(0, len(data), width)]


def shown(row):
    return "".join(chr(byte) if 32 <= byte < 127 else "." for byte in row)


def xxd(data, group=2):
    width = 32 + 16 // group - 1
    return "".join(f"{at:08x}: {row.hex(' ', -group):{width}}  {shown(row)}\n" for at, row in rows(data))


def xxd_plain(data, width=30):
    return "".join(f"{row.hex()}\n" for _, row in rows(data, width))


def xxd_include(data):
    body = ",\n".join("  " + ", ".join(f"0x{byte:02x}" for byte in row) for _, row in rows(data, 12))
    return f"unsigned char f_bin[] = {{\n{body}\n}};\nunsigned int f_bin_len = {len(data)};\n"


def squeezed(data, digits, draw):
    lines, last = [], None
    for at, row in rows(data):
        lines += [f"{at:0{digits}x} {draw(row)}"] if row != last else ["*"] * (lines[-1] != "*")
        last = row
    return "\n".join([*lines, f"{len(data):0{digits}x}\n"])


def hexdump(data):
    return squeezed(
        data, 7, lambda row: " ".join(pair.ljust(2, b"\0")[::-1].hex() for _, pair in rows(row, 2))
    )


def hexdump_canonical(data, text=True):
    return squeezed(
        data, 8, lambda row: f" {row[:8].hex(' '):23}  {row[8:].hex(' '):23}" + f"  |{shown(row)}|" * text
    )


def test_the_writers_here_agree_with_the_real_programs(sample):
    written = (
        xxd(CODE),
        xxd(CODE, 4),
        xxd_plain(CODE, 27),
        xxd_include(CODE),
        hexdump(CODE),
        hexdump_canonical(CODE),
    )
    assert written == tuple(map(sample, ("xxd", "xxd-g4", "xxd-p", "xxd-i", "hexdump", "hexdump-C")))


RUNS = st.lists(
    st.binary(min_size=1, max_size=40) | st.sampled_from([bytes(48), b"ab cd 12 "]), min_size=1, max_size=5
)
CODES = RUNS.map(b"".join).filter(lambda data: len(data) > 8)


@given(CODES)
def test_random_code_comes_back_from_every_form(data):
    words = [row[::-1].hex() for _, row in rows(data[: len(data) // 4 * 4], 4)]
    forms = [
        xxd(data),
        xxd(data, 4),
        xxd(data, 1),
        xxd_plain(data),
        xxd_include(data),
        hexdump(data),
        repr(data),
    ]
    forms += [hexdump_canonical(data), hexdump_canonical(data, text=False), f"[ 1.5] Code: {data.hex(' ')}"]
    forms.append("".join(f"   {at + 64:#018x} <+{at}>:\t{row.hex(' ')}\tnop\n" for at, row in rows(data, 3)))
    assert [form for form in forms if read(form) != data] == []
    for form in (
        " ".join(words),
        "; ".join(f".inst 0x{word}" for word in words),
        f".4byte 0x{', 0x'.join(words)}",
    ):
        assert read(form) == data[: 4 * len(words)]


@settings(max_examples=30)
@given(CODES, st.sampled_from(["", "-Ax -tx4", "-tx1", "-v -Ad -tx2", "-Ax -tx1z", "-tx8", "-Ax -tx4z"]))
def test_random_code_comes_back_from_od(data, options):
    assert read(subprocess.check_output(["od", *options.split()], input=data).decode()) == data
