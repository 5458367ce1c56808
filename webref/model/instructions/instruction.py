"""Instructions, and the opcodes that gather them by mnemonic."""

import re
from functools import lru_cache
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct, field

from webref.model.facts import Fact
from webref.model.places import Place
from webref.model.records.record import Field, Record
from webref.model.records.values import Dag, Ref, parse_value

OPERAND_IN_SYNTAX = re.compile(r"\$(?:(\w+)|\{(\w+)[^}]*\})")
_TIE = re.compile(r"\$([\w.]+)\s*=\s*\$([\w.]+)")

# The code generator emits a `codegen-only` record, but the assembler and the disassembler do not know it.
FormKind: TypeAlias = Literal["pseudo", "real", "codegen-only"]

# MCInstrDesc's flags, the most telling first: the field that sets each, and its meaning.
FLAGS = {
    "MayLoad": ("mayLoad", "may load"),
    "MayStore": ("mayStore", "may store"),
    "UnmodeledSideEffects": ("hasSideEffects", "side effects"),
    "Convergent": ("isConvergent", "convergent"),
    "Branch": ("isBranch", "branch"),
    "IndirectBranch": ("isIndirectBranch", "indirect branch"),
    "Call": ("isCall", "call"),
    "Return": ("isReturn", "return"),
    "EHScopeReturn": ("isEHScopeReturn", "returns from an EH scope"),
    "Terminator": ("isTerminator", "terminator"),
    "Barrier": ("isBarrier", "no fall-through"),
    "Trap": ("isTrap", "trap"),
    "DelaySlot": ("hasDelaySlot", "delay slot"),
    "Compare": ("isCompare", "compare"),
    "Commutable": ("isCommutable", "commutable"),
    "MayRaiseFPException": ("mayRaiseFPException", "may raise an FP exception"),
    "MoveImm": ("isMoveImm", "moves an immediate"),
    "MoveReg": ("isMoveReg", "moves a register"),
    "Bitcast": ("isBitcast", "bitcast"),
    "Select": ("isSelect", "select"),
    "Add": ("isAdd", "add"),
    "Predicable": ("isPredicable", "predicable"),
    "Rematerializable": ("isReMaterializable", "rematerializable"),
    "CheapAsAMove": ("isAsCheapAsAMove", "as cheap as a move"),
    "FoldableAsLoad": ("canFoldAsLoad", "foldable as a load"),
    "ConvertibleTo3Addr": ("isConvertibleToThreeAddress", "convertible to three-address"),
    "NotDuplicable": ("isNotDuplicable", "not duplicable"),
    "Authenticated": ("isAuthenticated", "authenticated"),
    "UsesCustomInserter": ("usesCustomInserter", "custom inserter"),
    "HasPostISelHook": ("hasPostISelHook", "post-ISel hook"),
    "ExtraSrcRegAllocReq": ("hasExtraSrcRegAllocReq", "extra source allocation rules"),
    "ExtraDefRegAllocReq": ("hasExtraDefRegAllocReq", "extra result allocation rules"),
    "RegSequence": ("isRegSequence", "like REG_SEQUENCE"),
    "ExtractSubreg": ("isExtractSubreg", "like EXTRACT_SUBREG"),
    "InsertSubreg": ("isInsertSubreg", "like INSERT_SUBREG"),
    "Variadic": ("InOperandList", "variadic"),
    "VariadicOpsAreDefs": ("variadicOpsAreDefs", "variadic operands are results"),
    "HasOptionalDef": ("InOperandList", "optional result"),
    "Meta": ("isMeta", "emits no code"),
    "PreISelOpcode": ("isPreISelOpcode", "generic opcode"),
    "Pseudo": ("isPseudo", "pseudo"),
}


class Operand(Struct, frozen=True, gc=False):
    name: str  # without its dollar sign; empty for `variable_ops`
    type: str  # a record's name: a register class, or an operand that may be anonymous
    is_output: bool


class Syntax(Struct, frozen=True, gc=False):
    text: str
    dialect: str  # the assembler variant that it is written for, if it is not for all
    place: Place
    written: str = ""  # with what the printer's C++ adds, where that is anything


class Token(Struct, frozen=True, array_like=True, gc=False):
    """A piece of an instruction as a person writes it."""

    text: str
    role: Literal["text", "operand", "optional"] = "text"
    takes: str = ""  # an operand's type, or its kind of register

    def __str__(self) -> str:
        return (
            f"[{self.text}]" if self.role == "optional" else ":".join(filter(None, (self.text, self.takes)))
        )


