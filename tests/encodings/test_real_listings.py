"""One program, as the real tools list it under their common options. Its bytes come from objcopy."""

import subprocess

import pytest

from webref.pastes.pasted import Conventions
from webref.pastes.reading import read_pasted

# Its lines look like addresses, bytes and comments that hold words.
SOURCE = """
/* 10: ff ff
 * dead beef
 */
int f(int *a, int n, long double x)
{
	int add = 0; // 12345678

	for (int i = 0; i < n; i++) {
		if (a[i] > x + x) goto bad;
		add +=
			10
			;
	}
	return add;
bad:	return 0x123456789abcdefL * (long) a >> 33;
}
"""
GNU = (
    "-S|-l|-r -w|-M intel|-F|-x|-s|--insn-width=4|--visualize-jumps|--disassembler-color=on -S"
    "|--no-addresses -S|--prefix-addresses --show-raw-insn -F -S"
)
LLVM = "-S -l|-x|-s|--no-leading-addr -S -r|--symbolize-operands|-M intel|--debug-vars -S"
PAGER = "--Type <RET> for more, q to quit, c to continue without paging--"


def output(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    folder = tmp_path_factory.mktemp("program")
    (folder / "f.c").write_text(SOURCE)
    output("gcc", "-g", "-O1", "-c", folder / "f.c", "-o", folder / "f.o")
    output("objcopy", "-O", "binary", "-j", ".text", folder / "f.o", folder / "f.bin")
    return folder / "f.o"


def assert_lists(program, listing):
    lines = listing.split("\n")
    paged = "\n".join([*lines[:12], PAGER, *lines[12:]])
    for text in (listing, listing.expandtabs(), paged, "".join(f"> {line}\r\n" for line in lines)):
        data = read_pasted(text, Conventions(has_words=False)).data(lambda number: number[::-1])
        assert data == program.with_suffix(".bin").read_bytes()


@pytest.mark.parametrize("options", GNU.split("|"))
def test_gnu_objdump(program, options):
    assert_lists(program, output("objdump", "-d", *options.split(), program))


@pytest.mark.parametrize("options", LLVM.split("|"))
def test_llvm_objdump(program, tool, options):
    assert_lists(program, output(tool("llvm-objdump"), "-d", *options.split(), program))
