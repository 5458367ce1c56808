"""How each target's listings are written, where neither its records nor its `Toolchain` say."""

import re
from enum import StrEnum

_ADDRESS = re.compile(r"(?:0x)?[0-9a-f]{1,16}")
_AMDGPU_REGISTER = re.compile(r"(v|s|a|acc|ttmp)(?:(\d{1,4})(?:\.[lh])?|\[(\d{1,4})(?::(\d{1,4}))?\])")
_WIDEST_TUPLE = 32
_CONDITION = "(?:eq|ne|[cv][cs]|h[is]|l[oste]|mi|pl|g[et])"  # ARM's


class Flow(StrEnum):
    """Where control goes after an instruction."""

    NEXT = "next"
    BRANCH = "branch"  # to its target or to the next
    JUMP = "jump"
    CALL = "call"
    RETURN = "return"


class Style:
    signs = ""  # a regular expression for a directive or a comment that only this target's compilers write
    names_processor = r"\.(?:cpu|machine)\s+\"?([\w.-]+)"
    other_comment = ""  # a regular expression for what starts one, beside the assembler's usual sign
    terminator = ""  # what ends a statement that can span lines
    guard = re.compile(r"(?!)")  # what can stand before the mnemonic
    register = re.compile(r"((?<![\w.@])[%$]?[a-zA-Z]\w*|\$\d+\b)")  # what may be one
    has_own_registers = False  # so `parts_of` knows them, and no record is asked
    vector_register = ""  # a regular expression for those of vectors, their masks, and floating-point numbers
    has_telling_mnemonics = False  # unlike X86's `xorl`, which is an opcode and also a way to write `xor`
    # By a regular expression for the whole line, where the records' flags do not tell.
    flows: tuple[tuple[str, Flow], ...] = ()

    def parts_of(self, register: str) -> tuple[str, ...]:
        """The smallest registers that it is made of; none where it is no register."""
        return ()

    def branch_target(self, address: int, operand: str) -> int | None:
        """In a disassembly, by the branch's own address and its last operand."""
        return int(operand, 16) if _ADDRESS.fullmatch(operand) else None


class Amdgpu(Style):
    signs = r"\.amd(?:gcn|hsa|gpu)_\w+|\.AMDGPU\."
    names_processor = r"(?:\.amdgcn_target|\.amd_amdgpu_isa|amdhsa\.target:)\s+[\"']?([\w.-]+)"
    register = re.compile(r"((?<![\w.@])(?:[a-z]+\[\d+(?::\d+)?\]|[a-z]\w*(?:\.[lh]\b)?))")
    has_own_registers = has_telling_mnemonics = True
    flows = ((r"s_set_?pc_[bi]64 s\[30:31\]", Flow.RETURN),)

    def parts_of(self, register: str) -> tuple[str, ...]:
        if found := _AMDGPU_REGISTER.fullmatch(register):
            first = int(found[2] or found[3])
            last = min(int(found[4] or first), first + _WIDEST_TUPLE - 1)
            return tuple(f"{found[1].replace('acc', 'a')}{number}" for number in range(first, last + 1))
        if register in ("vcc", "exec", "flat_scratch"):
            return f"{register}_lo", f"{register}_hi"
        return (register,) if re.fullmatch(r"(?:vcc|exec|flat_scratch)_(?:lo|hi)|m0", register) else ()

    def branch_target(self, address: int, operand: str) -> int | None:
        """llvm-objdump prints the distance in words, as 16 bits without a sign."""
        if not re.fullmatch(r"-?\d{1,5}", operand):
            return None
        return address + 4 + 4 * ((int(operand) + 0x8000) % 0x10000 - 0x8000)


class AArch64(Style):
    signs = r"\.arch\s+armv[89][.\d]*-a|\.variant_pcs|\.loh "
    vector_register = r"[bhsdqvzp]\d+|pn\d+|za\w*"
    other_comment = r"(?<=\s);"  # Apple's
    flows = ((r"b \S.*", Flow.JUMP), (r"b\.\w+ .*", Flow.BRANCH))