class WrittenForm(Struct, frozen=True, array_like=True, gc=False):
    tokens: tuple[Token, ...]
    records: tuple[str, ...]  # of those that are written so, one for each set of predicates


class WrittenSyntax(Fact, kw_only=True):
    """Named by the mnemonic."""

    kind: ClassVar[str] = "written syntax"
    forms: tuple[WrittenForm, ...]


class Gate(Struct, frozen=True, gc=False):
    """Predicates, and the processors that they leave."""

    predicates: tuple[str, ...]
    processors: tuple[str, ...]
    mode: str = ""  # the one mode that it is confined to, such as wave64


class Form(Struct, frozen=True, array_like=True, gc=False):
    """An instruction record. `flags`, `gate` and `syntax` are positions in its table's lists."""

    mnemonic: str | None
    kind: FormKind
    number: int | None  # in LLVM's opcode enum
    size: int | None
    flags: int
    gate: int
    syntax: int | None
    info_line: int  # of its row in the generated instruction info, or 0
    pseudos: tuple[str, ...]
    reals: tuple[str, ...]
    twins: tuple[tuple[str, str], ...]  # an InstrMapping, and the record that it gives


class InstructionTable(Fact, kw_only=True):
    """All of a unit's instructions, under the empty name. Most of their values are shared."""

    kind: ClassVar[str] = "instructions"
    forms: dict[str, Form]
    flag_sets: list[tuple[str, ...]]
    gates: list[Gate]
    syntaxes: list[Syntax]
    mapping_titles: dict[str, str]
    info_path: str | None  # without generated instruction info, flags are only those that records declare


class Alias(Struct, frozen=True, gc=False):
    """A MnemonicAlias or an InstAlias."""

    mnemonic: str
    syntax: str
    target: str | None  # the mnemonic that it stands for
    record: str | None  # the instruction, for an InstAlias
    predicates: tuple[str, ...]
    processors: tuple[str, ...]
    place: Place


class OpcodeFact(Fact, kw_only=True):
    kind: ClassVar[str] = "opcode"
    records: tuple[str, ...]  # those with this mnemonic; for a mere alias, those that it stands for
    leading: tuple[str, ...]  # those whose flags describe the operation, the plainest first
    kin: tuple[str, ...]  # the pseudos and the other real forms of the same operations
    spellings: tuple[str, ...]
    processors: tuple[str, ...]  # those on which this spelling is not ruled out
    gates: tuple[tuple[str, ...], ...]  # the lists of predicates, any of which allows it
    aliases: tuple[Alias, ...]  # from this spelling and to it
    is_alias: bool
    # The other instructions that the name is an alias of, each with the processors where it is.
    alias_of: dict[str, tuple[str, ...]] = field(default_factory=dict)


def operands_of(record: Record) -> tuple[Operand, ...]:
    """Outputs first, as in a MachineInstr."""
    return _operands(record.field("OutOperandList"), True) + _operands(record.field("InOperandList"), False)


def plain_syntax(text: str) -> str:
    """An assembly string without its dollar signs, and with a space between operands that touch."""
    spaced = re.sub(r"(?<=[\w}])(?=\$)", " ", text.partition(" ")[2])
    return OPERAND_IN_SYNTAX.sub(r"\1\2", f"{text.partition(' ')[0]} {spaced}".strip())


def ties_of(record: Record) -> dict[str, str]:
    """Each operand that must be the same register as another, with that other."""
    pairs = _TIE.findall(record.string("Constraints"))
    return {name: other for pair in pairs for name, other in (pair, pair[::-1])}


@lru_cache(maxsize=1 << 14)
def _operands(field: Field | None, is_output: bool) -> tuple[Operand, ...]:
    dag = field and parse_value(field.type, field.value)
    if not isinstance(dag, Dag):
        return ()
    operands = []
    for arg, name in zip(dag.args, dag.names, strict=True):
        if isinstance(arg, Dag):  # a complex operand that names its parts
            name = name or ", $".join(filter(None, arg.names))
            arg = arg.operator
        operands.append(Operand(name or "", arg.name if isinstance(arg, Ref) else "?", is_output))
    return tuple(operands)