class Arm(Style):
    signs = r"\.eabi_attribute|\.syntax unified|\.thumb_func"
    vector_register = r"[sdq]\d+"
    flows = (
        (r"b(?:\.[nw])? \S.*", Flow.JUMP),
        (r"bx lr|pop(?:\.w)? .*\bpc\}|mov pc, lr", Flow.RETURN),
        (rf"bx?{_CONDITION}(?:\.[nw])? .*|pop{_CONDITION}.*\bpc\}}", Flow.BRANCH),
    )


class Hexagon(Style):
    signs = r"\.attribute\s+4, \d+\s+// Tag_arch"
    flows = (
        (r"(?:.*; )?if ?\(.*\) ?(?:jump|dealloc_return).*", Flow.BRANCH),
        (r"jumpr r31|.*dealloc_return.*", Flow.RETURN),
        (r"(?:.*; )?jumpr? .*", Flow.JUMP),
    )


class Mips(Style):
    signs = r"\.mdebug\.abi|\.set\s+noreorder"
    flows = ((r"jrc? \$ra", Flow.RETURN), (r"[bj] .*", Flow.JUMP))


class Nvptx(Style):
    signs = r"\.target\s+sm_\d"
    names_processor = r"\.target\s+(sm_\w+)"
    terminator = ";"
    guard = re.compile(r"@!?%?\w+ ")
    register = re.compile(r"(%[a-zA-Z]\w*(?:\.[xyz]\b)?)")
    has_own_registers = True
    flows = (
        (r"@\S+ (?:bra|ret|exit)\b.*", Flow.BRANCH),
        (r"bra\b.*", Flow.JUMP),
        (r"(?:ret|exit)\b.*", Flow.RETURN),
        (r"call\b.*", Flow.CALL),
    )

    def parts_of(self, register: str) -> tuple[str, ...]:
        return (register,) if register.startswith("%") else ()


class PowerPc(Style):
    signs = r"\.abiversion|\.localentry"
    flows = (("blr", Flow.RETURN),)


class Riscv(Style):
    signs = r"\.attribute\s+(?:5|arch), *\"rv"
    vector_register = r"(?:v|f[tsa]?)\d+"
    flows = (
        (r"ret|(?:c\.)?jr ra|jalr (?:zero|x0), 0\((?:ra|x1)\)", Flow.RETURN),
        (r"(?:c\.)?jr? .*|jalr? (?:zero|x0),.*", Flow.JUMP),
        (r"(?:c\.)?jalr? .*", Flow.CALL),
    )


class X86(Style):
    signs = r"\.(?:intel|att)_syntax"
    vector_register = r"%?(?:[xyzt]?mm\d+|k\d|st)"
    guard = re.compile(r"(?:(?:lock|rep|repn?[ez]|notrack|bnd|data16|[c-gs]s|\{\w+\})[; ]+(?=[a-z{]))+")


_STYLES: dict[str, type[Style]] = {
    "AArch64": AArch64,
    "AMDGPU": Amdgpu,
    "ARM": Arm,
    "Hexagon": Hexagon,
    "Mips": Mips,
    "NVPTX": Nvptx,
    "PPC": PowerPc,
    "RISCV": Riscv,
    "X86": X86,
}
_SIGNS = {name: re.compile(rf"(?<![\w.])(?:{style.signs})") for name, style in _STYLES.items()}


def style_of(target: str) -> Style:
    return _STYLES.get(target, Style)()


def signed_target(text: str) -> str:
    """The target that the text's directives give away, if any. ARM's come first, as it shares `.arch`."""
    return next(
        (name for name in sorted(_SIGNS, key=lambda name: name != "ARM") if _SIGNS[name].search(text)), ""
    )
